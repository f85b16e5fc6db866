package followthrough

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/shell"
)

// The words that stand for what is not a word. A language's file may name them.
const (
	wordName   = "_" // code, a quotation, a path or an address
	wordNumber = "0" // any number but zero
	wordZero   = "zero"
	wordTick   = "✓"
	wordCross  = "✗"
	wordBusy   = "⏳"
	wordDash   = "—" // also an arrow
)

const (
	// maxWords bounds the work on one sentence; a longer one is read in pieces.
	maxWords = 150
	// maxProse is how many bytes at the end of an answer are read, since the agent waits.
	maxProse = 128 << 10
	// maxQuotation is how many bytes away a closing quotation mark may be.
	maxQuotation = 1000
)

// sentence is one sentence of the agent's own prose, or verbatim text.
type sentence struct {
	text string
	// words are in lower case and cut at apostrophes. Pauses are words too.
	words  []string
	layout layout
	block  int
	// passage is the same for the sentences of one line, item or cell.
	passage int
	// row is the whole line, for a cell of a table.
	row string
	// commands has, for each word that stands for a check's command, the name of its job.
	commands map[int]string
	// stop is the closing punctuation: one of ".!?:…", or 0.
	stop rune
	// trailingColon means that the sentence ends the answer with a colon.
	trailingColon bool
	marks         []mark
	roles         role
}

func isPause(word string) bool {
	return word == "," || word == ";" || word == ":" || word == "(" || word == ")" || word == wordDash
}

// sentenceScanner cuts one passage after another into sentences.
type sentenceScanner struct {
	sentences []sentence
	current   sentence
	text      string
	start     int
	// words is the storage that all sentences share; the current one's begin at first.
	words []string
	first int
}

func splitSentences(text string) []sentence {
	s := sentenceScanner{words: make([]string, 0, min(len(text), maxProse)/6)}
	for i, p := range splitPassages(text) {
		if p.end < len(text)-maxProse {
			continue
		}
		s.current = sentence{layout: p.layout, block: p.block, passage: i, row: p.row}
		if p.layout == verbatim {
			s.sentences = append(s.sentences, s.current)
			continue
		}
		s.text = text[max(p.start, len(text)-maxProse):p.end]
		s.start = 0
		for at := 0; at < len(s.text); {
			at = s.scan(at)
			if len(s.words)-s.first >= maxWords {
				s.finish(at, 0)
			}
		}
		s.finish(len(s.text), 0)
	}

	if len(s.sentences) > 0 {
		last := &s.sentences[len(s.sentences)-1]
		last.trailingColon = last.stop == ':'
	}
	return s.sentences
}

// scan reads what begins at an offset, and returns the offset after it.
func (s *sentenceScanner) scan(at int) int {
	r, size := utf8.DecodeRuneInString(s.text[at:])
	if strings.HasPrefix(s.text[at:], "[x]") {
		s.words = append(s.words, wordTick)
		return at + len("[x]")
	}
	if isWordRune(r) {
		return s.scanWord(at)
	}

	end := s.quotationEnd(at, r)
	if end > 0 {
		if r == '`' {
			s.noteCommand(strings.Trim(s.text[at:end], "`"))
		}
		s.words = append(s.words, wordName)
		if r != '`' && endsSentence(s.text[at:end], s.text[end:]) {
			s.finish(end, '.')
		}
		return end
	}
	switch r {
	case '.', '!', '?', '…':
		return s.scanStop(at)
	case '`':
		return len(s.text) - len(strings.TrimLeft(s.text[at:], "`"))
	case ',', ';', ':', '(', ')':
		s.words = append(s.words, s.text[at:at+1])
	case '—', '–', '-', '→':
		s.words = append(s.words, wordDash)
	case '✅', '✓', '✔', '☑':
		s.words = append(s.words, wordTick)
	case '❌', '✗', '✘', '✖':
		s.words = append(s.words, wordCross)
	case '⏳', '⌛', '🔄':
		s.words = append(s.words, wordBusy)
	}
	return at + size
}

// noteCommand remembers that the next word is a check, as in "`go vet` is clean".
func (s *sentenceScanner) noteCommand(code string) {
	if !shell.ReadsAsCommand(code) && code != "pytest" {
		return
	}
	if s.current.commands == nil {
		s.current.commands = map[int]string{}
	}
	jobs := map[shell.Job]string{shell.Testing: "tests", shell.Linting: "lint", shell.Building: "build", shell.AnyJob: "checks"}
	if job := jobs[shell.CallOf(strings.Fields(code)).Job()]; job != "" {
		s.current.commands[len(s.words)-s.first] = job
	}
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) && r != 'ʼ' || unicode.IsDigit(r) || r >= 0x300 && r <= 0x36f
}

