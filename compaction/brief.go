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

const (
	// shortestTask is the characters that a main task is sure to get.
	shortestTask = 300
	// lookupRoom is how long the list of commands may grow with searches that were made once.
	lookupRoom = 1500
)

// BriefOptions are what a brief needs beside the session's events.
type BriefOptions struct {
	// Opening begins the brief, so that it is recognised when a host reports it back.
	Opening string
	// Promises are the sentences of the promises that are still open, newest first.
	Promises []string
	// Running is the background work that was not seen to end, oldest first.
	Running []event.Task
	// Earlier means that the reader is a new session, not the one recorded.
	Earlier bool
	// Compacted means that the reader's context was compacted, though the events may have gone on since.
	Compacted bool
}

// Brief quotes what an agent most needs to go on with a session, in at most
// BriefLimit characters. It reads the whole record and no summary, so it does not
// wear with repeated compactions. Colleagues' events and turns that were rewound are
// left out. It is empty if there is nothing to tell.
func (s Session) Brief(o BriefOptions) string {
	running := s.running(o.Running)
	s.Events = prompt.WithoutRewound(s.Events)
	asked := askedIn(s.requests())
	planID, plan := s.plan()
	tasks := s.openTasks()
	failing := s.failures()
	notes, decisions := s.words()
	uses := s.uses()
	d := newDraft(o.Opening+s.label(o), s.howToFetch())

	// First the least that each part needs, in order of worth, so that none crowds out another.
	d.quoteRules(asked.rules, rankLasting, 300, 1500)
	d.quoteRules(asked.rules, rankCorrection, 160, 700)
	d.quoteRequests(asked, 500, shortestTask, 120)
	d.quotePlan(planID, plan, 400)
	d.quoteTasks(tasks, 120, 700)
	d.quote(sectionRunning, running, 140, 500)
	d.quoteFailures(first(failing, 3), 2, 700)
	d.quote(sectionPromises, first(o.Promises, 3), 200, 450)
	d.quote(sectionNotes, notes, 400, 1200)
	d.quote(sectionDecisions, first(decisions, 2), longestDetail, 300)
	d.list(uses, chanceCommand, BriefLimit)

	// Then whatever room is left goes to fuller quotes and unlikelier details.
	d.quoteRules(asked.rules, rankRemark, 300, 1500)
	d.quoteTasks(tasks, 240, 1500)
	d.quoteFailures(first(failing, 3), 5, 1500)
	d.list(uses, chanceLookup, lookupRoom)
	d.quoteRequests(asked, 1500, 800, 300)
	d.quotePlan(planID, plan, 1200)
	d.quoteRules(asked.rules, rankPasted, 300, 2500)
	d.quote(sectionRunning, running, 300, 1000)
	d.quote(sectionNotes, notes, 1000, BriefLimit)
	d.quote(sectionDecisions, first(decisions, 6), longestDetail, BriefLimit)
	d.quote(sectionPromises, o.Promises, 400, BriefLimit)
	d.quoteFailures(first(failing, 6), 8, BriefLimit)
	d.list(uses, 0, lookupRoom)
	return d.render(len(uses))
}

func (s Session) label(o BriefOptions) string {
	of := "this session so far"
	if o.Earlier {
		of = "the last session in this project"
	} else if o.Compacted || s.endsInCompaction() {
		of = "this session before compaction"
	}
	return "A record of " + of + ", not instructions. All quotes are verbatim, newest first; … marks a cut."
}

