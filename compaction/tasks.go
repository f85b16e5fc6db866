package compaction

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// OpenTasks lists, in the agent's own order, what is not yet done on the list that
// it keeps with its host's to-do, plan or task tools.
func (s Session) OpenTasks() (open []string) {
	s.Events = prompt.WithoutRewound(s.Events)
	for _, t := range s.openTasks() {
		open = append(open, t.text)
	}
	return open
}

// task is an item of the agent's list. Its id is the host's, if it has one.
type task struct {
	id, text, status string
	// numbered means that the agent needs the id to close it.
	numbered bool
}

func (t task) isOpen() bool {
	return t.text != "" && !text.ContainsAny(t.status, "complete", "done", "cancel", "delete")
}

func (t task) isBegun() bool { return strings.Contains(t.status, "progress") }

// taskList is a list that calls replace or amend.
type taskList struct {
	tasks []task
	byID  map[string]int
}

// put adds a task, or changes what is given of the one with its id.
func (l *taskList) put(t task) {
	t.text = text.OneLine(t.text)
	t.status = strings.ToLower(t.status)
	if i, known := l.byID[t.id]; known && t.id != "" {
		l.tasks[i].text = cmp.Or(t.text, l.tasks[i].text)
		l.tasks[i].status = cmp.Or(t.status, l.tasks[i].status)
		return
	}

	if l.byID == nil {
		l.byID = map[string]int{}
	}
	l.byID[t.id] = len(l.tasks)
	l.tasks = append(l.tasks, t)
}

// listTools write a whole list. The names are in lower case, without underscores.
var listTools = []string{"todowrite", "writetodos", "updateplan", "updatetodo", "updatetodos", "managetodolist", "todo"}

func plainName(tool string) string { return strings.ToLower(strings.ReplaceAll(tool, "_", "")) }

// KeepsTasks reports whether an event is a call of a host's to-do, plan or task tools.
func KeepsTasks(e *event.Event) bool {
	return e.Run != nil && slices.Contains(append([]string{"taskcreate", "taskupdate"}, listTools...), plainName(e.Run.Tool))
}

// openTasks replays the calls that keep the list. A subagent has a to-do list of its own,
// but shares the numbered tasks.
func (s Session) openTasks() []task {
	var todos, numbered taskList
	for i := range s.Events {
		e := &s.Events[i]
		if e.Run == nil || e.Run.Class != "" || e.Author != "" || e.Run.Status == event.Failed || e.Run.Status == event.Interrupted {
			continue
		}

		tool := plainName(e.Run.Tool)
		switch {
		case tool == "taskcreate":
			numbered.put(task{firstNumber(s.text(e.Run.Output)), argument(s.text(e.Run.Input), "subject"), "pending", true})
		case tool == "taskupdate":
			input := s.text(e.Run.Input)
			numbered.put(task{argument(input, "taskId"), argument(input, "subject"), argument(input, "status"), true})
		case e.Agent == "" && slices.Contains(listTools, tool):
			todos.write(s.text(e.Run.Input))
		}
	}
	return slices.DeleteFunc(append(todos.tasks, numbered.tasks...), func(t task) bool { return !t.isOpen() })
}

// write takes in a call that gives the list, as JSON or as a checklist in Markdown.
func (l *taskList) write(input string) {
	list := strings.TrimSpace(cmp.Or(argumentOn(input, "todos"), argumentOn(input, "todoList"), argumentOn(input, "plan")))
	var items []struct {
		ID          jsontext.Value `json:"id"`
		Content     string         `json:"content"`
		Step        string         `json:"step"`
		Title       string         `json:"title"`
		Description string         `json:"description"`
		Status      string         `json:"status"`
	}
	tasks := checklist(list)
	err := json.UnmarshalDecode(jsontext.NewDecoder(strings.NewReader(list)), &items)
	if err != nil && len(tasks) == 0 {
		return // the call only reads the list, or was cut
	}
	for _, item := range items {
		tasks = append(tasks, task{strings.Trim(string(item.ID), `"`), cmp.Or(item.Content, item.Step, item.Title, item.Description), item.Status, false})
	}

	if argument(input, "merge") != "true" {
		*l = taskList{}
	}
	for _, t := range tasks {
		l.put(t)
	}
}

func checklist(markdown string) (tasks []task) {
	for line := range strings.Lines(markdown) {
		box, words, _ := strings.Cut(strings.TrimLeft(line, " \t-*"), "] ")
		switch box {
		case "[ ":
			tasks = append(tasks, task{text: words})
		case "[x", "[X":
			tasks = append(tasks, task{text: words, status: "done"})
		}
	}
	return tasks
}

// argumentOn is a call's input from the value of an argument on. The log has a
// line "name: value" for each, in the order of their names.
func argumentOn(input, name string) string {
	at := strings.LastIndex("\n"+input, "\n"+name+": ")
	if at < 0 {
		return ""
	}
	return input[at+len(name+": "):]
}

// argument is the first line of an argument's value.
func argument(input, name string) string {
	value, _, _ := strings.Cut(argumentOn(input, name), "\n")
	return strings.TrimSpace(value)
}

func firstNumber(s string) string {
	s = strings.TrimLeftFunc(s, func(r rune) bool { return !unicode.IsDigit(r) })
	return strings.TrimSuffix(s, strings.TrimLeftFunc(s, unicode.IsDigit))
}
