package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
)

// PreviewCompaction tells what a compaction would take from a session or a text.
func (q *Query) PreviewCompaction(_ context.Context, arguments api.PreviewArgs) (result api.Preview, err error) {
	options, err := previewOptions(arguments)
	if err != nil {
		return result, err
	}
	from, err := offsetOf(arguments.Cursor)
	if err != nil {
		return result, err
	}
	if arguments.Text != nil {
		result = describePreview(compaction.PreviewText(*arguments.Text, options))
	} else if result, err = q.previewSession(arguments, options); err != nil {
		return result, err
	}
	if from > 0 { // the first page had all the rest
		result.Kept, result.Brief, result.Summaries, result.HiddenFailures = "", "", nil, nil
	}
	from = min(from, len(result.Lost))
	if arguments.Detail == api.Brief {
		return q.briefPreview(result, from), nil
	}
	return fitPreview(result, from, arguments.Limit, q.Caller.Budget), nil
}

// briefPreview keeps the figures and the brief, the hidden failures, and of the lists
// only a sample. The cursor leads to the rest of what is lost.
func (q *Query) briefPreview(whole api.Preview, from int) api.Preview {
	const chars, mostListed, mostSummaries, mostDropped = 5900, 10, 2, 5
	if from > 0 {
		return fitPreview(whole, from, 0, q.within(chars))
	}

	if older := len(whole.Summaries) - mostSummaries; older > 0 {
		whole.Summaries = whole.Summaries[older:]
		whole.Truncated = true
		whole.Notice = strings.TrimSpace(fmt.Sprintf("%s The summaries before the last %d are left out; detail=full has them.", whole.Notice, mostSummaries))
	}
	for i := range whole.Summaries {
		s := &whole.Summaries[i]
		s.Details.ByType = nil
		s.Details.ByPosition = nil
		whole.Truncated = whole.Truncated || len(s.Dropped) > mostDropped
		s.Dropped = s.Dropped[:min(len(s.Dropped), mostDropped)]
	}

	// The brief and the kept text are what was asked for, so the lists give way to them.
	budget := max(chars, len(whole.Brief)+len(whole.Kept)+chars/2)
	return fitPreview(whole, 0, mostListed, q.within(budget))
}

func previewOptions(arguments api.PreviewArgs) (o compaction.Options, err error) {
	valueOr := func(value *int, otherwise int) int { return *cmp.Or(value, &otherwise) }
	o.MaxChars = valueOr(arguments.MaxChars, compaction.DefaultMaxChars)
	o.KeepRecent = valueOr(arguments.KeepRecent, compaction.DefaultKeepRecent)
	o.Rounds = valueOr(arguments.Rounds, 1)
	o.Window = cmp.Or(arguments.Window, compaction.DefaultWindow)
	switch o.Strategy, err = compaction.ParseStrategy(string(cmp.Or(arguments.Strategy, compaction.HeadTail))); {
	case err != nil:
		return o, api.WrongArgument("strategy", "%v", err)
	case o.MaxChars < 1:
		return o, api.WrongArgument("max_chars", "give 1 or more")
	case o.KeepRecent < 0:
		return o, api.WrongArgument("keep_recent", "give 0 or more")
	case o.Rounds < 1 || o.Rounds > api.MaxRounds:
		return o, api.WrongArgument("rounds", "give 1 to %d", api.MaxRounds)
	case o.Window < api.MinWindow || o.Window > api.MaxWindow:
		return o, api.WrongArgument("window", "give %d to %d tokens", api.MinWindow, api.MaxWindow)
	case arguments.Limit < 0:
		return o, api.WrongArgument("limit", "give 0 for all, or more")
	case arguments.Text != nil && arguments.SessionID != "" && arguments.SessionID != currentSession:
		return o, api.WrongArgument("text", "give text or session_id, not both")
	}
	return o, nil
}

