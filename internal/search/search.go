package search

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

// A Request is a query with its filters. Zero values filter nothing.
type Request struct {
	Query    string
	Limit    int
	Projects []string
	// Above are projects of which only the sessions that also worked in Projects count.
	Above   []string
	Session string
	Kinds   []event.Kind
	// Uses narrow the tool runs.
	Uses []Use
	// Among admits a record by its position before it is read, and Keep an entry once it is.
	Among func(position uint64) bool
	Keep  func(*projection.Record) bool
	// Fold makes one hit of those that are alike. BySession gives one for each session
	// that has most of the query's words.
	Fold, BySession bool
	// Since and Until are inclusive.
	Since, Until time.Time
	// Now gives a year and a time zone to dates in the query.
	Now time.Time
}

// A Hit is one result.
type Hit struct {
	Position uint64
	Snippet  Snippet
	// Quoted means that it holds a query that may be a quotation, word for word.
	Quoted bool
	// Like are the hits that were folded into it, best first.
	Like []Hit
	// Entry is what the record at Position stands for: of an edit, its run.
	Entry *projection.Record
	score float32
}

// Results are the hits for a request, best first.
type Results struct {
	Hits []Hit
	// Guessed lists the words that occur nowhere, for which similar ones were searched.
	Guessed []string
	// Missing lists those that occur nowhere and are like none, and Known the others.
	Missing, Known []string
	// Partial means that the search for a phrase gave up before the last candidate.
	Partial bool
	// Cut means that only the beginning of the query was used.
	Cut bool
}

// A Loader reads the candidates of one search.
type Loader interface {
	// Texts returns a record's texts, in the order in which a snippet should
	// prefer them, or none if the record is not to be a result.
	Texts(position uint64) []string
	// Accept says that the record whose texts were read last is a result.
	Accept(position uint64)
}

// scratch is the memory for each document that one search leaves to the next.
type scratch struct {
	own        []float32
	met        []uint16
	candidates []candidate
	unpacked   []posting
}

func (s *scratch) reset(docs int) {
	s.own, s.met = append(s.own[:0], make([]float32, docs)...), append(s.met[:0], make([]uint16, docs)...)
	s.candidates = s.candidates[:0]
}

// Search answers a request. Any string is a valid query.
func (x *Index) Search(ctx context.Context, request Request, load Loader) (Results, error) {
	q := parseQuery(request.Query, request.Now)
	if len(q.clauses) == 0 && len(q.phrases) == 0 {
		return Results{}, nil
	}
	segments, err := x.load()
	if err != nil {
		return Results{}, err
	}
	l := lookup{table: x.table, segments: segments, tail: x.tail, inScope: x.table.scope(request), unpacked: x.scratch.unpacked}
	defer func() { x.scratch.unpacked = l.unpacked }()
	l.findLanguages()
	var results Results
	var sources []source
	for _, c := range q.clauses {
		s := l.resolve(c, q.italian)
		if len(s.postings) > 0 || s.required {
			sources = append(sources, s)
		}
		results.note(s, q)
	}
	if l.err != nil {
		return Results{}, l.err
	}

	x.scratch.reset(len(x.table.docs))
	r := newRanking(x.table, l.inScope, sources, q.period, x.scratch.own)
	r.admit(x.scratch.findCandidates(sources, len(q.phrases) > 0, l.filter(request)))
	if request.BySession {
		r.keepSessions(len(results.Missing), len(q.phrases) == 0)
	}

	c := collector{ranking: r, matcher: newMatcher(q, sources, r.rarity, l.spoken), request: request, load: load, taken: map[string]int{}}
	if q.quotes && len(results.Missing)+len(results.Guessed) == 0 {
		c.findQuoted(l.withEveryWord(sources, q.stopTerms, maxProbed))
	}
	results.Hits, err = c.collect(ctx)
	results.Partial = c.partial
	results.Cut = q.cut
	return results, errors.Join(l.err, err)
}

// note lists a word of the query by what the log has of it.
func (r *Results) note(s source, q query) {
	switch {
	case len(s.postings) > 0 && s.guessed:
		r.Guessed = append(r.Guessed, s.typed)
	case s.written == "", q.period != (period{}) && namesTime(s.written):
	case len(s.postings) == 0:
		r.Missing = append(r.Missing, s.written)
	default:
		r.Known = append(r.Known, s.written)
	}
}

// scope marks the threads that a request searches.
func (t *table) scope(request Request) []bool {
	inScope := make([]bool, len(t.threads))
	workedHere := map[string]bool{}
	for i, thread := range t.threads {
		inScope[i] = request.Projects == nil || slices.Contains(request.Projects, thread.project)
		if inScope[i] && request.Above != nil && thread.session != "" {
			workedHere[thread.session] = true
		}
	}
	for i, thread := range t.threads {
		inScope[i] = inScope[i] || workedHere[thread.session] && slices.Contains(request.Above, thread.project)
	}
	return inScope
}

// findCandidates lists the documents that pass the filters and have every word
// of the phrases or, without phrases, any word of the query.
func (s *scratch) findCandidates(sources []source, phrases bool, passes func(number int) bool) []candidate {
	var needed uint16
	for _, source := range sources {
		if source.required || !phrases && !source.bonus {
			for _, p := range source.postings {
				s.met[p.doc()]++
			}
			needed++
		}
	}
	if !phrases {
		needed = 1
	}
	for number, met := range slices.Backward(s.met) { // newest first, so that ties seldom displace
		if met >= needed && passes(number) {
			s.candidates = append(s.candidates, candidate{doc: uint32(number)})
		}
	}
	return s.candidates
}

func (l *lookup) filter(request Request) func(number int) bool {
	var wanted [len(categories)]bool
	for i, category := range categories {
		kind := category.kind
		if kind == event.Edited { // an edit stands for the run that made it
			kind = event.Did
		}
		wanted[i] = (len(request.Kinds) == 0 || slices.Contains(request.Kinds, kind)) && (request.Uses == nil || slices.Contains(request.Uses, category.use))
	}
	since, until := int64(math.MinInt64), int64(math.MaxInt64)
	if !request.Since.IsZero() {
		since = request.Since.UnixMilli()
	}
	if !request.Until.IsZero() {
		until = request.Until.UnixMilli()
	}
	anyTime := request.Since.IsZero() && request.Until.IsZero()
	return func(number int) bool {
		d, p := l.table.docs[number], &l.table.places[number]
		return d.live && l.inScope[d.thread] && wanted[d.category] && (anyTime || p.at >= since && p.at <= until) &&
			(request.Session == "" || l.table.threads[d.thread].session == request.Session) && (request.Among == nil || request.Among(p.position))
	}
}
