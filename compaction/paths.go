package compaction

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/text"
)

const longestPath = 300

// pathSpans finds the file paths in a text, without their line numbers.
func pathSpans(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		oldNameEnd := -1 // of the first name in a "diff --git" line
		for at := 0; at < len(text); {
			start := at
			at = pathEnd(text, start)
			if at == start {
				at += separatorLength(text[at:])
				continue
			}
			// A diff's header puts a/ and b/ before the file's path.
			switch lead, name := text[:start], text[start:at]; {
			case strings.HasPrefix(name, "a/") && strings.HasSuffix(lead, "diff --git "):
				start, oldNameEnd = start+len("a/"), at
			case strings.HasPrefix(name, "a/") && strings.HasSuffix(lead, "--- "),
				strings.HasPrefix(name, "b/") && (strings.HasSuffix(lead, "+++ ") || oldNameEnd > 0 && start == oldNameEnd+1):
				start += len("a/")
			}
			word := strings.TrimRight(withoutContextNumber(text[start:at]), ".-")
			isAddress := start > 0 && text[start-1] == ':' && strings.HasPrefix(word, "//")
			isCall := at < len(text) && text[at] == '(' && !strings.Contains(word, "/")
			if !isAddress && !isCall && isPath(word) && !yield(span{start, start + len(word)}) {
				return
			}
		}
	}
}

// withoutContextNumber cuts "cart.go-12-func", a context line of grep, at its number.
func withoutContextNumber(word string) string {
	for at := 0; ; {
		i := strings.IndexByte(word[at:], '-')
		if at += i + 1; i < 0 {
			return word
		}
		name, rest := word[:at-1], strings.TrimLeft(word[at:], "0123456789")
		if dot := strings.LastIndexByte(name, '.'); dot > 0 && len(rest) < len(word[at:]) && strings.HasPrefix(rest, "-") && isSourceExtension(name[dot+1:]) {
			return name
		}
		if at > longestPath {
			return word
		}
	}
}

func pathEnd(text string, at int) int {
	for at < len(text) {
		switch c := text[at]; {
		case c >= 'a' && c <= 'z', c >= 'A' && c <= 'Z', c >= '-' && c <= '9', c == '_', c == '~', c == '@', c == '\\':
			at++
		case c < utf8.RuneSelf:
			return at
		default:
			r, size := utf8.DecodeRuneInString(text[at:])
			if !unicode.IsLetter(r) && !unicode.IsMark(r) {
				return at
			}
			at += size
		}
	}
	return at
}

// separatorLength is that of the character, or the whole colour code, that begins s.
func separatorLength(s string) int { return max(text.EscapeLength(s), len(text.Head(s, 1))) }

// isPath accepts a name with a well-known extension, a relative path with any
// short one, and a rooted path with two parts or more.
func isPath(word string) bool {
	if len(word) < 3 || len(word) > longestPath {
		return false
	}
	slash, dot := strings.LastIndexAny(word, `/\`), strings.LastIndexByte(word, '.')
	if dot > slash+1 && isSourceExtension(word[dot+1:]) {
		return true
	}
	if slash <= 0 || word[slash] != '/' || strings.Contains(word, "//") {
		return false
	}
	if extension := word[dot+1:]; dot > slash && len(extension) <= 6 && strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz") == "" {
		return true
	}
	rooted := word[0] == '/' || strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") || strings.HasPrefix(word, "~/")
	return rooted && strings.ContainsFunc(word, unicode.IsLetter)
}

func isSourceExtension(extension string) bool {
	switch extension {
	case "go", "py", "js", "jsx", "mjs", "cjs", "ts", "tsx", "rs", "java", "kt", "kts", "c", "h", "cc", "cpp", "hpp", "cs", "rb", "php",
		"swift", "sh", "sql", "md", "txt", "yaml", "yml", "toml", "xml", "html", "css", "vue", "svelte", "proto", "gradle", "ipynb",
		"json", "jsonl", "csv", "ini", "mod":
		return true
	default:
		return false
	}
}
