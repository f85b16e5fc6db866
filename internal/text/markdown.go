package text

import (
	"strings"
	"unicode"
)

// joiner is invisible, and keeps a renderer from seeing what stands on its two sides as one.
const joiner = "\u2060"

// Markdown makes s one line that renders as its own words, wherever it is put. It
// holds no emphasis, link, image or HTML, and nothing that a code host would turn
// into a mention or a link.
func Markdown(s string) string {
	runes := []rune(Visible(OneLine(StripEscapes(s))))
	wordAt := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}

	var out strings.Builder
	onlyDigits := true
	for i, r := range runes {
		opensBlock := i == 0 && strings.ContainsRune("#>+-=", r) || i > 0 && onlyDigits && strings.ContainsRune(".)", r)
		withinWord := wordAt(i-1) && wordAt(i+1)
		if opensBlock || strings.ContainsRune("\\`*[]<&~|$", r) || r == '_' && !withinWord {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		if (r == '@' || r == '#') && wordAt(i+1) {
			out.WriteString(joiner)
		}
		onlyDigits = onlyDigits && unicode.IsDigit(r)
	}
	return strings.NewReplacer("://", ":"+joiner+"//", "www.", "www"+joiner+".", "GH-", "GH"+joiner+"-", "gh-", "gh"+joiner+"-").Replace(out.String())
}

// MarkdownCode makes s a code span, which no backticks of its own can end.
func MarkdownCode(s string) string {
	s = Visible(s)
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if fence != "`" {
		s = " " + s + " "
	}
	return fence + s + fence
}
