package config

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A statement is a table's header or a key with its value.
type statement struct {
	// start and end are offsets in the file.
	start, end int
	// table is the one that the statement opens or stands in.
	table  string
	header bool
	// key is complete, table included. It is empty where none could be read.
	key string
	// value is the offset at which the value begins.
	value int
	// broken is what is wrong with the syntax, and brokenAt where.
	broken   string
	brokenAt int
}

// split cuts a file into statements. Unlike a TOML decoder, it carries on after
// a syntax error, at the next line that begins like a statement.
func split(text string) []statement {
	var (
		data       = []byte(text)
		parser     unstable.Parser
		statements []statement
		table      string
	)
	for at := skipBlank(text, 0); at < len(text); at = skipBlank(text, at) {
		s := statement{start: at, end: lineEnd(text, at), header: text[at] == '['}
		parser.Reset(data[at:])
		var name string
		if parser.NextExpression() {
			name = keyOf(parser.Expression())
			if raw := parser.Expression().Raw; !s.header {
				s.end = at + int(raw.Offset+raw.Length)
			}
		} else {
			name = looseKey(text[at:s.end])
			if !s.header {
				s.end = nextStatement(text, s.end)
			}
			s.broken, s.brokenAt = describe(&parser)
			s.brokenAt = min(at+s.brokenAt, at+len(strings.TrimRight(text[at:s.end], " \t\r\n")))
		}
		if s.header {
			table = name
		} else if name != "" {
			s.key = join(table, name)
			s.value = at + strings.IndexByte(text[at:], '=') + 1
		}
		s.table = table
		statements = append(statements, s)
		at = s.end
	}
	return statements
}

func keyOf(node *unstable.Node) string {
	var parts []string
	for part := node.Key(); part.Next(); {
		parts = append(parts, string(part.Node().Data))
	}
	return strings.Join(parts, ".")
}

func describe(parser *unstable.Parser) (problem string, offset int) {
	var syntax *unstable.ParserError
	if !errors.As(parser.Error(), &syntax) {
		return "this is not TOML", 0
	}
	if len(syntax.Highlight) > 0 {
		offset = int(parser.Range(syntax.Highlight).Offset)
	}
	return syntax.Message, offset
}

// looseKey reads the bare key or table name that a line begins with, if any.
func looseKey(line string) string {
	line = strings.TrimSpace(line)
	name, _, found := strings.Cut(line, "=")
	if strings.HasPrefix(line, "[") {
		name, _, _ = strings.Cut(strings.TrimLeft(line, "["), "]")
	} else if !found {
		return ""
	}
	name = strings.TrimSpace(name)
	if strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_-.") != "" {
		return ""
	}
	return name
}

func nextStatement(text string, at int) int {
	for at < len(text) {
		end := lineEnd(text, at+1)
		if looseKey(text[at+1:end]) != "" {
			return at
		}
		at = end
	}
	return len(text)
}

// skipBlank passes white space and comments.
func skipBlank(text string, at int) int {
	for at < len(text) {
		switch text[at] {
		case ' ', '\t', '\r', '\n':
			at++
		case '#':
			at = lineEnd(text, at)
		default:
			return at
		}
	}
	return at
}

func lineEnd(text string, at int) int {
	if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length
	}
	return len(text)
}

func join(table, key string) string {
	if table == "" {
		return key
	}
	return table + "." + key
}
