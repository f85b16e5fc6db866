package conf

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// TOML is a Document in TOML. Paths do not reach into its arrays.
type TOML struct {
	source
	values map[string]any
	// entries are in file order, each inline table before its members.
	entries []entry
}

// entry is a table's header, or a key with its value.
type entry struct {
	path []string
	// base counts the elements of path that the enclosing table supplies.
	base              int
	start, value, end int
	header, isInline  bool
	withinInline      bool
}

// ParseTOML reads a file.
func ParseTOML(data []byte) (*TOML, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	d := &TOML{source: text}
	if d.parse(); d.err != nil {
		return nil, d.err
	}
	return d, nil
}

func (d *TOML) parse() {
	text := d.parsable()
	if d.err = checkDepth(text); d.err != nil {
		return
	}
	d.values, d.entries = map[string]any{}, nil
	if err := toml.Unmarshal(text, &d.values); err != nil {
		d.err = errors.New(strings.TrimPrefix(err.Error(), "toml: "))
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			d.err = fmt.Errorf("line %d, column %d: %w", line, column, d.err)
		}
		return
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset(text); parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			d.addPair(text, node, table, false)
			continue
		}
		var end int
		table, end = keyOf(node)
		d.entries = append(d.entries, entry{path: table, base: len(table), start: d.lineStart(end), end: end, header: true})
	}
}

func (d *TOML) addPair(text []byte, node *unstable.Node, table []string, withinInline bool) {
	key, keyEnd := keyOf(node)
	e := entry{
		path: slices.Concat(table, key), base: len(table),
		start: int(node.Raw.Offset), end: int(node.Raw.Offset + node.Raw.Length),
		value:    len(text) - len(bytes.TrimLeft(text[keyEnd:], " \t=")),
		isInline: node.Value().Kind == unstable.InlineTable, withinInline: withinInline,
	}
	d.entries = append(d.entries, e)
	for members := node.Value().Children(); e.isInline && members.Next(); {
		d.addPair(text, members.Node(), e.path, true)
	}
}

func keyOf(node *unstable.Node) (key []string, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		key, end = append(key, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
	}
	return key, end
}

// Get implements Document.
func (d *TOML) Get(path ...string) any {
	var value any = d.values
	for _, name := range path {
		table, _ := value.(map[string]any)
		value = table[name]
	}
	return value
}

// Raw implements Document. A table that is not inline has no spelling of its own.
func (d *TOML) Raw(path ...string) Raw {
	if e, ok := d.pair(path); ok && d.err == nil {
		return Raw(d.text[e.value:e.end])
	}
	return ""
}

func (d *TOML) pair(path []string) (entry, bool) {
	return d.last(func(e entry) bool { return !e.header && slices.Equal(e.path, path) })
}

func (d *TOML) last(matches func(entry) bool) (entry, bool) {
	for _, e := range slices.Backward(d.entries) {
		if matches(e) {
			return e, true
		}
	}
	return entry{}, false
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
