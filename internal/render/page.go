// Package render gives an answer its two forms, text and JSON, and fits them to a budget.
package render

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/text"
)

// Answer is what has a text form beside its JSON form.
type Answer interface {
	Render(*Page)
}

// Style says for whom a page is written.
type Style struct {
	// ForAgent adds ids, and hints that name tools where a person gets commands.
	ForAgent bool
	// IDs shows ids to a person too.
	IDs    bool
	Colour bool
	// MaxLines is how much of a long entry is shown, or 0 for all.
	MaxLines int
	// Width is the terminal's, or 0.
	Width int
}

// Page builds an answer's text form. Whatever it is given stays text: control
// characters, with which recorded text could drive a terminal, are made visible.
type Page struct {
	Style
	out strings.Builder
}

// Text gives an answer's text form.
func Text(answer Answer, style Style) string {
	page := Page{Style: style}
	answer.Render(&page)
	return page.String()
}

// String is what has been written.
func (p *Page) String() string { return p.out.String() }

// Ink is a terminal's code for a colour or a weight.
type Ink string

// The inks.
const (
	Plain   Ink = ""
	Bold    Ink = "1"
	Dim     Ink = "2"
	Red     Ink = "31"
	Green   Ink = "32"
	Yellow  Ink = "33"
	Blue    Ink = "34"
	Magenta Ink = "35"
	Cyan    Ink = "36"
)

// Inked is text in an ink.
type Inked struct {
	Ink  Ink
	Text string
}

// On puts text in this ink.
func (i Ink) On(text string) Inked { return Inked{i, text} }

// Line writes parts, which are Inked or anything that fmt prints, as one line.
func (p *Page) Line(parts ...any) {
	for _, part := range parts {
		inked, ok := part.(Inked)
		if !ok {
			if inked.Text, ok = part.(string); !ok {
				inked.Text = fmt.Sprint(part)
			}
		}
		if p.Colour && inked.Ink != Plain && inked.Text != "" {
			p.out.WriteString("\x1b[" + string(inked.Ink) + "m" + text.Visible(inked.Text) + "\x1b[0m")
		} else {
			p.out.WriteString(text.Visible(inked.Text))
		}
	}
	p.out.WriteByte('\n')
}

// Linef writes one formatted line.
func (p *Page) Linef(format string, args ...any) { p.Line(fmt.Sprintf(format, args...)) }

// Hang writes text after a label, with its later lines indented or marked so that
// none can pass for a label. On a terminal it wraps long lines.
func (p *Page) Hang(body Inked, label ...any) {
	width := 0
	for _, part := range label {
		if inked, ok := part.(Inked); ok {
			part = inked.Text
		}
		width += utf8.RuneCountInString(fmt.Sprint(part))
	}
	indent := []any{strings.Repeat(" ", width)}
	if p.ForAgent && width > 0 { // deep indents would only spend the budget
		indent = []any{"  " + text.QuoteMark}
	}
	for line := range strings.SplitSeq(strings.TrimRight(body.Text, "\r\n"), "\n") {
		for _, row := range Wrap(strings.TrimSuffix(line, "\r"), p.Width-width) {
			if row == "" && label == nil {
				p.Line()
				continue
			}
			if label == nil {
				label = indent
			}
			p.Line(append(label[:len(label):len(label)], body.Ink.On(row))...)
			label = nil
		}
	}
}

// Quote writes recorded text line for line. For an agent, which sees no colours,
// each line is marked as part of it.
func (p *Page) Quote(recorded string) {
	mark := ""
	if p.ForAgent {
		mark = text.QuoteMark
	}
	for line := range strings.Lines(recorded) {
		p.Line(mark, strings.TrimRight(line, "\r\n"))
	}
}

// Wrap breaks a line at spaces into rows of at most width characters, where it can.
func Wrap(line string, width int) (rows []string) {
	const narrowest = 30
	for width >= narrowest {
		head := text.Head(line, width+1)
		at := strings.LastIndexByte(head, ' ')
		if utf8.RuneCountInString(head) <= width || at <= 0 {
			break
		}
		rows, line = append(rows, line[:at]), line[at+1:]
	}
	return append(rows, line)
}

// Count writes a number with its noun: "1 entry", "2 entries".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Megabytes writes a size for a person.
func Megabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20)) }

// JSON encodes a value as one line without its line end, the same way each time.
// It escapes the controls that JSON lets through and a terminal would obey.
func JSON(value any) ([]byte, error) {
	encoded, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))

	var escaped []byte
	copied := 0
	for at, b := range encoded {
		if b < 0x7F || !utf8.RuneStart(b) {
			continue
		}
		r, size := utf8.DecodeRune(encoded[at:])
		if text.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			escaped = fmt.Appendf(append(escaped, encoded[copied:at]...), `\u%04x`, r)
			copied = at + size
		}
	}
	if copied == 0 {
		return encoded, err
	}
	return append(escaped, encoded[copied:]...), err
}
