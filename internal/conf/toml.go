package conf

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// TOML is a Document in TOML. Paths do not reach into its arrays.
type TOML struct {
	source
	values map[string]any
	// statements are in file order.
	statements []Statement
	// lenient leaves mistakes where they are, and edits around them.
	lenient bool
}

// ParseTOML reads a file.
func ParseTOML(data []byte) (*TOML, error) { return parseTOML(data, false) }

// ParseTOMLLeniently reads a file that may have mistakes. If it has, it can be
// edited, but Get may find nothing.
func ParseTOMLLeniently(data []byte) (*TOML, error) { return parseTOML(data, true) }

func parseTOML(data []byte, lenient bool) (*TOML, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}

	d := &TOML{source: text, lenient: lenient}
	d.parse()
	return d, d.err
}

func (d *TOML) parse() {
	text := d.parsable()
	if d.err = checkDepth(text); d.err != nil {
		return
	}

	d.values = map[string]any{}
	if err := toml.Unmarshal(text, &d.values); err != nil && !d.lenient {
		d.err = errors.New(strings.TrimPrefix(err.Error(), "toml: "))
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			d.err = fmt.Errorf("line %d, column %d: %w", line, column, d.err)
		}
		return
	}
	d.statements = Statements(string(text))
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
		return Raw(d.text[e.Value:e.End])
	}
	return ""
}

func (d *TOML) pair(path []string) (Statement, bool) {
	return d.last(func(e Statement) bool { return !e.Header && slices.Equal(e.Path, path) })
}

func (d *TOML) last(matches func(Statement) bool) (Statement, bool) {
	for _, e := range slices.Backward(d.statements) {
		if matches(e) {
			return e, true
		}
	}
	return Statement{}, false
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
