package compaction_test

import (
	"slices"
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

func (s *script) tool(name, input, output string) *event.Event {
	return s.add(event.Event{Kind: event.Did, Run: &event.Run{
		Tool: name, Status: event.Completed, Input: event.Blob{Text: input}, Output: event.Blob{Text: output},
	}})
}

func TestOpenTasksOfEachHost(t *testing.T) {
	for tool, inputs := range map[string][]string{
		"TodoWrite": {
			`todos: [{"content":"Old","status":"pending"}]`,
			`todos: [{"content":"Port","status":"completed"},{"content":"Backfill","status":"in_progress"},{"content":"Ship","status":"pending"}]`,
			`todos: [{"content":"Cut sho`,
		},
		"update_plan": {"explanation: Why.\nplan: of old\nplan: " + `[{"step":"Backfill","status":"in_progress"},{"step":"Ship","status":"pending"}]`},
		"write_todos": {`todos: [{"description":"Port","status":"cancelled"},{"description":"Backfill","status":"blocked"},{"description":"Ship","status":"pending"}]`},
		"todo_write": {
			"merge: false\ntodos: " + `[{"id":"a","content":"Port","status":"TODO_STATUS_PENDING"},{"id":"b","content":"Backfill"}]`,
			"merge: true\ntodos: " + `[{"id":"a","status":"TODO_STATUS_COMPLETED"},{"id":"c","content":"Ship"}]`,
		},
		"manage_todo_list": {"operation: write\ntodoList: " + `[{"id":1,"title":"Backfill","description":"All of it"},{"id":2,"title":"Ship","status":"not-started"}]`, "operation: read"},
		"update_todo":      {"todos: - [x] Port\n- [ ] Backfill\n  - [ ] Ship"},
	} {
		s := newScript()
		for _, input := range inputs {
			s.tool(tool, input, "")
		}
		s.tool(tool, "todos: []", "").Agent = "a1"
		s.tool(tool, "todos: []", "").Author = "a colleague"
		s.tool(tool, "todos: []", "").Run.Status = event.Failed
		s.tool("mcp__board__update_todo", "todos: []", "")
		if got := s.OpenTasks(); !slices.Equal(got, []string{"Backfill", "Ship"}) {
			t.Errorf("%s: %q", tool, got)
		}

		s.tool(tool, "todos: []", "")
		if got := s.OpenTasks(); got != nil {
			t.Errorf("%s: an emptied list has %q", tool, got)
		}
	}
}

func TestNumberedTasks(t *testing.T) {
	s := newScript()
	s.tool("TaskCreate", "description: First this.\nsubject: not this\nsubject: Port", "Task #7 created successfully: Port")
	s.tool("TaskCreate", "subject: Backfill 2 tables", `{"task":{"id":"8","subject":"Backfill 2 tables"}}`)
	s.tool("TaskCreate", "subject: Tidy", "Task #9 created successfully: Tidy")
	s.tool("TaskCreate", "subject: Ship", "Task #10 created successfully: Ship")
	s.tool("TaskUpdate", "status: completed\ntaskId: 7", "").Agent = "a1"
	s.tool("TaskUpdate", "status: deleted\ntaskId: 9", "")
	s.tool("TaskUpdate", "subject: Ship it\ntaskId: 10", "")
	s.tool("TaskUpdate", "status: in_progress\ntaskId: 3", "")
	s.words(event.Heard, "Give up.").Parent = "p"
	s.tool("TaskUpdate", "status: deleted\ntaskId: 8", "")
	s.words(event.Heard, "Go on.").Parent = "p"

	if got := s.OpenTasks(); !slices.Equal(got, []string{"Backfill 2 tables", "Ship it"}) {
		t.Errorf("open are %q", got)
	}
}
