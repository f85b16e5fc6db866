package api

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/spool"
)

// The questions about the timeline.
const (
	Read   Method[ReadArgs, Entries]  = "read"
	Append Method[NoteArgs, Appended] = "append"
)

// Filter narrows the timeline. The jsonschema tags are what a model reads.
type Filter struct {
	Kinds     []event.Kind `json:"kinds,omitempty" jsonschema:"Only these kinds."`
	SessionID string       `json:"session_id,omitzero" jsonschema:"One session: its id, or current."`
	Since     string       `json:"since,omitzero" jsonschema:"From: RFC 3339, a date, or an age such as 2h or 3d."`
	Until     string       `json:"until,omitzero" jsonschema:"Up to; same forms as since."`
	Project   string       `json:"project,omitzero" jsonschema:"A folder's path, or all. Default: this project."`
}

// ProjectArgument implements AboutProject.
func (f Filter) ProjectArgument() string { return f.Project }

// Only is a sort of entry that is worth asking for alone.
type Only string

// Failures are tool runs. Corrections are what a person said in rejecting,
// interrupting or correcting the agent.
const (
	Failures    Only = "failures"
	Corrections Only = "corrections"
)

// Narrow is what a read or a search may ask besides a Filter.
type Narrow struct {
	Only Only   `json:"only,omitzero" jsonschema:"Failed runs, or the person's corrections."`
	Path string `json:"path,omitzero" jsonschema:"Turns that edited this file or folder."`
}

// FileArgument implements AboutFile.
func (n Narrow) FileArgument() string { return n.Path }

// ReadArgs are the arguments of mindlog_read.
type ReadArgs struct {
	Limit int `json:"limit,omitzero" jsonschema:"How many entries."`
	Filter
	Narrow
	Cursor string `json:"cursor,omitzero" jsonschema:"A result's next_cursor, to go on."`
	ID     string `json:"id,omitzero" jsonschema:"One entry or edit whole, with a run's input and output."`
	Around string `json:"around,omitzero" jsonschema:"An id: that entry and its neighbours."`
	Detail Detail `json:"detail,omitzero" jsonschema:"brief, or full for whole texts."`
}

// Entry is one thing that an agent heard, thought, said or did.
type Entry struct {
	ID        string        `json:"id"`
	At        time.Time     `json:"at"`
	Kind      event.Kind    `json:"kind"`
	Text      string        `json:"text,omitzero"`
	SessionID string        `json:"session_id,omitzero"`
	Host      string        `json:"host,omitzero"`
	Project   string        `json:"project,omitzero"`
	Status    event.Status  `json:"status,omitzero"`
	Verdict   event.Verdict `json:"verdict,omitzero"`
	Truncated bool          `json:"truncated,omitzero"`
	// NoResult means that the run's status is still running, but no result is to be expected.
	NoResult bool `json:"no_result,omitzero"`
	// Subagent is the id of the subagent whose entry this is.
	Subagent string `json:"subagent,omitzero"`
	// Author is the colleague whose agent it was.
	Author string `json:"author,omitzero"`
	// A brief answer has Error, the words with which a run failed, and Stopped, the
	// call that a person stopped to say this.
	Error   string `json:"error,omitzero"`
	Stopped string `json:"stopped,omitzero"`
	Snippet string `json:"snippet,omitzero"`
	Input   string `json:"input,omitzero"`
	Output  string `json:"output,omitzero"`
}

// Entries is a stretch of the timeline, oldest first.
type Entries struct {
	Entries    []Entry `json:"entries,omitempty"`
	NextCursor string  `json:"next_cursor,omitzero"`
	// Notice says what had to be inferred, such as the current session, or why
	// there is no entry.
	Notice string `json:"notice,omitzero"`
	// Detail is Brief if an entry without a session and a project has those of the one before it.
	Detail Detail `json:"detail,omitzero"`
}

// Render writes the entries as a day's log, under a heading for each day and session.
func (r Entries) Render(p *render.Page) {
	if r.Notice != "" {
		p.Line(r.Notice)
	}
	heading := ""
	cut := false
	var last Entry
	for _, entry := range r.Entries {
		if r.Detail == Brief {
			if entry.SessionID+entry.Project == "" {
				entry.SessionID = last.SessionID
				entry.Project = last.Project
				entry.Host = last.Host
			}
			last = entry
			cut = cut || entry.Truncated
			entry.Truncated = false
		}
		if next := entry.Heading(p); next != heading {
			if heading != "" {
				p.Line()
			}
			heading = next
			p.Line(render.Bold.On(heading))
		}
		entry.Render(p)
	}
	if cut && p.ForAgent {
		p.Line("… marks a cut; mindlog_read with that entry's id has the rest.")
	}
	renderCursor(p, r.NextCursor, "Earlier entries: --cursor "+r.NextCursor)
}

