package search

import (
	"cmp"
	"math"
	"slices"
)

// BM25's constants, for entries and for whole sessions.
const (
	entryK1, entryB     = 1.0, 0.6
	sessionK1, sessionB = 1.5, 0.75
	// Sessions differ in length a thousandfold. Past this ratio to the mean it
	// no longer counts, or a long one would bury even its best entry.
	maxLengthRatio = 2.0
)

// An entry's own score and its session's are each scaled so that the best is 1.
// These are the shares of everything else.
const (
	sessionShare = 0.8
	// repeatShare is what is left of the session's help for each further entry
	// of it, so that one session does not fill the first results.
	repeatShare = 0.5
	// neighbourShare is the worth of a word that only the next entry has. It is
	// squared for the entry after that.
	neighbourShare = 0.4
	periodShare    = 0.5
)

// batchSize is how many candidates at a time get help from their neighbours.
const batchSize = 100

type candidate struct {
	doc   uint32
	score float32
}

// better puts the newer of equals first.
func (t *table) better(a, b candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(cmp.Compare(t.places[b.doc].at, t.places[a.doc].at), cmp.Compare(b.doc, a.doc))
}

// A ranking hands out the documents that match a query, best first.
type ranking struct {
	table   *table
	sources []source
	period  period

	docs, threads       int // in scope
	docMean, threadMean float32
	// rarity is each source's weight and inverse document frequency.
	rarity []float32
	// own is each document's BM25 score, and session each thread's.
	own, session []float32
	bestOwn      float32
	// help is the share of its score that each thread gives its next entry.
	help []float32
	// waiting are the candidates not yet handed out, with provisional scores.
	waiting []candidate
}

func newRanking(t *table, inScope []bool, sources []source, p period, own []float32) *ranking {
	r := &ranking{table: t, sources: sources, period: p, own: own}
	length := 0
	for i, thread := range t.threads {
		if inScope[i] && thread.docs > 0 {
			r.docs, r.threads, length = r.docs+thread.docs, r.threads+1, length+thread.length
		}
	}
	r.docMean, r.threadMean = float32(length)/float32(max(r.docs, 1)), float32(length)/float32(max(r.threads, 1))
	r.session = make([]float32, len(t.threads))
	r.help = slices.Repeat([]float32{sessionShare}, len(t.threads))
	counts := make([]uint32, len(t.threads))
	for _, s := range sources {
		r.score(s, counts)
	}
	return r
}

func rarity(matches, total int) float32 {
	return float32(math.Log(1 + (float64(total-matches)+0.5)/(float64(matches)+0.5)))
}

func saturation(count uint32, relativeLength, k1, b float32) float32 {
	return float32(count) / (float32(count) + k1*(1-b+b*relativeLength))
}

// score adds a source to the scores of documents and sessions.
func (r *ranking) score(s source, counts []uint32) {
	worth, perWord := s.weight*rarity(len(s.postings), r.docs), 1/r.docMean
	r.rarity = append(r.rarity, worth)
	var threads []uint32
	docs, own := r.table.docs, r.own
	for _, p := range s.postings {
		d := docs[p.doc()]
		own[p.doc()] += worth * saturation(p.count(), float32(d.length)*perWord, entryK1, entryB)
		if counts[d.thread] == 0 {
			threads = append(threads, d.thread)
		}
		counts[d.thread] += p.count()
	}
	worth = s.weight * rarity(len(threads), r.threads)
	for _, thread := range threads {
		length := min(max(float32(r.table.threads[thread].length)/r.threadMean, 1/maxLengthRatio), maxLengthRatio)
		r.session[thread] += worth * saturation(counts[thread], length, sessionK1, sessionB)
		counts[thread] = 0
	}
}

// admit lets the given documents compete.
func (r *ranking) admit(candidates []candidate) {
	bestSession := float32(math.SmallestNonzeroFloat32)
	r.bestOwn = bestSession
	for _, c := range candidates {
		// The built-in max is slow with floats.
		if own := r.own[c.doc]; own > r.bestOwn {
			r.bestOwn = own
		}
		if session := r.session[r.table.docs[c.doc].thread]; session > bestSession {
			bestSession = session
		}
	}
	for i := range r.session {
		r.session[i] = min(r.session[i]/bestSession, 1)
	}
	for i, c := range candidates {
		// The help that is left for most entries is little, so little of it counts here.
		candidates[i].score = r.entryScore(c.doc, 0) + repeatShare*sessionShare*r.sessionScore(c.doc)
	}
	r.waiting = candidates
}

func (r *ranking) entryScore(number uint32, borrowed float32) float32 {
	score := (r.own[number] + borrowed) / r.bestOwn * r.table.category(number).share
	if r.period != (period{}) {
		score += periodShare * r.period.nearness(r.table.places[number].at)
	}
	return score
}

