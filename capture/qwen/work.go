package qwen

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// backgroundShell is the id of a command that was started in the background, or moved there.
func backgroundShell(h *adapt.Hook) string {
	shown := h.Response.Object().Get("llmContent").Content()
	id, started := strings.CutPrefix(shown, "Background shell started.\nid: ")
	if !started && strings.HasPrefix(shown, `Foreground command "`) {
		_, id, started = strings.Cut(shown, `" promoted to background as `)
	}
	if !started {
		return ""
	}
	return id[:strings.IndexAny(id+".", ".\n")]
}

// shellsOf reads the status files of a session's background shells. A stop's own list has only agents.
func shellsOf(h *adapt.Hook) (shells []adapt.Value) {
	const largest = 1 << 20
	if !filepath.IsAbs(h.Transcript) || strings.ContainsAny(h.Session, `/\*?[`) {
		return nil
	}

	runtime := filepath.Join(h.Transcript, "..", "..", "..", "..")
	for _, path := range adapt.Below(runtime, "tmp/*/background-shells/"+h.Session+"/*.status") {
		shells = append(shells, adapt.ReadPart(path, largest))
	}
	return shells
}

func runningWork(tasks []adapt.Value) *event.Work {
	work := &event.Work{Complete: true}
	for _, item := range tasks {
		task := item.Object()
		id, status := task.Text("id"), cmp.Or(task.Text("status"), "running")
		switch {
		case id == "":
		case status == "running" && !isGone(task.Get("pid").Int()):
			work.Started = append(work.Started, event.Task{ID: id, Description: adapt.Short(task.Text("description", "command", "prompt"))})
		case status == "cancelled" || status == "running":
			work.Ended = append(work.Ended, id)
			work.Stopped = append(work.Stopped, id)
		default:
			work.Ended = append(work.Ended, id)
		}
	}
	return work
}

// isGone reports whether a process has ended. A host that is killed leaves its status files as they are.
func isGone(pid int) bool {
	if pid <= 0 {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return true
	}
	defer func() { _ = process.Release() }()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