// scanWord reads a word, a number, or a name such as main.go or a/b_c.
func (s *sentenceScanner) scanWord(at int) int {
	end := at
	isName := false
	for end < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[end:])
		if !isWordRune(r) {
			rest := strings.TrimPrefix(s.text[end+size:], "//")
			next, _ := utf8.DecodeRuneInString(rest)
			joins := strings.ContainsRune("-./_:=?@", r) && isWordRune(next) || r == ',' && unicode.IsDigit(next)
			if !joins {
				break
			}
			isName = isName || r != '-'
			size = len(s.text) - end - len(rest)
		}
		end += size
	}

	switch {
	case s.text[at:end] == "0":
		s.words = append(s.words, wordZero)
	case s.text[at] >= '0' && s.text[at] <= '9':
		s.words = append(s.words, wordNumber)
	case isName:
		s.words = append(s.words, wordName)
	default:
		s.words = append(s.words, strings.ToLower(s.text[at:end]))
	}
	return end
}

// scanStop reads a run of closing punctuation, which may end the sentence.
func (s *sentenceScanner) scanStop(at int) int {
	after := strings.TrimLeft(s.text[at:], ".!?…")
	run := s.text[at : len(s.text)-len(after)]
	after = strings.TrimLeft(after, "*_)")
	end := len(s.text) - len(after)
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case strings.Contains(run, "?") && (after == "" || unicode.IsSpace(next)):
		s.finish(end, '?')
	case strings.Contains(run, "..") || strings.Contains(run, "…"):
		s.finish(end, '…')
	case after == "" || unicode.IsSpace(next) && !isAbbreviation(s.text[s.start:at], after):
		s.finish(end, rune(run[0]))
	}
	return end
}

// isAbbreviation reports whether the full stop between two texts is that of
// "e.g." or "vs.": a short word with no capital after it.
func isAbbreviation(before, after string) bool {
	tail := before[max(0, len(before)-len(" e.g")):]
	space := strings.LastIndexAny(tail, " (")
	if space < 0 {
		return false
	}
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " "))
	return unicode.IsLower(next) || len(tail[space+1:]) == len("e.g") && tail[space+2] == '.'
}

// quotationEnd returns the offset after the quotation, code span or struck-out
// text that r opens at an offset, or 0 if it opens none.
func (s *sentenceScanner) quotationEnd(at int, r rune) int {
	window := s.text[at:min(len(s.text), at+maxQuotation)]
	opener := string(r)
	var closer string
	switch r {
	case '`':
		opener = window[:len(window)-len(strings.TrimLeft(window, "`"))]
		closer = opener
	case '~':
		opener = "~~"
		closer = opener
	case '"':
		closer = `"`
	case '“':
		closer = "”"
	case '«':
		closer = "»"
	case '\'', '‘':
		return s.singleQuotationEnd(at, window)
	default:
		return 0
	}

	body, opens := strings.CutPrefix(window, opener)
	inner, _, closes := strings.Cut(body, closer)
	if !opens || !closes {
		return 0
	}
	return at + len(opener) + len(inner) + len(closer)
}

// singleQuotationEnd tells single quotation marks from apostrophes, which have
// a letter on the side where a quotation mark has none.
func (s *sentenceScanner) singleQuotationEnd(at int, window string) int {
	before, _ := utf8.DecodeLastRuneInString(s.text[:at])
	if isWordRune(before) || before == '`' {
		return 0
	}
	for i, r := range window {
		if i > 0 && (r == '\'' || r == '’') {
			end := at + i + utf8.RuneLen(r)
			next, _ := utf8.DecodeRuneInString(s.text[end:])
			if !isWordRune(next) && next != '`' {
				return end
			}
		}
	}
	return 0
}

// endsSentence reports whether a quotation holds the full stop of its sentence.
func endsSentence(quotation, after string) bool {
	inner := strings.TrimRight(quotation, `"”»'’`)
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, " "))
	return strings.HasSuffix(inner, ".") && unicode.IsUpper(next)
}

func (s *sentenceScanner) finish(end int, stop rune) {
	words := s.words[s.first:len(s.words):len(s.words)]
	if len(words) > 0 {
		if stop == 0 && words[len(words)-1] == ":" {
			stop = ':'
		}
		s.current.text = strings.TrimSpace(s.text[s.start:end])
		s.current.words = words
		s.current.stop = stop
		s.sentences = append(s.sentences, s.current)
		s.current.commands = nil
	}
	s.start = end
	s.first = len(s.words)
}
