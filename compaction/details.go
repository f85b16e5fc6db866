package compaction

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/checks/runner"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
)

// DetailType is a sort of detail that is only of use when exact.
type DetailType string

// The types of detail.
const (
	Path     DetailType = "path"
	Error    DetailType = "error"
	Command  DetailType = "command"
	Decision DetailType = "decision"
)

// DetailTypes lists every type.
func DetailTypes() []DetailType { return []DetailType{Path, Error, Command, Decision} }

// Position is where a detail stands.
type Position string

// The positions: the thirds of a tool's output, and everything that is not output.
const (
	Start        Position = "start"
	Middle       Position = "middle"
	End          Position = "end"
	Conversation Position = "conversation"
)

// Detail is a piece of a text, verbatim.
type Detail struct {
	Type     DetailType `json:"type"`
	Text     string     `json:"text"`
	Position Position   `json:"position"`
	// ID is the entry that holds it, where it came from a session.
	ID string `json:"id,omitzero"`
}

// longestDetail is the most characters in an error, command or decision.
const longestDetail = 240

// Details finds the paths, errors, commands and decisions in a text, each once,
// in order of first appearance.
func Details(text string) []Detail {
	type located struct {
		Detail
		at int
	}
	var found []located
	seen := map[detailKey]bool{}
	add := func(kind DetailType, piece string, at int) {
		d := Detail{Type: kind, Text: piece, Position: [...]Position{Start, Middle, End}[3*at/len(text)]}
		if piece != "" && !seen[d.key()] {
			seen[d.key()] = true
			found = append(found, located{d, at})
		}
	}
	for line := range runner.Lines(text) {
		raw := text[line.Start:line.End]
		if line.Kind >= runner.Error {
			add(Error, opening(strings.TrimSpace(raw)), line.Start)
			continue
		}
		for _, command := range commandsIn(raw) {
			add(Command, command, line.Start)
		}
		for _, decision := range decisionsIn(raw) {
			add(Decision, decision, line.Start)
		}
	}
	for path := range pathSpans(text) {
		add(Path, text[path.start:path.end], path.start)
	}
	slices.SortStableFunc(found, func(a, b located) int { return a.at - b.at })
	details := make([]Detail, len(found))
	for i := range found {
		details[i] = found[i].Detail
	}
	return details
}

// detailKey is the same for the same detail, wherever it stands.
type detailKey struct {
	kind DetailType
	text string
}

func (d Detail) key() detailKey { return detailKey{d.Type, d.Text} }

// opening is as much of a text as a detail holds.
func opening(s string) string { return text.Head(s, longestDetail) }

// isQuotable reports whether a command is short enough to be typed again as it was.
func isQuotable(command string) bool {
	return command != "" && !strings.Contains(command, "\n") && opening(command) == command
}

// commandsIn finds a command after a prompt, alone on its line, or in backticks.
func commandsIn(line string) []string {
	line = strings.TrimSpace(line)
	if prompt, command, ok := strings.Cut(line, "$ "); ok && (prompt == "" || prompt[0] == '[' && strings.HasSuffix(prompt, "] ")) && isQuotable(command) {
		return []string{command}
	}
	if shell.ReadsAsCommand(line) && strings.ContainsAny(line, "-/") && !strings.HasSuffix(line, ":") && isQuotable(line) {
		return []string{line}
	}
	var commands []string
	for {
		_, rest, opened := strings.Cut(line, "`")
		quoted, rest, closed := strings.Cut(rest, "`")
		if !opened || !closed {
			return commands
		}
		if shell.ReadsAsCommand(quoted) && isQuotable(quoted) {
			commands = append(commands, quoted)
		}
		line = rest
	}
}
