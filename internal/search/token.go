package search

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mindlog/mindlog/internal/text"
)

// A role says how a token was cut from the text.
type role uint8

const (
	word   role = iota // a run of letters and digits, or one symbol
	part               // "retry" in retryPolicy; follows its word
	link               // "dryrun" in dry-run, dry_run or dry.run; follows the second word
	prefix             // "-force" in --force and ".env"; follows its word
	suffix             // "c++" and "c#"
	glyph              // one character of a script without spaces
	pair               // two adjacent glyphs
)

const (
	// maxToken is the length in bytes at which a token is cut.
	maxToken = 40
	// hashDigits is how much of a hash counts, so that short and long forms match.
	hashDigits = 7
	// maxParts tells a long identifier from base64 and the like.
	maxParts = 10
)

// A token's text is folded, and valid only until the next token.
type token struct {
	text       []byte
	start, end int
	role       role
}

// A tokenizer cuts texts into tokens without allocating for any of them.
type tokenizer struct {
	text           string
	emit           func(token) bool
	stopped        bool
	current, prior []byte // the folded forms of this word and the one before
	scratch        []byte
}

// scan calls emit with each token of text until it returns false.
func (t *tokenizer) scan(text string, emit func(token) bool) {
	t.text, t.emit, t.stopped = text, emit, false
	priorStart, priorEnd := -1, -1
	for i := 0; i < len(text) && !t.stopped; {
		c, size := asciiClass[text[i]], 1
		if text[i] >= utf8.RuneSelf {
			c, size = classAt(text, i)
		}
		switch c {
		case separator:
			if text[i] == escape {
				size += escapeLength(text[i:])
			}
			i += size
		case symbol:
			t.send(append(t.scratch[:0], text[i:i+size]...), i, i+size, word)
			i += size
		case unspaced:
			i, priorEnd = t.glyphs(i), -1
		default:
			end := t.word(i)
			if i > 0 && i == priorEnd+1 {
				t.link(priorStart, i, end)
			}
			priorStart, priorEnd, i = i, end, end
			t.prior, t.current = t.current, t.prior
		}
	}
	t.text, t.emit = "", nil
}

const escape = 0x1B

// escapeLength measures what follows the first byte of a terminal's colour
// code, which would otherwise stick to the next word.
func escapeLength(s string) int { return max(text.EscapeLength(s)-1, 0) }

func (t *tokenizer) send(text []byte, start, end int, role role) {
	if len(text) > 0 && !t.stopped {
		t.stopped = !t.emit(token{text[:min(len(text), maxToken)], start, end, role})
	}
}

// word emits the word at start, with its parts and marks, and returns its end.
func (t *tokenizer) word(start int) int {
	text := t.text
	end, seen := t.fold(start)
	if mark := suffixAt(text, end); mark != "" && seen&(1<<digit) == 0 {
		t.scratch = append(append(t.scratch[:0], t.current...), mark...)
		t.send(t.scratch, start, end+len(mark), suffix)
		if len(t.current) == 1 { // C++ is not C
			return end
		}
	}
	mixed := seen&(seen-1) != 0 || seen == 1<<digit && asciiClass[text[start]] == upper
	if mixed && isHash(t.current) {
		t.send(t.current[:hashDigits], start, end, word)
		return end
	}
	t.send(t.current, start, end, word)
	if mixed {
		t.parts(start, end)
	}
	if start > 0 && (text[start-1] == '-' || text[start-1] == '.') {
		t.prefixed(start, end)
	}
	return end
}

// fold reads the word at start into current. It returns the word's end, and a
// bit for each class in it, not counting an initial capital.
func (t *tokenizer) fold(start int) (end int, seen uint8) {
	text, folded := t.text, t.current[:0]
	for end = start; end < len(text); end++ {
		c := asciiClass[text[end]]
		if c == separator {
			break
		}
		if end > start || c != upper {
			seen |= 1 << (c & 7)
		}
		folded = append(folded, text[end]|0x20) // digits have this bit already
	}
	if end < len(text) && text[end] >= utf8.RuneSelf {
		ascii := end
		for c, size := classAt(text, end); c.inWord(); c, size = classAt(text, end) {
			if end > start || c != upper {
				seen |= 1 << c
			}
			end += size
		}
		folded = appendFolded(folded, text[ascii:end])
	}
	t.current = folded
	return end, seen
}

