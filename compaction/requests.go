package compaction

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// request is a prompt that was meant for the agent.
type request struct {
	*event.Event
	// answer is what the agent had said last, and before the last sign of what it was doing.
	answer, before *event.Event
	// joins means that it came in the middle of a turn, and sets that it sets a task.
	joins, sets bool
	// calls counts the tool calls from it to the next request that sets a task.
	calls int
}

// requests lists them oldest first.
func (s Session) requests() (requests []*request) {
	var answer, before *event.Event
	task := &request{}
	for i := range s.Events {
		e := &s.Events[i]
		switch {
		case e.Author != "":
			continue
		case e.Agent != "":
		case e.Kind == event.Did:
			task.calls++
		case e.Kind == event.Said:
			answer = e
		case e.Kind == event.Heard && prompt.IsRequest(e.Text, func() bool { return s.gotReply(i) }):
			r := &request{Event: e, answer: answer, before: before}
			r.joins = e.Cause != "" || len(requests) > 0 && prompt.JoinsTurn(e, requests[len(requests)-1].Event)
			r.sets = r.isPlan() || !r.joins && !prompt.Leans(e.Text, "") && prompt.HasSubstance(e.Text)
			if r.sets && (task.Event == nil || !r.isReply()) {
				task = r
			}
			requests = append(requests, r)
			answer = nil
		}
		if prompt.Precedes(e) {
			before = e
		}
	}
	return requests
}

func (s Session) gotReply(command int) bool {
	for i := command + 1; i < len(s.Events); i++ {
		if replied, settled := prompt.Reply(&s.Events[i]); settled {
			return replied
		}
	}
	return false
}

// isReply reports a few words after the agent asked something.
func (r *request) isReply() bool {
	return r.answer != nil && prompt.IsBrief(r.Text) && strings.ContainsAny(text.Tail(r.answer.Text, 300), "?？")
}

// needsAnswer reports whether the request cannot be understood without what the agent had said.
func (r *request) needsAnswer() bool {
	isOrder := !strings.Contains(strings.TrimSpace(r.Text), " ") && prompt.HasSubstance(r.Text) // "commit"
	return r.answer != nil && !r.joins && prompt.Leans(r.Text, r.answer.Text) && (r.isReply() || !isOrder)
}

func (r *request) isPlan() bool {
	_, isPlan := prompt.Plan(r.Text)
	return isPlan
}

// words are the request's, but of a plan only its title, since the plan has a section.
func (r *request) words() string {
	words := strings.TrimSpace(r.Text)
	lead, rest, _ := strings.Cut(words, "\n")
	rest = strings.TrimSpace(rest)
	if !strings.HasPrefix(rest, "#") {
		return words
	}

	if title, _, cut := strings.Cut(rest, "\n"); cut && r.isPlan() {
		rest = title + " " + text.Ellipsis
	}
	// On the line that leads into it, a title needs no mark to tell it from the brief's own headings.
	return strings.TrimSpace(lead) + " " + rest
}

// mainTasks are, newest first, the request that led to the most work, and the first that
// set a task in words.
func mainTasks(requests []*request) []*request {
	tasks := slices.DeleteFunc(slices.Clone(requests), func(r *request) bool { return !r.sets })
	if len(tasks) == 0 {
		return nil
	}
	largest := slices.MaxFunc(tasks, func(a, b *request) int { return cmp.Compare(a.calls, b.calls) })
	opening := slices.IndexFunc(tasks, func(r *request) bool {
		return r == largest || !prompt.IsCommand(r.Text) || strings.Contains(r.Text, " ")
	})
	return slices.CompactFunc([]*request{largest, tasks[opening]}, sameWords)
}

func sameWords(a, b *request) bool { return a.Text == b.Text }

// recentRequests are, newest first, the three newest, the last that a person typed to
// begin a turn, and the last that set a task in words.
func recentRequests(requests []*request) (recent []*request) {
	const newest = 3
	var hasTyped, hasTask bool
	for _, r := range slices.Backward(requests) {
		typed := !r.joins && strings.IndexAny(r.Text, "/!<[") != 0 && !strings.HasPrefix(r.Text, prompt.ApprovedPlan)
		task := r.sets && !prompt.IsCommand(r.Text)
		if len(recent) < newest || typed && !hasTyped || task && !hasTask {
			recent = append(recent, r)
		}
		hasTyped = hasTyped || typed
		hasTask = hasTask || task
	}
	return slices.CompactFunc(recent, sameWords)
}

// The ranks of what a person said of the way to work, most wanted first.
const (
	rankLasting = iota
	rankLimit
	rankCorrection
	// rankRemark is that of words which were only typed while the agent worked.
	rankRemark
	// rankPasted is that of a rule within so long a prompt that it may be anyone's.
	rankPasted
)

// rule is a standing rule or a correction.
type rule struct {
	*request
	quote string
	// age counts the rules that came after it.
	rank, age int
}

// rulesIn lists them by rank, and then newest first.
func rulesIn(requests []*request) (rules []rule) {
	const longestRemark, longestTyped = 300, 3000
	var seen text.Distinct
	add := func(r *request, quote string, rank int) {
		if seen.Add(strings.ToLower(quote)) {
			rules = append(rules, rule{r, quote, rank, len(rules)})
		}
	}

	for _, r := range slices.Backward(requests) {
		found := prompt.Rules(r.Text)
		rank := r.rankAsCorrection()
		for _, one := range found {
			rank = min(rank, rankOf(one))
		}
		switch remark := len(r.Text) <= longestRemark; {
		case remark && (len(found) > 0 && !r.sets || r.corrects()):
			add(r, strings.TrimSpace(r.Text), rank) // its other sentences say what the rule is about
		case len(found) == 0 && r.corrects():
			line, _, _ := strings.Cut(strings.TrimSpace(r.Text), "\n")
			add(r, text.Shorten(line, longestRemark), rank)
		default:
			for _, one := range found {
				if len(r.Text) > longestTyped && !one.Lasting {
					add(r, one.Text, rankPasted)
				} else {
					add(r, one.Text, rankOf(one))
				}
			}
		}
	}
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(a.rank, b.rank) })
	return rules
}

func rankOf(r prompt.Rule) int {
	if r.Lasting {
		return rankLasting
	}
	return rankLimit
}

// corrects leaves out a question that was only asked while the agent worked.
func (r *request) corrects() bool {
	asks := strings.HasSuffix(strings.TrimSpace(r.Text), "?")
	return prompt.IsCorrection(r.Event, r.before) && (!asks || prompt.Objects(r.Text))
}

func (r *request) rankAsCorrection() int {
	stopped := r.before != nil && r.before.Run != nil && r.before.Run.Status == event.Interrupted
	if stopped || prompt.Objects(r.Text) {
		return rankCorrection
	}
	return rankRemark
}