// Heading names the entry's day, project, host and session.
func (e Entry) Heading(p *render.Page) string {
	parts := []string{e.At.Local().Format("Mon 2 Jan 2006")}
	project, session := e.Project, e.SessionID
	if !p.ForAgent {
		session = ShortSession(session)
		if project != "" {
			project = filepath.Base(project)
		}
	}
	if session != "" {
		session = "session " + session
	}
	for _, part := range []string{project, e.Author, e.Host, session} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " · ")
}

// ShortSession is enough of a session's id for a person to tell it from others
// and to type it. Some hosts' ids begin with a time, so it keeps two groups.
func ShortSession(id string) string { return strings.TrimRight(text.Head(id, 13), "-") }

// Failed reports whether a run failed, or the check that it ran did.
func (e Entry) Failed() bool { return e.Status == event.Failed || e.Verdict == event.Fail }

// Ink is the colour of the entry's kind.
func (e Entry) Ink() render.Ink {
	switch {
	case e.Failed():
		return render.Red
	case e.Kind == event.Heard:
		return render.Cyan
	case e.Kind == event.Thought:
		return render.Magenta
	case e.Kind == event.Said:
		return render.Green
	case e.Kind == event.Did:
		return render.Blue
	}
	return render.Yellow
}

// ending says how a run ended, as far as its text does not.
func (e Entry) ending() (words string) {
	switch {
	case e.Verdict != "":
		words = " → " + string(e.Verdict)
	case e.NoResult:
		words = " → no result"
	case e.Status != "" && !strings.Contains(e.Text, "("+string(e.Status)+")") && e.Text != "":
		words = " → " + string(e.Status)
	}
	if e.Error != "" {
		words += ": " + e.Error
	}
	return words
}

// Render writes the entry as "13:51:29  heard    what's up?".
func (e Entry) Render(p *render.Page) {
	label := []any{render.Dim.On(e.At.Local().Format(time.TimeOnly)), "  ", e.Ink().On(fmt.Sprintf("%-7s", e.Kind)), "  "}
	if p.ForAgent || p.IDs {
		label = append(label, render.Dim.On("["+e.ID+"]"), " ")
	}
	if e.Subagent != "" {
		label = append(label, render.Dim.On("(subagent) "))
	}
	if e.Stopped != "" {
		label = append(label, render.Dim.On("(stopping "+e.Stopped+") "))
	}
	text := e.Text
	if lines := strings.SplitAfter(strings.TrimRight(text, "\n"), "\n"); p.MaxLines > 0 && len(lines) > p.MaxLines+1 {
		text = fmt.Sprintf("%s… %d more lines: mindlog log --id %s", strings.Join(lines[:p.MaxLines], ""), len(lines)-p.MaxLines, e.ID)
	}
	text += e.ending()
	if e.Truncated && p.ForAgent && e.Input+e.Output == "" {
		text += " [cut; mindlog_read with this id has the rest]"
	}
	p.Hang(render.Plain.On(text), label...)
	for _, part := range [...]struct{ name, text string }{{"input", e.Input}, {"output", e.Output}} {
		if part.text != "" {
			p.Line(render.Dim.On("--- " + part.name))
			p.Quote(part.text)
		}
	}
}

// NoteArgs are the arguments of mindlog_append.
type NoteArgs struct {
	Text    string     `json:"text" jsonschema:"What to remember."`
	Kind    event.Kind `json:"kind,omitzero" jsonschema:"Default: note."`
	Project string     `json:"project,omitzero" jsonschema:"A folder's path. Default: this project."`
	// Token makes sending a note twice harmless.
	Token string `json:"token,omitzero"`
}

func (n *NoteArgs) once() { n.Token = spool.NewName(time.Now()) }

// Appended is the answer of mindlog_append.
type Appended struct {
	ID string `json:"id"`
}

// Render confirms the note.
func (a Appended) Render(p *render.Page) { p.Line("Noted as ", a.ID, ".") }
