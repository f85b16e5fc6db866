package conf

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
)

// JSON is a Document in JSON, with or without comments and trailing commas.
type JSON struct {
	source
	root hujson.Value
	// blank means that the text has no value yet, and root stands for one.
	blank bool
}

// ParseJSON reads a file whose value is an object. An empty file is an empty object.
func ParseJSON(data []byte) (*JSON, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	d := &JSON{source: text}
	if d.parse(); d.err != nil {
		return nil, d.err
	}
	return d, nil
}

func (d *JSON) parse() {
	text := d.parsable()
	if d.blank = hujson.Extra(text).IsValid(); d.blank {
		text = []byte("{}")
	}
	if d.err = checkDepth(text); d.err != nil {
		return
	}
	root, err := hujson.Parse(text)
	switch {
	case err != nil:
		d.err = errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	case root.Value.Kind() != '{':
		d.err = errors.New("its value is not a JSON object")
	default:
		d.root = root
	}
}

// Extras names what the file has beyond plain JSON in UTF-8.
func (d *JSON) Extras() []Extra {
	var extras []Extra
	note := func(extra Extra, found bool) {
		if found && !slices.Contains(extras, extra) {
			extras = append(extras, extra)
		}
	}
	note(UTF16, d.encoding.charset != encoding.Nop)
	note(BOM, d.encoding.charset == encoding.Nop && d.encoding.bom)
	for value := range d.root.All() {
		note(Comment, !value.BeforeExtra.IsStandard() || !value.AfterExtra.IsStandard() || !tailOf(value).IsStandard())
		items := itemsOf(value)
		note(TrailingComma, len(items) > 0 && items[len(items)-1].value.AfterExtra != nil)
	}
	return extras
}

// Extra is something that only some readers of JSON accept.
type Extra string

// The extras.
const (
	Comment       Extra = "a comment"
	TrailingComma Extra = "a trailing comma"
	BOM           Extra = "a byte order mark"
	UTF16         Extra = "UTF-16 text"
)

// item is a member of an object or an element of an array.
type item struct {
	name string
	// first is the member's name, or else the element itself.
	first, value *hujson.Value
}

func itemsOf(container *hujson.Value) []item {
	var items []item
	switch v := container.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			name := &v.Members[i].Name
			items = append(items, item{name.Value.(hujson.Literal).String(), name, &v.Members[i].Value})
		}
	case *hujson.Array:
		for i := range v.Elements {
			items = append(items, item{strconv.Itoa(i), &v.Elements[i], &v.Elements[i]})
		}
	}
	return items
}

// tailOf is the space and comments before a container's closing bracket.
func tailOf(container *hujson.Value) hujson.Extra {
	switch v := container.Value.(type) {
	case *hujson.Object:
		return v.AfterExtra
	case *hujson.Array:
		return v.AfterExtra
	}
	return nil
}

// lastNamed finds an item. Of two members with one name, hosts read the last.
func lastNamed(items []item, name string) int {
	for i, item := range slices.Backward(items) {
		if item.name == name {
			return i
		}
	}
	return -1
}

// descend follows a path as far as it exists, and returns the rest.
func (d *JSON) descend(path []string) (value *hujson.Value, rest []string) {
	for value = &d.root; len(path) > 0; path = path[1:] {
		items := itemsOf(value)
		i := lastNamed(items, path[0])
		if i < 0 || path[0] == End {
			break
		}
		value = items[i].value
	}
	return value, path
}

// Get implements Document. Numbers are float64.
func (d *JSON) Get(path ...string) (decoded any) {
	if value, rest := d.descend(path); len(rest) == 0 {
		plain := value.Clone()
		plain.Standardize()
		_ = json.Unmarshal(plain.Pack(), &decoded) // only a number out of range can fail, and is left out
	}
	return decoded
}

// Raw implements Document.
func (d *JSON) Raw(path ...string) Raw {
	if value, rest := d.descend(path); len(rest) == 0 && !d.blank && d.err == nil {
		return Raw(d.text[value.StartOffset:value.EndOffset])
	}
	return ""
}
