package search

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzTokenizer(f *testing.F) {
	for _, q := range awkwardQueries {
		f.Add(q.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		new(tokenizer).scan(text, func(token token) bool {
			if token.start < 0 || token.start >= token.end || token.end > len(text) || len(token.text) == 0 || len(token.text) > maxToken {
				t.Fatalf("token %q at %d to %d", token.text, token.start, token.end)
			}
			if utf8.ValidString(text) && !utf8.ValidString(text[token.start:token.end]) {
				t.Fatalf("token %q splits a character", token.text)
			}
			return true
		})
	})
}

// Any query is answered, and any text is found by quoting it.
func FuzzQuery(f *testing.F) {
	for _, q := range awkwardQueries {
		f.Add(q.query, q.text)
	}
	f.Fuzz(func(t *testing.T, query, text string) {
		c := newCorpus(t)
		c.say("s", text, query)
		c.flush()
		for _, hit := range c.search(Request{Query: query}).Hits {
			end, snippet := 0, hit.Snippet
			for _, mark := range snippet.Marks {
				if mark[0] < end || mark[1] < mark[0] || mark[1] > len(snippet.Text) {
					t.Fatalf("marks %v in %q", snippet.Marks, snippet.Text)
				}
				end = mark[1]
			}
			if !utf8.ValidString(snippet.Text) || strings.ContainsAny(snippet.Text, "\n\x1b") {
				t.Fatalf("snippet %q", snippet.Text)
			}
		}
		if !strings.ContainsAny(text, `"“”`) && flatten(text) != "" && !slices.Contains(c.texts(Request{Query: `"` + text + `"`}), text) {
			t.Fatalf("%q does not find itself", text)
		}
	})
}

func FuzzPostings(f *testing.F) {
	f.Add([]byte{0, 1, 0, 15, 255, 3, 9, 0, 250, 1})
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = unpackPostings(nil, data, 5, 1000) // must not panic
		var list []posting
		next := uint32(5)
		for pair := range slices.Chunk(data, 2) {
			if next += uint32(pair[0]) << (pair[0] % 20); next >= maxDocs-1 {
				break
			}
			list = append(list, newPosting(next, uint32(pair[len(pair)-1])+1))
			next++
		}
		got, err := unpackPostings(nil, appendPostings(nil, list, 5), 5, maxDocs-1)
		if err != nil || !slices.Equal(got, list) {
			t.Fatalf("%v came back as %v, %v", list, got, err)
		}
	})
}

// A damaged index gives an answer or ErrDamaged, and never a panic.
func FuzzDamagedIndex(f *testing.F) {
	for at := range uint16(40) {
		f.Add(at*53, byte(at*7+1), at%8 == 0)
	}
	f.Fuzz(func(t *testing.T, at uint16, flip byte, inManifest bool) {
		c := randomCorpus(t, 6, 60, nil)
		c.flush()
		value := c.storage.values[string(chunkKey(0, int(at)%c.index.segments[0].size/chunkSize))]
		if inManifest {
			value = c.storage.values[string(manifestKey)]
		}
		value[int(at)%len(value)] ^= flip
		index, err := Open(c.storage)
		if err == nil {
			_, err = index.Search(t.Context(), Request{Query: "w0 w1 w17 wordy"}, anyText{})
		}
		if err != nil && !errors.Is(err, ErrDamaged) {
			t.Fatal(err)
		}
	})
}

type anyText struct{}

func (anyText) Texts(uint64) []string { return []string{"w0"} }
func (anyText) Accept(uint64)         {}
