package search

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// randomCorpus has words of falling frequency, and records that replace others.
func randomCorpus(t testing.TB, seed uint64, size int, afterEach func(*corpus)) *corpus {
	c, random := newCorpus(t), rand.New(rand.NewPCG(seed, 0))
	words := rand.NewZipf(random, 1.2, 1, 5000)
	for n := range size {
		var text strings.Builder
		for range random.IntN(30) {
			fmt.Fprintf(&text, "w%d ", words.Uint64())
		}
		d := Document{Session: fmt.Sprint(n/50 + random.IntN(3)), Texts: []string{text.String()}}
		if n > 5 && random.IntN(5) == 0 {
			earlier := c.log[n-1-random.IntN(5)]
			d.Replaces, d.Session = earlier.Position, earlier.Session
		}
		if c.add(d); afterEach != nil {
			afterEach(c)
		}
	}
	return c
}

func TestFindsWhatAScanFinds(t *testing.T) {
	c := randomCorpus(t, 2, 2000, func(c *corpus) {
		if len(c.log)%70 == 0 {
			c.flush()
		}
	})
	replaced := map[uint64]bool{}
	for _, d := range c.log {
		replaced[d.Replaces] = true
	}
	for _, words := range []string{"w0", "w3", "w40", "w777", "w0 w1", "w2 w0 w0"} {
		var want, got []uint64
		for _, d := range c.log {
			if !replaced[d.Position] && strings.Contains(" "+d.Texts[0], " "+words+" ") {
				want = append(want, d.Position)
			}
		}
		for _, hit := range c.search(Request{Query: `"` + words + `"`}).Hits {
			got = append(got, hit.Position)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%q: found %d records, want %d", words, len(got), len(want))
		}
	}
}

func TestFlushesAndCrashesChangeNoAnswer(t *testing.T) {
	whole := randomCorpus(t, 3, 1500, nil)
	random := rand.New(rand.NewPCG(3, 3))
	pieces := randomCorpus(t, 3, 1500, func(c *corpus) {
		if random.IntN(2) == 0 {
			c.flush()
		}
		if random.IntN(3) == 0 {
			c.reopen()
		}
		if random.IntN(50) == 0 {
			c.search(Request{Query: "w9", Limit: 1})
		}
	})
	for _, query := range []string{"w0", "w1 w7 w30", "w100 w200 w300", `"w1 w0" w5`} {
		want, got := whole.search(Request{Query: query}), pieces.search(Request{Query: query})
		if len(want.Hits) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %d hits differ from the %d of an index never written", query, len(got.Hits), len(want.Hits))
		}
	}
}

func TestSmallSegmentsAreMerged(t *testing.T) {
	c := randomCorpus(t, 4, 3000, (*corpus).flush)
	chunks := 0
	for _, s := range c.index.segments {
		chunks += (s.size + chunkSize - 1) / chunkSize
	}
	if segments := len(c.index.segments); segments > 24 || len(c.storage.values) != chunks+1 {
		t.Errorf("%d segments of %d chunks, under %d keys", segments, chunks, len(c.storage.values))
	}
}

func TestMarkPresent(t *testing.T) {
	c := randomCorpus(t, 5, 1000, nil)
	written := c.index.tail
	c.flush()
	readers, err := c.index.load()
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []int{1, 7, 900} {
		terms := []string{"", "zz"}
		for n := 0; n < 5000; n += step {
			terms = append(terms, fmt.Sprint("w", n))
		}
		slices.Sort(terms)
		present := make([]bool, len(terms))
		if err := readers[0].markPresent(terms, present); err != nil {
			t.Fatal(err)
		}
		for i, term := range terms {
			if present[i] != written.has(term) {
				t.Errorf("%q present: %v", term, present[i])
			}
		}
	}
}
