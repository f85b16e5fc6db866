package search

import (
	"testing"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// memory is a Storage, with the number of documents that it reflects.
type memory struct {
	values map[string][]byte
	saved  int
}

func (m *memory) Get(key []byte) []byte { return m.values[string(key)] }

func (m *memory) Set(key, value []byte) {
	if value == nil {
		delete(m.values, string(key))
	} else {
		m.values[string(key)] = value
	}
}

var epoch = time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)

// A corpus is a log in memory, with its index.
type corpus struct {
	testing.TB
	storage *memory
	index   *Index
	log     []Document
}

func newCorpus(t testing.TB) *corpus {
	c := &corpus{TB: t, storage: &memory{values: map[string][]byte{}}}
	c.reopen()
	return c
}

// reopen starts again from what is stored, as after a crash.
func (c *corpus) reopen() {
	c.Helper()
	var err error
	if c.index, err = Open(c.storage); err != nil {
		c.Fatal(err)
	}
	for _, d := range c.log[c.storage.saved:] {
		c.index.Add(d)
	}
}

func (c *corpus) add(d Document) {
	d.Position = uint64(len(c.log) + 1)
	if d.Kind == "" {
		d.Kind = event.Said
	}
	if d.At.IsZero() {
		d.At = epoch.Add(time.Duration(d.Position) * time.Second)
	}
	c.log = append(c.log, d)
	c.index.Add(d)
}

func (c *corpus) say(session string, texts ...string) {
	for _, text := range texts {
		c.add(Document{Session: session, Texts: []string{text}})
	}
}

func (c *corpus) flush() {
	c.Helper()
	if err := c.index.Flush(); err != nil {
		c.Fatal(err)
	}
	c.storage.saved = len(c.log)
}

func (c *corpus) Texts(position uint64) []string { return c.log[position-1].Texts }
func (c *corpus) Accept(uint64)                  {}

func (c *corpus) search(request Request) Results {
	c.Helper()
	request.Now = epoch.AddDate(0, 6, 0)
	results, err := c.index.Search(c.Context(), request, c)
	if err != nil {
		c.Fatalf("search %q: %v", request.Query, err)
	}
	return results
}

// texts gives the first text of each result.
func (c *corpus) texts(request Request) []string {
	c.Helper()
	var texts []string
	for _, hit := range c.search(request).Hits {
		texts = append(texts, c.Texts(hit.Position)[0])
	}
	return texts
}
