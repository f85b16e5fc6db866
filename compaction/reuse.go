package compaction

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// The chance that something used a moment ago is used again after a compaction,
// roughly as in real sessions. The brief buys the most chance per character.
const (
	chanceEdited   = 0.6
	chanceRead     = 0.5
	chanceCheck    = 0.25
	chanceTest     = 0.12
	chanceViewed   = 0.1
	chanceGit      = 0.1
	chanceTouched  = 0.05
	chanceCommand  = 0.06
	chanceLookup   = 0.02
	chanceRepeated = 0.5
	// What a subagent used was never in the main agent's context, though its edits remain.
	subagentDiscount     = 0.05
	subagentEditDiscount = 0.25
	// halfLife is the number of tool calls after which a chance has halved.
	halfLife = 40
)

// use is a file, command or failing test, and how the session used it.
type use struct {
	section section
	text    string
	chance  float64
	// count is of the main agent's uses, and last is the tool call of the latest use.
	count, last int
}

// usage gathers the uses of a session.
type usage struct {
	uses  []*use
	index map[detailKey]*use
	calls int
}

func (u *usage) note(e *event.Event, in section, text string, chance float64) {
	key := detailKey{Path, text}
	switch {
	case text == "" || strings.ContainsAny(text, "\r\n"):
		return
	case in == sectionCommands:
		key.kind = Command
	case in == sectionTests:
		key.kind = Error
	}
	item := u.index[key]
	if item == nil {
		item = &use{section: in, text: text}
		u.uses, u.index[key] = append(u.uses, item), item
	}
	switch {
	case e.Agent != "" && in == sectionEdited:
		chance *= subagentEditDiscount
	case e.Agent != "":
		chance *= subagentDiscount
	case e.Kind == event.Did:
		item.count++
	}
	if item.count > 1 && key.kind != Path {
		chance = max(chance, chanceRepeated)
	}
	item.section, item.chance, item.last = min(item.section, in), max(item.chance, chance), u.calls
}

// uses lists what the session used, best value first.
func (s Session) uses() []*use {
	u := usage{index: map[detailKey]*use{}}
	for i := range s.Events {
		switch e := &s.Events[i]; {
		case e.Author != "":
		case e.Edit != nil && e.Edit.Op != event.Delete && !e.Edit.Uncertain:
			chance := chanceEdited
			if !e.Edit.Since.IsZero() {
				// A formatter or generator changes many files that the agent never opens.
				chance = chanceTouched
			}
			u.note(e, sectionEdited, s.relative(cmp.Or(e.Edit.RealPath, e.Edit.Path)), chance)
		case e.Run != nil:
			if e.Agent == "" {
				u.calls++
			}
			if isShell(e) {
				s.noteShell(&u, s.shellRun(e))
			} else {
				s.noteFiles(&u, e)
			}
		}
	}
	value := func(item *use) float64 {
		often := 1 + 0.15*float64(min(item.count, 8))
		return item.chance * often / (1 + float64(u.calls-item.last)/halfLife) / float64(length(item.text)+1)
	}
	u.uses = slices.DeleteFunc(u.uses, func(item *use) bool { return item.chance == 0 })
	slices.SortStableFunc(u.uses, func(a, b *use) int { return cmp.Compare(value(b), value(a)) })
	return u.uses
}

func (s Session) noteFiles(u *usage, e *event.Event) {
	in, chance := sectionRead, chanceRead
	switch {
	case e.Run.Class != event.Editing && e.Run.Class != event.Reading:
		return
	case e.Run.Status == event.Failed && text.ContainsAny(s.text(e.Run.Output), "does not exist", "o such file", "ile not found", "ENOENT"):
		return
	case e.Run.Class == event.Editing && e.Run.Status == event.Completed:
		in, chance = sectionEdited, chanceEdited
	}
	for _, path := range e.Run.Paths {
		if relative := s.relative(path); relative != path || in == sectionEdited {
			u.note(e, in, relative, chance)
		} else {
			u.note(e, in, path, chance/4)
		}
	}
}

func (s Session) noteShell(u *usage, r shellRun) {
	if isQuotable(r.command) && !isTrivial(r.command) {
		u.note(r.Event, sectionCommands, r.command, chanceOf(r))
	}
	for _, test := range r.failingTests() {
		u.note(r.Event, sectionTests, text.Shorten(test, longestDetail), chanceTest)
	}
	for _, word := range r.purpose.Viewed {
		if pathEnd(word, 0) == len(word) && isPath(word) && r.Run.Status == event.Completed {
			u.note(r.Event, sectionRead, s.relative(strings.TrimPrefix(word, "./")), chanceViewed)
		}
	}
}

// chanceOf is that of a command being typed again, letter for letter, after one use.
func chanceOf(r shellRun) float64 {
	switch {
	case len(r.purpose.Checks) > 0:
		return chanceCheck
	case strings.Contains(r.command, "git commit -m"), strings.Contains(r.command, "sed -n") && len(r.purpose.Viewed) > 0 && !r.purpose.Opaque:
		// Neither a commit's message nor a range of lines is of use twice.
		return 0
	case strings.Contains(r.command, "git add "):
		return chanceLookup
	case r.purpose.Opaque && text.ContainsAny(r.command, "fmt", "format", "prettier"):
		return chanceCheck
	case strings.HasPrefix(r.command, "git "), strings.HasPrefix(r.command, "gh "):
		return chanceGit
	case r.purpose.Opaque:
		return chanceCommand
	default:
		return chanceLookup
	}
}

// isTrivial knows the commands that only find one's bearings, which nobody needs
// to be reminded of.
func isTrivial(command string) bool {
	words := strings.Fields(command)
	if len(words) == 0 {
		return true
	}
	switch words[0] {
	case "pwd", "ls", "date", "whoami":
		return !slices.ContainsFunc(words[1:], func(word string) bool { return word[0] != '-' && word != "." })
	case "which", "cd", "sleep":
		return len(words) == 2
	default:
		return len(words) == 2 && (words[1] == "--version" || words[1] == "version")
	}
}
