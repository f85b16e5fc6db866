package query

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// A brief answer has briefHitChars for each hit that was asked for, and at least leastHits.
	briefHitChars = 195
	usualHits     = 20
	leastHits     = 5
)

// briefHits gives the best hits that fit, each with its match and little else.
func (q *Query) briefHits(found []store.Hit, worth int, selected narrowed, limit, from int, notice string) api.Found {
	const fixChars, errorChars, wholeText = 800, 140, 320
	fixed := q.fixesOf(found, fixChars)
	hits := make([]api.Hit, len(found))
	for i, f := range found {
		hit := api.Hit{Entry: q.briefEntry(&f.Record), Repeats: len(f.Like), Fix: fixed[i]}
		hit.Host = ""
		if !selected.projects.All || f.Session != "" && slices.ContainsFunc(found[:i], func(earlier store.Hit) bool { return earlier.Session == f.Session }) {
			hit.Project = ""
		}
		if selected.oneSession {
			hit.SessionID = ""
		}

		snippet := q.fromRoot(f.Snippet, &f.Event)
		switch {
		case f.Run != nil:
			if !strings.Contains(hit.Text, snippet) && !q.callShowsMatch(&f, hit.Text) {
				hit.Snippet = snippet
			}
			hit.Error = text.Shorten(hit.Error, errorChars)
			if overlap(hit.Snippet, text.OneLine(hit.Error)) {
				hit.Error = ""
			}
		case len(f.Text) <= wholeText:
			hit.Text = f.Text
			hit.Truncated = false
		default:
			hit.Text = ""
			hit.Snippet = snippet
			hit.Truncated = true
		}
		hits[i] = hit
	}

	build := func(n int) api.Found {
		answer := api.Found{Entries: hits[:n], Notice: notice}
		if n < len(hits) {
			answer.NextCursor = strconv.Itoa(from + n)
		}
		return answer
	}
	n := len(render.Most(q.within(briefHitChars*max(limit, usualHits)), min(worth, len(hits)), build).Entries)
	return render.Most(q.Caller.Budget, max(n, min(len(hits), leastHits)), build)
}

// worthShowing is how many hits from an offset on may answer the query. After those that
// quote it, or where its subject is not recorded, the rest only share some words with it.
func worthShowing(found store.Found, from int) int {
	quoting := slices.IndexFunc(found.Hits, func(hit store.Hit) bool { return !hit.Quoted })
	if quoting > from || from == 0 && len(found.Missing) >= max(len(found.Known), 1) {
		return max(quoting-from, leastHits)
	}
	return len(found.Hits)
}

// overlap reports whether two excerpts of one text have a stretch in common.
func overlap(a, b string) bool {
	const stretch = 40
	for words := b; len(words) >= min(stretch, len(b)) && words != ""; _, words, _ = strings.Cut(words, " ") {
		if strings.Contains(a, text.HeadBytes(words, stretch)) {
			return true
		}
	}
	return false
}

// callShowsMatch reports whether a run's snippet would only say its call again.
func (q *Query) callShowsMatch(hit *store.Hit, call string) bool {
	for _, mark := range hit.Marks {
		if !strings.Contains(call, hit.Snippet[mark[0]:mark[1]]) {
			return false
		}
	}
	input := hit.Text + " " + q.View.Text(hit.Run.Input)
	return (hit.Run.Class == event.Shell || len(input) < 2*len(call)) && strings.Contains(text.OneLine(input), strings.Trim(hit.Snippet, text.Ellipsis))
}
