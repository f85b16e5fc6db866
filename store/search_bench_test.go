package store_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

var searchEntries = flag.Int("search-entries", 50_000, "the size of the log in BenchmarkSearch")

// rankedWord spells the nth most frequent word of a made-up language.
func rankedWord(n uint64) string {
	word := []byte("zq")
	for ; n > 0 || len(word) < 6; n /= 14 {
		word = append(word, "bcdfghjkmnprtv"[n%14])
	}
	return string(word)
}

// BenchmarkSearch is read as ratios to its floor: looking for a word in texts
// that are already in memory.
func BenchmarkSearch(b *testing.B) {
	s := openSearchStore(b, b.TempDir())
	words := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 2, 500_000)
	var texts []string
	var batch []event.Event
	for n := range *searchEntries {
		var text strings.Builder
		for range 60 {
			text.WriteString(rankedWord(words.Uint64()) + " ")
		}
		texts = append(texts, text.String())
		batch = append(batch, event.Event{ID: fmt.Sprint(n), Kind: event.Said, Session: fmt.Sprint(n / 200), Text: text.String()})
		if len(batch) == 1000 || n == *searchEntries-1 {
			if err := s.Append(batch, nil); err != nil {
				b.Fatal(err)
			}
			batch = nil
		}
	}
	s.Rest()

	b.Run("floor", func(b *testing.B) {
		for b.Loop() {
			for _, text := range texts {
				_ = strings.Count(text, rankedWord(500))
			}
		}
	})
	for _, q := range []struct {
		name, query string
		rested      bool
	}{
		{"word", rankedWord(500), false},
		{"word after rest", rankedWord(500), true},
		{"question", fmt.Sprint(rankedWord(20), " ", rankedWord(40), " ", rankedWord(80), " ", rankedWord(900)), false},
		{"phrase", fmt.Sprintf(`"%s %s"`, rankedWord(20), rankedWord(40)), false},
		{"typo", rankedWord(500) + "x", false},
	} {
		b.Run(q.name, func(b *testing.B) {
			for b.Loop() {
				if q.rested {
					s.Rest()
				}
				if len(s.find(store.Query{Query: q.query, Limit: 20}).Hits) == 0 {
					b.Fatal("nothing found")
				}
			}
		})
	}
}
