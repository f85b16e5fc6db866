package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

const (
	// reranked is how many of the best results are put in order again by their
	// text. It does not depend on the limit, so neither does the order.
	reranked = 20
	// closeShare and literalShare reward having the words together, and exactly as typed.
	closeShare   = 0.15
	literalShare = 0.3
	// After sweepAfter candidates that lack a phrase, and missesPerHit more for
	// each that has it, the newest maxSwept of the rest are checked in the log's
	// order, in which they are far cheaper to read.
	sweepAfter   = 200
	missesPerHit = 100
	maxSwept     = 50_000
)

// A Request is a query with its filters. Zero values filter nothing.
type Request struct {
	Query    string
	Limit    int
	Projects []string
	Session  string
	Kinds    []event.Kind
	// Since and Until are inclusive.
	Since, Until time.Time
	// Now gives a year and a time zone to dates in the query.
	Now time.Time
}

// A Hit is one result.
type Hit struct {
	Position uint64
	Snippet  Snippet
	// Entry is what the record at Position stands for: of an edit, its run.
	Entry *projection.Record
	score float32
}

// Results are the hits for a request, best first.
type Results struct {
	Hits []Hit
	// Guessed lists the words that occur nowhere, for which similar ones were searched.
	Guessed []string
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
	l := lookup{table: x.table, segments: segments, tail: x.tail, inScope: make([]bool, len(x.table.threads))}
	for i, thread := range x.table.threads {
		l.inScope[i] = request.Projects == nil || slices.Contains(request.Projects, thread.project)
	}
	var sources []source
	var guessed []string
	for _, c := range q.clauses {
		s := l.resolve(c, q.italian)
		if len(s.postings) > 0 || s.required {
			sources = append(sources, s)
		}
		if len(s.postings) > 0 && s.guessed {
			guessed = append(guessed, s.typed)
		}
	}
	if l.err != nil {
		return Results{}, l.err
	}
	x.scratch.reset(len(x.table.docs))
	r := newRanking(x.table, l.inScope, sources, q.period, x.scratch.own)
	r.admit(x.scratch.findCandidates(sources, len(q.phrases) > 0, l.filter(request)))
	results, err := collect(ctx, r, newMatcher(q, sources, r.rarity), request.Limit, load)
	results.Guessed, results.Cut = guessed, q.cut
	return results, err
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
	var wanted [len(kinds)]bool
	for i, kind := range kinds {
		if kind == event.Edited { // an edit stands for the run that made it
			kind = event.Did
		}
		wanted[i] = len(request.Kinds) == 0 || slices.Contains(request.Kinds, kind)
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
		return d.live && l.inScope[d.thread] && wanted[d.kind] && (anyTime || p.at >= since && p.at <= until) &&
			(request.Session == "" || l.table.threads[d.thread].session == request.Session)
	}
}

// collect reads the candidates' texts in order until it has enough results.
func collect(ctx context.Context, r *ranking, m *matcher, limit int, load Loader) (Results, error) {
	var results Results
	if limit <= 0 {
		limit = math.MaxInt
	}
	var batch []candidate
	for misses := 0; len(results.Hits) < max(limit, reranked); batch = batch[1:] {
		if len(batch) == 0 {
			if misses >= sweepAfter+missesPerHit*len(results.Hits) {
				misses, results.Partial = math.MinInt, len(r.waiting) > maxSwept
				sweep(ctx, r, m, load)
			}
			if batch = r.next(); len(batch) == 0 {
				break
			}
		}
		if err := ctx.Err(); err != nil {
			return Results{}, err
		}
		position := r.table.places[batch[0].doc].position
		texts := load.Texts(position)
		if len(texts) == 0 {
			continue
		}
		p, matches := m.match(texts)
		if !matches {
			misses++
			continue
		}
		load.Accept(position)
		hit := Hit{Position: position, Snippet: p.snippet(), score: batch[0].score + closeShare*p.closeness}
		if p.literal {
			hit.score += literalShare
		}
		results.Hits = append(results.Hits, hit)
	}
	slices.SortStableFunc(results.Hits[:min(len(results.Hits), reranked)], func(a, b Hit) int { return cmp.Compare(b.score, a.score) })
	results.Hits = results.Hits[:min(len(results.Hits), limit)]
	return results, ctx.Err()
}

// sweep drops the waiting candidates that lack a phrase.
func sweep(ctx context.Context, r *ranking, m *matcher, load Loader) {
	slices.SortFunc(r.waiting, func(a, b candidate) int { return cmp.Compare(b.doc, a.doc) })
	r.waiting = slices.DeleteFunc(r.waiting[:min(len(r.waiting), maxSwept)], func(c candidate) bool {
		if ctx.Err() != nil {
			return true
		}
		_, matches := m.match(load.Texts(r.table.places[c.doc].position))
		return !matches
	})
}
