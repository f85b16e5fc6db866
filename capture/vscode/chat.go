package vscode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/jsonl"
	"github.com/mindlog/mindlog/store/event"
)

// chatFile is a chat session: one object, or a log of changes to one. No hook names
// it, so it is only imported, and always whole.
type chatFile string

func (path chatFile) Read(ctx context.Context, _ capture.Cursor, emit func(capture.Record) error) ([]byte, error) {
	chat, err := path.replay(ctx, emit)
	if err != nil {
		return nil, err
	}

	c := newConversation(string(path), filepath.Join(string(path), "..", ".."))
	c.Session = cmp.Or(chat.Text("sessionId"), c.Session)
	c.At = chat.Get("creationDate").Time(c.At)
	for _, request := range chat.Get("requests").List() {
		c.request(request.Object())
		if err := emit(c.Record(nil)); err != nil {
			return nil, err
		}
	}
	c.Titled(chat.Text("customTitle"))
	return nil, emit(c.Record(nil))
}

// change is one line of the log.
type change struct {
	Kind  *int  `json:"kind"`
	Path  []any `json:"k"`
	Value any   `json:"v"`
	// Keep is the length to which a list is cut before it is added to.
	Keep *int `json:"i"`
}

// The kinds of change.
const (
	initial = iota
	set
	push
	remove
)

func (path chatFile) replay(ctx context.Context, emit func(capture.Record) error) (adapt.Object, error) {
	file, err := os.Open(string(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}

	var state any
	scanner := jsonl.NewScanner(file, jsonl.Cursor{}, info.Size())
	for line := range scanner.Records {
		var c change
		damage := line.Damage
		if damage == nil {
			damage = adapt.Unmarshal(line.JSON, &c)
		}
		switch {
		case damage != nil:
		case c.Kind == nil:
			damage = adapt.Unmarshal(line.JSON, &state)
		default:
			state, damage = c.apply(state, c.Path)
		}
		if damage != nil {
			err = emit(capture.Record{Line: line.Line, Err: damage})
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	return adapt.Value(adapt.Marshal(state)).Object(), scanner.Err()
}

// apply returns a value with the change made at a path inside it.
func (c *change) apply(value any, path []any) (changed any, err error) {
	if len(path) == 0 {
		return c.here(value)
	}

	switch container := value.(type) {
	case map[string]any:
		name := fmt.Sprint(path[0])
		container[name], err = c.apply(container[name], path[1:])
		return container, err
	case []any:
		if index, ok := path[0].(float64); ok && index >= 0 && index < float64(len(container)) {
			container[int(index)], err = c.apply(container[int(index)], path[1:])
			return container, err
		}
	}
	return value, errors.New("it changes something that the chat does not have")
}

func (c *change) here(value any) (any, error) {
	switch *c.Kind {
	case initial, set:
		return c.Value, nil
	case push:
		list, _ := value.([]any)
		added, _ := c.Value.([]any)
		if c.Keep != nil {
			list = list[:max(0, min(*c.Keep, len(list)))]
		}
		return append(list, added...), nil
	case remove:
		return nil, nil
	default:
		return value, fmt.Errorf("changes of kind %d are unknown", *c.Kind)
	}
}

// request reads one turn. Its rounds have the calls' arguments and the words as the
// transcript has them; the response, which is what was shown, has the rest.
func (c *conversation) request(request adapt.Object) {
	c.At = request.Get("timestamp").Time(c.At)
	c.Model = strings.TrimPrefix(request.Text("modelId"), "copilot/")
	c.words(event.Heard, request.Get("message").Object().Text("text"))

	metadata := request.Get("result").Object().Get("metadata").Object()
	rounds := metadata.Get("toolCallRounds").List()
	parts := request.Get("response").List()
	steps := stepsOf(parts)
	shown := responseOf(parts)
	if rounds == nil {
		c.shown(steps, true)
		c.editedWithoutTools(shown)
	}

	for i := range rounds {
		round := rounds[i].Object()
		c.At = round.Get("timestamp").Time(c.At.Add(time.Millisecond))
		if thought := round.Get("thinking").Object().Get("text").Content(); thought != "" {
			c.words(event.Thought, thought)
		} else if i < len(steps) {
			c.shown(steps[i:i+1], false)
		}
		c.words(event.Said, round.Text("response"))
		c.calls(round.Get("toolCalls").List(), metadata.Get("toolCallResults").Object(), shown)
	}
}

// step is what the response shows between two rounds of calls.
type step struct{ thought, said string }

func stepsOf(response []adapt.Value) []step {
	var steps []step
	called := true
	for _, item := range response {
		part := item.Object()
		kind := part.Text("kind")
		if kind != "" && kind != "thinking" && kind != "markdownContent" {
			called = called || kind == "toolInvocationSerialized"
			continue
		}

		if called {
			steps = append(steps, step{})
			called = false
		}
		last := &steps[len(steps)-1]
		if kind == "thinking" {
			last.thought += part.Get("value").Content()
		} else {
			last.said += cmp.Or(part.Text("value"), part.Get("content").Object().Text("value"))
		}
	}
	return steps
}

func (c *conversation) shown(steps []step, withReplies bool) {
	for _, s := range steps {
		c.words(event.Thought, s.thought)
		if withReplies {
			c.words(event.Said, s.said)
		}
	}
}

func (c *conversation) calls(calls []adapt.Value, results adapt.Object, shown *response) {
	for _, item := range calls {
		made := item.Object()
		call := c.newCall(made.Text("id"), made.Text("name"), made.Get("arguments"))
		c.Start(call.Call)

		told := results.Get(made.Text("id"))
		result := resultOf(call.Name, textIn(told))
		if call.Class == event.Editing && result.Status == "" {
			edits := shown.take(call.Paths)
			if told == nil && edits == nil && shown.exists { // neither a result nor the response shows that it ran
				continue
			}
			if call.Intended == nil {
				result.Edits = edits
			}
		}
		c.Conclude(call, result)
	}
}

// textIn gathers the text of a result, which may be a tree of the prompt's elements.
func textIn(value adapt.Value) string {
	if value.IsString() {
		return value.Text()
	}
	if inner := value.Object().Get("text", "content", "value", "node", "children"); inner != nil {
		return textIn(inner)
	}

	var text strings.Builder
	for _, item := range value.List() {
		text.WriteString(textIn(item))
	}
	return text.String()
}
