package redact

import "strings"

const (
	longestName  = 80
	longestValue = 4 << 10
)

// assignments finds secrets by the name that they are given, in any language:
//
//	PGPASSWORD=hunter2 psql          "api_key": "f3Kq9…"        password: hunter2
//	password: str = "hunter2"        --token=f3Kq9…             Authorization: Basic dXN…
//
// It also finds the passwords of URLs, which begin at a colon too.
func (s *scan) assignments() {
	for at := range occurrences(s.text, "=") {
		s.assignment(at)
	}
	for at := range occurrences(s.text, ":") {
		if strings.HasPrefix(s.text[at:], "://") {
			s.urlPassword(at + len("://"))
		} else {
			s.assignment(at)
		}
	}
}

func (s *scan) assignment(operator int) {
	name := s.nameBefore(operator)
	switch s.text[name.start:name.end] {
	case "str", "string", "String", "SecretStr":
		// A type stands between the name and its value.
		if at := name.start - 1; at > 0 && s.text[operator] == '=' {
			name = s.nameBefore(len(strings.TrimRight(s.text[:at+1], " :&")))
		}
	}
	r := roleOf(s.text[name.start:name.end])
	if r == ordinary {
		return
	}
	rest := s.rest(operator, longestValue)
	sign := rest[:1]
	if len(rest) > 1 && (rest[1] == '=' || rest[:2] == "=>") {
		sign = rest[:len(rest)-len(strings.TrimLeft(rest[2:], "="))]
	}
	value := strings.TrimLeft(rest[len(sign):], " \t")
	at := operator + len(rest) - len(value)
	quoted, isQuoted := unquote(value)
	if isQuoted {
		at, value = at+quoted.start, value[quoted.start:quoted.end]
	}
	switch {
	case r == authorization:
		s.authorization(at, value, isQuoted)
	case r == cookie:
		s.cookies(at, value)
	case isQuoted:
		if r.isSecret(value) && !s.namesItself(name, value) && !s.isInString(name, operator, at-1) {
			s.add(at, at+len(value))
		}
	case sign == "=" || sign == ":":
		s.bareValue(r, name, sign, at, value)
	}
}

// nameBefore finds the name in `name =`, `"name":`, `env["name"] =` and `name ?=`.
func (s *scan) nameBefore(operator int) span {
	end := operator
	for limit := max(0, end-30); end > limit && (s.text[end-1] == ' ' || s.text[end-1] == '\t'); {
		end--
	}
	for limit := max(0, end-3); end > limit && !is(s.text[end-1], alnum) && strings.IndexByte(`"']\?*`+"`", s.text[end-1]) >= 0; {
		end--
	}
	floor := max(0, end-longestName)
	start := floor + skipBack(s.text[floor:], end-floor, nameChar)
	return span{min(end, afterEscape(s.text, start)), end}
}

// unquote finds the content of the string literal that a text begins with.
func unquote(text string) (content span, ok bool) {
	if len(text) > 1 && strings.IndexByte("brf@", text[0]) >= 0 && !is(text[1], alnum) {
		content.start = 1
	}
	for _, mark := range []string{`"""`, `"`, `'`, "`", `\"`} {
		if !strings.HasPrefix(text[content.start:], mark) {
			continue
		}
		content.start += len(mark)
		for content.end = content.start; content.end < len(text); content.end++ {
			if strings.HasPrefix(text[content.end:], mark) {
				return content, true
			}
			if text[content.end] == '\\' && mark == `"` {
				content.end++
			}
		}
		// The line ends within the string.
		return span{content.start, content.start + skip(text[content.start:], 0, tokenChar)}, true
	}
	return span{}, false
}

// namesItself tells constants such as FIELD_PASSWORD = "field_password".
func (s *scan) namesItself(name span, value string) bool {
	squash := strings.NewReplacer("_", "", "-", "", ".", "")
	return len(value) <= longestName && strings.Contains(strings.ToLower(squash.Replace(s.text[name.start:name.end])), strings.ToLower(squash.Replace(value)))
}

// isInString reports whether the quote after an operator closes a string rather
// than opens one, as in `"password=" + value + "&"`.
func (s *scan) isInString(name span, operator, quote int) bool {
	mark := s.text[quote : quote+1]
	next := s.rest(quote+1, 1)
	return !strings.Contains(s.text[name.end:operator], mark) && strings.ContainsAny(next, " ,+);.]}") &&
		strings.Count(s.text[s.before(name.start, 200):name.start], mark)%2 == 1
}

// bareValue judges a value without quotes, which may well be code.
func (s *scan) bareValue(r role, name span, sign string, at int, rest string) {
	label := s.text[name.start:name.end]
	shouted, tight := count(label, lower) == 0, at == name.end+1
	var opener byte
	if name.start > 0 {
		opener = s.text[name.start-1]
	}
	inQuery := opener == '?' || opener == '&'
	value := bareWord(rest, inQuery)
	after := strings.TrimLeft(rest[len(value):], " \t")
	if !r.isSecret(value) || s.namesItself(name, value) {
		return
	}
	var isData bool
	switch {
	case sign == "=" && tight:
		// Environment variables, options, queries and connection strings. A keyword
		// argument is followed by a comma or a bracket.
		isArgument := strings.HasPrefix(after, ",") || strings.HasPrefix(after, ")") || opener == '('
		isData = !isCode(value) || !isArgument && !strings.ContainsAny(value, "([") && !wordyPath(value) &&
			(shouted || inQuery || opener == ';' || strings.HasPrefix(label, "--") || roleOf(value) == ordinary && strings.Contains(label, "."))
	case tight:
		// A label such as secret:read, or a path and a line number.
		isData = !isCode(value) && isScrambled(value)
	default:
		endsLine := after == "" || after[0] == '#' || strings.HasPrefix(after, `\n`)
		isField := strings.HasPrefix(after, ",") && all(value, alnum) && wordy(value)
		isData = !isCode(value) && !isField && (endsLine || count(value, digit) > 0 || isScrambled(value)) ||
			shouted && sign == ":" && endsLine && strings.Contains(label, "_") && all(value, lower|digit) && !isTypeName(value)
	}
	if isData {
		s.add(at, at+len(value))
	}
}

func wordyPath(value string) bool { return strings.Contains(value, ".") && isCode(value) }

func isTypeName(value string) bool {
	return value == "str" || value == "any" || value == "number" || value == "boolean" || value == "bytes" || value == "bool" || value == "int"
}

// bareWord is the word that a text begins with, less the punctuation after it.
func bareWord(text string, inQuery bool) string {
	stops := " \t\r\"'`;,\\|"
	if inQuery {
		stops += "&#<>"
	}
	if end := strings.IndexAny(text, stops); end >= 0 {
		text = text[:end]
	}
	if strings.ContainsAny(text, "([{") {
		return text
	}
	return strings.TrimRight(text, ")]}.:")
}
