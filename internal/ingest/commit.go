package ingest

import (
	"bytes"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// commit merges candidates with what the log has, and appends what is new or
// fuller, together with state.
func (in *Ingester) commit(candidates []candidate, state map[string][]byte) error {
	_, err := in.commitCounting(candidates, state)
	return err
}

// commitCounting is commit, and says how many entries and edits were new.
func (in *Ingester) commitCounting(candidates []candidate, state map[string][]byte) (added store.Totals, err error) {
	if len(candidates) == 0 && len(state) == 0 {
		return added, nil
	}
	if in.unopened != nil {
		return added, in.unopened
	}
	in.committing.Lock()
	defer in.committing.Unlock()
	candidates, state, err = in.withoutPaused(candidates, state)
	if err != nil {
		return added, err
	}
	events, added, err := in.mergeWithLog(candidates, (*merger).add)
	if err != nil || len(events) == 0 && len(state) == 0 {
		return store.Totals{}, err
	}
	sightings := in.places.sightingsOf(events)
	if err := in.store.Append(append(sightings, events...), state); err != nil {
		return store.Totals{}, err
	}
	in.places.logged(sightings)
	return added, nil
}

// draft is an event as this commit will leave it.
type draft struct {
	candidate
	// stored is the event's record in the log, or nil.
	stored *event.Event
	// unclean is set while a tool's result has not been cleaned beside its call.
	unclean bool
	// turn is the draft's place in merger.drafts.
	turn int
}

// merger gathers the drafts of one commit.
type merger struct {
	view   *store.View
	policy *Policy
	drafts []*draft
	byID   map[string]*draft
	// waiting holds, by echo, the drafts that may lack their other view.
	waiting map[store.Line][]*draft
	// copies is by session.
	copies map[string]*originals
}

// mergeWithLog returns the records that candidates add to the log, and counts the
// new ones. The caller holds committing until it has appended them.
func (in *Ingester) mergeWithLog(candidates []candidate, add func(*merger, *candidate)) ([]event.Event, store.Totals, error) {
	m := merger{policy: in.Policy(), byID: map[string]*draft{}, waiting: map[store.Line][]*draft{}, copies: map[string]*originals{}}
	err := in.store.Read(func(v *store.View) error {
		m.view = v
		for i := range candidates {
			if !in.forgotten.Covers(&candidates[i].Event) {
				add(&m, &candidates[i])
			}
		}
		return nil
	})
	events, added := m.changed()
	return events, added, err
}

func (m *merger) add(c *candidate) {
	d := m.find(c.ID)
	if d == nil && c.Echo != "" {
		d = m.twin(c)
		if d != nil {
			d.Alias = c.ID
			m.byID[c.ID] = d
		}
	}
	if d == nil && m.isCopy(c) {
		return
	}
	if d == nil {
		d = &draft{candidate: *c, unclean: c.LacksCall()}
		m.byID[c.ID] = d
		if c.Echo != "" {
			line := store.EchoLine(c.Session, c.Echo)
			m.waiting[line] = append(m.waiting[line], d)
		}
		m.putLast(d)
		return
	}
	if d.Author != "" {
		m.addBesidePulled(d, c)
		return
	}
	m.noteCopy(d, c)
	d.root = c.root
	d.unclean = d.unclean || d.LacksCall() || c.LacksCall()
	firstTranscribed := d.View&event.FromTranscript < c.View&event.FromTranscript
	merge(&d.Event, &c.Event)
	if firstTranscribed {
		m.putLast(d)
	}
}

// addBesidePulled keeps an event whose id a pulled one has. Where the two are one
// event, this machine's own record of it stands. Otherwise it takes another id.
func (m *merger) addBesidePulled(pulled *draft, c *candidate) {
	switch {
	case c.Author != "": // from a backup; a colleague's record is theirs alone to change
	case pulled.Session == c.Session && pulled.Kind == c.Kind:
		id := pulled.ID
		alias := pulled.Alias
		pulled.candidate = *c
		pulled.unclean = c.LacksCall()
		pulled.ID = id
		pulled.Alias = alias
	default:
		moved := *c
		moved.ID = event.NewID(c.ID, "own")
		moved.Alias = ""
		m.add(&moved)
	}
}

// putLast gives a draft the next place in the recorded order.
func (m *merger) putLast(d *draft) {
	d.turn = len(m.drafts)
	m.drafts = append(m.drafts, d)
}

func (m *merger) find(id string) *draft {
	d := m.byID[id]
	if d != nil {
		return d
	}
	if record, ok := m.view.Event(id); ok {
		return m.open(record)
	}
	return nil
}

// open returns the draft of a stored event.
func (m *merger) open(record store.Record) *draft {
	d := m.byID[record.ID]
	if d != nil {
		return d
	}

	m.view.Load(&record.Event)
	d = &draft{candidate: candidate{Event: record.Clone()}, stored: &record.Event}
	m.byID[record.ID] = d
	m.putLast(d)
	return d
}

// twinWindow bounds how far apart the two views of a tool call may be. Words
// need no such bound: if a prompt is taken for an old one with the same words,
// its own transcript record still makes the second entry.
const twinWindow = time.Hour

// twin finds the other view of an event whose views share no id.
func (m *merger) twin(c *candidate) *draft {
	var nearest *event.Event
	distance := func(e *event.Event) time.Duration { return e.At.Sub(c.At).Abs() }
	// Two turns in quick succession may end in the same words.
	isNearer := func(e *event.Event) bool {
		if c.Turn != "" && (e.Turn == c.Turn) != (nearest.Turn == c.Turn) {
			return e.Turn == c.Turn
		}
		return distance(e) < distance(nearest)
	}
	consider := func(e *event.Event) {
		if m.byID[e.ID] != nil {
			e = &m.byID[e.ID].Event
		}
		isCall := c.Kind == event.Did || c.Kind == event.Edited
		if e.Alias == "" && e.Kind == c.Kind && e.View&c.View == 0 && (!isCall || distance(e) <= twinWindow) &&
			(nearest == nil || isNearer(e)) {
			nearest = e
		}
	}
	// A session without hooks may repeat one reply thousands of times, and only
	// its latest can be waiting for anything.
	const maxConsidered = 256
	line := store.EchoLine(c.Session, c.Echo)
	considered := 0
	for record := range m.view.Events(store.Range{Lines: []store.Line{line}, Backward: true}) {
		consider(&record.Event)
		considered++
		if considered == maxConsidered || record.At.Before(c.At) && (nearest != nil || record.View&c.View != 0) {
			break
		}
	}
	waiting := m.waiting[line]
	for _, d := range waiting[max(len(waiting)-maxConsidered, 0):] {
		consider(&d.Event)
	}
	if nearest == nil {
		return nil
	}
	return m.find(nearest.ID)
}

// changed lists the events that differ from their stored records.
func (m *merger) changed() (events []event.Event, added store.Totals) {
	for turn, d := range m.drafts {
		if d.turn != turn || d.unclean && !m.cleanLate(d) || d.stored != nil && sameEvent(d.stored, &d.Event) {
			continue
		}
		isNew := d.stored == nil || d.stored.LacksCall()
		switch {
		case isNew && d.Kind == event.Edited:
			added.Edits++
		case isNew && d.Kind.IsEntry() && !d.LacksCall():
			added.Entries++
		}
		d.Machine = "" // the new record gets the next sequence number
		events = append(events, d.Event)
	}
	return events, added
}

// cleanLate cleans a draft whose parts have only met in this commit.
func (m *merger) cleanLate(d *draft) (kept bool) {
	if err := contain(func() error { kept = m.policy.clean(&d.candidate); return nil }); err != nil {
		m.policy.refused(d.Host, "an event was not recorded: "+m.policy.Redactor.Text(err.Error()))
	}
	return kept
}

// sameEvent compares events as they would be stored.
func sameEvent(a, b *event.Event) bool {
	x := a.Clone()
	y := b.Clone()
	xBlobs := x.Blobs()
	yBlobs := y.Blobs()
	if len(xBlobs) != len(yBlobs) {
		return false
	}
	for i := range xBlobs {
		if *xBlobs[i] != *yBlobs[i] {
			return false
		}
		*xBlobs[i] = event.Blob{}
		*yBlobs[i] = event.Blob{}
	}
	xJSON, xErr := json.Marshal(&x, jsontext.AllowInvalidUTF8(true))
	yJSON, yErr := json.Marshal(&y, jsontext.AllowInvalidUTF8(true))
	return xErr == nil && yErr == nil && bytes.Equal(xJSON, yJSON)
}
