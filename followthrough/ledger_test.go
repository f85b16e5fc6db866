package followthrough_test

import (
	"slices"
	"testing"

	"github.com/mindlog/mindlog/followthrough"
	"github.com/mindlog/mindlog/store/event"
)

func started(id string) event.Event {
	return event.Event{Kind: event.Did, Work: &event.Work{Started: []event.Task{{ID: id}}}}
}

func finished(id string) event.Event {
	return event.Event{Kind: event.Woke, Cause: event.TaskFinished, Work: &event.Work{Ended: []string{id}}}
}

func stopped(running ...string) event.Event {
	work := &event.Work{Complete: true}
	for _, id := range running {
		work.Started = append(work.Started, event.Task{ID: id})
	}
	return event.Event{Kind: event.Marked, Cause: event.TurnEnded, Work: work}
}

func TestLedger(t *testing.T) {
	var (
		prompt   = event.Event{Kind: event.Heard}
		nudge    = event.Event{Kind: event.Woke, Cause: event.Nudged}
		promised = event.Event{Kind: event.Marked, Cause: event.Promised, Text: "I'll report back."}
		ended    = event.Event{Kind: event.Marked, Cause: event.SessionEnded}
		resumed  = event.Event{Kind: event.Woke, Cause: event.Resumed, Work: &event.Work{Complete: true}}
	)
	type log = []event.Event
	for name, c := range map[string]struct {
		log     log
		running []string
		nudges  int
		open    followthrough.Reason
	}{
		"work ends":                  {log: log{started("a"), started("b"), started("b"), finished("a")}, running: []string{"b"}},
		"the host's list stands":     {log: log{started("a"), stopped("b")}, running: []string{"b"}},
		"a prompt resets the count":  {log: log{nudge, nudge, prompt, nudge}, nudges: 1},
		"nothing else resets it":     {log: log{prompt, nudge, started("a"), finished("a"), {Kind: event.Heard, Agent: "sub"}, ended, resumed, nudge}, nudges: 2},
		"let through, listed once":   {log: log{promised, prompt, promised}, open: followthrough.LetThrough},
		"backed while its work runs": {log: log{stopped("a"), promised}, running: []string{"a"}},
		"kept when its work ends":    {log: log{stopped("a"), promised, finished("a"), started("b"), ended}},
		"lost with the session":      {log: log{stopped("a"), promised, prompt, stopped("a"), ended}, open: followthrough.Abandoned},
		"silent since the prompt":    {log: log{started("a"), prompt, promised}, open: followthrough.LetThrough},
		"polled since":               {log: log{started("a"), started("b"), prompt, started("a")}, running: []string{"a"}},
		"a subagent at work since":   {log: log{started("a"), prompt, {Kind: event.Did, Agent: "a"}}, running: []string{"a"}},
		"words in mid-turn":          {log: log{{Kind: event.Heard, Turn: "1"}, started("a"), {Kind: event.Heard, Turn: "1"}}, running: []string{"a"}},
		"listed before the prompt":   {log: log{stopped("a"), prompt}, running: []string{"a"}},
		"its host would have told":   {log: log{{Kind: event.Marked, Work: &event.Work{Complete: true}}, started("a"), prompt}, running: []string{"a"}},
		"lost in a crash":            {log: log{stopped("a"), promised, resumed}, open: followthrough.Abandoned},
	} {
		t.Run(name, func(t *testing.T) {
			var ledger followthrough.Ledger
			for i := range c.log {
				ledger.Add(&c.log[i])
			}
			var running []string
			for _, task := range ledger.Running() {
				running = append(running, task.ID)
			}
			var open []followthrough.Promise
			if c.open != "" {
				open = append(open, followthrough.Promise{Sentence: promised.Text, Reason: c.open})
			}
			if !slices.Equal(running, c.running) || ledger.Nudges() != c.nudges || !slices.Equal(ledger.Open(), open) {
				t.Errorf("running %v, %d nudges, open %v; want %v, %d, %v", running, ledger.Nudges(), ledger.Open(), c.running, c.nudges, open)
			}
		})
	}
}

func TestOnlyASubagentsOwnWorkStandsBehindItsPromise(t *testing.T) {
	for starter, open := range map[string]int{"a1": 0, "a2": 1, "": 1} {
		var ledger followthrough.Ledger
		ledger.Add(&event.Event{Kind: event.Did, Agent: starter, Work: &event.Work{Started: []event.Task{{ID: "b1"}}}})
		ledger.Add(&event.Event{Kind: event.Marked, Cause: event.Promised, Agent: "a1", Text: "I'll report when it ends."})
		if len(ledger.Open()) != open || len(ledger.Waiting()) != 1-open {
			t.Errorf("with work of %q, open are %v and waiting %v", starter, ledger.Open(), ledger.Waiting())
		}
	}
}
