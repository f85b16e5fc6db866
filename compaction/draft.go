package compaction

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/internal/text"
)

// section is a part of the brief, in the order printed.
type section int

const (
	sectionRules section = iota
	sectionMain
	sectionRequest
	sectionAnswered
	sectionEarlier
	sectionPlan
	sectionTasks
	sectionRunning
	sectionFailing
	sectionPromises
	sectionNotes
	sectionDecisions
	sectionEdited
	sectionRead
	sectionCommands
	sectionTests
	sections
)

func (s section) heading() string {
	return "\n\n## " + [sections]string{
		"The person's rules and corrections", "Main task", "Last request", "What it answers", "Earlier requests",
		"Plan", "Open tasks, in order", "Background work, not seen to end", "Failed, and not seen to pass since", "Open promises", "Notes", "Decisions",
		"Files edited", "Files read", "Commands used", "Tests that failed at some point",
	}[s]
}

// draft is a brief being filled. It never passes BriefLimit.
type draft struct {
	opening, closing string
	// lines are each section's, under keys that order them.
	lines [sections]map[int]string
	sizes [sections]int
	spare int
}

func newDraft(opening, closing string) *draft {
	const mostOmitted = 9_999_999
	d := &draft{opening: opening, closing: "\n\n" + closing}
	d.spare = BriefLimit - length(d.opening+d.closing+omission(mostOmitted))
	return d
}

// put adds a line, or replaces the one with its key by a longer, if the brief
// has room and the section stays within budget.
func (d *draft) put(in section, key int, item string, budget int) bool {
	item = markLookalikes(item)
	extra := 1 + length(item)
	if old, ok := d.lines[in][key]; ok {
		extra -= 1 + length(old)
	} else if len(d.lines[in]) == 0 {
		extra += length(in.heading())
	}
	if extra <= 0 {
		return true
	}
	if extra > d.spare || d.sizes[in]+extra > budget {
		return false
	}
	if d.lines[in] == nil {
		d.lines[in] = map[int]string{}
	}
	d.lines[in][key] = item
	d.sizes[in] += extra
	d.spare -= extra
	return true
}

func (d *draft) has(in section, item string) bool {
	return slices.Contains(slices.Collect(maps.Values(d.lines[in])), item)
}

func (d *draft) hasKey(in section, key int) bool { return d.lines[in][key] != "" }

// markLookalikes marks the lines of an item that would read as a heading, as
// another item or as the brief's closing.
func markLookalikes(item string) string {
	item = lineEnds.Replace(item)
	lines := strings.Split(item, "\n")
	for i, line := range lines {
		start := strings.TrimLeftFunc(line, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
		underlines := start != "" && strings.Trim(start, "=- ") == ""
		if strings.HasPrefix(start, "#") || i > 0 && (underlines || strings.HasPrefix(line, "[") || strings.HasPrefix(start, "More: ")) {
			lines[i] = text.QuoteMark + line
		}
	}
	return strings.Join(lines, "\n")
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// render writes the brief of a session that used so many files, commands and tests.
func (d *draft) render(uses int) string {
	var body strings.Builder
	for in := range sections {
		if len(d.lines[in]) > 0 {
			body.WriteString(in.heading())
		}
		for _, key := range slices.Sorted(maps.Keys(d.lines[in])) {
			body.WriteString("\n" + d.lines[in][key])
		}
		if in >= sectionEdited {
			uses -= len(d.lines[in])
		}
	}
	if body.Len() == 0 {
		return ""
	}
	return d.opening + body.String() + d.closing + omission(uses)
}

func omission(count int) string {
	if count == 0 {
		return ""
	}
	return " " + strconv.Itoa(count) + " files, commands and tests did not fit."
}
