package tools

import (
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// rules hold a refinement for some of a tool's arguments, by name.
type rules map[string]func(*jsonschema.Schema)

// between bounds an integer. A default of 0 means none.
func between(low, high, byDefault int) func(*jsonschema.Schema) {
	return func(s *jsonschema.Schema) {
		s.Minimum, s.Maximum = new(float64(low)), new(float64(high))
		if byDefault != 0 {
			s.Default = mustEncode(byDefault)
		}
	}
}

// atLeast bounds an integer from below. A default of 0 means none.
func atLeast(low, byDefault int) func(*jsonschema.Schema) {
	return func(s *jsonschema.Schema) {
		between(low, 0, byDefault)(s)
		s.Maximum = nil
	}
}

// oneOf lists the values of a string, or of a list's items.
func oneOf[T ~string](values ...T) func(*jsonschema.Schema) {
	return func(s *jsonschema.Schema) {
		if s.Items != nil {
			s = s.Items
		}
		for _, value := range values {
			s.Enum = append(s.Enum, string(value))
		}
	}
}

// schemaOf derives a schema from a type. The types are ours, so a failure is a
// mistake that the first test to start a server finds.
func schemaOf[T any](refinements rules) *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[time.Time](): {Type: "string", Format: "date-time"},
	}})
	if err != nil {
		panic(err)
	}
	simplify(schema)
	for name, refine := range refinements {
		refine(schema.Properties[name])
	}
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
