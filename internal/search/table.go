package search

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/mindlog/mindlog/store/event"
)

// A Use is what a tool run was for.
type Use uint8

// The uses. Any other run has none.
const (
	// Failure is a run that failed, and Command any other shell command but a Dump.
	Failure Use = iota + 1
	Command
	// Dump is a run that only read, listed or searched files, and Rewrite one that edited them.
	Dump
	Rewrite
)

type category struct {
	kind event.Kind
	use  Use
	// share keeps what was asked, said and failed above what merely has the words.
	share float32
}

// categories are numbered by their place here, which is part of the format.
var categories = [...]category{
	{event.Heard, 0, 1}, {event.Thought, 0, 1}, {event.Said, 0, 1}, {event.Note, 0, 1}, {event.Woke, 0, 1}, {event.Edited, 0, 0.8},
	{event.Did, 0, 0.7}, {event.Did, Failure, 0.9}, {event.Did, Command, 0.8}, {event.Did, Dump, 0.45}, {event.Did, Rewrite, 0.65},
}

// A threadKey names the entries of one session in one project.
type threadKey struct{ project, session string }

// A row is what is stored of a document besides its terms.
type row struct {
	position, replaces uint64
	at                 int64
	thread             threadKey
	length             uint16 // in words; 0 for a record that only replaces another
	category           uint8
}

func appendRows(data []byte, rows []row) []byte {
	threads := map[threadKey]int{}
	var last row
	for _, r := range rows {
		data = binary.AppendUvarint(data, r.position-last.position)
		data = binary.AppendVarint(data, r.at-last.at)
		data = binary.AppendUvarint(data, uint64(r.length)*uint64(len(categories))+uint64(r.category))
		if r.replaces == 0 {
			data = append(data, 0)
		} else {
			data = binary.AppendUvarint(data, r.position-r.replaces)
		}
		if number, known := threads[r.thread]; known {
			data = binary.AppendUvarint(data, uint64(len(threads)-number))
		} else {
			threads[r.thread] = len(threads)
			data = appendText(appendText(append(data, 0), r.thread.project), r.thread.session)
		}
		last = r
	}
	return data
}

func readRows(data []byte, visit func(row)) error {
	var threads []threadKey
	var r row
	for d := (decoder{data: data}); d.more(); {
		r.position += d.number()
		r.at += d.signed()
		shape := d.below((math.MaxUint16 + 1) * len(categories))
		r.length, r.category = uint16(shape/len(categories)), uint8(shape%len(categories))
		if r.replaces = d.number(); r.replaces != 0 {
			r.replaces = r.position - r.replaces
		}
		back := d.below(len(threads) + 1)
		if back == 0 {
			threads, back = append(threads, threadKey{d.text(), d.text()}), 1
		}
		r.thread = threads[len(threads)-back]
		if d.err != nil {
			return d.err
		}
		visit(r)
	}
	return nil
}

const noDoc = -1

// A doc is what every posting's score needs to know of its document. It is
// small so that many fit in the processor's cache.
type doc struct {
	thread   uint32
	length   uint16
	category uint8
	live     bool
}

// A place is the rest: where a document is in the log, in time and in its session.
type place struct {
	position uint64
	at       int64
	// before and after are its live neighbours.
	before, after int32
}

// A thread holds the totals of a session's live documents.
type thread struct {
	threadKey
	docs, length int
	last         int32
}

// A table lists all documents by number. It is derived by adding their rows in order.
type table struct {
	docs    []doc
	places  []place
	threads []thread
	numbers map[threadKey]uint32
}

func (t *table) add(r row) {
	d := doc{thread: t.threadNumber(r.thread), length: r.length, category: r.category, live: r.length > 0}
	owner := &t.threads[d.thread]
	p := place{position: r.position, at: r.at, before: owner.last, after: noDoc}
	if replaced, found := t.find(r.replaces); found {
		t.remove(replaced)
		if t.docs[replaced].thread == d.thread { // a fuller record keeps the entry's place
			p.before, p.after = t.places[replaced].before, t.places[replaced].after
		}
	}
	number := int32(len(t.docs))
	t.docs, t.places = append(t.docs, d), append(t.places, p)
	if d.live {
		t.join(owner, p.before, number)
		t.join(owner, number, p.after)
		owner.docs++
		owner.length += int(d.length)
	}
}

// find gives the number of the live document at a position.
func (t *table) find(position uint64) (int, bool) {
	if position == 0 {
		return 0, false
	}
	number, found := slices.BinarySearchFunc(t.places, position, func(p place, position uint64) int {
		return cmp.Compare(p.position, position)
	})
	return number, found && t.docs[number].live
}

func (t *table) remove(number int) {
	d := &t.docs[number]
	owner := &t.threads[d.thread]
	d.live = false
	t.join(owner, t.places[number].before, t.places[number].after)
	owner.docs--
	owner.length -= int(d.length)
}

// join makes two documents of a thread neighbours. Either may be noDoc.
func (t *table) join(owner *thread, first, second int32) {
	if first != noDoc {
		t.places[first].after = second
	}
	if second != noDoc {
		t.places[second].before = first
	} else {
		owner.last = first
	}
}

func (t *table) threadNumber(key threadKey) uint32 {
	if n := len(t.docs); n > 0 && t.threads[t.docs[n-1].thread].threadKey == key {
		return t.docs[n-1].thread
	}
	number, known := t.numbers[key]
	if !known {
		number = uint32(len(t.threads))
		t.numbers[key] = number
		t.threads = append(t.threads, thread{threadKey: key, last: noDoc})
	}
	return number
}

func (t *table) category(number uint32) *category { return &categories[t.docs[number].category] }

func (t *table) session(number uint32) string { return t.threads[t.docs[number].thread].session }