// sessionScore lets a note that has no session stand for one. A file's text gains
// little by the session that it is in.
func (r *ranking) sessionScore(number uint32) float32 {
	thread := r.table.docs[number].thread
	if r.table.threads[thread].session == "" {
		return r.own[number] / r.bestOwn
	}
	if category := r.table.category(number); category.use == Dump || category.use == Rewrite {
		return r.session[thread] * category.share
	}
	return r.session[thread]
}

// next returns the best of the remaining candidates in order, or none.
func (r *ranking) next() []candidate {
	size := min(batchSize, len(r.waiting))
	r.selectBest(size)
	batch := r.waiting[:size]
	r.waiting = r.waiting[size:]

	for i, c := range batch {
		batch[i].score = r.entryScore(c.doc, r.borrowed(c.doc))
	}
	slices.SortFunc(batch, r.table.better)
	for i, c := range batch {
		thread := r.table.docs[c.doc].thread
		batch[i].score += r.help[thread] * r.sessionScore(c.doc)
		if r.table.threads[thread].session != "" {
			r.help[thread] *= repeatShare
		}
	}
	slices.SortFunc(batch, r.table.better)
	return batch
}

// selectBest moves the n best waiting candidates to the front, in any order.
func (r *ranking) selectBest(n int) {
	heap := r.waiting[:n] // its root is the worst
	sink := func(i int) {
		for child := 2*i + 1; child < n; i, child = child, 2*child+1 {
			if child+1 < n && r.table.better(heap[child], heap[child+1]) < 0 {
				child++
			}
			if r.table.better(heap[i], heap[child]) > 0 {
				return
			}
			heap[i], heap[child] = heap[child], heap[i]
		}
	}
	for i := n/2 - 1; i >= 0; i-- {
		sink(i)
	}
	for i := n; i < len(r.waiting); i++ {
		if c := r.waiting[i]; c.score >= heap[0].score && r.table.better(c, heap[0]) < 0 {
			heap[0], r.waiting[i] = c, heap[0]
			sink(0)
		}
	}
}

// borrowed is what a document gains from the words that its neighbours have
// and it lacks: an answer seldom repeats its question.
func (r *ranking) borrowed(number uint32) float32 {
	if len(r.sources) < 2 || r.table.threads[r.table.docs[number].thread].session == "" {
		return 0
	}
	d := &r.table.places[number]
	near := [4]int32{d.before, d.after, noDoc, noDoc}
	if d.before != noDoc {
		near[2] = r.table.places[d.before].before
	}
	if d.after != noDoc {
		near[3] = r.table.places[d.after].after
	}
	shares := [4]float32{neighbourShare, neighbourShare, neighbourShare * neighbourShare, neighbourShare * neighbourShare}
	var total float32
	for i := range r.sources {
		if r.contribution(i, number) > 0 {
			continue
		}
		var best float32
		for j, neighbour := range near {
			if neighbour != noDoc && r.own[neighbour] > 0 {
				best = max(best, shares[j]*r.contribution(i, uint32(neighbour)))
			}
		}
		total += best
	}
	return total
}

// contribution is one source's part of a document's own score.
func (r *ranking) contribution(source int, number uint32) float32 {
	count := countIn(r.sources[source].postings, number)
	return r.rarity[source] * saturation(count, float32(r.table.docs[number].length)/r.docMean, entryK1, entryB)
}

// keepSessions drops the candidates of sessions that lack more than a third of the
// query's words and, if asked, all but the best of each other session.
func (r *ranking) keepSessions(missing int, bestOnly bool) {
	words := missing
	counts := make([]int, len(r.table.threads))
	for _, s := range r.sources {
		if s.written == "" {
			continue
		}
		words++
		counted := make([]bool, len(counts))
		for _, p := range s.postings {
			if thread := r.table.docs[p.doc()].thread; !counted[thread] {
				counted[thread] = true
				counts[thread]++
			}
		}
	}

	best := make([]float32, len(counts))
	for _, c := range r.waiting {
		thread := r.table.docs[c.doc].thread
		best[thread] = max(best[thread], c.score)
	}
	r.waiting = slices.DeleteFunc(r.waiting, func(c candidate) bool {
		thread := r.table.docs[c.doc].thread
		return 3*counts[thread] < 2*words || bestOnly && c.score < best[thread] || r.table.session(c.doc) == ""
	})
}

// bestAmong lists the best n failures of the candidates in a list, and the best n others.
func (r *ranking) bestAmong(all []posting, n int) []candidate {
	var found []candidate
	for _, c := range r.waiting {
		if countIn(all, c.doc) > 0 {
			found = append(found, c)
		}
	}

	slices.SortFunc(found, r.table.better)
	var failures, others []candidate
	for _, c := range found {
		if r.table.category(c.doc).use == Failure {
			failures = append(failures, c)
		} else {
			others = append(others, c)
		}
	}
	return slices.Concat(failures[:min(len(failures), n)], others[:min(len(others), n)])
}