func suffixAt(text string, i int) string {
	if i == len(text) || text[i] != '+' && text[i] != '#' {
		return ""
	}
	if strings.HasPrefix(text[i:], "++") {
		return "++"
	}
	if next, _ := classAt(text, i+1); text[i] == '#' && !next.inWord() {
		return "#"
	}
	return ""
}

func isHash(folded []byte) bool {
	digits := 0
	for _, c := range folded {
		if asciiClass[c] == digit {
			digits++
		} else if c < 'a' || c > 'f' {
			return false
		}
	}
	return len(folded) >= hashDigits && digits > 0
}

// parts splits a word where its case changes or digits begin or end.
func (t *tokenizer) parts(start, end int) {
	var cuts [maxParts + 1]int
	n := 1
	cuts[0] = start
	before, size := classAt(t.text, start)
	for i := start + size; i < end; i += size {
		var c class
		c, size = classAt(t.text, i)
		if (c == digit) != (before == digit) || c == upper && (before == lower || t.endsAcronym(i+size)) {
			if n == maxParts {
				return
			}
			cuts[n] = i
			n++
		}
		before = c
	}
	cuts[n] = end
	if n == 1 || n > 4 && end-start < 3*n {
		return // many short parts are a random id
	}
	for i := range n {
		t.scratch = appendFolded(t.scratch[:0], t.text[cuts[i]:cuts[i+1]])
		t.send(t.scratch, cuts[i], cuts[i+1], part)
		if n > 2 && i > 0 && asciiClass[t.text[cuts[i]]] == digit { // "base64" in toBase64
			t.scratch = appendFolded(t.scratch[:0], t.text[cuts[i-1]:cuts[i+1]])
			t.send(t.scratch, cuts[i-1], cuts[i+1], part)
		}
	}
}

// endsAcronym tells the S of HTTPServer from the L of URLs, by what follows it.
func (t *tokenizer) endsAcronym(next int) bool {
	first, size := classAt(t.text, next)
	second, _ := classAt(t.text, next+size)
	return first == lower && (second == lower || t.text[next] != 's')
}

// prefixed emits a flag or a dot file together with its mark.
func (t *tokenizer) prefixed(start, end int) {
	from := start - 1
	mark := t.text[from]
	if mark == '-' && from > 0 && t.text[from-1] == '-' {
		from--
	}
	if from == 0 || strings.IndexByte(" \t\n\"'`([=/*|,", t.text[from-1]) >= 0 {
		t.scratch = append(append(t.scratch[:0], mark), t.current...)
		t.send(t.scratch, from, end, prefix)
	}
}

// link joins the word at start to the one before it, so that retry_policy,
// retry-policy and retryPolicy share a token.
func (t *tokenizer) link(priorStart, start, end int) {
	if joint := t.text[start-1]; joint != '_' && joint != '-' && joint != '.' || len(t.prior) == 0 || len(t.current) == 0 {
		return
	}
	t.scratch = append(t.scratch[:0], t.prior...)
	if asciiClass[t.prior[len(t.prior)-1]] == digit && asciiClass[t.current[0]] == digit {
		t.scratch = append(t.scratch, '.') // 1.2 is not 12
	}
	t.scratch = append(t.scratch, t.current...)
	if !isHash(t.scratch) {
		t.send(t.scratch, priorStart, end, link)
	}
}

// glyphs emits each character of a run without spaces and each adjacent pair,
// and returns the run's end.
func (t *tokenizer) glyphs(start int) int {
	for priorStart := -1; !t.stopped; {
		c, size := classAt(t.text, start)
		if c != unspaced {
			break
		}
		// A character may be spelled as a base and marks, or in half width.
		end := start + max(size, norm.NFKC.NextBoundaryInString(t.text[start:], true))
		t.current = norm.NFKC.AppendString(t.current[:0], t.text[start:end])
		t.send(t.current, start, end, glyph)
		if priorStart >= 0 {
			t.scratch = append(append(t.scratch[:0], t.prior...), t.current...)
			t.send(t.scratch, priorStart, end, pair)
		}
		t.prior, t.current = t.current, t.prior
		priorStart, start = start, end
	}
	return start
}
