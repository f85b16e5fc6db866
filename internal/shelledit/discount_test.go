package shelledit

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Git and the command each change a file at random, on top of a person's change
// that git's revisions lack. Only the command's lines may be left over.
func TestDiscountLeavesExactlyTheCommandsLines(t *testing.T) {
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var from, to, before, after []string
		want := tally{}
		for n := range 30 {
			old, fresh := fmt.Sprint("old ", n), fmt.Sprint("new ", n)
			from, before = append(from, old), append(before, old)
			switch rng.IntN(10) {
			case 0: // git replaces it
				to, after = append(to, fresh), append(after, fresh)
			case 1: // git removes it
			case 2: // the command replaces it
				to, after = append(to, old), append(after, fresh)
				want[fresh]++
			case 3: // a person had added a line
				to, before, after = append(to, old), append(before, fresh), append(after, old, fresh)
			default:
				to, after = append(to, old), append(after, old)
			}
		}
		text := func(lines []string) string { return strings.Join(lines, "\n") + "\n" }
		rest := discount(text(before), text(after), text(from), text(to))
		if got := additions(rest, text(after)); !maps.Equal(got, want) {
			t.Fatalf("seed %d: the command has %v, want %v", seed, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
		}
	}
}

func TestDiscountKeepsEachWritersBraces(t *testing.T) {
	const (
		theirs = "func theirs() {\n}\n"
		own    = "func own() {\n}\n"
	)
	got := discount("mine\na\nb\n", "mine\n"+own+"a\nb\n"+theirs, "a\nb\n", "a\nb\n"+theirs)
	if want := "mine\na\nb\n" + theirs; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzDiscount(f *testing.F) {
	f.Add("a\nb\n", "a\nc\nd", "b\r\n", "c\r")
	f.Fuzz(func(t *testing.T, before, after, from, to string) {
		if got := discount(before, after, before, after); got != after {
			t.Errorf("a change less itself leaves %q", got)
		}
		discount(before, after, from, to)
	})
}

func FuzzReflog(f *testing.F) {
	f.Add("0000 abcd Dev <dev@example.com> 1700000000 +0000\tcommit (initial): start\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, move := range parseReflog(text) {
			if move.to == "" || strings.ContainsAny(move.from+move.to, " \n") {
				t.Errorf("%q gives %+v", text, move)
			}
		}
	})
}
