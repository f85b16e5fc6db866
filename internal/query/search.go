package query

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/store"
)

// hitTextLimit spares a model's context: the snippet shows the match, and an
// entry that is worth more can be read by its id.
const hitTextLimit = 400

// Search answers mindlog_search.
func (q *Query) Search(ctx context.Context, arguments api.SearchArgs) (api.Found, error) {
	if arguments.Limit < 0 {
		return api.Found{}, api.WrongArgument("limit", "cannot be negative")
	}
	selected, err := q.selection(arguments.Filter)
	if err != nil {
		return api.Found{}, err
	}
	if selected.oneSession && selected.session == "" {
		return api.Found{Notice: q.whyNothing(selected)}, nil
	}
	query := store.Query{Query: arguments.Query, Limit: arguments.Limit, Session: selected.session,
		Kinds: selected.kinds, Since: selected.since, Until: selected.until, Now: q.Now}
	if !selected.projects.All && !selected.oneSession {
		query.Projects = append([]string{}, selected.projects.IDs...) // nil would mean all
	}
	found, err := q.View.Search(ctx, query)
	if err != nil {
		return api.Found{}, err
	}
	notice := selected.notice + searchNotice(found, query)
	return render.Fit(q.Caller.Budget, len(found.Hits), hitTextLimit, func(n, textLimit int) api.Found {
		answer := api.Found{Notice: notice}
		if n < len(found.Hits) {
			answer.Notice += fmt.Sprintf(" Only the best %d of %d fit; narrow the search to see others.", n, len(found.Hits))
		}
		answer.Notice = strings.TrimSpace(answer.Notice)
		for i := range found.Hits[:n] {
			answer.Entries = append(answer.Entries, q.hit(&found.Hits[i], min(textLimit, hitTextLimit)))
		}
		return answer
	}), nil
}

// searchNotice gives sentences that each begin with a space.
func searchNotice(found store.Found, query store.Query) (notice string) {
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
	if len(found.Hits) == 0 && query.Projects != nil {
		notice += ` Only one project was searched; project "all" searches every one.`
	}
	return notice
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
