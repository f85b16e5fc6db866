package api

import (
	"cmp"
	"strings"
	"time"

	"github.com/mindlog/mindlog/followthrough"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/store/event"
)

// The questions about promises.
const (
	FollowThrough          Method[FollowThroughArgs, DraftCheck]                = "follow_through"
	GetFollowThroughStatus Method[FollowThroughStatusArgs, FollowThroughStatus] = "follow_through.status"
	// JudgeStop is the stop hook's. It records the nudge or the promise.
	JudgeStop Method[StopArgs, Held] = "follow_through.stop"
)

// StopArgs describe the end of a turn of the caller's session.
type StopArgs struct {
	// Delivery names the hook call, and Began is when it started.
	Delivery string    `json:"delivery"`
	Began    time.Time `json:"began"`
	// Unheld is that of capture.Signal.
	Unheld bool `json:"unheld,omitzero"`
	// Answer is empty if the log must tell.
	Answer string `json:"answer,omitzero"`
}

// Held has the words with which to hold a stop, or none to let it through.
type Held struct {
	Nudge string `json:"nudge,omitzero"`
}

// FollowThroughArgs are the arguments of follow_through.
type FollowThroughArgs struct {
	Quote     string `json:"quote,omitzero" jsonschema:"Your draft answer. Omit it to only list."`
	SessionID string `json:"session_id,omitzero" jsonschema:"A session's id. Default: current."`
}

// DraftCheck is a draft answer set against the record.
type DraftCheck struct {
	// Promise judges the words alone.
	Promise  bool         `json:"promise"`
	Sentence string       `json:"sentence,omitzero"`
	Running  []event.Task `json:"running,omitempty"`
	// Hold is set for a promise with nothing running.
	Hold          bool           `json:"hold"`
	UnbackedClaim *UnbackedClaim `json:"unbacked_claim,omitzero"`
	OpenPromises  []OpenPromise  `json:"open_promises,omitempty"`
	// Truncated means that a list was cut short.
	Truncated bool   `json:"truncated,omitzero"`
	SessionID string `json:"session_id,omitzero"`
	Notice    string `json:"notice,omitzero"`
}

// ClaimReason says why the record does not back a claim.
type ClaimReason string

// The reasons.
const (
	ClaimFailed ClaimReason = "failed"
	ClaimStale  ClaimReason = "stale"
	ClaimUnrun  ClaimReason = "unrun"
)

// UnbackedClaim is a claim of success, and the run that failed or is out of date.
type UnbackedClaim struct {
	Sentence string      `json:"sentence"`
	Reason   ClaimReason `json:"reason"`
	// Run is the id of the did entry, whose output mindlog_read gives.
	Run          string   `json:"run"`
	Command      string   `json:"command"`
	FailingTests []string `json:"failing_tests,omitempty"`
}

// OpenPromise is a promise that nothing stands behind.
type OpenPromise struct {
	At        time.Time            `json:"at"`
	Sentence  string               `json:"sentence"`
	Reason    followthrough.Reason `json:"reason"`
	SessionID string               `json:"session_id"`
}

// Shortened keeps n items of each list.
func (r DraftCheck) Shortened(n int) DraftCheck {
	r.Running = first(n, r.Running, &r.Truncated)
	r.OpenPromises = first(n, r.OpenPromises, &r.Truncated)
	if r.UnbackedClaim != nil {
		r.UnbackedClaim = new(*r.UnbackedClaim)
		r.UnbackedClaim.FailingTests = first(n, r.UnbackedClaim.FailingTests, &r.Truncated)
	}
	return r
}

func first[T any](n int, list []T, truncated *bool) []T {
	if len(list) <= n {
		return list
	}
	*truncated = true
	return list[:n]
}

