package api

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
)

const (
	// longestDescription is in bytes. GitHub refuses a body of over 65,536 characters.
	longestDescription = 60_000
	// listedFiles is how many of a turn's files, or of the omitted ones, are named.
	listedFiles = 30
)

// Markdown is the change as a pull request's description, in which recorded text stays text.
// Of one that would be too long, what least deserves a look is left out.
func (c Explained) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "## Why this change\n\n%s.\n", c.Lines)
	out.WriteString("\n*Quoted by mindlog from the record. It holds the author's prompts and the agent's words, verbatim.*\n")

	left := 0
	list := func(title string, items []string) {
		heading := "\n### " + title + "\n\n"
		for _, item := range items {
			if left > 0 || out.Len()+len(heading)+len(item) > longestDescription {
				left++
				continue
			}
			out.WriteString(heading + item)
			heading = ""
		}
	}
	for _, s := range c.sections() {
		var items []string
		for _, turn := range s.turns {
			items = append(items, turn.markdown())
		}
		for _, removal := range s.removes {
			items = append(items, removal.markdown())
		}
		list(s.title, items)
	}

	var omitted []string
	for _, file := range c.Omitted {
		omitted = append(omitted, fmt.Sprintf("- %s (%s)\n", text.MarkdownCode(file.Path), file.Why))
	}
	list("Not shown", firstFiles(omitted, ""))

	if left > 0 {
		fmt.Fprintf(&out, "\n*%s did not fit. `mindlog review` prints all.*\n", render.Count(left, "more item", "more items"))
	}
	return out.String()
}

func (t ChangeTurn) markdown() string {
	item := "- **Asked:** " + text.Markdown(cmp.Or(t.Request, noRequest)) + "\n" + quoteReasons(t.otherReasons())
	if t.Check.State != checks.None {
		item += "  - Check: " + text.MarkdownCode(t.Check.String()) + "\n"
	}

	const longestNumbers = 200
	var files []string
	for path, lines := range linesByFile(t.Ranges) {
		files = append(files, fmt.Sprintf("  - %s %s\n", text.MarkdownCode(path), text.Shorten(lines, longestNumbers)))
	}
	for path, lines := range linesByFile(t.Moved) {
		files = append(files, fmt.Sprintf("  - %s %s, only moved\n", text.MarkdownCode(path), text.Shorten(lines, longestNumbers)))
	}
	return item + strings.Join(firstFiles(files, "  "), "")
}

func (r Removal) markdown() string {
	first, _, _ := strings.Cut(r.Text, "\n")
	return fmt.Sprintf("- %s %s, %s: %s\n", text.MarkdownCode(r.Path), r.numbers(), r.written(), text.MarkdownCode(strings.TrimSpace(first))) + quoteReasons(r.Reasons)
}

func quoteReasons(reasons []Reason) string {
	var quotes []string
	for _, reason := range reasons {
		quotes = append(quotes, fmt.Sprintf("  > *%s:* %s\n", reason.Source, text.Markdown(reason.Text)))
	}
	return strings.Join(quotes, "  >\n")
}

// firstFiles ends a long list of files with a count of the rest.
func firstFiles(items []string, indent string) []string {
	if len(items) <= listedFiles {
		return items
	}
	return append(items[:listedFiles], fmt.Sprintf("%s- and %s\n", indent, render.Count(len(items)-listedFiles, "more file", "more files")))
}
