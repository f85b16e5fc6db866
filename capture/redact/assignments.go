package redact

import "strings"

const (
	longestName  = 80
	longestValue = 2 << 10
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
	if s.isTaken(operator) {
		return
	}
	name := s.nameBefore(operator)
	switch s.text[name.start:name.end] {
	case "str", "string", "String", "SecretStr":
		// A type stands between the name and its value.
		at := name.start - 1
		if at > 0 && s.text[operator] == '=' {
			name = s.nameBefore(len(strings.TrimRight(s.text[:at+1], " :&")))
		}
	}
	r := s.roleAt(name)
	if r != ordinary {
		s.assigned(r, name, operator)
	}
}

// assigned reads the value that an operator gives to a telling name.
func (s *scan) assigned(r role, name span, operator int) {
	rest := s.rest(operator, longestValue)
	sign := rest[:1]
	if len(rest) > 1 && (rest[1] == '=' || rest[:2] == "=>") {
		sign = rest[:len(rest)-len(strings.TrimLeft(rest[2:], "="))]
	}
	value := strings.TrimLeft(rest[len(sign):], " \t")
	at := operator + len(rest) - len(value)
	quoted, isQuoted := unquote(value)
	if isQuoted {
		at += quoted.start
		value = value[quoted.start:quoted.end]
	}
	switch {
	case r == authorization:
		s.authorization(at, value, isQuoted)
	case r == cookie:
		s.cookies(at, value)
	case isQuoted:
		if r.isSecret(value) && !isNameFor(s.text[name.start:name.end], value) && !s.isInString(name, operator, at-1) {
			s.add(at, skip(s.text, at+len(value), base64Char))
		}
	case sign == "=" || sign == ":":
		s.bareValue(r, name, sign, at, value)
	}
}

// nameBefore finds the name in `name =`, `"name":`, `env["name"] =` and `name ?=`.
func (s *scan) nameBefore(operator int) span {
	end := operator
	if strings.HasSuffix(s.text[:end+1], "?=") {
		end--
	}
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

// isInString reports whether the quote after an operator closes a string rather
// than opens one, as in `"password=" + value + "&"`.
func (s *scan) isInString(name span, operator, quote int) bool {
	mark := s.text[quote : quote+1]
	next := s.rest(quote+1, 1)
	return !strings.Contains(s.text[name.end:operator], mark) && strings.ContainsAny(next, " ,+);.]}") &&
		strings.Count(s.text[s.before(name.start, 200):name.start], mark)%2 == 1
}
