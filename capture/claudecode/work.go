package claudecode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// wakeup names the one wake-up that a session can have scheduled.
const wakeup = "wakeup"

// workOf tells what a successful call started or ended in the background.
func (s *session) workOf(c call, r result) *event.Work {
	task := event.Task{Description: adapt.Short(c.args.Text("description"))}
	switch c.Name {
	case "Bash", "PowerShell":
		task.Type, task.ID = "shell", r.detail.Text("backgroundTaskId")
		if rest, found := strings.CutPrefix(r.output, "Command running in background with ID: "); found && task.ID == "" {
			task.ID = rest[:strings.IndexAny(rest+".", ". \n")]
		}
	case "Agent", "Task":
		if r.detail.Get("isAsync").True() {
			task.Type, task.ID = "subagent", r.detail.Text("agentId")
		}
	case "Monitor", "Workflow":
		task.Type, task.ID = strings.ToLower(c.Name), r.detail.Text("taskId", "task_id")
	case "CronCreate":
		task.Type, task.ID = "schedule", cmp.Or(r.detail.Text("id"), c.HostID)
	case "ScheduleWakeup":
		if c.args.Get("stop").True() {
			return &event.Work{Ended: []string{wakeup}}
		}
		task.Type, task.ID = "schedule", wakeup
	case "CronDelete", "TaskStop", "KillShell", "KillBash":
		return s.end(c.args.Text("id", "task_id", "shell_id"), event.Interrupted)
	case "TaskOutput", "BashOutput", "AgentOutputTool":
		if status, ended := taskEnds[cmp.Or(adapt.Element(r.output, "status"), r.detail.Get("task").Object().Text("status"))]; ended {
			return s.end(c.args.Text("task_id", "bash_id", "agentId"), status)
		}
	}
	if task.ID == "" {
		return nil
	}
	task.Description = cmp.Or(task.Description, c.Target)
	if task.Type == "schedule" {
		s.schedule(c.args.Text("prompt"))
	} else {
		if s.launched == nil {
			s.launched = map[string]launch{}
		}
		s.launched[task.ID] = launch{adapt.Call{ID: c.ID, HostID: c.HostID, Echo: c.Echo}, s.Agent}
	}
	return &event.Work{Started: []event.Task{task}}
}

func (s *session) schedule(prompt string) {
	if prompt = strings.TrimSpace(prompt); prompt != "" && !slices.Contains(s.scheduled, prompt) {
		s.scheduled = append(s.scheduled, prompt)
	}
}

// end gives the call that launched a task its final status.
func (s *session) end(task string, status event.Status) *event.Work {
	if task == "" {
		return nil
	}
	if launched, found := s.launched[task]; found {
		delete(s.launched, task)
		e := s.Finish(launched.call, status, "")
		e.Agent, e.Turn, e.Model = launched.agent, "", ""
	}
	return &event.Work{Ended: []string{task}}
}

// taskEnds are the statuses of a task that has ended.
var taskEnds = map[string]event.Status{
	"completed": event.Completed, "failed": event.Failed, "killed": event.Interrupted, "stopped": event.Interrupted, "cancelled": event.Interrupted,
}

// notified reports each <task-notification> of a message. One without a final
// status is news from a monitor that goes on.
func (s *session) notified(id, message string) {
	for notice := range strings.SplitSeq(message, "<task-notification>") {
		if strings.TrimSpace(notice) == "" {
			continue
		}
		task := adapt.Element(notice, "task-id")
		var work *event.Work
		if status, ended := taskEnds[adapt.Element(notice, "status")]; ended {
			work = s.end(task, status)
		}
		text := adapt.Join("\n", adapt.Element(notice, "summary"), adapt.Element(notice, "event"))
		unescape := strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace
		text = unescape(text)
		woke := s.Woke(event.TaskFinished, event.NewID(id, task, text), cmp.Or(text, "A background task finished."))
		woke.Work = work

		// An agent's report may be nowhere else, and may hold any tag.
		_, report, _ := strings.Cut(notice, "<result>")
		if end := strings.LastIndex(report, "</result>"); end > 0 {
			woke.Text = adapt.Join("\n\n", woke.Text, unescape(strings.TrimSpace(report[:end])))
		}
	}
}
