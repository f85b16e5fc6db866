package generic

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

type payload struct {
	Kind    string `json:"kind"`
	Session string `json:"session_id"`
	Text    string `json:"text"`
	ID      string `json:"id"`
	At      string `json:"at"`
	Dir     string `json:"cwd"`
	Turn    string `json:"turn_id"`
	Agent   string `json:"agent_id"`
	Model   string `json:"model"`

	Tool    string       `json:"tool"`
	Command string       `json:"command"`
	Input   adapt.Object `json:"input"`
	Output  adapt.Value  `json:"output"`
	Status  event.Status `json:"status"`
	Edits   []edit       `json:"edits"`

	Running []string `json:"running"`
}

type edit struct {
	Path    string  `json:"path"`
	From    string  `json:"from"`
	Before  *string `json:"before"`
	After   *string `json:"after"`
	Diff    string  `json:"diff"`
	Deleted bool    `json:"deleted"`
}

// parse is strict, because the one who reads its errors is writing the sender.
func parse(data []byte) (*payload, error) {
	var p payload
	if err := adapt.Unmarshal(data, &p); err != nil {
		return nil, fmt.Errorf("not a generic event: %w", err)
	}
	kinds := []string{"heard", "thought", "said", "did", "note", "woke", "start", "compacted", "stop", "end"}
	statuses := []event.Status{event.Running, event.Completed, event.Failed, event.Interrupted}
	switch {
	case !slices.Contains(kinds, p.Kind):
		return nil, fmt.Errorf("kind must be one of %v", kinds)
	case p.Session == "":
		return nil, errors.New("the event has no session_id")
	case p.Status != "" && !slices.Contains(statuses, p.Status):
		return nil, fmt.Errorf("status must be one of %v", statuses)
	case p.At != "" && adapt.Time(p.At, time.Time{}).IsZero():
		return nil, errors.New("at must be an RFC 3339 time")
	case p.Kind != "did" && (p.Edits != nil || p.Command != ""):
		return nil, errors.New("only a did has edits or a command")
	}
	for i, e := range p.Edits {
		if e.Path == "" || e.After == nil && e.From == "" && !e.Deleted && adapt.Unified(e.Diff) == nil {
			return nil, fmt.Errorf("edits[%d] needs a path, and one of after, diff, from and deleted", i)
		}
	}
	return &p, nil
}

func (p *payload) tool(dir string) adapt.Tool {
	var tool adapt.Tool
	switch {
	case p.Command != "":
		tool = adapt.Command(cmp.Or(p.Tool, "shell"), p.Command, dir)
	case len(p.Edits) > 0:
		tool = adapt.Describe(cmp.Or(p.Tool, "edit"), event.Editing, p.Input, dir)
		tool.Target, tool.Paths = paths.Shorten(dir, p.Edits[0].Path), nil
		for _, e := range p.Edits {
			tool.Paths = append(tool.Paths, paths.Join(dir, e.Path))
		}
	default:
		tool = adapt.Describe(cmp.Or(p.Tool, "tool"), "", p.Input, dir)
	}
	tool.Target = cmp.Or(adapt.Short(p.Text), tool.Target)
	return tool
}

func (p *payload) work() *event.Work {
	work := &event.Work{Complete: true}
	for _, description := range p.Running {
		work.Started = append(work.Started, event.Task{ID: event.NewID(description), Description: description})
	}
	return work
}

func (e edit) event() event.Edit {
	op := event.Modify
	switch {
	case e.Deleted:
		op = event.Delete
	case e.From != "":
		op = event.Rename
	case e.Before != nil && *e.Before == "":
		op = event.Create
	}
	edit := adapt.Whole(op, e.Path, e.Before, e.After)
	if edit.From = e.From; edit.Omitted == "" {
		edit.Hunks = adapt.Unified(e.Diff)
	}
	return edit
}
