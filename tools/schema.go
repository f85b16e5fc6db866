package tools

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mindlog/mindlog/internal/api"
)

// inputSchema offers the arguments that are described for a model.
func inputSchema(t api.Tool, detail api.Detail) *jsonschema.Schema {
	schema := schemaOf(t.Arguments)
	maps.DeleteFunc(schema.Properties, func(_ string, property *jsonschema.Schema) bool { return property.Description == "" })
	schema.PropertyOrder = slices.DeleteFunc(schema.PropertyOrder, func(name string) bool { return schema.Properties[name] == nil })

	if property := schema.Properties["detail"]; property != nil {
		property.Enum = []any{string(api.Brief), string(api.Full)}
		property.Default = mustEncode(detail)
	}
	for name, rule := range t.Rules {
		property := cmp.Or(schema.Properties[name].Items, schema.Properties[name])
		property.Minimum = rule.Min
		property.Maximum = rule.Max
		property.Enum = rule.OneOf
		if rule.Default != 0 {
			property.Default = mustEncode(rule.Default)
		}
	}
	return schema
}

// schemaOf derives a schema from a type. The types are ours, so a failure is a
// mistake that the first test to start a server finds.
func schemaOf(t reflect.Type) *jsonschema.Schema {
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[time.Time](): {Type: "string", Format: "date-time"},
	}})
	if err != nil {
		panic(err)
	}
	simplify(schema)
	return schema
}

// simplify keeps to the forms that every client reads: one type, never null, and
// objects open to the fields that later versions add.
func simplify(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if types := slices.DeleteFunc(s.Types, func(t string) bool { return t == "null" }); len(types) == 1 {
		s.Type, s.Types = types[0], nil
	}
	if s.Properties != nil {
		s.AdditionalProperties = nil
	}
	simplify(s.Items)
	simplify(s.AdditionalProperties)
	for _, property := range s.Properties {
		simplify(property)
	}
}

func mustEncode(value any) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}
