package followthrough

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// layout is how a passage stands on the page.
type layout uint8

const (
	paragraph layout = iota
	heading
	// item is an entry of a list or a cell of a table.
	item
	// verbatim is code or a block quotation: shown, but not the agent's own speech.
	verbatim
)

// passage is a run of text that no sentence crosses.
type passage struct {
	start, end int
	layout     layout
	// block counts the blank lines and headings before the passage.
	block int
	// row is the whole line, for a cell of a table.
	row string
}

// pageScanner cuts Markdown into passages, a line at a time.
type pageScanner struct {
	text     string
	passages []passage
	block    int
	// closer ends the fenced code or the HTML element that is open.
	closer string
	// inList means that an indented line goes on with a list, and is not code.
	inList bool
}

func splitPassages(text string) []passage {
	page := pageScanner{text: text}
	start := 0
	for line := range strings.Lines(text) {
		page.scan(start, strings.TrimRightFunc(line, unicode.IsSpace))
		start += len(line)
	}
	return page.passages
}

func (p *pageScanner) scan(start int, line string) {
	body := strings.TrimLeft(line, " \t")
	if p.closer != "" {
		if closes(body, p.closer) {
			p.closer = ""
		}
		return
	}

	indent := line[:len(line)-len(body)]
	end := start + len(line)
	content, listed := cutBullet(body)
	switch {
	case strings.Trim(body, "-=*_|: ") == "":
		p.block++
	case p.opensVerbatim(content), isQuotation(content):
		p.add(end, end, verbatim)
	case (len(indent) >= 4 || strings.Contains(indent, "\t")) && !p.inList && !listed:
		p.add(end, end, verbatim)
	case isHeading(body):
		p.block++
		p.inList = false
		p.add(end-len(strings.TrimLeft(body, "# ")), end, heading)
	case body[0] == '|':
		p.addCells(end-len(body), end)
	case listed:
		p.inList = true
		p.add(end-len(content), end, item)
	case p.wraps(body):
		p.passages[len(p.passages)-1].end = end
	default:
		p.inList = p.inList && indent != ""
		p.add(end-len(body), end, paragraph)
	}
}

func (p *pageScanner) add(start, end int, l layout) {
	p.passages = append(p.passages, passage{start: start, end: end, layout: l, block: p.block})
}

func (p *pageScanner) addCells(start, end int) {
	row, first := p.text[start:end], len(p.passages)
	inCode := false
	for i := start; i < end; i++ {
		if p.text[i] == '`' {
			inCode = !inCode
		} else if p.text[i] == '|' && !inCode {
			p.add(start, i, item)
			start = i + 1
		}
	}
	p.add(start, end, item)
	for i := first; i < len(p.passages); i++ {
		p.passages[i].row = row
	}
}

// wraps reports whether a line goes on with a sentence of the line above.
func (p *pageScanner) wraps(line string) bool {
	if len(p.passages) == 0 {
		return false
	}
	above := p.passages[len(p.passages)-1]
	if above.block != p.block || above.layout == heading || above.layout == verbatim {
		return false
	}
	first, _ := utf8.DecodeRuneInString(line)
	return unicode.IsLower(first) || strings.HasSuffix(p.text[:above.end], ",")
}

// opensVerbatim reports whether a line begins code or markup that is not prose,
// and notes what will end it.
func (p *pageScanner) opensVerbatim(line string) bool {
	for _, fence := range [...]string{"`", "~"} {
		info := strings.TrimLeft(line, fence)
		n := len(line) - len(info)
		if n >= 3 && !strings.Contains(info, fence) {
			p.closer = line[:n]
			return true
		}
	}
	for _, tag := range [...][2]string{{"<!--", "-->"}, {"<pre", "</pre>"}, {"<code", "</code>"}, {"<blockquote", "</blockquote>"}} {
		if strings.HasPrefix(line, tag[0]) {
			if !strings.Contains(line, tag[1]) {
				p.closer = tag[1]
			}
			return true
		}
	}
	return false
}

func closes(line, closer string) bool {
	if strings.HasSuffix(closer, ">") {
		return strings.Contains(line, closer)
	}
	return strings.HasPrefix(line, closer) && strings.Trim(line, closer[:1]) == ""
}

func isQuotation(line string) bool {
	return strings.HasPrefix(line, ">") || strings.HasPrefix(line, "// ") || strings.HasPrefix(line, "$ ")
}

func isHeading(line string) bool {
	title := strings.TrimLeft(line, "#")
	return title != line && strings.HasPrefix(title, " ")
}

// cutBullet removes a list's bullet, number or letter, and a check box that is empty.
func cutBullet(line string) (content string, listed bool) {
	marker, rest, _ := strings.Cut(line, " ")
	if label, bold := strings.CutPrefix(marker, "**"); bold {
		marker = strings.TrimSuffix(label, "**")
	}
	punctuation := strings.TrimLeft(marker, "0123456789")
	switch {
	case marker == "-", marker == "*", marker == "+", marker == "•":
	case punctuation != marker && (punctuation == "." || punctuation == ")"):
	case len(marker) == 2 && marker[1] == ')' && unicode.IsLetter(rune(marker[0])):
	case isPictogram(marker):
		return line, true // it may say how the item stands
	default:
		return line, false
	}
	return strings.TrimLeft(strings.TrimPrefix(rest, "[ ]"), " "), true
}

func isPictogram(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.Is(unicode.So, first)
}
