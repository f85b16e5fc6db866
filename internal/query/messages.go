package query

import (
	"cmp"
	"context"

	"github.com/mindlog/mindlog/internal/api"
)

// Messages gives whole sessions to the bench.
func (q *Query) Messages(ctx context.Context, arguments api.MessagesArgs) (transcripts []api.Transcript, err error) {
	ids := arguments.SessionIDs
	if len(ids) == 0 {
		listed, _, err := q.listSessions(ctx, api.SessionsArgs{Project: arguments.Project})
		if err != nil {
			return nil, err
		}
		for _, s := range listed[:min(len(listed), cmp.Or(max(arguments.Limit, 0), len(listed)))] {
			ids = append(ids, s.ID)
		}
	}
	for _, argument := range ids {
		id, _, err := q.session(argument)
		if err != nil {
			return nil, err
		}
		if _, ok := q.View.BareSession(id); !ok {
			return nil, api.WrongArgument("session", `%.60q is not recorded; "mindlog sessions" lists those that are`, argument)
		}
		var transcript api.Transcript
		for _, e := range q.recordOfSession(id).Events {
			switch {
			case e.Agent != "" || !e.Kind.IsEntry():
			case e.Run != nil:
				transcript = append(transcript, api.Message{Words: q.View.Text(e.Run.Input), Output: q.View.Text(e.Run.Output), Verdict: e.Run.Verdict})
			default:
				transcript = append(transcript, api.Message{Words: e.Text})
			}
		}
		transcripts = append(transcripts, transcript)
	}
	return transcripts, nil
}
