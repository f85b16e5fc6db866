package conf

import (
	"fmt"
	"slices"
	"strings"
)

// Set implements Document.
func (d *TOML) Set(value any, path ...string) {
	if d.err != nil {
		return
	}
	if e, ok := d.pair(path); ok {
		d.splice(e.value, e.end, spellTOML(value))
		d.parse()
		return
	}
	d.Delete(path...)
	for n := 1; n < len(path) && d.err == nil; n++ {
		if _, isTable := d.Get(path[:n]...).(map[string]any); !isTable && d.Get(path[:n]...) != nil {
			d.err = fmt.Errorf("%q should be a table", strings.Join(path[:n], "."))
		}
	}
	if d.err == nil {
		d.add(value, path)
		d.parse()
	}
}

func (d *TOML) add(value any, path []string) {
	if inline, ok := d.last(func(e entry) bool { return e.isInline && hasPrefix(path, e.path) }); ok {
		d.addInline(inline, spellPair(path[len(inline.path):], value))
		return
	}
	if table, ok := value.(Object); ok {
		d.addTable(path, table)
		return
	}
	parent := path[:len(path)-1]
	sibling, ok := d.last(func(e entry) bool { return !e.withinInline && e.base <= len(parent) && hasPrefix(e.path, parent) })
	switch {
	case ok:
		at := d.lineEnd(sibling.end)
		d.splice(at, at, "\n"+d.indentAt(sibling.start)+spellPair(path[sibling.base:], value))
	case len(parent) > 0:
		d.addTable(parent, Object{{path[len(parent)], value}})
	case strings.HasPrefix(d.text, "#:"): // a directive, such as the schema's address, stays first
		d.splice(d.lineEnd(0), d.lineEnd(0), "\n"+spellPair(path, value))
	default:
		d.splice(0, 0, spellPair(path, value)+"\n")
	}
}

func (d *TOML) addInline(table entry, pair string) {
	member, ok := d.last(func(e entry) bool { return e.withinInline && slices.Equal(e.path[:e.base], table.path) })
	if ok {
		d.splice(member.end, member.end, ", "+pair)
	} else {
		d.splice(table.value+1, table.value+1, pair)
	}
}

// addTable appends a table after one blank line. A file that did not end in a
// line break still does not.
func (d *TOML) addTable(path []string, table Object) {
	text := "[" + spellKey(path) + "]"
	for _, member := range table {
		text += "\n" + spellPair([]string{member.Name}, member.Value)
	}
	switch {
	case d.text == "":
		text += "\n"
	case d.lineStart(len(d.text)) == len(d.text):
		text = "\n" + text + "\n"
	default:
		text = "\n\n" + text
	}
	d.splice(len(d.text), len(d.text), text)
}

// Delete implements Document. Comments on lines of their own stay.
func (d *TOML) Delete(path ...string) {
	for d.err == nil {
		e, ok := d.last(func(e entry) bool { return hasPrefix(e.path, path) })
		switch {
		case !ok:
			return
		case e.withinInline:
			d.deleteInline(e)
		default:
			d.deleteLines(e)
		}
		d.parse()
	}
}

func (d *TOML) deleteInline(e entry) {
	end := e.end
	if previous, ok := d.last(func(p entry) bool {
		return p.withinInline && p.end < e.start && slices.Equal(p.path[:p.base], e.path[:e.base])
	}); ok && strings.Trim(d.text[previous.end:e.start], space) == "," {
		d.splice(previous.end, end, "")
		return
	}
	if after, ok := strings.CutPrefix(strings.TrimLeft(d.text[end:], space), ","); ok {
		end = len(d.text) - len(strings.TrimLeft(after, " \t"))
	}
	d.splice(e.start, end, "")
}

// deleteLines takes an entry's lines, and for a header one blank line above.
func (d *TOML) deleteLines(e entry) {
	start, end := d.lineStart(e.start), d.lineEnd(e.end)
	if start == 0 {
		d.text = strings.TrimPrefix(strings.TrimPrefix(d.text[end:], "\r"), "\n")
		return
	}
	before := trimBreak(d.text[:start])
	if e.header {
		before = trimBreak(before)
	}
	d.text = before + d.text[end:]
}

func trimBreak(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

func spellPair(key []string, value any) string { return spellKey(key) + " = " + spellTOML(value) }

func spellKey(key []string) string {
	parts := slices.Clone(key)
	for i, part := range parts {
		if part == "" || strings.Trim(part, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") != "" {
			parts[i] = quote(part)
		}
	}
	return strings.Join(parts, ".")
}

func spellTOML(value any) string {
	var parts []string
	switch value := value.(type) {
	case Object:
		for _, member := range value {
			parts = append(parts, spellPair([]string{member.Name}, member.Value))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	case []any:
		for _, element := range value {
			parts = append(parts, spellTOML(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		return scalar(value)
	}
}
