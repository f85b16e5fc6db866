package git

import (
	"slices"
	"strings"
	"testing"
)

const listing = "100644 aaaa 0\ta b\x00  ctime: 1:2\n  mtime: 3:4\n  dev: 5\tino: 6\n  uid: 0\tgid: 0\n  size: 7\tflags: 0\n" +
	"100644 bbbb 2\tin conflict\x00"

func TestParseIndex(t *testing.T) {
	want := []IndexEntry{{Path: "a b", Blob: "aaaa", Size: 7, Modified: 3e9 + 4}, {Path: "in conflict", Size: -1}}
	if got := parseIndex(listing); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzParseIndex(f *testing.F) {
	f.Add(listing)
	f.Fuzz(func(t *testing.T, listing string) {
		if entries := parseIndex(listing); len(entries) > strings.Count(listing, "\x00") {
			t.Errorf("%d entries from %q", len(entries), listing)
		}
	})
}