// Render gives the judgement first, and then what it rests on.
func (r DraftCheck) Render(p *render.Page) {
	switch {
	case r.Hold:
		p.Hang(render.Plain.On(followthrough.PromiseNudge(r.Sentence)), "Hold: ")
	case r.Promise:
		p.Hang(render.Plain.On(r.Sentence), "A promise, with work running: ")
	default:
		p.Line("No promise.")
	}
	if claim := r.UnbackedClaim; claim != nil {
		p.Hang(render.Plain.On(claim.Sentence), "Unbacked claim: ")
		switch claim.Reason {
		case ClaimUnrun:
			p.Line("No check that bears on it was run in this session.")
		case ClaimStale:
			p.Line("Code was edited after the last run that bears on it: ", claim.Command, " [", claim.Run, "]")
		default:
			p.Line("A run that bears on it failed, and none has made it good: ", claim.Command, " [", claim.Run, "]")
		}
		if len(claim.FailingTests) > 0 {
			p.Line("Failing: ", strings.Join(claim.FailingTests, ", "))
		}
	}
	if len(r.Running) == 0 && !r.Hold {
		p.Line("Nothing is running.")
	}
	renderRunning(p, r.Running)
	renderOpenPromises(p, r.OpenPromises)
	if r.Truncated {
		p.Line(`Lists were cut short: "mindlog follow-through status" and the run's output have the rest.`)
	}
	if r.Notice != "" {
		p.Line(r.Notice)
	}
}

func renderRunning(p *render.Page, tasks []event.Task) {
	if len(tasks) > 0 {
		p.Line(render.Bold.On("Running:"))
	}
	for _, task := range tasks {
		p.Hang(render.Plain.On(task.Description), "  ", cmp.Or(task.Type, "task"), " ", render.Dim.On(task.ID), "  ")
	}
}

func renderOpenPromises(p *render.Page, promises []OpenPromise) {
	if len(promises) > 0 {
		p.Line(render.Bold.On("Open promises:"))
	}
	for _, promise := range promises {
		why := map[followthrough.Reason]string{
			followthrough.LetThrough: "let through with nothing running",
			followthrough.Abandoned:  "its work ended with the session",
			followthrough.Delegated:  "a subagent ended on it",
		}[promise.Reason]
		p.Hang(render.Plain.On(promise.Sentence), "  ")
		p.Line("    ", render.Dim.On(promise.At.Local().Format("2006-01-02 15:04")+", session "+ShortSession(promise.SessionID)+": "+why))
	}
}

// FollowThroughStatusArgs select a session: by default the project's latest.
type FollowThroughStatusArgs struct {
	SessionID string `json:"session_id,omitzero"`
	Project   string `json:"project,omitzero"`
}

// ProjectArgument implements AboutProject.
func (a FollowThroughStatusArgs) ProjectArgument() string { return a.Project }

// FollowThroughStatus is the switch, the cap and one session's count.
type FollowThroughStatus struct {
	Enabled            bool   `json:"enabled"`
	MaxNudges          int    `json:"max_nudges"`
	HoldUnbackedClaims bool   `json:"hold_unbacked_claims"`
	SessionID          string `json:"session_id,omitzero"`
	// Nudges counts the holds since the session's last prompt. Held lists all of
	// the session's, oldest first.
	Nudges  int          `json:"nudges"`
	Held    []Entry      `json:"held,omitempty"`
	Running []event.Task `json:"running,omitempty"`
	// OpenPromises are the named session's, or else the project's, newest first.
	OpenPromises []OpenPromise `json:"open_promises,omitempty"`
}

// Render writes the settings, and then the session.
func (r FollowThroughStatus) Render(p *render.Page) {
	state := render.Green.On("on")
	if !r.Enabled {
		state = render.Yellow.On("off")
	}
	p.Line("Follow-through is ", state, ".")
	if r.MaxNudges == 0 {
		p.Line("Cap: 0 nudges, so only the follow_through tool is at work.")
	} else {
		p.Line("Cap: ", render.Count(r.MaxNudges, "nudge", "nudges"), " for one prompt.")
	}
	if r.HoldUnbackedClaims {
		p.Line("Unbacked claims of success are held too.")
	}
	if r.SessionID == "" {
		p.Line("No session is recorded here yet.")
	} else {
		p.Linef("Session %s: %s since its last prompt, %d in all.", ShortSession(r.SessionID), render.Count(r.Nudges, "nudge", "nudges"), len(r.Held))
	}
	renderRunning(p, r.Running)
	renderOpenPromises(p, r.OpenPromises)
}
