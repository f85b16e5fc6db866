package search

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A class is the part that a character plays in a word.
type class uint8

const (
	separator class = iota
	symbol          // an emoji or the like: a word by itself
	unspaced        // of a script that is written without spaces
	lower           // also letters without case, and combining marks
	upper
	digit
)

func (c class) inWord() bool { return c >= lower }

var asciiClass = func() (classes [256]class) {
	for c := range byte(26) {
		classes['a'+c], classes['A'+c] = lower, upper
	}
	for c := range byte(10) {
		classes['0'+c] = digit
	}
	return classes
}()

// classAt classifies the character at text[i:] and gives its size in bytes.
// The end of the text is a separator.
func classAt(text string, i int) (class, int) {
	if i >= len(text) {
		return separator, 0
	}
	if text[i] < utf8.RuneSelf {
		return asciiClass[text[i]], 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classOf(r), size
}

// classBefore classifies the character that ends at text[:i].
func classBefore(text string, i int) class {
	r, _ := utf8.DecodeLastRuneInString(text[:i])
	return classOf(r)
}

func classOf(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		return asciiClass[r]
	case r >= 0x2190 && r <= 0x25FF, r >= 0xFE00 && r <= 0xFE0F, r == utf8.RuneError:
		return separator // arrows, box drawing and variation selectors
	case isUnspaced(r):
		return unspaced
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLetter(r), unicode.IsMark(r):
		return lower
	case unicode.IsDigit(r):
		return digit
	case unicode.Is(unicode.So, r):
		return symbol
	default:
		return separator
	}
}

// isUnspaced includes Korean, whose particles are joined to their nouns.
func isUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || r == 'ｰ' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer))
}

// appendFolded appends text without its case, accents and width.
func appendFolded(folded []byte, text string) []byte {
	for i := range len(text) {
		c := text[i]
		if c >= utf8.RuneSelf {
			return appendFoldedUnicode(folded, text[i:])
		}
		if asciiClass[c] == upper {
			c += 'a' - 'A'
		}
		folded = append(folded, c)
	}
	return folded
}

func appendFoldedUnicode(folded []byte, text string) []byte {
	for _, r := range norm.NFKD.String(text) {
		r = unicode.ToLower(r)
		if r >= 0x0300 && r <= 0x036F {
			continue
		}
		if plain, ok := plainForms[r]; ok {
			folded = append(folded, plain...)
		} else {
			folded = utf8.AppendRune(folded, r)
		}
	}
	return folded
}

// plainForms covers the characters that Unicode does not decompose.
var plainForms = map[rune]string{
	'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ı': "i", 'ς': "σ",
	'‘': "'", '’': "'", '“': `"`, '”': `"`,
}
