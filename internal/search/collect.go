package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// reranked is how many of the best results are put in order again by their
	// text. It does not depend on the limit, so neither does the order.
	reranked = 20
	// closeShare and literalShare reward having the words together, and exactly as typed.
	closeShare   = 0.15
	literalShare = 0.3
	// quotedShare puts an entry that a query quotes above all others, and twice that
	// a failure. It is looked for in maxProbed failures and as many other entries.
	quotedShare = 3
	maxProbed   = 30
	// maxFolded bounds the like hits that are read only to be counted.
	maxFolded = 1000
	// After sweepAfter candidates that lack a phrase, and missesPerHit more for
	// each that has it, the newest maxSwept of the rest are checked in the log's
	// order, in which they are far cheaper to read.
	sweepAfter   = 200
	missesPerHit = 100
	maxSwept     = 50_000
)

// A collector reads the candidates' texts in order until it has enough results.
type collector struct {
	*ranking
	matcher *matcher
	request Request
	load    Loader

	hits []Hit
	// taken gives the number of the hit that stands for a session or for like hits.
	taken   map[string]int
	folded  int
	partial bool
}

func (c *collector) collect(ctx context.Context) ([]Hit, error) {
	limit := c.request.Limit
	if limit <= 0 {
		limit = math.MaxInt
	}
	ordered := len(c.hits) + reranked

	var batch []candidate
	for misses := 0; len(c.hits) < max(limit, ordered) && ctx.Err() == nil; batch = batch[1:] {
		if len(batch) == 0 {
			if misses >= sweepAfter+missesPerHit*len(c.hits) {
				misses = math.MinInt
				c.sweep(ctx)
			}
			batch = c.next()
		}
		if len(batch) == 0 || c.folded >= maxFolded {
			break
		}

		texts := c.texts(batch[0])
		if len(texts) == 0 {
			continue
		}
		if p, matches := c.matcher.match(texts); matches {
			c.add(batch[0], p, texts)
		} else {
			misses++
		}
	}

	slices.SortStableFunc(c.hits[:min(len(c.hits), ordered)], func(a, b Hit) int { return cmp.Compare(b.score, a.score) })
	return c.hits[:min(len(c.hits), limit)], ctx.Err()
}

func (c *collector) texts(from candidate) []string {
	if _, taken := c.taken[c.table.session(from.doc)]; taken && c.request.BySession {
		return nil
	}
	return c.load.Texts(c.table.places[from.doc].position)
}

// findQuoted takes the entries that hold the query as it was typed. By their scores
// alone they could come last: an error is often of common words, in a long output.
func (c *collector) findQuoted(among []posting) {
	found := map[uint32]bool{}
	for _, probed := range c.bestAmong(among, maxProbed) {
		texts := c.texts(probed)
		p, ok := c.matcher.quotation(texts)
		if !ok {
			continue
		}
		switch c.table.category(probed.doc).use {
		case Failure:
			probed.score += 2 * quotedShare
		case Dump, Rewrite:
			probed.score += quotedShare / 2
		default:
			probed.score += quotedShare
		}
		found[probed.doc] = true
		c.add(probed, p, texts)
	}
	if len(found) > 0 {
		c.waiting = slices.DeleteFunc(c.waiting, func(waiting candidate) bool { return found[waiting.doc] })
	}
}

func (c *collector) add(from candidate, p passage, texts []string) {
	hit := Hit{Position: c.table.places[from.doc].position, Snippet: p.snippet(), Quoted: p.quoted, score: from.score + closeShare*p.closeness}
	if p.literal {
		hit.score += literalShare
	}
	c.load.Accept(hit.Position)

	switch {
	case c.request.BySession:
		c.taken[c.table.session(from.doc)] = len(c.hits)
	case c.request.Fold:
		key := likeness(c.table.category(from.doc), p, hit.Snippet.Text, texts)
		if first, taken := c.taken[key]; taken {
			c.hits[first].Like = append(c.hits[first].Like, hit)
			c.folded++
			return
		}
		c.taken[key] = len(c.hits)
	}
	c.hits = append(c.hits, hit)
}

// likeness is the same for hits that tell the same. Words must be equal. Runs need
// only match in the same lines and fail in the same way, whatever the numbers.
func likeness(of *category, p passage, snippet string, texts []string) string {
	if of.kind != event.Did && of.kind != event.Edited {
		return string(of.kind) + snippet
	}
	start := strings.LastIndexByte(p.text[:p.start], '\n') + 1
	rest, _, _ := strings.Cut(p.text[p.end:], "\n")
	lines := p.text[start:p.end] + rest
	if of.use == Failure {
		lines += strings.Join(checks.ErrorLines(strings.Join(texts[1:], "\n"), 1), "")
	}
	return string(rune(of.use)) + strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, lines)
}

// sweep drops the waiting candidates that lack a phrase.
func (c *collector) sweep(ctx context.Context) {
	c.partial = len(c.waiting) > maxSwept
	slices.SortFunc(c.waiting, func(a, b candidate) int { return cmp.Compare(b.doc, a.doc) })
	c.waiting = slices.DeleteFunc(c.waiting[:min(len(c.waiting), maxSwept)], func(waiting candidate) bool {
		if ctx.Err() != nil {
			return true
		}
		_, matches := c.matcher.match(c.texts(waiting))
		return !matches
	})
}
