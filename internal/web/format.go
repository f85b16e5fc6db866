package web

import (
	"html/template"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
)

// functions return plain strings, never template.HTML, so that all is escaped.
func functions() template.FuncMap {
	layout := func(layout string) func(time.Time) string {
		return func(at time.Time) string { return at.Local().Format(layout) }
	}
	return template.FuncMap{
		"text":       visible,
		"day":        layout("2 Jan 2006"),
		"verbatim":   verbatim,
		"flat":       flat,
		"code":       text.Visible,
		"clock":      layout(time.TimeOnly),
		"moment":     layout("2 Jan 2006, 15:04"),
		"short":      api.ShortSession,
		"folder":     func(path string) string { return text.Visible(path[:strings.LastIndexAny(path, `/\`)+1]) },
		"base":       func(path string) string { return text.Visible(path[strings.LastIndexAny(path, `/\`)+1:]) },
		"number":     thousands,
		"count":      count,
		"percent":    percent,
		"add":        func(a, b int) int { return a + b },
		"letter":     letter,
		"hue":        func(turn int) int { return (turn - 1) % hues },
		"diff":       newDiff,
		"duration":   duration,
		"row":        newRow,
		"pageOfLine": api.PageOfLine,
		"list":       func(items ...string) []string { return items },
	}
}

func flat(s string) string { return text.Visible(text.OneLine(text.StripEscapes(s))) }

// hues is the number of turn colours in file.css.
const hues = 8

// visible is verbatim without a terminal's colour codes. A lone carriage return, as in
// pasted text or a progress bar, breaks the line.
func visible(s string) string {
	s = strings.ReplaceAll(text.StripEscapes(s), "\r\n", "\n")
	return verbatim(strings.ReplaceAll(s, "\r", "\n"))
}

// verbatim is text.Visible for a text of several lines.
func verbatim(s string) string {
	lines := strings.Split(strings.Trim(s, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = text.Visible(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

func thousands(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return thousands(n) + " " + many
}

// percent says 0 and 100 only where they are exact.
func percent(part, whole int) int {
	switch {
	case part >= whole:
		return 100
	case part == 0:
		return 0
	}
	return min(max((200*part+whole)/(2*whole), 1), 99)
}

// letter names a turn A, B, … Z, AA, since a number would be taken for a line's.
func letter(turn int) (name string) {
	for ; turn > 0; turn = (turn - 1) / 26 {
		name = string(rune('A'+(turn-1)%26)) + name
	}
	return name
}

func duration(from, to time.Time) string {
	switch minutes := int(to.Sub(from).Minutes()); {
	case minutes < 1:
		return "under a minute"
	case minutes < 120:
		return count(minutes, "minute", "minutes")
	case minutes < 48*60:
		return count(minutes/60, "hour", "hours")
	default:
		return count(minutes/(24*60), "day", "days")
	}
}

// diff is a unified diff of the file at Path, whose name tells its language.
type diff struct {
	Path  string
	Lines []diffLine
}

func newDiff(path, unified, focus string) diff { return diff{path, diffLines(unified, focus)} }

type diffLine struct{ Class, Sign, Text string }

// diffLines classes the lines of a unified diff, and marks those that add focus.
func diffLines(diff, focus string) (lines []diffLine) {
	focus = strings.TrimSpace(focus)
	for line := range strings.Lines(diff) {
		class := map[byte]string{'+': "added", '-': "removed", '@': "hunk"}[line[0]]
		if class == "added" && focus != "" && strings.TrimSpace(line[1:]) == focus {
			class += " asked"
		}
		sign := ""
		if strings.IndexAny(line, "+- ") == 0 {
			sign = line[:1]
			line = line[1:]
		}
		lines = append(lines, diffLine{class, sign, text.Visible(strings.TrimRight(line, "\r\n"))})
	}
	return lines
}
