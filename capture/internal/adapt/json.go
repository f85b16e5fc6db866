// Package adapt holds what the adapters of all hosts share: tolerant JSON, the
// making of observations, and the description of tool calls and edits.
package adapt

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/text"
)

// Unmarshal decodes a host's JSON, which may have a byte order mark, invalid
// UTF-8 and repeated names.
func Unmarshal(data []byte, value any) error { return UnmarshalText(text.Decode(data), value) }

// UnmarshalText is Unmarshal, less a copy, for JSON that is text already, as a transcript's records are.
func UnmarshalText(data []byte, value any) error {
	return json.Unmarshal(data, value, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Marshal encodes a reply, which holds only strings and so cannot fail.
func Marshal(reply any) []byte {
	data, _ := json.Marshal(reply, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	return data
}

// Value is JSON whose shape is up to a tool or a model. Its methods give the
// zero value for a shape that they do not expect.
type Value []byte

// UnmarshalJSONFrom keeps a copy of the next value.
func (v *Value) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	*v = Value(bytes.Clone(raw))
	return err
}

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return len(v) > 0 && v[0] == '"' }

// IsNull reports whether the value is null or absent.
func (v Value) IsNull() bool { return len(v) == 0 || v[0] == 'n' }

// True reports whether the value is true.
func (v Value) True() bool { return string(v) == "true" || string(v) == `"true"` }

// Text is a string's content, or the JSON of anything else but null.
func (v Value) Text() string {
	switch {
	case v.IsNull():
		return ""
	case !v.IsString():
		compact := jsontext.Value(bytes.Clone(v))
		_ = compact.Compact() // it was valid when it was read
		return string(compact)
	case bytes.IndexByte(v, '\\') < 0 && len(v) > 1 && utf8.Valid(v):
		return string(v[1 : len(v)-1])
	}
	// The only possible error is invalid UTF-8, which is replaced.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(v)), v)
	return string(text)
}

// Int is the value as a whole number.
func (v Value) Int() int {
	n, _ := strconv.Atoi(v.Text())
	return n
}

// Object is the value as an object.
func (v Value) Object() Object {
	var object Object
	if len(v) > 0 && v[0] == '{' && UnmarshalText(v, &object) != nil {
		return nil
	}
	return object
}

// List is the value as an array.
func (v Value) List() []Value {
	var list []Value
	if len(v) > 0 && v[0] == '[' && UnmarshalText(v, &list) != nil {
		return nil
	}
	return list
}

// Object is a JSON object whose members are decoded only when asked for. Any
// other JSON value is held as one member with no name.
type Object []Member

// Member is one name and value of an Object.
type Member struct {
	Name  string
	Value Value
}

// UnmarshalJSONFrom reads the next value, whatever its shape.
func (o *Object) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '{' {
		*o = Object{{}}
		return (*o)[0].Value.UnmarshalJSONFrom(dec)
	}
	if _, err := dec.ReadToken(); err != nil {
		return err
	}
	*o = make(Object, 0, 4)
	for dec.PeekKind() != '}' {
		name, err := dec.ReadToken()
		if err != nil {
			return err
		}
		member := Member{Name: name.String()}
		if err := member.Value.UnmarshalJSONFrom(dec); err != nil {
			return err
		}
		*o = append(*o, member)
	}
	_, err := dec.ReadToken()
	return err
}

// Get returns the first of the named members that is not null.
func (o Object) Get(names ...string) Value {
	for _, name := range names {
		for _, member := range o {
			if member.Name == name && !member.Value.IsNull() {
				return member.Value
			}
		}
	}
	return nil
}

// Text is the text of the first of the named members that is not null.
func (o Object) Text(names ...string) string { return o.Get(names...).Text() }

// Plain renders the object as "name: value" lines, with strings unquoted. They
// are sorted by name, so that every view of a call gives the same text.
func (o Object) Plain() string {
	sorted := slices.SortedStableFunc(slices.Values(o), func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	var plain strings.Builder
	for _, member := range sorted {
		if member.Value.IsNull() {
			continue
		}
		if plain.Len() > 0 {
			plain.WriteByte('\n')
		}
		if member.Name != "" {
			plain.WriteString(member.Name)
			plain.WriteString(": ")
		}
		plain.WriteString(member.Value.Text())
	}
	return plain.String()
}

// Text is content that is a string, a part such as {"text": …}, or a list of
// those. Parts without text, such as images, are left out.
type Text string

// UnmarshalJSONFrom reads the next value, whatever its shape.
func (t *Text) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	switch dec.PeekKind() {
	case '"':
		token, err := dec.ReadToken()
		if err == nil {
			*t = Text(token.String())
		}
		return err
	case '{':
		var part struct {
			Text Text `json:"text"`
		}
		err := json.UnmarshalDecode(dec, &part)
		*t = part.Text
		return err
	case '[':
		var parts []Text
		err := json.UnmarshalDecode(dec, &parts)
		*t = Text(Join("\n", parts...))
		return err
	default:
		return dec.SkipValue()
	}
}

// Content reads the value as Text.
func (v Value) Content() string {
	var text Text
	if UnmarshalText(v, &text) != nil {
		return ""
	}
	return string(text)
}

// Join joins the texts that are not empty.
func Join[T ~string](separator string, texts ...T) string {
	kept := make([]string, 0, len(texts))
	for _, text := range texts {
		if text != "" {
			kept = append(kept, string(text))
		}
	}
	return strings.Join(kept, separator)
}

// Time reads an RFC 3339 time, or gives the fallback.
func Time(text string, fallback time.Time) time.Time {
	at, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		return fallback
	}
	return at
}

// Time reads the value as an RFC 3339 time or as milliseconds since 1970, or gives the fallback.
func (v Value) Time(fallback time.Time) time.Time {
	if ms, err := strconv.ParseFloat(v.Text(), 64); err == nil && ms > 0 {
		return time.UnixMilli(int64(ms)).UTC()
	}
	return Time(v.Text(), fallback)
}

// Args is the value as a tool's arguments, which may be JSON in a string, or one bare string.
func (v Value) Args() Object {
	if args := Value(v.Text()).Object(); args != nil || v.IsNull() {
		return args
	}
	return Object{{Value: v}}
}
