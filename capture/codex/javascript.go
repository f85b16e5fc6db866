package codex

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mindlog/mindlog/capture/internal/adapt"
)

// token is a word, a mark or a string's content.
type token struct {
	text   string
	quoted bool
}

// callsIn finds the calls of the form tools.NAME(…) in a script. It runs
// nothing, so it knows an argument only where that is written out.
func callsIn(source, dir string) []inner {
	tokens := scan(source)
	constants := map[string]string{}
	var calls []inner
	for i := 0; i+3 < len(tokens); i++ {
		switch next := tokens[i : i+4]; {
		case next[0].quoted:
		case next[1] == token{text: "="} && next[2].quoted:
			constants[next[0].text] = next[2].text
		case next[0].text == "tools" && next[1].text == "." && next[3].text == "(":
			args, length := arguments(tokens[i+4:], constants)
			i += length
			c := inner{tool: describe(next[2].text, args, dir)}
			if c.Name == "write_stdin" {
				c.polls = args.Text("session_id")
			}
			calls = append(calls, c)
		}
	}
	return calls
}

// arguments reads a call's one argument, a string or an object's simple members,
// and says how many tokens that took.
func arguments(tokens []token, constants map[string]string) (args adapt.Object, length int) {
	add := func(name string, value token) {
		if constant, known := constants[value.text]; known && !value.quoted {
			value = token{constant, true}
		}
		if _, err := strconv.Atoi(value.text); value.quoted || err == nil {
			args = append(args, adapt.Member{Name: name, Value: adapt.Marshal(value.text)})
		}
	}
	depth := 0
	for i, t := range tokens {
		switch {
		case !t.quoted && strings.ContainsAny(t.text, "([{"):
			depth++
		case !t.quoted && strings.ContainsAny(t.text, ")]}"):
			if depth--; depth < 0 {
				return args, i
			}
		case i == 0:
			add("", t)
		case i >= 2 && tokens[i-1] == token{text: ":"}:
			add(tokens[i-2].text, t)
		case i+1 < len(tokens) && !t.quoted && tokens[i+1].text != ":":
			if _, shorthand := constants[t.text]; shorthand {
				add(t.text, t)
			}
		}
	}
	return args, len(tokens)
}

func scan(source string) []token {
	var tokens []token
	for source != "" {
		end := strings.IndexFunc(source, func(r rune) bool {
			return r != '_' && r != '$' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
		})
		switch c := source[0]; {
		case c == '"' || c == '\'' || c == '`':
			var text string
			text, source = unquote(source)
			tokens = append(tokens, token{text, true})
		case strings.HasPrefix(source, "//"):
			_, source, _ = strings.Cut(source, "\n")
		case c <= ' ':
			source = source[1:]
		default:
			if end < 0 {
				end = len(source)
			}
			end = max(end, 1)
			tokens, source = append(tokens, token{text: source[:end]}), source[end:]
		}
	}
	return tokens
}

// unquote reads the string literal that the source begins with.
func unquote(source string) (text, rest string) {
	quote, rest := source[0], source[1:]
	var content []byte
	for rest != "" && rest[0] != quote {
		if rest[0] != '\\' || len(rest) == 1 {
			content, rest = append(content, rest[0]), rest[1:]
		} else if r, _, tail, err := strconv.UnquoteChar(rest, 0); err == nil {
			content, rest = utf8.AppendRune(content, r), tail
		} else {
			content, rest = append(content, rest[1]), rest[2:]
		}
	}
	return string(content), rest[min(1, len(rest)):]
}
