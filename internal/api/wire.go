// Package api holds the questions that the daemon answers, their answers, the
// answers' text form, and the client. Tools, commands and the viewer share it.
//
// The JSON form of an answer is what a tool returns and what --json prints, so
// fields are only ever added.
package api

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Method is a question with arguments A and an answer R.
type Method[A, R any] string

// Stream is a Method that sends parts P before its answer.
type Stream[A, P, R any] string

// None stands for no arguments, or no answer.
type None struct{}

// Caller says who asks, and from where.
type Caller struct {
	// Dir is the folder whose project is the default.
	Dir string `json:"dir,omitzero"`
	// AllProjects makes every project the default instead.
	AllProjects bool `json:"all_projects,omitzero"`
	// Budget is the most characters that an answer may take in either form.
	// Zero means no limit, and lets a limit of 0 mean all.
	Budget int `json:"budget,omitzero"`

	// What the caller's host lets on about its session; see capture.Origin.
	Host          string `json:"host,omitzero"`
	Session       string `json:"session,omitzero"`
	Call          string `json:"call,omitzero"`
	LikelySession string `json:"likely_session,omitzero"`
}

// Request is the one line that a client writes to a connection.
type Request struct {
	Version   string         `json:"version"`
	Method    string         `json:"method"`
	Caller    Caller         `json:"caller,omitzero"`
	Arguments jsontext.Value `json:"arguments,omitzero"`
}

// Response is one line that the daemon writes back. Any but a Part is the last.
type Response struct {
	Part   jsontext.Value `json:"part,omitzero"`
	Answer jsontext.Value `json:"answer,omitzero"`
	Error  string         `json:"error,omitzero"`
	// Retiring means that the daemon is making way, and its successor should be asked.
	Retiring bool `json:"retiring,omitzero"`
}

// Marshal encodes a value as one line of JSON without its line end, the same way
// each time.
func Marshal(value any) ([]byte, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

// WrongArgument is the error for a call that the caller can mend.
func WrongArgument(name, format string, args ...any) error {
	return fmt.Errorf("%s: %s", name, fmt.Sprintf(format, args...))
}
