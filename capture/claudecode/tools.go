package claudecode

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/store/event"
)

// session is what the two views have in common.
type session struct {
	adapt.Batch
	transcript string
	// launched holds the calls that went on in the background, by task.
	launched map[string]launch
	// scheduled holds the prompts that the agent set a timer to send. They come back unmarked.
	scheduled []string
}

type launch struct {
	call  adapt.Call
	agent string
}

type call struct {
	adapt.Call
	args adapt.Object
}

type result struct {
	output string
	// detail is the tool's structured result, which some transcripts lack.
	detail              adapt.Object
	failed, interrupted bool
}

var classes = map[string]event.Class{
	"Bash": event.Shell, "PowerShell": event.Shell, "Read": event.Reading, "NotebookRead": event.Reading,
	"Write": event.Editing, "Edit": event.Editing, "MultiEdit": event.Editing, "NotebookEdit": event.Editing,
}

// newCall describes a call. One whose id may not be unique gets an Echo, and is
// left for its view to give it an ID.
func (s *session) newCall(id, tool string, args adapt.Object) call {
	c := call{Call: adapt.Call{HostID: id, Tool: adapt.Describe(tool, classes[tool], args, s.Dir)}, args: args}
	if tool == askTool {
		c.Target = questionsIn(args)
	}
	if adapt.Unique(id) {
		c.ID = event.NewID("call", id)
	} else {
		c.Echo = event.NewID("call", s.Agent, id, tool)
	}
	return c
}

// finish reports a call's result, and the edit, work and words that came with it.
func (s *session) finish(c call, r result) {
	status := event.Completed
	switch {
	case r.interrupted || r.detail.Get("interrupted").True() || r.failed && wasStopped(r.output):
		status = event.Interrupted
	case r.failed:
		status = event.Failed
	}
	var work *event.Work
	if status == event.Completed {
		work = s.workOf(c, r)
		if work != nil && len(work.Started) > 0 && work.Started[0].Type != "schedule" {
			status = event.Running
		}
	}
	s.Finish(c.Call, status, s.wholeOutput(r)).Work = work

	switch {
	case status == event.Interrupted:
		if _, words, found := strings.Cut(r.output, "the user said:\n"); found && r.failed {
			words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
			s.person(c, event.Interjected, words)
		}
	case r.failed:
	case c.Class == event.Editing:
		if edit, changed := editOf(c, r); changed {
			s.Edited(c.Call, edit)
		}
	case c.Name == "ExitPlanMode" && s.Agent == "":
		if plan := cmp.Or(r.detail.Text("plan"), c.args.Text("plan")); plan != "" {
			s.person(c, "", prompt.ApprovedPlan+plan)
		}
	case c.Name == askTool:
		s.person(c, event.Answered, answersIn(r))
	}
}

// person reports what a person answered when asked to allow a call.
func (s *session) person(c call, cause event.Cause, words string) {
	if words = strings.TrimSpace(words); words == "" {
		return
	}
	agent := s.Agent
	s.Agent = ""
	e := s.Add(event.Heard, event.NewID(c.ID, "answer"), words)
	e.Cause, e.Echo = cause, s.Echo(event.Heard, words)
	s.Agent = agent
}

func wasStopped(output string) bool {
	return adapt.HasAnyPrefix(output, "The user doesn't want to", "[Request interrupted", "Interrupted by user", "<tool_use_error>Cancelled") ||
		strings.HasPrefix(output, "Exit code 137\n[Request interrupted")
}

// wholeOutput prefers the file in which the host kept a long output. It looks
// only in the session's own folder, whatever path the record names.
func (s *session) wholeOutput(r result) string {
	saved := r.detail.Text("persistedOutputPath")
	if saved == "" && strings.HasPrefix(r.output, "<persisted-output>") {
		_, saved, _ = strings.Cut(r.output, "saved to: ")
		saved, _, _ = strings.Cut(saved, "\n")
	}
	if saved == "" || s.transcript == "" {
		return r.output
	}
	name := filepath.Join(sessionFolder(s.transcript), "tool-results", saved[strings.LastIndexAny(saved, `/\`)+1:])
	return cmp.Or(adapt.SavedOutput(name), r.output)
}

// askTool puts questions with a choice of answers to the person.
const askTool = "AskUserQuestion"

func questionsIn(args adapt.Object) string {
	var questions []string
	for _, item := range args.Get("questions").List() {
		questions = append(questions, item.Object().Text("question"))
	}
	return adapt.Short(adapt.Join(" ", questions...))
}

// answersIn gives a line to each question and its answer, which means little alone.
func answersIn(r result) string {
	var lines []string
	notes := r.detail.Get("annotations").Object()
	for _, answer := range r.detail.Get("answers").Object() {
		if words := adapt.Join("; ", answer.Value.Text(), notes.Get(answer.Name).Object().Text("notes")); words != "" {
			lines = append(lines, answer.Name+" → "+words)
		}
	}
	if lines != nil {
		return strings.Join(lines, "\n")
	}
	// Without the structured result, they stand as "question"="answer" in the host's sentence.
	_, pairs, _ := strings.Cut(r.output, `: "`)
	pairs, _, found := strings.Cut(pairs, `". You can now continue`)
	if !found {
		return ""
	}
	return strings.NewReplacer(`"="`, " → ", `", "`, "\n").Replace(pairs)
}
