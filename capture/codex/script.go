package codex

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// script is JavaScript that calls tools ("code mode"). The log is of those calls.
// Where the rollout records one, that record stands; the others are read from
// the script's text when it ends.
type script struct {
	outer   *call
	started time.Time
	// unclaimed are the calls in its text of which no record has come.
	unclaimed []inner
	claimed   bool
	// cell names a script that outlived its call.
	cell  string
	parts []string
}

type inner struct {
	tool
	// polls is the process that a write_stdin is for.
	polls string
}

func (r *reader) newScript(outer *call, source string) *script {
	s := &script{outer: outer, started: r.At, unclaimed: callsIn(source, r.Dir)}
	r.scripts = append(r.scripts, s)
	return s
}

func (r *reader) waitingScript(cell string) *script {
	for _, s := range r.scripts {
		if s.cell == cell {
			return s
		}
	}
	return nil
}

// claim notes that a script's call has a record, and returns the fuller description.
func (r *reader) claim(recorded tool) tool {
	for _, s := range slices.Backward(r.scripts) {
		for i, c := range s.unclaimed {
			if c.Name == recorded.Name && (c.Name != shellTool || c.Input == recorded.Input) {
				s.claimed, s.unclaimed = true, slices.Delete(s.unclaimed, i, i+1)
				if recorded.Input == "" {
					recorded.Input = c.Input
				}
				return recorded
			}
		}
	}
	if len(r.scripts) > 0 {
		r.scripts[len(r.scripts)-1].claimed = true
	}
	return recorded
}

func (r *reader) scriptAnswered(s *script, output adapt.Value) {
	parts := []string{output.Content()}
	if list := output.List(); len(list) > 0 {
		parts = parts[:0]
		for _, part := range list {
			parts = append(parts, part.Content())
		}
	}
	head := parts[0]
	if strings.HasPrefix(head, "Script ") {
		_, parts[0], _ = strings.Cut(head, "Output:\n")
	}
	if parts[0] == "" {
		parts = parts[1:]
	}
	s.parts = append(s.parts, parts...)
	switch cell, running := strings.CutPrefix(head, "Script running with cell ID "); {
	case running:
		s.cell, _, _ = strings.Cut(cell, "\n")
	case strings.HasPrefix(head, "Script failed"):
		r.scriptEnded(s, event.Failed)
	case strings.HasPrefix(head, "Script terminated"):
		r.scriptEnded(s, event.Interrupted)
	default:
		r.scriptEnded(s, bareStatus(head))
	}
}

func (r *reader) scriptEnded(s *script, status event.Status) {
	if !slices.Contains(r.scripts, s) {
		return
	}
	r.scripts = slices.DeleteFunc(r.scripts, func(other *script) bool { return other == s })
	calls := s.unclaimed
	switch {
	case r.paginated:
		// Each command gets a record when it ends. Until then it is only work.
		for _, part := range s.parts {
			if process := readOutput(part).process; process != "" {
				if _, known := r.processes[process]; !known {
					r.processes[process] = nil
					r.Work(r.id("", "started", process), adapt.Started(process, "shell", commandsOf(calls, r.Dir).Target))
				} else {
					r.stillRuns(process)
				}
			}
		}
		rest := slices.DeleteFunc(slices.Clone(calls), func(c inner) bool { return c.Name == shellTool || c.polls != "" })
		if len(rest) == 0 && len(calls) > 0 && status != event.Failed {
			return
		}
		if len(rest) > 0 {
			calls = rest
		}
	case len(calls) > 1 && len(calls) != len(s.parts) && !slices.ContainsFunc(calls, func(c inner) bool { return c.Name != shellTool }):
		calls = []inner{{tool: commandsOf(calls, r.Dir)}}
	}

	whole := adapt.Join("\n", s.parts...)
	switch {
	case len(calls) == 0 && s.claimed:
	case len(calls) == 1:
		r.scriptCalled(s, 0, calls[0], status, whole)
	case len(calls) > 1 && len(calls) == len(s.parts):
		for i, c := range calls {
			r.scriptCalled(s, i, c, status, s.parts[i])
		}
	default:
		r.Ran(s.outer.Call, status, whole).At = s.started
	}
}

// commandsOf describes as one run the commands whose outputs cannot be told apart.
func commandsOf(calls []inner, dir string) tool {
	var commands []string
	for _, c := range calls {
		commands = append(commands, c.Input)
	}
	return tool{Tool: adapt.Command(shellTool, adapt.Join("\n", commands...), dir)}
}

func (r *reader) scriptCalled(s *script, index int, made inner, status event.Status, output string) {
	o := outcome{status: status, output: output}
	if status == event.Completed {
		o = readOutput(output)
	}
	if made.polls != "" {
		r.polled(made.polls, o)
		return
	}
	c := &call{Call: adapt.Call{ID: event.NewID(s.outer.ID, strconv.Itoa(index)), HostID: s.outer.HostID, Echo: scriptEcho(made.tool), Tool: made.Tool}}
	r.Start(c.Call).At = s.started
	r.conclude(c, o)
}
