package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/search"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

const (
	// hitTextLimit spares a model's context: the snippet shows the match, and an
	// entry that is worth more can be read by its id.
	hitTextLimit = 400
	// A brief answer has briefHitChars for each hit that was asked for, and at least leastHits.
	briefHitChars = 195
	usualHits     = 20
	leastHits     = 5
	// Fixes are looked for among the first mostFailures failures of a page, and each
	// of them among its first mostRepeats repeats.
	mostFailures = 3
	mostRepeats  = 50
)

// Search answers mindlog_search.
func (q *Query) Search(ctx context.Context, arguments api.SearchArgs) (api.Found, error) {
	if arguments.Limit < 0 {
		return api.Found{}, api.WrongArgument("limit", "cannot be negative")
	}
	from, err := offsetOf(arguments.Cursor)
	if err != nil {
		return api.Found{}, err
	}
	selected, err := q.narrow(arguments.Filter, arguments.Narrow)
	if err != nil {
		return api.Found{}, err
	}
	if selected.oneSession && selected.session == "" {
		return api.Found{Notice: q.whyNothing(selected)}, nil
	}

	query := q.textQuery(arguments.Query, selected)
	query.Fold = arguments.Detail == api.Brief
	if arguments.Limit > 0 {
		query.Limit = from + arguments.Limit
	}
	found, err := q.View.Search(ctx, query)
	if err != nil {
		return api.Found{}, err
	}
	notice := selected.notice + searchNotice(found, query)
	hits := found.Hits[min(from, len(found.Hits)):]
	if arguments.Detail == api.Brief {
		return q.briefHits(hits, worthShowing(found, from), selected, arguments.Limit, from, strings.TrimSpace(notice)), nil
	}

	fixed := q.fixesOf(hits, 1600)
	return render.Fit(q.Caller.Budget, len(hits), hitTextLimit, func(n, textLimit int) api.Found {
		answer := api.Found{Notice: notice}
		if n < len(hits) {
			answer.Notice += fmt.Sprintf(" Only the best %d of %d fit; narrow the search to see others.", n, len(hits))
			answer.NextCursor = strconv.Itoa(from + n)
		}
		answer.Notice = strings.TrimSpace(answer.Notice)
		for i := range hits[:n] {
			hit := q.hit(&hits[i], min(textLimit, hitTextLimit))
			hit.Fix = fixed[i]
			answer.Entries = append(answer.Entries, hit)
		}
		return answer
	}), nil
}

// offsetOf reads a cursor that counts the items before a page.
func offsetOf(cursor string) (int, error) {
	from, err := strconv.ParseUint(strings.TrimPrefix(cmp.Or(cursor, "0"), offsetCursor), 10, 31)
	if err != nil {
		return 0, api.WrongArgument("cursor", "pass a result's next_cursor unchanged, or leave it out")
	}
	return int(from), nil
}

func (q *Query) textQuery(words string, selected narrowed) store.Query {
	query := store.Query{Query: words, Session: selected.session, Kinds: selected.kinds, Since: selected.since, Until: selected.until, Now: q.Now}
	switch {
	case selected.among != nil:
		query.Among = func(position uint64) bool { return selected.among[position] }
	case !selected.projects.All && !selected.oneSession:
		query.Projects = append([]string{}, selected.projects.IDs...) // nil would mean all
		query.Above = selected.above
	}

	if selected.only == api.Failures {
		query.Uses = []search.Use{search.Failure, search.Command, search.Rewrite} // the index does not know every failure
	}
	if selected.only != "" {
		query.Keep = func(r *projection.Record) bool {
			return q.keeps(selected.only, &store.Record{Event: r.Event, Position: r.Position})
		}
	}
	return query
}

// searchNotice gives sentences that each begin with a space.
func searchNotice(found store.Found, query store.Query) (notice string) {
	if len(found.Missing) > 0 {
		notice += " Nothing recorded has " + someWords(found.Missing, " or ")
		if len(found.Hits) > 0 && len(found.Known) > 0 {
			notice += ", so these entries may be on another subject: they match only " + someWords(found.Known, ", ")
		}
		notice += "."
	}
	for _, word := range found.Guessed {
		notice += fmt.Sprintf(" Nothing has the word %q, so words like it were searched for.", word)
	}
	if found.Cut {
		notice += " The query is too long, so only its beginning was used."
	}
	if found.Partial {
		notice += " Too many entries could hold the phrase, so only the newest were checked; set until to go further back."
	}
	if len(found.Hits) == 0 {
		notice += " Nothing recorded matches."
	}
	if (len(found.Hits) == 0 || len(found.Missing) > 0) && query.Projects != nil {
		notice += ` Only one project was searched; project "all" searches every one.`
	}
	return notice
}

func someWords(words []string, separator string) string {
	const most, longest = 5, 40
	var quoted []string
	for _, word := range words[:min(len(words), most)] {
		quoted = append(quoted, `"`+text.Shorten(word, longest)+`"`)
	}
	if len(words) > most {
		quoted = append(quoted, fmt.Sprintf("%d more", len(words)-most))
	}
	return strings.Join(quoted, separator)
}

// fixesOf gives the fixes of the best failures, by their hits' numbers. Each is given once.
func (q *Query) fixesOf(hits []store.Hit, chars int) map[int]*api.Fix {
	fixed := map[int]*api.Fix{}
	given := map[string]bool{}
	failures := 0
	for i := 0; i < len(hits) && failures < mostFailures; i++ {
		if !fixes.Failed(q.View, &hits[i].Event) || hits[i].Run.Class != event.Shell {
			continue
		}
		failures++
		for _, failure := range slices.Concat([]store.Record{hits[i].Record}, lastOfEachSession(hits[i].Like)) {
			if fix := q.fixOf(failure, hits[i].Snippet, chars); fix != nil {
				if !given[fix.ID] {
					fixed[i] = fix
				}
				given[fix.ID] = true
				break
			}
		}
	}
	return fixed
}

// lastOfEachSession picks, of some repeats of a failure, those nearest to a fix.
func lastOfEachSession(repeats []store.Record) (last []store.Record) {
	for _, group := range groupBy(repeats, func(r store.Record) string { return r.Session }) {
		last = append(last, slices.MaxFunc(group, func(a, b store.Record) int { return a.Key().Compare(b.Key()) }))
	}
	return last[:min(len(last), mostRepeats)]
}

func (q *Query) hit(found *store.Hit, textLimit int) api.Hit {
	hit := api.Hit{Entry: q.entry(&found.Event, textLimit)}
	hit.Snippet = found.Snippet
	if q.Caller.Budget != 0 { // a model has no use for marks
		return hit
	}
	for _, mark := range found.Marks {
		hit.Marks = append(hit.Marks, []int{utf8.RuneCountInString(found.Snippet[:mark[0]]), utf8.RuneCountInString(found.Snippet[:mark[1]])})
	}
	return hit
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

// within lowers a budget to the caller's.
func (q *Query) within(budget int) int { return min(budget, cmp.Or(q.Caller.Budget, budget)) }
