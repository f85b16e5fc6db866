package api

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestEveryAnswerHasOneRow(t *testing.T) {
	methods := map[string]bool{}
	for _, question := range Questions() {
		if methods[question.Method] {
			t.Errorf("%s is listed twice", question.Method)
		}
		methods[question.Method] = true
	}
	if answers := reflect.TypeFor[Answerer]().NumMethod(); answers != len(methods) {
		t.Errorf("Answerer has %d methods, and the table %d rows", answers, len(methods))
	}
}

func TestOwnAnswersAreThoseOfTheTable(t *testing.T) {
	if !slices.Contains(OwnTools(), "why_line") || !slices.Contains(OwnCommands(), "why") {
		t.Errorf("why_line is missing from %v or %v", OwnTools(), OwnCommands())
	}
	if slices.Contains(OwnTools(), "") || slices.Contains(OwnCommands(), "") {
		t.Error("an empty name would match every tool")
	}
}

type askerFunc func(arguments any)

func (f askerFunc) Ask(_ context.Context, _ string, arguments any, _ func(jsontext.Value) error, _ any) error {
	f(arguments)
	return nil
}

func TestEachNoteGetsATokenOfItsOwn(t *testing.T) {
	tokens := map[string]bool{}
	for range 2 {
		_, _ = Append.Call(t.Context(), askerFunc(func(arguments any) { tokens[arguments.(NoteArgs).Token] = true }), NoteArgs{Text: "same"})
	}
	if len(tokens) != 2 || tokens[""] {
		t.Errorf("the tokens are %v", tokens)
	}
}

func TestErrorsKeepTheirCodeWhenWrapped(t *testing.T) {
	for want, err := range map[Code]error{
		Invalid:   WrongArgument("line", "counts from 1"),
		NotFound:  Unknown("project", "is not recorded"),
		Cancelled: context.DeadlineExceeded,
		Failed:    errors.New("line: looks like an argument"),
	} {
		if got := AsError(fmt.Errorf("a step: %w", err)).Code; got != want {
			t.Errorf("%v has the code %s, want %s", err, got, want)
		}
	}
}

func TestPagingTakesTheNearestPage(t *testing.T) {
	for _, c := range []struct{ page, total, start, end int }{{0, 25, 0, 10}, {2, 25, 10, 20}, {9, 25, 20, 25}, {3, 0, 0, 0}} {
		if p := NewPaging(c.page, 10, c.total); p.Start() != c.start || p.End() != c.end {
			t.Errorf("page %d of %d items is %d to %d, want %d to %d", c.page, c.total, p.Start(), p.End(), c.start, c.end)
		}
	}
}
