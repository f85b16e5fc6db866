package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// snippetSize is the length of a snippet in bytes, unless its match is longer.
	snippetSize = 220
	// maxMatchSize is how much of a long phrase is shown.
	maxMatchSize = 400
	// wordReach is how far a cut moves to fall between words.
	wordReach = 20

	ellipsis = "…"
)

// A Snippet is one line of plain text around a match.
type Snippet struct {
	Text string
	// Marks are the ranges of bytes in Text that match, in order.
	Marks [][2]int
}

func (p passage) snippet() Snippet {
	p.end = min(p.end, p.start+maxMatchSize)
	spare := max(snippetSize-(p.end-p.start), 0)
	end := min(max(p.start-spare/3, 0)+max(snippetSize, p.end-p.start), len(p.text))
	start := max(min(p.start-spare/3, end-snippetSize), 0)
	start, end = cutBefore(p.text, start, p.start), cutAfter(p.text, end, p.end)

	var line snippetWriter
	if strings.TrimSpace(p.text[:start]) != "" {
		line = snippetWriter{[]byte(ellipsis), len(ellipsis)}
	}
	slices.SortFunc(p.words, func(a, b occurrence) int { return a.start - b.start })
	var marks [][2]int
	for _, w := range p.words {
		from, until := max(w.start, start), min(w.end, end)
		if from >= until {
			continue
		}
		line.write(p.text[start:from])
		mark := [2]int{len(line.text), 0}
		line.write(p.text[from:until])
		mark[1], start = len(line.text), until
		if last := len(marks) - 1; last >= 0 && marks[last][1] == mark[0] {
			marks[last][1] = mark[1]
		} else {
			marks = append(marks, mark)
		}
	}
	line.write(p.text[start:end])
	text := string(line.text)
	if len(marks) == 0 || marks[len(marks)-1][1] < len(text) {
		text = strings.TrimSuffix(text, " ")
	}
	if strings.TrimSpace(p.text[end:]) != "" {
		text += ellipsis
	}
	return Snippet{text, marks}
}

// cutBefore moves a snippet's start on to the start of a word, but not past limit.
func cutBefore(text string, start, limit int) int {
	if start == 0 {
		return 0
	}
	if i := strings.IndexAny(text[start:min(start+wordReach, limit)], " \t\n"); i >= 0 {
		return start + i + 1
	}
	for start < limit && !utf8.RuneStart(text[start]) {
		start++
	}
	return start
}

// cutAfter moves a snippet's end back to the end of a word, but not before limit.
func cutAfter(text string, end, limit int) int {
	if end == len(text) {
		return end
	}
	from := min(max(end-wordReach, limit), end)
	if i := strings.LastIndexAny(text[from:end], " \t\n"); i >= 0 {
		return from + i
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[end]); back++ {
		end--
	}
	return end
}

// A snippetWriter reduces white space and control codes to single spaces.
type snippetWriter struct {
	text  []byte
	start int // where the words begin, after any ellipsis
}

func (w *snippetWriter) write(text string) {
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch code := escapeLength(text); {
		case code > 0:
			size += code
		case !unicode.IsSpace(r) && !unicode.IsControl(r):
			w.text = utf8.AppendRune(w.text, r)
		case len(w.text) > w.start && w.text[len(w.text)-1] != ' ':
			w.text = append(w.text, ' ')
		}
		text = text[size:]
	}
}
