package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// BenchmarkVersions stores 200 changes of one line in a file of 640 KB, each in a
// commit of its own. Reading the last is set against reading the first, which is whole.
func BenchmarkVersions(b *testing.B) {
	dir, random := b.TempDir(), rand.New(rand.NewPCG(1, 1))
	s := openStore(b, dir)
	lines := slices.Collect(strings.Lines(noise(random, 640_000)))
	for n := range 200 {
		before := strings.Join(lines, "")
		lines[random.IntN(len(lines))] = noise(random, 1)
		must(b, s.Append([]event.Event{edit(fmt.Sprint(n), before, strings.Join(lines, ""))}, nil))
	}
	must(b, s.Close())
	size := s.Size()
	s = openStore(b, dir)

	for _, id := range []string{"0", "191"} {
		b.Run("before edit "+id, func(b *testing.B) {
			for b.Loop() {
				s.db.pages.Purge()
				must(b, s.Read(func(v *View) error {
					record, _ := v.Event(id)
					v.Text(*record.Edit.Before)
					return nil
				}))
			}
			b.ReportMetric(float64(size)/640_000, "store/file")
		})
	}
}

// BenchmarkAppendDuringRewrite gives the longest wait of an append as a share of
// the time that a rewrite of 100,000 records takes.
func BenchmarkAppendDuringRewrite(b *testing.B) {
	s, random := openStore(b, b.TempDir()), rand.New(rand.NewPCG(1, 1))
	for range 100 {
		var batch []event.Event
		for range 1000 {
			batch = append(batch, run(fmt.Sprint(random.Uint64()), noise(random, 300)))
		}
		must(b, s.Append(batch, nil))
	}

	var longest time.Duration
	for b.Loop() {
		done := make(chan error, 1)
		go func() {
			_, err := s.Rewrite(nil)
			done <- err
		}()
		for ; len(done) == 0; time.Sleep(10 * time.Millisecond) {
			start := time.Now()
			must(b, s.Append([]event.Event{run(fmt.Sprint(random.Uint64()), "")}, nil))
			longest = max(longest, time.Since(start))
		}
		must(b, <-done)
	}
	b.ReportMetric(longest.Seconds()*float64(b.N)/b.Elapsed().Seconds(), "wait/rewrite")
}
