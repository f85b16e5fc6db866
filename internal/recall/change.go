package recall

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Change is the lines that an edit brought into its file, and those that it took out.
// One that it moved or indented, or that the file has elsewhere too, is neither.
type Change struct{ Added, Removed []string }

// ChangeOf reads an edit. Load gives a blob's text.
func ChangeOf(edit *event.Edit, load func(event.Blob) string) Change {
	var before, after []string
	switch {
	case edit.Before != nil && edit.After != nil:
		before = strings.Split(load(*edit.Before), "\n")
		after = strings.Split(load(*edit.After), "\n")
	default:
		for _, hunk := range edit.Hunks {
			for _, line := range hunk.Lines {
				if !strings.HasPrefix(line, "+") {
					before = append(before, line[min(1, len(line)):])
				}
				if !strings.HasPrefix(line, "-") {
					after = append(after, line[min(1, len(line)):])
				}
			}
		}
	}

	// Most of a file stays as it was.
	head := 0
	for head < min(len(before), len(after)) && before[head] == after[head] {
		head++
	}
	tail := 0
	for head+tail < min(len(before), len(after)) && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	return Change{Added: without(after[head:len(after)-tail], before), Removed: without(before[head:len(before)-tail], after)}
}

// without lists, trimmed and once each, the lines that are not among some others.
func without(lines, others []string) (rest []string) {
	absent := make(map[string]bool, len(lines))
	for _, line := range lines {
		absent[strings.TrimSpace(line)] = true
	}
	for _, other := range others {
		delete(absent, strings.TrimSpace(other))
	}
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" && absent[line] {
			rest = append(rest, line)
			delete(absent, line)
		}
	}
	return rest
}

// saysSomething is false for a line that only gives code its shape.
func saysSomething(line string) bool {
	const shortest = 8
	return len(text.Squeeze(line)) >= shortest && strings.ContainsFunc(line, unicode.IsLetter)
}

// fewAdded is nothing for an edit so large that no one line of it is shown to be needed.
func (c Change) fewAdded() []string {
	const most = 12
	lines := slices.DeleteFunc(slices.Clone(c.Added), func(line string) bool { return !saysSomething(line) })
	if len(slices.DeleteFunc(slices.Clone(lines), fixes.IsComment)) > most {
		return nil
	}
	return lines
}

// Undone lists the lines of c that later changes removed without writing their gist anew.
// A line's gist is the words and signs that c brought into it.
func (c Change) Undone(removed, written []string) (undone []string) {
	old := tokensOf(c.Removed...)
	kept := tokensOf(written...)
	for _, line := range c.fewAdded() {
		if !slices.ContainsFunc(removed, func(other string) bool { return text.Squeeze(other) == text.Squeeze(line) }) {
			continue
		}

		gist := slices.DeleteFunc(tokensOf(line).Items, old.Has)
		lost := slices.DeleteFunc(slices.Clone(gist), kept.Has)
		rewritten := slices.ContainsFunc(written, func(other string) bool { return text.Squeeze(other) == text.Squeeze(line) })
		if !rewritten && 4*len(lost) > len(gist) || !rewritten && len(gist) == 0 && c.isRestored(written) {
			undone = append(undone, line)
		}
	}
	return undone
}

// isRestored reports whether any of the lines that c replaced is back.
func (c Change) isRestored(written []string) bool {
	return slices.ContainsFunc(written, func(line string) bool { return saysSomething(line) && slices.Contains(c.Removed, line) })
}

// tokensOf splits lines into words, numbers and operators.
func tokensOf(lines ...string) (tokens *text.Distinct) {
	tokens = new(text.Distinct)
	isWordy := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for _, line := range lines {
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !isWordy(r) }) {
			tokens.Add(word)
		}
		for operator := range strings.FieldsFuncSeq(line, func(r rune) bool { return !strings.ContainsRune("<>=!&|+-*/%?", r) }) {
			tokens.Add(operator)
		}
	}
	return tokens
}

// Echoes reports whether some lines have a word, longer than the common ones, of what a person said.
func Echoes(lines []string, said string) bool {
	const shortest = 6
	code := strings.ToLower(strings.Join(slices.DeleteFunc(slices.Clone(lines), fixes.IsComment), "\n"))
	return slices.ContainsFunc(tokensOf(strings.ToLower(said)).Items, func(word string) bool {
		return len(word) >= shortest && strings.Contains(code, word)
	})
}
