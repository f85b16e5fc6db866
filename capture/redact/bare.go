package redact

import (
	"slices"
	"strings"
)

// A bare value has no quotes, and may well be code: only its surroundings tell
// `password=swordfish` from `connect(password=hashed)`.
type bare struct {
	role        role
	name, value string
	// opener is the byte before the name, and after is the rest of the line.
	opener byte
	after  string
}

func (s *scan) bareValue(r role, name span, sign string, at int, rest string) {
	b := bare{role: r, name: s.text[name.start:name.end]}
	if name.start > 0 {
		b.opener = s.text[name.start-1]
	}
	b.value = bareWord(rest, b.inQuery())
	b.after = strings.TrimLeft(rest[len(b.value):], " \t")
	tight := at == name.end+1
	if r == credential && tight && b.isShouted() && len(b.value) >= 8 {
		b.role = password // an environment variable holds the thing itself, whatever it looks like
	}
	if !b.role.isSecret(b.value) || isNameFor(b.name, b.value) {
		return
	}
	var isData bool
	switch {
	case tight && sign == "=":
		isData = b.isSetting()
	case tight: // as in the scope secret:read, or a path and a line number
		isData = !isCode(b.value) && isScrambled(b.value)
	default:
		isData = b.isEntry(sign)
	}
	if isData {
		s.add(at, skip(s.text, at+len(b.value), base64Char)) // a value may be longer than what was read
	}
}

func (b bare) isShouted() bool { return count(b.name, lower) == 0 }

func (b bare) inQuery() bool { return b.opener == '?' || b.opener == '&' }

// isSetting judges name=value: a variable, an option, a query, a connection
// string, or else a keyword argument.
func (b bare) isSetting() bool {
	if !isCode(b.value) {
		return true
	}
	isArgument := strings.HasPrefix(b.after, ",") || strings.HasPrefix(b.after, ")") || b.opener == '('
	if isArgument || strings.ContainsAny(b.value, "([.") {
		return false
	}
	return b.isShouted() || b.inQuery() || b.opener == ';' || strings.HasPrefix(b.name, "--") ||
		b.role == password && roleOf(b.value) == ordinary && all(b.value, alnum) && len(b.value) >= 6
}

// isEntry judges "name: value" and "name = value": YAML and INI, or else code and prose.
func (b bare) isEntry(sign string) bool {
	endsLine := b.after == "" || b.after[0] == '#' || strings.HasPrefix(b.after, `\n`)
	if isCode(b.value) {
		// A type or a variable would be shorter, or have capitals or a telling name.
		isVariable := b.isShouted() && strings.Contains(b.name, "_")
		return sign == ":" && endsLine && b.role == password && all(b.value, lower|digit) && !isTypeName(b.value) &&
			(isVariable || len(b.value) >= 8 && roleOf(b.value) == ordinary)
	}
	isField := strings.HasPrefix(b.after, ",") && all(b.value, alnum) && wordy(b.value)
	return !isField && (endsLine || count(b.value, digit) > 0 || isScrambled(b.value))
}

func isTypeName(value string) bool {
	return slices.Contains([]string{"any", "bool", "boolean", "bytes", "int", "number", "str"}, value)
}

// bareWord is the word that a text begins with, less the punctuation after it.
func bareWord(text string, inQuery bool) string {
	stops := " \t\r\"'`;,\\|"
	if inQuery {
		stops += "&#<>"
	}
	text = upTo(text, stops)
	if strings.ContainsAny(text, "([{") {
		return text
	}
	return strings.TrimRight(text, ")]}.:")
}
