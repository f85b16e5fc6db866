package store

import (
	"context"

	"github.com/mindlog/mindlog/store/internal/builtin"
	"github.com/mindlog/mindlog/store/projection"
)

// Query is a full-text query with its filters.
type Query = builtin.Query

// Hit is an entry that matches a query.
type Hit struct {
	Record
	// Snippet is one line of text around the match, and Marks are the ranges of
	// bytes in it that match.
	Snippet string
	Marks   [][2]int
	// Quoted means that it holds a query of several words exactly as that was typed.
	Quoted bool
	// Like are the entries that Query.Fold has folded into this one, best first.
	Like []Record
}

// Found is the answer to a Query.
type Found struct {
	// Hits come best first.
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

// Search finds entries by their words. It sees all that has been appended, even
// since the view began.
func (v *View) Search(ctx context.Context, query Query) (found Found, err error) {
	err = v.Use(ctx, builtin.Text, func(index projection.Index, log projection.Log) error {
		results, err := builtin.Find(ctx, index, log, query)
		found = Found{Guessed: results.Guessed, Missing: results.Missing, Known: results.Known, Partial: results.Partial, Cut: results.Cut}
		for _, hit := range results.Hits {
			record := Record{hit.Entry.Event, hit.Entry.Position}
			var like []Record
			for _, other := range hit.Like {
				like = append(like, Record{other.Entry.Event, other.Entry.Position})
			}
			found.Hits = append(found.Hits, Hit{record, hit.Snippet.Text, hit.Snippet.Marks, hit.Quoted, like})
		}
		return err
	})
	return found, err
}

// Session is BareSession with the title, for which it may have to wait.
func (v *View) Session(id string) (Session, bool) {
	session, found := v.BareSession(id)
	if found {
		v.entitle(&session)
	}
	return session, found
}

// Sessions is BareSessions with the titles, for which it may have to wait.
func (v *View) Sessions() []Session {
	sessions := v.BareSessions()
	for i := range sessions {
		v.entitle(&sessions[i])
	}
	return sessions
}

func (v *View) entitle(s *Session) {
	if s.Title == "" { // the first release stored it with the session
		s.Title, s.Command = builtin.Title(v.Projection(builtin.Titles), s.ID)
	}
}
