package adapt

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
)

// Element returns the content of the first <name> element of a text.
func Element(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	content, _, _ := strings.Cut(rest, "</"+name+">")
	return strings.TrimSpace(content)
}

// Tag returns the name of the element that a text begins with, if it does.
func Tag(text string) string {
	if !strings.HasPrefix(text, "<") {
		return ""
	}
	end := strings.IndexAny(text, "> \n")
	if end < 0 {
		return ""
	}
	return text[1:end]
}

// Unwrap removes the elements that a host puts before and after a person's
// words. One in the middle stays: there, it is the person who quotes it.
func Unwrap(text string, isWrapper func(tag string) bool) string {
	for {
		text = strings.TrimSpace(text)
		if tag := Tag(text); tag != "" && isWrapper(tag) {
			if _, rest, closed := strings.Cut(text, "</"+tag+">"); closed {
				text = rest
				continue
			}
		}
		closing := strings.LastIndex(text, "</")
		if closing < 0 || !strings.HasSuffix(text, ">") {
			return text
		}
		tag := text[closing+2 : len(text)-1]
		opening := strings.LastIndex(text, "\n<"+tag+">")
		if opening < 0 || !isWrapper(tag) {
			return text
		}
		text = text[:opening]
	}
}

// Own reports whether a hook's words are mindlog's.
func Own(text string) bool { return strings.Contains(text, capture.Marker) }

// HasAnyPrefix reports whether a text begins with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
