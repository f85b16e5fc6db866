package store_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

func openWith(t *testing.T, dir string, p projection.Projection) searchStore {
	t.Helper()
	s, err := store.OpenWith(dir, zerolog.Nop(), p)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return searchStore{s, t}
}

func (s searchStore) await(p projection.Projection, read func(*store.Projected)) {
	s.t.Helper()
	if err := s.Read(func(v *store.View) error {
		keys, err := v.Await(s.t.Context(), p)
		if err == nil {
			read(keys)
		}
		return err
	}); err != nil {
		s.t.Fatal(err)
	}
}

func (s searchStore) holds(p projection.Projection, want ...string) {
	s.t.Helper()
	s.await(p, func(keys *store.Projected) {
		if got := pairs(keys.Scan(nil, nil)); !slices.Equal(got, want) {
			s.t.Errorf("the projection holds %q, want %q", got, want)
		}
	})
}

func pairs(scan iter.Seq2[[]byte, []byte]) (all []string) {
	for key, value := range scan {
		all = append(all, string(key)+"="+string(value))
	}
	return all
}

// marker keeps a mark under each record's text, and counts the records that it is given.
func marker(version int, mark string, calls *atomic.Int64) projection.Projection {
	return projection.New("marks", version, func(keys projection.Keys, _ projection.Log, r *projection.Record) error {
		calls.Add(1)
		if r.Text == "poison" {
			panic("cannot read this one")
		}
		if mark != "" || r.Text == "b" {
			keys.Set([]byte(r.Text), []byte(mark))
		}
		return nil
	})
}

func TestAProjectionBuildsItselfOnceForEachVersion(t *testing.T) {
	dir := t.TempDir()
	s := openSearchStore(t, dir)
	s.add(saidWords("1", "a"), saidWords("2", "poison"), saidWords("3", "b"))
	s.Close()

	for _, step := range []struct {
		version int
		mark    string
		calls   int64
		want    []string
	}{
		{1, "x", 3, []string{"a=x", "b=x"}},
		{1, "x", 0, []string{"a=x", "b=x"}},
		{2, "", 3, []string{"b="}},
		{2, "", 0, []string{"b="}},
	} {
		var calls atomic.Int64
		p := marker(step.version, step.mark, &calls)
		s = openWith(t, dir, p)
		s.holds(p, step.want...)
		s.Close()
		if calls.Load() != step.calls {
			t.Errorf("version %d was given %d records, want %d", step.version, calls.Load(), step.calls)
		}
	}
}

func TestAProjectionForgetsWithTheLog(t *testing.T) {
	p := marker(1, "x", new(atomic.Int64))
	s := openWith(t, t.TempDir(), p)
	s.add(saidWords("1", "kept"), saidWords("2", "gone"))
	s.Rest()
	if _, err := s.Rewrite(func(e *event.Event) bool { return e.ID == "1" }); err != nil {
		t.Fatal(err)
	}
	s.add(saidWords("3", "new"))
	s.holds(p, "kept=x", "new=x")
}

func TestASlowProjectionHoldsUpOnlyThoseWhoAwaitIt(t *testing.T) {
	started, release := make(chan struct{}, 2), make(chan struct{})
	slow := projection.New("slow", 1, func(keys projection.Keys, _ projection.Log, r *projection.Record) error {
		started <- struct{}{}
		<-release
		keys.Set([]byte(r.ID), []byte(r.Text))
		return nil
	})
	s := openWith(t, t.TempDir(), slow)
	s.add(saidWords("a", "walrus"))
	<-started
	s.add(saidWords("b", "walrus"))
	s.finds("walrus", "a", "b")

	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	err := s.Read(func(v *store.View) error {
		_, err := v.Await(ctx, slow)
		return err
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled wait gave %v", err)
	}
	close(release)
	s.holds(slow, "a=walrus", "b=walrus")
}

// Each record's text sets or deletes a key. Rests move the keys from memory to disk.
func TestAProjectionsKeysAgreeWithAMap(t *testing.T) {
	p := projection.New("map", 1, func(keys projection.Keys, _ projection.Log, r *projection.Record) error {
		if key, value, set := strings.Cut(r.Text, "="); set {
			keys.Set([]byte(key), slices.Concat(keys.Get([]byte(key)), []byte(value)))
		} else {
			keys.Set([]byte(key), nil)
		}
		return nil
	})
	s, random, model := openWith(t, t.TempDir(), p), rand.New(rand.NewPCG(4, 4)), map[string]string{}
	randomKey := func() string { return fmt.Sprint(random.IntN(3), "/", random.IntN(8)) }
	for round := range 150 {
		key := randomKey()
		if random.IntN(3) == 0 {
			delete(model, key)
			s.add(saidWords(fmt.Sprint(round), key))
		} else {
			model[key] += "v"
			s.add(saidWords(fmt.Sprint(round), key+"=v"))
		}
		if random.IntN(10) == 0 {
			s.Rest()
		}

		from := randomKey()
		var all, after, before []string
		for _, key := range slices.Sorted(maps.Keys(model)) {
			if pair := key + "=" + model[key]; strings.HasPrefix(key, "1/") {
				all = slices.Insert(all, 0, pair)
				if key >= from {
					after = append(after, pair)
				}
				if key <= from {
					before = slices.Insert(before, 0, pair)
				}
			}
		}
		s.await(p, func(keys *store.Projected) {
			prefix := []byte("1/")
			got := [][]string{pairs(keys.ScanBackward(prefix, nil)), pairs(keys.Scan(prefix, []byte(from))), pairs(keys.ScanBackward(prefix, []byte(from)))}
			if want := [][]string{all, after, before}; !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("round %d, from %s: got %q, want %q", round, from, got, want)
			}
		})
	}
}

func TestACancelledReadStopsItsWalk(t *testing.T) {
	s := openSearchStore(t, t.TempDir())
	s.add(saidWords("a", "one"), saidWords("b", "two"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	seen := 0
	err := s.ReadContext(ctx, func(v *store.View) error {
		for range v.Events(store.Range{Lines: []store.Line{store.SessionLine("s")}}) {
			seen++
			cancel()
		}
		return nil
	})
	if seen != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("the walk saw %d events and gave %v", seen, err)
	}
}
