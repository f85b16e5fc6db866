// Package adapttest shows what an adapter observes as lines of text, so that a
// test can keep its input and the expected log side by side.
package adapttest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/store/event"
)

// Case is JSON records, one a line, and the log that they should give.
type Case struct{ Name, Records, Want string }

// Transcripts checks what a host's reader makes of each case.
func Transcripts(t *testing.T, host capture.Archive, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { Check(t, Read(t, host, "session.jsonl", c.Records), c.Want) })
	}
}

// Hooks checks what a host's decoder makes of each case.
func Hooks(t *testing.T, host capture.Host, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			session := NewSession(t, host)
			for _, payload := range lines(c.Records) {
				session.Deliver(payload)
			}
			Check(t, session.Observations, c.Want)
		})
	}
}

// Read gives a transcript's records to a reader.
func Read(t *testing.T, host capture.Archive, path, records string) (all []capture.Observation) {
	t.Helper()
	reader := host.NewReader(path)
	for _, record := range lines(records) {
		observations, err := reader.Read([]byte(record))
		if err != nil {
			t.Fatalf("%s: %v", record, err)
		}
		all = append(all, observations...)
	}
	return all
}

// Session gives payloads to one decoder, a tenth of a second apart.
type Session struct {
	Decoder      capture.Decoder
	Observations []capture.Observation

	t     *testing.T
	host  capture.Host
	count int
}

// NewSession starts a session whose hooks run in /shop.
func NewSession(t *testing.T, host capture.Host) *Session {
	return &Session{Decoder: host.NewDecoder(), t: t, host: host}
}

// Deliver inspects and decodes a payload, whose hook found the given files.
func (s *Session) Deliver(payload string, files ...capture.File) capture.Signal {
	s.t.Helper()
	signal, err := s.host.Inspect([]byte(payload))
	if err != nil {
		s.t.Fatalf("%s: %v", payload, err)
	}
	if signal.Phase == capture.Ignored {
		return signal
	}
	s.count++
	signal.Dir = cmp.Or(signal.Dir, "/shop")
	observations, err := s.Decoder.Decode(&capture.Delivery{ID: strconv.Itoa(s.count), At: time.UnixMilli(int64(100 * s.count)),
		Signal: signal, Files: files, Payload: []byte(payload)})
	if err != nil {
		s.t.Fatalf("%s: %v", payload, err)
	}
	s.Observations = append(s.Observations, observations...)
	return signal
}

// Check compares observations, joined by ID, with the expected lines.
func Check(t *testing.T, observations []capture.Observation, want string) {
	t.Helper()
	var got []string
	for _, e := range join(observations) {
		got = append(got, line(e))
	}
	if got, want := strings.Join(got, "\n"), strings.Join(lines(want), "\n"); got != want {
		t.Errorf("got:\n%s\n\nwant:\n%s", got, want)
	}
}

func lines(text string) (kept []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			kept = append(kept, line)
		}
	}
	return kept
}

func join(observations []capture.Observation) (events []*event.Event) {
	byID := map[string]*event.Event{}
	for _, o := range observations {
		known := byID[o.ID]
		if known == nil {
			byID[o.ID] = new(o.Clone())
			events = append(events, byID[o.ID])
			continue
		}
		known.Text, known.Work, known.Summary = cmp.Or(known.Text, o.Text), cmp.Or(known.Work, o.Work), cmp.Or(known.Summary, o.Summary)
		if run := known.Run; run != nil {
			run.Tool, run.Output = cmp.Or(run.Tool, o.Run.Tool), cmp.Or(o.Run.Output, run.Output)
			if o.Run.Status != event.Running {
				run.Status = o.Run.Status
			}
		}
	}
	return events
}

func line(e *event.Event) string {
	words := []string{string(e.Kind), string(e.Cause)}
	add := func(present bool, format string, values ...any) {
		if present {
			words = append(words, fmt.Sprintf(format, values...))
		}
	}
	add(e.Agent != "", "@%s", e.Agent)
	if e.Run != nil {
		add(true, "%s (%s)", e.Run.Tool, e.Run.Status)
		add(e.Run.Class == event.Recall, "recall")
	}
	add(e.Text != "", "%q", e.Text)
	if e.Run != nil {
		add(!e.Run.Output.Empty(), "-> %q", e.Run.Output.Text)
	}
	add(!e.Summary.Empty(), "summary %q", e.Summary.Text)
	if edit := e.Edit; edit != nil {
		words = append(words, string(edit.Op), edit.From, edit.Path, string(edit.Omitted))
		if edit.Before != nil {
			add(true, "before %q", edit.Before.Text)
		}
		if edit.After != nil {
			add(true, "after %q", edit.After.Text)
		}
		for _, hunk := range edit.Hunks {
			add(true, "@%d%q", hunk.NewStart, hunk.Lines)
		}
		add(edit.Uncertain, "uncertain")
	}
	if e.Work != nil {
		for _, task := range e.Work.Started {
			add(true, "+%s", task.ID)
		}
		for _, id := range e.Work.Ended {
			add(true, "-%s", id)
		}
		add(e.Work.Stopped != nil, "stopped")
		add(e.Work.Complete, "all")
	}
	var kept []string
	for _, word := range words {
		if word != "" {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}
