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
		d.splice(e.Value, e.End, spellTOML(value))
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
	if inline, ok := d.last(func(e Statement) bool { return e.isInline && hasPrefix(path, e.Path) }); ok {
		d.addInline(inline, spellPair(path[len(inline.Path):], value))
		return
	}
	if table, ok := value.(Object); ok {
		d.addTable(path, table)
		return
	}
	parent := path[:len(path)-1]
	sibling, ok := d.last(func(e Statement) bool { return !e.Member && e.Base <= len(parent) && hasPrefix(e.Path, parent) })
	switch {
	case ok:
		at := d.lineEnd(sibling.End)
		d.splice(at, at, "\n"+d.indentAt(sibling.Start)+spellPair(path[sibling.Base:], value))
	case len(parent) > 0:
		d.addTable(parent, Object{{path[len(parent)], value}})
	case strings.HasPrefix(d.text, "#:"): // a directive, such as the schema's address, stays first
		d.splice(d.lineEnd(0), d.lineEnd(0), "\n"+spellPair(path, value))
	default:
		d.splice(0, 0, spellPair(path, value)+"\n")
	}
}

func (d *TOML) addInline(table Statement, pair string) {
	member, ok := d.last(func(e Statement) bool { return e.Member && slices.Equal(e.Path[:e.Base], table.Path) })
	if ok {
		d.splice(member.End, member.End, ", "+pair)
	} else {
		d.splice(table.Value+1, table.Value+1, pair)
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
		e, ok := d.last(func(e Statement) bool { return hasPrefix(e.Path, path) })
		switch {
		case !ok:
			return
		case e.Member:
			d.deleteInline(e)
		default:
			d.deleteLines(e)
		}
		d.parse()
	}
}

func (d *TOML) deleteInline(e Statement) {
	end := e.End
	if previous, ok := d.last(func(p Statement) bool {
		return p.Member && p.End < e.Start && slices.Equal(p.Path[:p.Base], e.Path[:e.Base])
	}); ok && strings.Trim(d.text[previous.End:e.Start], space) == "," {
		d.splice(previous.End, end, "")
		return
	}
	if after, ok := strings.CutPrefix(strings.TrimLeft(d.text[end:], space), ","); ok {
		end = len(d.text) - len(strings.TrimLeft(after, " \t"))
	}
	d.splice(e.Start, end, "")
}

// deleteLines takes a statement's lines, and for a header one blank line above.
func (d *TOML) deleteLines(e Statement) {
	start, end := d.lineStart(e.Start), d.lineEnd(e.End)
	if start == 0 {
		d.text = strings.TrimPrefix(strings.TrimPrefix(d.text[end:], "\r"), "\n")
		return
	}
	before := trimBreak(d.text[:start])
	if e.Header {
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
			parts[i] = Quote(part)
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