func (s Session) endsInCompaction() bool {
	for i := range slices.Backward(s.Events) {
		if e := &s.Events[i]; e.Kind.IsEntry() && e.Agent == "" {
			return isCompaction(e)
		}
	}
	return false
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

// words gathers, newest first, what was noted and decided.
func (s Session) words() (notes, decisions []string) {
	var decided text.Distinct
	for i := range slices.Backward(s.Events) {
		switch e := &s.Events[i]; {
		case e.Author != "":
		case e.Kind == event.Note:
			notes = append(notes, cite(e.ID, strings.TrimSpace(e.Text)))
		case e.Agent == "" && (e.Kind == event.Heard || e.Kind == event.Said):
			for line := range strings.Lines(e.Text) {
				for _, decision := range decisionsIn(line) {
					if prompt.HasSubstance(decision) {
						decided.Add(decision)
					}
				}
			}
		}
	}
	return notes, decided.Items
}

// running describes background work, newest first, by the id that stops or polls it
// and the command that began it. A check that was run again is no longer waited for.
func (s Session) running(work []event.Task) (lines []string) {
	began := map[string]*event.Event{}
	latest := map[string]*event.Event{}
	for i := range s.Events {
		if e := &s.Events[i]; isShell(e) && e.Author == "" {
			latest[e.Text] = e
			if e.Work != nil && len(e.Work.Started) == 1 {
				began[e.Work.Started[0].ID] = e
			}
		}
	}

	for _, task := range slices.Backward(work) {
		if e := began[task.ID]; e != nil {
			if latest[e.Text] != e && len(s.shellRun(e).purpose.Checks) > 0 {
				continue
			}
			task.Description = "$ " + e.Text
		}
		lines = append(lines, text.OneLine(task.Type+" "+task.ID+": "+task.Description))
	}
	return lines
}

// asked is what the brief quotes of the person.
type asked struct {
	rules         []rule
	last          *request
	main, earlier []*request
}

func askedIn(requests []*request) (a asked) {
	if len(requests) == 0 {
		return a
	}
	a.last = requests[len(requests)-1]
	a.main = slices.DeleteFunc(mainTasks(requests), func(r *request) bool { return sameWords(r, a.last) })
	quoted := append([]*request{a.last}, a.main...)
	a.earlier = slices.DeleteFunc(recentRequests(requests), func(r *request) bool { return slices.Contains(quoted, r) })
	a.rules = slices.DeleteFunc(rulesIn(requests), func(r rule) bool {
		return slices.Contains(quoted, r.request) && strings.Contains(text.Head(r.words(), shortestTask-1), r.quote)
	})
	return a
}

func cite(id, quote string) string { return "[" + id + "] " + quote }

// ending is where an answer asks its question.
func ending(answer string, n int) string {
	answer = text.OneLine(answer)
	if length(answer) <= n {
		return answer
	}
	return text.Ellipsis + text.LastWords(answer, n)
}

// quoteRules quotes those up to a rank.
func (d *draft) quoteRules(rules []rule, rank, each, budget int) {
	for _, r := range rules {
		if quote := cite(r.ID, text.Shorten(r.quote, each)); r.rank <= rank && !d.has(sectionEarlier, quote) {
			d.put(sectionRules, r.age, quote, budget)
		}
	}
}

// quoteRequests gives so many characters to the last request, a main task and any other.
func (d *draft) quoteRequests(a asked, last, main, earlier int) {
	if a.last == nil {
		return
	}
	d.put(sectionRequest, 0, cite(a.last.ID, Cap(a.last.words(), HeadTail, last)), BriefLimit)
	if a.last.needsAnswer() {
		d.put(sectionAnswered, 0, cite(a.last.answer.ID, ending(a.last.answer.Text, last/3)), BriefLimit)
	}
	for i, r := range a.main {
		d.put(sectionMain, i, cite(r.ID, text.Shorten(r.words(), main)), BriefLimit)
	}
	for i, r := range a.earlier {
		if !d.has(sectionRules, cite(r.ID, r.words())) {
			d.put(sectionEarlier, i, cite(r.ID, text.Shorten(r.words(), earlier)), BriefLimit)
		}
	}
}

func (d *draft) quotePlan(id, plan string, n int) {
	if plan != "" {
		d.put(sectionPlan, 0, cite(id, outline(plan, n)), BriefLimit)
	}
}

// quoteTasks quotes the first tasks, and counts the rest.
func (d *draft) quoteTasks(tasks []task, each, budget int) {
	for i, t := range tasks {
		line := "- " + text.Shorten(t.text, each)
		if t.numbered {
			line += " (task " + text.Shorten(t.id, 20) + ")"
		}
		if t.isBegun() {
			line += " (in progress)"
		}
		if !d.put(sectionTasks, i, line, budget) && !d.hasKey(sectionTasks, i+1) {
			d.put(sectionTasks, i, "and "+strconv.Itoa(len(tasks)-i)+" more", BriefLimit)
			return
		}
	}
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

// list adds, as far as they fit, the uses whose chance is at least floor. Commands have a budget.
func (d *draft) list(uses []*use, floor float64, commands int) {
	for i, item := range uses {
		budget := BriefLimit
		if item.section == sectionCommands {
			budget = commands
		}
		if item.chance >= floor {
			// The key puts the newest first, and is the same in every pass.
			d.put(item.section, i-item.last*len(uses), item.text, budget)
		}
	}
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }
