package turns

import (
	"cmp"
	"math"
	"strings"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/checks/checklog"
	"github.com/mindlog/mindlog/internal/commits"
	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/internal/reasons"
	"github.com/mindlog/mindlog/internal/sessions"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// How far a search for reasons reads.
const (
	// longestText is the most bytes of one record.
	longestText = 16_000
	// enoughWords is the bytes of an agent's words before an edit.
	enoughWords = 20_000
	// earlierRequests is how many turns it looks back.
	earlierRequests = 3
	// runsBefore and runsAfter are how many tool runs away a failure and a commit may be.
	runsBefore, runsAfter = 12, 150
)

// gathering is the texts found so far, each at its greatest nearness to any edit.
type gathering struct {
	*Reader
	// since is the first place that counts.
	since store.Key
	texts []reasons.Text
	index map[string]int
}

// Texts gathers the records that may hold a reason for some edits: those from first on,
// or all if that is nil.
func (r *Reader) Texts(first *store.Record, edits ...*event.Event) []reasons.Text {
	g := gathering{Reader: r, since: keyOf(first), index: map[string]int{}}
	for _, e := range edits {
		if e.Session == "" {
			continue
		}
		turn := r.Of(e)
		g.addRequests(turn)
		g.addLeadUp(turn, math.Pow(float64(len(edits)), -0.35)) // of many edits, no one's words explain all
		g.addReplies(turn)
		g.addCommit(turn)
	}
	return g.texts
}

func (g *gathering) add(source reasons.Source, record *store.Record, nearness float64) {
	if record != nil {
		g.addPart(source, record, record.Text, nearness)
	}
}

func (g *gathering) addPart(source reasons.Source, holder *store.Record, part string, nearness float64) {
	if holder.Key().Compare(g.since) < 0 {
		return
	}

	part = text.HeadBytes(part, longestText)
	key := holder.ID + part
	if at, ok := g.index[key]; ok {
		if nearness > g.texts[at].Nearness {
			g.texts[at].Source = source
			g.texts[at].Nearness = nearness
		}
		return
	}

	if g.sentences[key] == nil {
		g.sentences[key] = reasons.Split(part)
	}
	g.index[key] = len(g.texts)
	g.texts = append(g.texts, reasons.Text{Sentences: g.sentences[key], Source: source, ID: holder.ID, Nearness: nearness})
}

func (g *gathering) addRequest(request *store.Record, nearness float64) {
	if request == nil || isBareCommand(request.Text) {
		return // a command's name alone gives no reason
	}
	if plan, ok := prompt.Plan(request.Text); ok {
		g.addPart(reasons.Plan, request, plan, nearness)
	} else {
		g.add(reasons.Request, request, nearness)
	}
}

// addRequests adds what was asked, in the turn and in a few before it.
func (g *gathering) addRequests(turn Turn) {
	g.addRequest(turn.Task, 1)
	g.addRequest(turn.Request, 1)
	g.addRequest(turn.Original, 0.8)
	g.add(reasons.Said, turn.Proposal, 0.6)

	request := turn.Request
	nearness := 0.4
	if request != nil && !prompt.IsBrief(request.Text) {
		nearness = 0.25 // a long request says more for itself
	}
	for range earlierRequests {
		if request == nil || request.Key().Compare(g.since) < 0 {
			return
		}
		g.add(reasons.Said, g.answerBefore(request), nearness*0.7)
		request = g.requestBefore(request.Session, g.origin(request))
		g.addRequest(request, nearness)
		nearness /= 2
	}
}

// addLeadUp adds what the agent thought, said and noted on the way to the edit, and the
// failure that it had just met. They count for less with each thing that it said since.
func (g *gathering) addLeadUp(turn Turn, share float64) {
	sources := map[event.Kind]reasons.Source{event.Thought: reasons.Thinking, event.Said: reasons.Said, event.Note: reasons.Note}
	e := turn.event
	start := keyOf(cmp.Or(turn.Task, turn.Request))
	var steps float64
	size := 0
	failure := g.failureBefore(turn)
	var next *store.Record // what was said soonest after the place that the walk has reached
	for at, kind := range g.keysBefore(e.Session, turn.key, event.Thought, event.Said, event.Note, event.Did, event.Edited) {
		if at.Compare(start) <= 0 || at.Compare(g.since) < 0 || size > enoughWords {
			return
		}
		nearness := 0.125 + 0.875*share*math.Pow(0.75, steps)

		switch {
		case kind == event.Edited:
			// The edits that follow the same words are one step.
			if size > 0 {
				steps += 0.5
			}
		case kind == event.Did:
			if at == keyOf(failure) {
				g.addFailure(failure, nearness)
				g.add(reasons.Said, next, 0.7*share) // the diagnosis, however many steps the mending takes
			}
		case g.record(at).Agent == e.Agent:
			g.add(sources[kind], g.record(at), nearness)
			size += len(g.record(at).Text)
			if kind == event.Said {
				next = g.record(at)
				steps++
			}
		}
	}
}

// failureBefore is the run that had just failed when a turn's edit was made, with no
// check passing since, or nil.
func (r *Reader) failureBefore(turn Turn) *store.Record {
	e := turn.event
	start := keyOf(cmp.Or(turn.Task, turn.Request))
	runs := 0
	for at := range r.keysBefore(e.Session, turn.key, event.Did) {
		runs++
		if at.Compare(start) <= 0 || runs > runsBefore {
			break
		}
		run := r.record(at)
		if run.Run == nil || run.Run.Class != event.Shell || run.Agent != e.Agent || run.ID == e.Edit.Did {
			continue
		}

		verdict := checklog.Verdict(r.view, &run.Event)
		if verdict == event.Pass {
			break
		}
		// A search that finds nothing fails too, but prints no error.
		if verdict == event.Fail || run.Run.Status == event.Failed && len(r.errorLines(run)) > 0 {
			return run
		}
	}
	return nil
}

func (r *Reader) errorLines(run *store.Record) []string {
	const most = 6
	return checks.Causes(r.view.Text(run.Run.Output), most)
}

func (g *gathering) addFailure(run *store.Record, nearness float64) {
	for _, line := range g.errorLines(run) {
		g.addPart(reasons.Failure, run, strings.TrimSuffix(line, text.Ellipsis), 0.6*nearness)
	}
}

// addReplies adds what the agent said next, and the answer with which it ended the turn.
func (g *gathering) addReplies(turn Turn) {
	e := turn.event
	var said []store.Key
	for at, kind := range g.view.Keys(store.Range{Lines: store.SessionLines(e.Session), Past: turn.key, Kinds: []event.Kind{event.Heard, event.Said, event.Note}}) {
		if kind == event.Heard && g.record(at).Cause == "" {
			break
		}
		switch kind {
		case event.Said:
			said = append(said, at)
		case event.Note:
			g.add(reasons.Note, g.record(at), 0.4)
		}
	}

	for i, at := range said {
		if i != 0 && i != len(said)-1 || g.record(at).Agent != e.Agent {
			continue
		}
		nearness := 0.1
		if i == len(said)-1 {
			nearness = 0.3 + 0.3/float64(len(said))
		}
		g.add(reasons.Reply, g.record(at), nearness)
	}
}

// addCommit adds the message of the session's next commit.
func (g *gathering) addCommit(turn Turn) {
	for at := range sessions.Committing(g.view, turn.event.Session, turn.key) {
		runs := g.runsUpTo(turn, at)
		if runs > runsAfter {
			return
		}

		run := g.record(at)
		made := commits.Of(g.view.Text(run.Run.Input), g.view.Text(run.Run.Output), run.Run.Status)
		if len(made) > 0 {
			g.addPart(reasons.Commit, run, made[0].Message, 0.3+0.3/math.Sqrt(float64(runs)))
			return
		}
	}
}

// runsUpTo counts the tool runs from a turn's event to a later run, and stops past runsAfter.
func (r *Reader) runsUpTo(turn Turn, last store.Key) (runs int) {
	for at := range r.view.Keys(store.Range{Lines: store.SessionLines(turn.event.Session), Past: turn.key, Kinds: []event.Kind{event.Did}}) {
		runs++
		if at.Compare(last) >= 0 || runs > runsAfter {
			break
		}
	}
	return max(runs, 1)
}
