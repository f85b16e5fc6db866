// Package withhold takes out of a tool run whatever may be the content of a
// private file. Redaction uses it for .env and key files, and the settings for
// excluded paths.
package withhold

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Run puts marker in the place of what an event's run shows of the files for
// which private is true. The paths that private gets are absolute or relative.
func Run(e *event.Event, private func(path string) bool, marker string) {
	run := e.Run
	if run == nil {
		return
	}
	input := run.Input.Text
	hidesOutput := slices.ContainsFunc(run.Paths, private)
	switch {
	case input == marker: // the call was withheld before its result came
		hidesOutput = true
	case run.Class == event.Shell:
		judged := command(input, private, marker, 0)
		input = judged.kept
		hidesOutput = hidesOutput || judged.shows
	case hidesOutput || namesFile(input, private):
		hidesOutput = true
		if run.Class != event.Reading && input != "" {
			input = marker
		}
	}

	input = sections(input, private, marker, false)
	if input != run.Input.Text {
		run.Input = event.Blob{Text: input}
		// The target is made from the input.
		if run.Class == event.Shell || len(run.Paths) == 0 {
			e.Text = firstLine(input)
		}
	}

	output := marker
	if !hidesOutput || run.Output.Empty() {
		output = sections(run.Output.Text, private, marker, true)
	}
	if output != run.Output.Text {
		run.Output = event.Blob{Text: output}
	}
}

// Diffs puts marker in the place of the lines of any diff of a private file.
func Diffs(text string, private func(path string) bool, marker string) string {
	return sections(text, private, marker, false)
}

// namesFile reports whether a tool's arguments, as JSON or as "name: value"
// lines, give a private file as a path.
func namesFile(input string, private func(string) bool) bool {
	for _, name := range []string{"path", "Path", "file", "File", "filename", "uri"} {
		for rest := input; strings.Contains(rest, name); {
			_, rest, _ = strings.Cut(rest, name)
			value, assigned := strings.CutPrefix(strings.TrimPrefix(rest, `"`), ":")
			if !assigned {
				continue
			}
			value = strings.TrimLeft(value[:min(len(value), maxPath)], ` "`)
			end := strings.IndexAny(value, "\"\n")
			if end >= 0 {
				value = value[:end]
			}
			if private(strings.TrimPrefix(value, "file://")) {
				return true
			}
		}
	}
	return false
}

func firstLine(input string) string {
	const maxTarget = 200
	line, _, _ := strings.Cut(strings.TrimSpace(input), "\n")
	return text.Shorten(line, maxTarget)
}
