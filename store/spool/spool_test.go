package spool

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"testing"
	"time"
)

func TestMessagesAreListedOldestFirstAndSweptOnceSetAside(t *testing.T) {
	inbox, now := Spool(t.TempDir()+"/new"), time.Now()
	names := []string{NewName(now), NewName(now.Add(time.Nanosecond)), NewName(now.Add(time.Hour))}
	for _, name := range slices.Backward(names) {
		if err := inbox.Put(name, []byte("head"), nil); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(inbox.SetAside(names[1]), inbox.Sweep(now.Add(-time.Hour))); err != nil {
		t.Fatal(err)
	}
	if aside, _ := inbox.Aside().List(); !slices.Equal(aside, names[1:2]) {
		t.Errorf("set aside: %v", aside)
	}
	if err := inbox.Sweep(now.Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	waiting, _ := inbox.List()
	if aside, _ := inbox.Aside().List(); len(aside) > 0 || !slices.Equal(waiting, []string{names[0], names[2]}) {
		t.Errorf("waiting: %v; set aside: %v", waiting, aside)
	}
}

// A message comes back whole, and one with a byte changed never comes back different.
func FuzzGet(f *testing.F) {
	f.Add([]byte(`{"host":"x"}`), []byte("payload\nof two lines"), uint(30), byte('!'))
	f.Add([]byte{}, []byte{}, uint(16), byte('9'))
	inbox := Spool(f.TempDir())
	f.Fuzz(func(t *testing.T, head, body []byte, at uint, damage byte) {
		name := NewName(time.Now())
		if err := inbox.Put(name, head, body); err != nil {
			t.Fatal(err)
		}
		defer os.Remove(inbox.path(name))
		if gotHead, gotBody, err := inbox.Get(name); err != nil || !bytes.Equal(gotHead, head) || !bytes.Equal(gotBody, body) {
			t.Fatalf("got %q, %q, %v", gotHead, gotBody, err)
		}
		content, _ := os.ReadFile(inbox.path(name))
		content[at%uint(len(content))] = damage
		if err := os.WriteFile(inbox.path(name), content, 0o600); err != nil {
			t.Fatal(err)
		}
		if gotHead, gotBody, err := inbox.Get(name); err == nil && (!bytes.Equal(gotHead, head) || !bytes.Equal(gotBody, body)) {
			t.Fatalf("damage went unnoticed: %q, %q, %v", gotHead, gotBody, err)
		}
	})
}
