package reasons

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/text"
)

// longestSentence is the most characters that are quoted or left as one.
const longestSentence = 320

// sentence is the unit that is chosen: a stretch of a text, by its offsets.
type sentence struct {
	start, end int
	// code is set inside a fence, a table or a diff, and heading for a Markdown heading.
	code, heading bool
	terms         []term
	cues          cue
}

// Sentences is a text that is ready to be ranked, for any number of subjects.
type Sentences struct {
	text string
	list []sentence
}

// Split divides a text at line ends and full stops. Lines that were only wrapped
// are one.
func Split(whole string) *Sentences {
	s := &Sentences{text: whole}
	fenced := false
	for start := 0; start < len(whole); {
		line, _, _ := strings.Cut(whole[start:], "\n")
		end := start + len(line)
		trimmed := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(trimmed, "```"):
			fenced = !fenced
		case fenced || strings.IndexAny(trimmed, "|+") == 0 || strings.HasPrefix(trimmed, "-  "):
			s.add(sentence{start: start, end: end, code: true})
		case strings.HasPrefix(trimmed, "#"):
			s.add(sentence{start: start, end: end, heading: true})
		default:
			end = paragraphEnd(whole, end, len(line))
			s.add(sentence{start: start, end: end})
		}
		start = end + 1
	}
	return s
}

// paragraphEnd passes the lines that go on from a wrapped one, as in a commit message.
func paragraphEnd(whole string, end, width int) int {
	const narrowest, widest = 55, 100
	for width >= narrowest && width <= widest && end < len(whole) && !strings.ContainsAny(whole[end-1:end], ".:!?") {
		next, _, _ := strings.Cut(whole[end+1:], "\n")
		first, _ := utf8.DecodeRuneInString(strings.TrimLeft(next, " "))
		if !unicode.IsLetter(first) && !strings.ContainsRune("(`\"", first) {
			break
		}
		width = len(next)
		end += 1 + width
	}
	return end
}

// add adds the sentences of a stretch.
func (s *Sentences) add(stretch sentence) {
	for stretch.start < stretch.end {
		rest := strings.TrimLeftFunc(s.text[stretch.start:stretch.end], unicode.IsSpace)
		stretch.start = stretch.end - len(rest)
		length := sentenceLength(rest)
		quoted := strings.TrimRightFunc(rest[:length], unicode.IsSpace)

		next := stretch
		next.end = next.start + len(quoted)
		if s.announces(next) {
			next.start = s.list[len(s.list)-1].start
			s.list = s.list[:len(s.list)-1]
			quoted = s.text[next.start:next.end]
		}
		next.terms = termsOf(quoted)
		next.cues = cuesIn(quoted)
		if strings.IndexFunc(quoted, unicode.IsLetter) >= 0 {
			s.list = append(s.list, next)
		}
		stretch.start += length
	}
}

// announces reports whether the last sentence is a few words and a colon, which say
// nothing without the next.
func (s *Sentences) announces(next sentence) bool {
	const few = 50
	if len(s.list) == 0 || next.code || next.heading || next.end == next.start {
		return false
	}
	last := s.list[len(s.list)-1]
	return !last.code && last.end-last.start <= few && next.start-last.end <= widestGap && strings.HasSuffix(strings.TrimRight(s.text[last.start:last.end], "*"), ":")
}

// sentenceLength is the bytes of the first sentence or, if that is too long, of its
// first clauses.
func sentenceLength(rest string) int {
	// A list's number or "I see." is no sentence by itself.
	const shortest = 20
	head := text.Head(rest, longestSentence)
	if end := text.SentenceEnd(head, shortest); end >= 0 {
		return end
	}
	if len(head) == len(rest) {
		return len(rest)
	}

	for _, joint := range [...]string{"; ", " — ", ", ", " "} {
		at := strings.LastIndex(head, joint)
		if at > len(head)/3 {
			return at + len(joint)
		}
	}
	return len(head)
}
