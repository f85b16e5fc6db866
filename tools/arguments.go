package tools

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
)

// maxExact bounds the whole numbers whose digits survive decoding.
const maxExact = 1 << 53

// hostArguments are added to calls by hosts, not by the model, and are ignored
// by the tools that do not take them.
var hostArguments = []string{"wait_for_previous", "session_id"}

// synonyms are what models call some arguments, after their hosts' tools or our own answers.
var synonyms = map[string]string{"file_path": "path", "filePath": "path", "file": "path", "start_line": "line",
	"session": "session_id", "next_cursor": "cursor", "commit": "revision"}

// checkArguments checks a call against its schema, in words that let a model
// mend the call, and fills in the defaults. It accepts what can only mean one
// thing: null for an absent argument, "20" for 20, one item for a list.
func checkArguments(schema *jsonschema.Schema, given map[string]any) ([]byte, error) {
	checked := map[string]any{}
	for _, sent := range slices.Sorted(maps.Keys(given)) {
		name := sent
		if meant := synonyms[sent]; schema.Properties[meant] != nil && given[meant] == nil {
			name = meant
		}
		property := schema.Properties[name]
		switch {
		case given[sent] == nil, property == nil && slices.Contains(hostArguments, name):
			continue
		case property == nil:
			return nil, api.WrongArgument(text.Head(name, 60), "there is no such argument; the tool takes %s", strings.Join(schema.PropertyOrder, ", "))
		case isPlaceholder(property, given[sent]):
			continue
		}

		value, ok := coerce(property, given[sent])
		if !ok {
			return nil, api.WrongArgument(name, "expected %s, got %s. %s", expectation(property), text.Head(string(mustEncode(given[sent])), 80), property.Description)
		}
		checked[name] = value
	}

	for _, name := range schema.PropertyOrder {
		switch property := schema.Properties[name]; {
		case checked[name] != nil:
		case property.Default != nil:
			checked[name] = property.Default
		case slices.Contains(schema.Required, name):
			return nil, api.WrongArgument(name, "this argument is required. %s", property.Description)
		}
	}
	return mustEncode(checked), nil
}

// isPlaceholder knows what a model writes when it is made to give every argument: "" where
// no text is wanted, and 0 for a number that counts from 1 and has no default.
func isPlaceholder(schema *jsonschema.Schema, value any) bool {
	if value == "" {
		return schema.Type != "string" || schema.Enum != nil
	}
	return value == 0.0 && schema.Default == nil && schema.Minimum != nil && *schema.Minimum == 1
}

func coerce(schema *jsonschema.Schema, value any) (any, bool) {
	switch schema.Type {
	case "string":
		if n, isNumber := value.(float64); isNumber && n == math.Trunc(n) && n < maxExact { // a cursor, a status code or a short hash
			value = strconv.FormatFloat(n, 'f', 0, 64)
		}
		words, isText := value.(string)
		if schema.Enum == nil {
			return words, isText
		}
		words = strings.ToLower(strings.TrimSpace(words))
		return words, slices.Contains(schema.Enum, any(words))
	case "boolean":
		flag, err := strconv.ParseBool(fmt.Sprint(value))
		return flag, err == nil
	case "integer":
		n, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(value)), 64)
		return int64(n), err == nil && n == math.Trunc(n) && math.Abs(n) <= math.MaxInt32 &&
			(schema.Minimum == nil || n >= *schema.Minimum) && (schema.Maximum == nil || n <= *schema.Maximum)
	case "array":
		items := itemsOf(value)
		list := make([]any, len(items))
		for i, item := range items {
			var ok bool
			if list[i], ok = coerce(schema.Items, item); !ok {
				return nil, false
			}
		}
		return list, true
	}
	return nil, false
}

// itemsOf also reads a list that was sent as text, in JSON or with commas.
func itemsOf(value any) (items []any) {
	switch value := value.(type) {
	case []any:
		return value
	case string:
		for item := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(`[]"', `, r) }) {
			items = append(items, item)
		}
		return items
	}
	return []any{value}
}

func expectation(schema *jsonschema.Schema) string {
	switch {
	case schema.Items != nil:
		return "a list, each item " + expectation(schema.Items)
	case schema.Enum != nil:
		return "one of " + string(mustEncode(schema.Enum))
	case schema.Minimum != nil && schema.Maximum != nil:
		return fmt.Sprintf("an integer from %.0f to %.0f", *schema.Minimum, *schema.Maximum)
	case schema.Minimum != nil:
		return fmt.Sprintf("an integer from %.0f up", *schema.Minimum)
	case schema.Type == "integer":
		return "an integer"
	}
	return "a " + schema.Type
}
