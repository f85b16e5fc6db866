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

// hostArguments are added to calls by hosts, not by the model, and are ignored
// by the tools that do not take them.
var hostArguments = []string{"wait_for_previous", "session_id"}

// checkArguments checks a call against its schema, in words that let a model
// mend the call, and fills in the defaults. It accepts what can only mean one
// thing: null for an absent argument, "20" for 20, one item for a list.
func checkArguments(schema *jsonschema.Schema, given map[string]any) ([]byte, error) {
	checked := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		property := schema.Properties[name]
		switch {
		case given[name] == nil, property == nil && slices.Contains(hostArguments, name):
			continue
		case property == nil:
			return nil, api.WrongArgument(text.Head(name, 60), "there is no such argument; the tool takes %s", strings.Join(schema.PropertyOrder, ", "))
		}
		value, ok := coerce(property, given[name])
		if !ok {
			return nil, api.WrongArgument(name, "expected %s, got %s. %s", expectation(property), text.Head(string(mustEncode(given[name])), 80), property.Description)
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

func coerce(schema *jsonschema.Schema, value any) (any, bool) {
	text, isText := value.(string)
	switch schema.Type {
	case "string":
		return text, isText && (schema.Enum == nil || slices.Contains(schema.Enum, value))
	case "boolean":
		flag, err := strconv.ParseBool(fmt.Sprint(value))
		return flag, err == nil
	case "integer":
		n, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(value)), 64)
		return int64(n), err == nil && n == math.Trunc(n) && math.Abs(n) <= math.MaxInt32 &&
			(schema.Minimum == nil || n >= *schema.Minimum) && (schema.Maximum == nil || n <= *schema.Maximum)
	case "array":
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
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