func describePreview(p compaction.Preview) api.Preview {
	return api.Preview{
		Strategy: p.Options.Strategy, MaxChars: p.Options.MaxChars, TokenMethod: compaction.TokenMethod,
		TokensBefore: p.TokensBefore, TokensAfter: p.TokensAfter, Kept: p.Kept,
		Details: p.Details, Lost: p.Lost, HiddenFailures: p.Hidden, Rounds: p.Rounds,
	}
}

func (q *Query) previewSession(arguments api.PreviewArgs, options compaction.Options) (api.Preview, error) {
	id, notice, err := q.session(cmp.Or(arguments.SessionID, currentSession))
	if err != nil {
		return api.Preview{}, err
	}
	session := q.recordOfSession(id)
	preview := session.Preview(options)
	result := describePreview(preview)
	if result.Notice = notice; len(session.Events) == 0 {
		result.Notice, result.Rounds = cmp.Or(notice, "No session has that id."), nil
		return result, nil
	}
	result.SessionID, result.RoundsLeft, result.Window = id, &preview.RoundsLeft, options.Window
	for _, s := range session.Summaries() {
		result.Summaries = append(result.Summaries, api.Summary{ID: s.ID, At: s.At, Unrecorded: !s.Recorded,
			TokensBefore: s.TokensBefore, TokensAfter: s.TokensAfter, Details: s.Details, Dropped: s.Dropped, NeededAgain: s.NeededAgain})
	}
	result.Brief = q.briefOf(id, session, compaction.BriefOptions{})
	return result, nil
}

// fitPreview shortens every list alike, Lost counted from an offset, until the
// answer is within the budget.
func fitPreview(whole api.Preview, from, limit, budget int) api.Preview {
	if budget > 0 {
		limit = min(cmp.Or(limit, budget), budget/len(`{"type":"path","text":"","position":"end"}`))
	}
	if limit == 0 {
		whole.Lost = whole.Lost[from:]
		return whole
	}
	fits := func(n int) bool { return render.Fits(shortenPreview(whole, from, n), budget) }
	// One item of each list must fit, or the cursor would never move.
	for !fits(1) && (whole.Kept != "" || len(whole.Summaries) > 0 || len(whole.Rounds) > 1 || whole.Brief != "") {
		whole.Truncated = true
		switch {
		case len(whole.Rounds) > 10:
			whole.Rounds = slices.Delete(whole.Rounds, 9, len(whole.Rounds)-1)
		case whole.Kept != "":
			whole.Kept = compaction.Cap(whole.Kept, whole.Strategy, min(budget, len([]rune(whole.Kept))*9/10))
			whole.Notice = "kept was cut further to fit this result; lower max_chars to see it whole."
		case len(whole.Summaries) > 0:
			whole.Summaries = whole.Summaries[1:]
			whole.Notice = `The oldest summaries are left out; "mindlog compaction" lists all.`
		default:
			whole.Rounds, whole.Brief = whole.Rounds[:min(1, len(whole.Rounds))], compaction.Cap(whole.Brief, compaction.Head, len([]rune(whole.Brief))/2)
		}
	}
	return render.Most(budget, limit, func(n int) api.Preview { return shortenPreview(whole, from, n) })
}

func shortenPreview(p api.Preview, from, n int) api.Preview {
	const mostTests = 10
	if p.Lost = p.Lost[from:]; len(p.Lost) > n {
		p.Lost, p.NextCursor, p.Truncated = p.Lost[:n], strconv.Itoa(from+n), true
	}
	if len(p.HiddenFailures) > n {
		p.HiddenFailures, p.HiddenOmitted, p.Truncated = p.HiddenFailures[:n], len(p.HiddenFailures)-n, true
	}
	p.HiddenFailures, p.Summaries = slices.Clone(p.HiddenFailures), slices.Clone(p.Summaries)
	for i := range p.HiddenFailures {
		if failure := &p.HiddenFailures[i]; len(failure.Tests) > max(n, mostTests) {
			failure.Tests, p.Truncated = failure.Tests[:max(n, mostTests)], true
		}
	}
	for i := range p.Summaries {
		if s := &p.Summaries[i]; len(s.Dropped) > n {
			s.Dropped, p.Truncated = s.Dropped[:n], true
		}
	}
	return p
}
