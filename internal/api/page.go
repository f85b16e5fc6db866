package api

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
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
	text strings.Builder
}

// Text gives an answer's text form.
func Text(answer Answer, style Style) string {
	page := Page{Style: style}
	answer.Render(&page)
	return page.String()
}

// String is what has been written.
func (p *Page) String() string { return p.text.String() }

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
			p.text.WriteString("\x1b[" + string(inked.Ink) + "m" + Visible(inked.Text) + "\x1b[0m")
		} else {
			p.text.WriteString(Visible(inked.Text))
		}
	}
	p.text.WriteByte('\n')
}

// Linef writes one formatted line.
func (p *Page) Linef(format string, args ...any) { p.Line(fmt.Sprintf(format, args...)) }

// Hang writes text after a label, with its later lines indented to match. On a
// terminal it wraps long lines.
func (p *Page) Hang(text Inked, label ...any) {
	width := 0
	for _, part := range label {
		if inked, ok := part.(Inked); ok {
			part = inked.Text
		}
		width += utf8.RuneCountInString(fmt.Sprint(part))
	}
	indent := []any{strings.Repeat(" ", width)}
	if p.ForAgent { // deep indents would only spend the budget
		indent = []any{strings.Repeat(" ", min(width, 2))}
	}
	for line := range strings.SplitSeq(strings.TrimRight(text.Text, "\r\n"), "\n") {
		for _, row := range wrap(strings.TrimSuffix(line, "\r"), p.Width-width) {
			if row == "" && label == nil {
				p.Line()
				continue
			}
			if label == nil {
				label = indent
			}
			p.Line(append(label[:len(label):len(label)], text.Ink.On(row))...)
			label = nil
		}
	}
}

// wrap breaks a line at spaces into rows of at most width characters, where it can.
func wrap(line string, width int) (rows []string) {
	const narrowest = 30
	for width >= narrowest {
		head := Head(line, width+1)
		at := strings.LastIndexByte(head, ' ')
		if utf8.RuneCountInString(head) <= width || at <= 0 {
			break
		}
		rows, line = append(rows, line[:at]), line[at+1:]
	}
	return append(rows, line)
}

// Visible replaces control characters, other than tabs, with their pictures, and
// the marks that reorder text with U+FFFD.
func Visible(text string) string {
	const controlPictures = 0x2400
	plain := 0
	for plain < len(text) && text[plain] >= ' ' && text[plain] < 0x7F {
		plain++
	}
	return text[:plain] + strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return r
		case r < ' ':
			return controlPictures + r
		case r >= 0x7F && (unicode.IsControl(r) || r >= 0x202A && r <= 0x202E || r >= 0x2066 && r <= 0x2069):
			return utf8.RuneError
		}
		return r
	}, text[plain:])
}

// Head is the first n characters of text.
func Head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for at := range text {
		if n--; n < 0 {
			return text[:at]
		}
	}
	return text
}

// Shorten cuts text to n characters, the last of them an ellipsis, and reports
// whether it had to.
func Shorten(text string, n int) (string, bool) {
	if len(Head(text, n)) == len(text) {
		return text, false
	}
	return Head(text, n-1) + "…", true
}

// Count writes a number with its noun: "1 entry", "2 entries".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Fits reports whether an answer is within a budget in both its forms.
func Fits(answer Answer, budget int) bool {
	if budget == 0 {
		return true
	}
	encoded, err := Marshal(answer)
	return err == nil && utf8.RuneCount(encoded) <= budget && utf8.RuneCountInString(Text(answer, Style{ForAgent: true})) <= budget
}
