package runner

import "strings"

func hasPrefix(line string, prefixes ...string) bool {
	_, ok := cutPrefix(line, prefixes...)
	return ok
}

func cutPrefix(line string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			return rest, true
		}
	}
	return line, false
}

func hasSuffix(line string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(line, suffix) {
			return true
		}
	}
	return false
}

func before(line, separator string) string {
	head, _, _ := strings.Cut(line, separator)
	return head
}

func firstWord(line string) string {
	if i := strings.IndexAny(line, " \t"); i >= 0 {
		return line[:i]
	}
	return line
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// number reads the digits that open text, and reports whether they are not all zeros.
func number(text string) (positive bool, rest string, ok bool) {
	i := 0
	for ; i < len(text) && isDigit(text[i]); i++ {
		positive = positive || text[i] != '0'
	}
	return positive, text[i:], i > 0
}

// withoutDuration drops the "(3 ms)" or "12ms" after a test's name.
func withoutDuration(name string) string {
	for _, opening := range [...]string{" (", " [", " "} {
		if i := strings.LastIndex(name, opening); i > 0 {
			last := name[i+len(opening):]
			if unit := strings.TrimLeft(last, "0123456789. "); unit != last && len(unit) <= 3 && hasPrefix(unit, "ms", "s") {
				return name[:i]
			}
		}
	}
	return name
}
