package conf

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A Statement is a TOML table's header, or a key with its value.
type Statement struct {
	// Path is the whole key. Its first Base elements name the table that the statement
	// opens or stands in, and are all there is where no key could be read.
	Path []string
	Base int
	// Start, Value and End are offsets in the file.
	Start, Value, End int
	Header            bool
	// Broken is what is wrong with the syntax, and BrokenAt where.
	Broken   string
	BrokenAt int
	// Member means that it stands in an inline table, whose own statement comes before.
	Member bool

	isInline bool
}

// Statements cuts a TOML file into statements. Unlike a decoder, it carries on
// after a syntax error, at the next line that begins like a statement.
func Statements(text string) []Statement {
	var (
		data       = []byte(text)
		parser     unstable.Parser
		statements []Statement
		table      []string
	)
	for at := SkipBlank(text, 0); at < len(text); at = SkipBlank(text, at) {
		first := len(statements)
		parser.Reset(data[at:])
		switch {
		case !parser.NextExpression():
			statements = append(statements, broken(text, at, table, &parser))
		case parser.Expression().Kind == unstable.KeyValue:
			statements = appendPair(statements, data, at, parser.Expression(), table, false)
		default:
			key, _ := keyOf(parser.Expression())
			statements = append(statements, Statement{Path: key, Base: len(key), Start: at, End: lineEnd(text, at), Header: true})
		}

		if statements[first].Header {
			table = statements[first].Path
		}
		at = statements[first].End
	}
	return statements
}

// appendPair takes a node that was parsed from data[at:].
func appendPair(statements []Statement, data []byte, at int, node *unstable.Node, table []string, member bool) []Statement {
	key, keyEnd := keyOf(node)
	s := Statement{
		Path: slices.Concat(table, key), Base: len(table),
		Start: at + int(node.Raw.Offset), End: at + int(node.Raw.Offset+node.Raw.Length),
		Value:  len(data) - len(bytes.TrimLeft(data[at+keyEnd:], " \t=")),
		Member: member, isInline: node.Value().Kind == unstable.InlineTable,
	}
	statements = append(statements, s)
	for members := node.Value().Children(); s.isInline && members.Next(); {
		statements = appendPair(statements, data, at, members.Node(), s.Path, true)
	}
	return statements
}

func keyOf(node *unstable.Node) (key []string, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		key = append(key, string(part.Data))
		end = int(part.Raw.Offset + part.Raw.Length)
	}
	return key, end
}

// broken reads what it can of a statement that the parser has refused.
func broken(text string, at int, table []string, parser *unstable.Parser) Statement {
	s := Statement{Start: at, End: lineEnd(text, at), Header: text[at] == '[', Broken: "this is not TOML", BrokenAt: at}
	key := looseKey(text[at:s.End])
	if s.Header {
		table, key = key, nil
	} else {
		s.End = at + len(strings.TrimRight(text[at:nextStatement(text, s.End)], space))
	}
	s.Path = slices.Concat(table, key)
	s.Base = len(table)

	s.Value = s.End
	if key != nil {
		_, value, _ := strings.Cut(text[at:s.End], "=")
		s.Value -= len(strings.TrimLeft(value, " \t"))
	}

	if syntax, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		s.Broken = syntax.Message
		if len(syntax.Highlight) > 0 {
			s.BrokenAt = min(at+int(parser.Range(syntax.Highlight).Offset), s.End)
		}
	}
	return s
}

// looseKey reads the bare key or table name that a line begins with, if any.
func looseKey(line string) []string {
	line = strings.TrimSpace(line)
	name, _, found := strings.Cut(line, "=")
	if strings.HasPrefix(line, "[") {
		name, _, _ = strings.Cut(strings.TrimLeft(line, "["), "]")
	} else if !found {
		return nil
	}
	name = strings.TrimSpace(name)
	if name == "" || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_-.") != "" {
		return nil
	}
	return strings.Split(name, ".")
}

func nextStatement(text string, at int) int {
	for at < len(text) {
		end := lineEnd(text, at+1)
		if looseKey(text[at+1:end]) != nil {
			return at
		}
		at = end
	}
	return len(text)
}

// SkipBlank passes white space and comments.
func SkipBlank(text string, at int) int {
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

// lineEnd is the offset of the first line break from at on.
func lineEnd(text string, at int) int {
	if length := strings.IndexAny(text[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(text)
}
