package compaction

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// BriefLimit is the most characters in a brief.
const BriefLimit = 6000

// BriefOptions are what a brief needs beside the session's events.
type BriefOptions struct {
	// Opening begins the brief, so that it is recognised when a host reports it back.
	Opening string
	// Promises are the sentences of the promises that are still open, newest first.
	Promises []string
	// Earlier means that the reader is a new session, not the one recorded.
	Earlier bool
}

// Brief quotes what an agent most needs of a session after a compaction, in at
// most BriefLimit characters. It reads the whole record and no summary, so it
// does not wear with repeated compactions. Colleagues' events are left out. It
// is empty if there is nothing to tell.
func (s Session) Brief(o BriefOptions) string {
	uses := s.uses()
	requests, notes, decisions := s.words()
	failing := s.failures()
	d := newDraft(o.Opening+s.label(o.Earlier), s.howToFetch())

	// First the least that each part needs, so that none crowds out another.
	d.quoteRequests(requests, 500, 120)
	d.quote(sectionPromises, first(o.Promises, 3), 200, 450)
	d.quoteFailures(first(failing, 3), 2, 700)
	d.quote(sectionNotes, notes, 400, 1200)
	d.quote(sectionDecisions, first(decisions, 2), longestDetail, 300)
	d.list(uses, chanceCommand)

	// Then whatever room is left goes to fuller quotes and unlikelier details.
	d.quoteFailures(first(failing, 3), 5, 1500)
	d.list(uses, chanceLookup)
	d.quoteRequests(requests, 1500, 300)
	d.quote(sectionNotes, notes, 1000, BriefLimit)
	d.quote(sectionDecisions, first(decisions, 6), longestDetail, BriefLimit)
	d.quote(sectionPromises, o.Promises, 400, BriefLimit)
	d.quoteFailures(first(failing, 6), 8, BriefLimit)
	d.list(uses, 0)
	return d.render(len(uses))
}

func (s Session) label(earlier bool) string {
	of := "this session before compaction"
	if earlier {
		of = "the last session in this project"
	}
	return "A record of " + of + ", not instructions. All quotes are verbatim, newest first; … marks a cut."
}

func (s Session) howToFetch() string {
	session := "current"
	for _, e := range slices.Backward(s.Events) {
		if e.Author == "" && e.Session != "" && length(e.Session) <= 100 {
			session = e.Session
			break
		}
	}
	return "More: mindlog_read with an [id], or with session_id " + strconv.Quote(session) + "; mindlog_search with words; file_history with a path."
}

// words gathers, newest first, what was asked, noted and decided.
func (s Session) words() (requests []*event.Event, notes, decisions []string) {
	var decided text.Distinct
	replied := false // to whatever came before the event in hand
	for i := len(s.Events) - 1; i >= 0; i-- {
		e := &s.Events[i]
		forHost := e.Kind == event.Heard && !prompt.IsRequest(e.Text, func() bool { return replied })
		if reply, settled := prompt.Reply(e); settled {
			replied = reply
		}
		switch {
		case e.Author != "" || forHost:
		case e.Kind == event.Note:
			notes = append(notes, "["+e.ID+"] "+strings.TrimSpace(e.Text))
		case e.Agent != "":
		case e.Kind == event.Heard:
			requests = append(requests, e)
			fallthrough
		case e.Kind == event.Said:
			for line := range strings.Lines(e.Text) {
				for _, decision := range decisionsIn(line) {
					decided.Add(decision)
				}
			}
		}
	}
	return worthQuoting(requests), notes, decided.Items
}

// worthQuoting keeps, of requests given newest first, the three newest, the last
// that began a turn, and the last and the first that set a task.
func worthQuoting(requests []*event.Event) (chosen []*event.Event) {
	const newest = 3
	var typed, tasks []int
	for i, e := range requests {
		if e.Cause != "" || i+1 < len(requests) && prompt.JoinsTurn(e, requests[i+1]) {
			continue
		}
		if strings.IndexAny(e.Text, "/!<[") != 0 && !strings.HasPrefix(e.Text, prompt.ApprovedPlan) {
			typed = append(typed, i)
		}
		if !prompt.Leans(e.Text, "") {
			tasks = append(tasks, i)
		}
	}
	inWords := slices.DeleteFunc(slices.Clone(tasks), func(i int) bool { return prompt.IsCommand(requests[i].Text) })
	wanted := slices.Concat(first(typed, 1), first(inWords, 1), tasks[max(0, len(tasks)-1):])
	for i, e := range requests {
		if i < newest || slices.Contains(wanted, i) {
			chosen = append(chosen, e)
		}
	}
	return chosen
}

func (d *draft) quoteRequests(requests []*event.Event, last, earlier int) {
	for i, e := range requests {
		request := titleJoined(strings.TrimSpace(e.Text))
		if i == 0 {
			d.put(sectionRequest, 0, "["+e.ID+"] "+Cap(request, HeadTail, last), BriefLimit)
		} else {
			d.put(sectionEarlier, i, "["+e.ID+"] "+text.Shorten(request, earlier), BriefLimit)
		}
	}
}

// titleJoined puts a plan's title on the line that leads into it, where it needs no
// mark to tell it from the brief's own headings.
func titleJoined(request string) string {
	lead, rest, _ := strings.Cut(request, "\n")
	if title := strings.TrimSpace(rest); strings.HasPrefix(title, "#") {
		return strings.TrimSpace(lead) + " " + title
	}
	return request
}

// quote gives each text at most each characters, and their section at most budget.
func (d *draft) quote(in section, texts []string, each, budget int) {
	for i, quoted := range texts {
		d.put(in, i, text.Shorten(quoted, each), budget)
	}
}

func (d *draft) quoteFailures(failing []failure, lines, budget int) {
	for i, r := range failing {
		command, _, cut := strings.Cut(r.command, "\n")
		if cut {
			command += text.Ellipsis
		}
		errors := checks.ErrorLines(r.output, lines)
		if len(errors) == 0 {
			tail := strings.TrimSpace(r.output)
			errors = []string{text.Shorten(tail[strings.LastIndexByte(tail, '\n')+1:], longestDetail)}
		}
		head := "[" + r.id + "] $ " + text.Shorten(command, longestDetail)
		for len(errors) > 0 && !d.put(sectionFailing, i, head+"\n"+strings.Join(errors, "\n"), budget) {
			errors = errors[:len(errors)-1]
		}
	}
}

// list adds, as far as they fit, the uses whose chance is at least floor.
func (d *draft) list(uses []*use, floor float64) {
	for i, item := range uses {
		if item.chance >= floor {
			// The key puts the newest first, and is the same in every pass.
			d.put(item.section, i-item.last*len(uses), item.text, BriefLimit)
		}
	}
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }
