package query

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/search"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/projection"
)

const (
	// hitTextLimit spares a model's context: the snippet shows the match, and an
	// entry that is worth more can be read by its id.
	hitTextLimit = 400
	// fullFixChars is the room of a fix in a full answer.
	fullFixChars = 1000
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

	fixed := q.fixesOf(hits, fullFixChars)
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
			return q.keeps(selected.only, store.RecordOf(r))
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
