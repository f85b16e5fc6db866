package api

import (
	"context"
	"reflect"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/internal/render"
)

// Question is a row of the table.
type Question struct {
	// Method is its name on the wire.
	Method string
	// Command is the command of the mindlog program that prints its answer, if any.
	Command string
	// Tool has no Name unless the question is one.
	Tool Tool
	// Answer is the daemon's side. Its door is given the decoded arguments.
	Answer func(ctx context.Context, door func(arguments any) Answerer, arguments []byte) (any, error)
}

// Tool describes a question to a model. The model is offered the arguments that
// have a jsonschema tag, which is their description.
type Tool struct {
	Name, Title, Description string
	// Writes is set if it changes the log.
	Writes bool
	Rules  Rules

	Arguments, Result reflect.Type
	// Call is the client's side.
	Call func(ctx context.Context, c Asker, arguments []byte) (render.Answer, error)
}

// AboutProject is implemented by arguments that name a project. The daemon resolves it
// before the answer sees them.
type AboutProject interface{ ProjectArgument() string }

// AboutFile is the same for arguments that name a file.
type AboutFile interface{ FileArgument() string }

// Decode reads the arguments of a request.
func Decode[A any](encoded []byte) (arguments A, err error) {
	if err := json.Unmarshal(encoded, &arguments); err != nil {
		return arguments, Errorf(Invalid, "read the arguments: %v", err)
	}
	return arguments, nil
}

func question[A, R any](method Method[A, R], answer func(Answerer, context.Context, A) (R, error), command string) Question {
	return Question{
		Method:  string(method),
		Command: command,
		Answer: func(ctx context.Context, door func(any) Answerer, encoded []byte) (any, error) {
			arguments, err := Decode[A](encoded)
			if err != nil {
				return nil, err
			}
			return answer(door(arguments), ctx, arguments)
		},
	}
}

func tool[A any, R render.Answer](method Method[A, R], answer func(Answerer, context.Context, A) (R, error), command string, t Tool) Question {
	t.Arguments = reflect.TypeFor[A]()
	t.Result = reflect.TypeFor[R]()
	t.Call = func(ctx context.Context, c Asker, encoded []byte) (render.Answer, error) {
		arguments, err := Decode[A](encoded)
		if err != nil {
			return nil, err
		}
		return method.Call(ctx, c, arguments)
	}

	q := question(method, answer, command)
	q.Tool = t
	return q
}

// Rules say of a tool's arguments, by name, what their Go types cannot.
type Rules map[string]Rule

// Rule bounds an integer, or lists the values of a string or of a list's items.
type Rule struct {
	Min, Max *float64
	// Default is that of an integer, or 0 for none.
	Default int
	OneOf   []any
}

func atLeast(low float64) Rule { return Rule{Min: &low} }

// upTo counts from 1.
func upTo(high float64, byDefault int) Rule {
	return Rule{Min: new(1.0), Max: &high, Default: byDefault}
}

func (r Rule) or(byDefault int) Rule {
	r.Default = byDefault
	return r
}

func oneOf[T ~string](values ...T) (rule Rule) {
	for _, value := range values {
		rule.OneOf = append(rule.OneOf, string(value))
	}
	return rule
}
