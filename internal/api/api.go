// Package api holds the questions that the daemon answers, their answers, and the
// answers' text form. Tools, commands and the viewer share it. Start at [Questions].
//
// The JSON form of an answer is what a tool returns and what --json prints, so
// fields are only ever added.
package api

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Method is a question with arguments A and an answer R.
type Method[A, R any] string

// Stream is a Method that sends parts P before its answer.
type Stream[A, P, R any] string

// None stands for no arguments, or no answer.
type None struct{}

// Detail is how much an answer says. The zero value is Full.
type Detail string

// The levels of detail.
const (
	// Brief has the same shape as Full. It leaves out what repeats and what the caller
	// already has, may list fewer items, and keeps the ids that fetch the rest.
	Brief Detail = "brief"
	Full  Detail = "full"
)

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

// Asker carries a question to the daemon, and its parts and its answer back.
type Asker interface {
	Ask(ctx context.Context, method string, arguments any, each func(jsontext.Value) error, answer any) error
}

// Call asks a question.
func (m Method[A, R]) Call(ctx context.Context, c Asker, arguments A) (answer R, err error) {
	if write, ok := any(&arguments).(interface{ once() }); ok {
		write.once()
	}
	err = c.Ask(ctx, string(m), arguments, nil, &answer)
	return answer, err
}

// Call asks a question, and gives each part to each as it arrives.
func (s Stream[A, P, R]) Call(ctx context.Context, c Asker, arguments A, each func(P) error) (answer R, err error) {
	err = c.Ask(ctx, string(s), arguments, func(raw jsontext.Value) error {
		var part P
		if err := json.Unmarshal(raw, &part); err != nil {
			return err
		}
		return each(part)
	}, &answer)
	return answer, err
}

// AllProjects is the value of a project argument that means every project.
const AllProjects = "all"
