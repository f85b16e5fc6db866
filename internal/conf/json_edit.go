package conf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Set implements Document.
func (d *JSON) Set(value any, path ...string) {
	if d.err == nil && d.blank {
		d.begin()
	}
	if d.err != nil {
		return
	}
	parent, rest := d.descend(path)
	switch kind := parent.Value.Kind(); {
	case len(rest) == 0 || kind == 'n':
		d.splice(parent.StartOffset, parent.EndOffset, d.layout(d.indentAt(parent.StartOffset)).spell(nest(value, rest)))
	case kind == '{' && rest[0] != End:
		d.insert(parent, Quote(rest[0])+": ", nest(value, rest[1:]))
	case kind == '[' && rest[0] == End:
		d.insert(parent, "", nest(value, rest[1:]))
	default:
		wanted := "an object"
		if rest[0] == End {
			wanted = "a list"
		}
		d.err = fmt.Errorf("%q should be %s", strings.Join(path[:len(path)-len(rest)], "."), wanted)
		return
	}
	d.parse()
}

// begin gives a file that has only space and comments its object.
func (d *JSON) begin() {
	object := "{}\n"
	if d.lineStart(len(d.text)) < len(d.text) {
		object = "\n" + object
	}
	d.splice(len(d.text), len(d.text), object)
	d.parse()
}

// nest wraps a value in the containers that a path names.
func nest(value any, path []string) any {
	for _, name := range slices.Backward(path) {
		if name == End {
			value = []any{value}
		} else {
			value = Object{{name, value}}
		}
	}
	return value
}

// insert adds an item at the end of a container, after any comments there.
func (d *JSON) insert(container *hujson.Value, label string, value any) {
	items, closing := itemsOf(container), container.EndOffset-1
	at := len(strings.TrimRight(d.text[:closing], space))
	broken := d.lineEnd(at) < closing
	if broken {
		at = d.lineEnd(at)
	}
	outer := d.indentAt(container.StartOffset)
	style := d.layout(outer)
	style.indent += style.step
	if len(items) == 0 {
		text := label + style.spell(value)
		if broken || style.lines {
			text = "\n" + style.indent + text
		}
		if !broken && style.lines {
			d.splice(at, closing, text+"\n"+outer)
		} else {
			d.splice(at, at, text)
		}
		return
	}
	last, lead := items[len(items)-1], " "
	if style.lines = d.lineStart(last.first.StartOffset) > container.StartOffset; style.lines {
		style.indent = d.indentAt(last.first.StartOffset)
	}
	if broken || style.lines {
		lead = "\n" + style.indent
	}
	if text := lead + label + style.spell(value); last.value.AfterExtra != nil {
		d.splice(at, at, text+",")
	} else {
		d.splice(at, at, text)
		d.splice(last.value.EndOffset, last.value.EndOffset, ",")
	}
}

// Delete implements Document. Comments around the value stay.
func (d *JSON) Delete(path ...string) {
	parent, rest := d.descend(path[:len(path)-1])
	items := itemsOf(parent)
	i := lastNamed(items, path[len(path)-1])
	if d.err != nil || len(rest) > 0 || i < 0 {
		return
	}
	gone, isLast := items[i], i == len(items)-1
	comma := func(after item) int { return after.value.EndOffset + len(after.value.AfterExtra) }
	hasComma := !isLast || gone.value.AfterExtra != nil
	start, end := len(strings.TrimRight(d.text[:gone.first.StartOffset], space)), gone.value.EndOffset
	if hasComma {
		d.splice(comma(gone), comma(gone)+1, "")
	}
	switch lineBreak := d.lineEnd(start); {
	case lineBreak < gone.first.StartOffset && strings.Trim(d.text[end:d.lineEnd(end)], space) == "":
		start, end = lineBreak, d.lineEnd(end)
	case !gone.first.BeforeExtra.IsStandard() || i == 0 && !isLast:
		// What follows takes the item's place, so that no line comment swallows it.
		start = gone.first.StartOffset
		end = len(d.text) - len(strings.TrimLeft(d.text[end:], " \t"))
	}
	d.splice(start, end, "")
	if !hasComma && i > 0 {
		d.splice(comma(items[i-1]), comma(items[i-1])+1, "")
	}
	inside := parent.StartOffset + 1
	if after := strings.TrimLeft(d.text[inside:], space); len(items) == 1 && (after[0] == '}' || after[0] == ']') {
		d.splice(inside, len(d.text)-len(after), "")
	}
	d.parse()
}

// layout is how new JSON is spaced.
type layout struct {
	// lines puts each item on a line of its own, one step in from indent.
	lines        bool
	indent, step string
}

// layout follows the file's own indentation.
func (d *JSON) layout(indent string) layout {
	items := itemsOf(&d.root)
	if len(items) == 0 {
		return layout{true, indent, "  "}
	}
	step := cmp.Or(d.indentAt(items[0].first.StartOffset), "  ")
	return layout{d.lineEnd(d.root.StartOffset) < d.root.EndOffset, indent, step}
}

func (l layout) spell(value any) string {
	inner := layout{l.lines, l.indent + l.step, l.step}
	var parts []string
	switch value := value.(type) {
	case Object:
		for _, member := range value {
			parts = append(parts, Quote(member.Name)+": "+inner.spell(member.Value))
		}
		return "{" + l.join(parts) + "}"
	case []any:
		for _, element := range value {
			parts = append(parts, inner.spell(element))
		}
		return "[" + l.join(parts) + "]"
	default:
		return scalar(value)
	}
}

func (l layout) join(parts []string) string {
	if !l.lines || len(parts) == 0 {
		return strings.Join(parts, ", ")
	}
	lead := "\n" + l.indent + l.step
	return lead + strings.Join(parts, ","+lead) + "\n" + l.indent
}
