package text

import (
	"slices"
	"strings"
)

// ContainsAny reports whether any of the parts is within s.
func ContainsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// Distinct is a list without repeats or empty texts. The zero value is empty.
type Distinct struct {
	Items []string
	seen  map[string]bool
}

// Add appends an item, and reports whether it was new.
func (d *Distinct) Add(item string) bool {
	if item == "" || d.seen[item] {
		return false
	}
	if d.seen == nil {
		d.seen = map[string]bool{}
	}
	d.seen[item] = true
	d.Items = append(d.Items, item)
	return true
}

// Has reports whether the item was added.
func (d *Distinct) Has(item string) bool { return d.seen[item] }
