package backup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

// Check reports what is wrong with an event that comes from outside this store:
// whatever its readers take for granted of the events that ingest makes.
func Check(e *event.Event) error {
	const maxID = 256
	switch {
	case e.ID == "" || len(e.ID) > maxID || len(e.Alias) > maxID:
		return fmt.Errorf("an event needs an id of 1 to %d bytes", maxID)
	case e.At.Unix() < 0:
		return errors.New("an event needs a time from 1970 on")
	case e.Author != "" && e.Machine == "":
		return errors.New("a colleague's event needs a machine")
	case slices.ContainsFunc(e.Blobs(), func(blob *event.Blob) bool { return blob.Hash != "" }):
		return errors.New("the event has a hash in place of a text")
	case (e.Run != nil) != (e.Kind == event.Did), (e.Edit != nil) != (e.Kind == event.Edited),
		(e.Checkout != nil) != (e.Kind == event.Located), (e.Forget != nil) != (e.Kind == event.Forgot):
		return fmt.Errorf("the event's details do not fit its kind, %.40q", e.Kind)
	}
	switch e.Kind {
	case event.Did:
		return checkRun(e.Run)
	case event.Edited:
		return checkEdit(e.Edit)
	case event.Located:
		if e.Project == "" || e.Checkout.Root == "" {
			return errors.New("a checkout needs a project and a root")
		}
	case event.Marked, event.Forgot:
	default:
		if !e.Kind.IsEntry() {
			return fmt.Errorf("%.40q is not a kind of event", e.Kind)
		}
		if strings.TrimSpace(e.Text) == "" {
			return errors.New("the entry has no text")
		}
	}
	return nil
}

func checkRun(run *event.Run) error {
	if !slices.Contains([]event.Status{"", event.Running, event.Completed, event.Failed, event.Interrupted}, run.Status) {
		return fmt.Errorf("%.40q is not a status", run.Status)
	}
	if !slices.Contains([]event.Verdict{"", event.Pass, event.Fail}, run.Verdict) {
		return fmt.Errorf("%.40q is not a verdict", run.Verdict)
	}
	return nil
}

func checkEdit(edit *event.Edit) error {
	if !slices.Contains([]event.Op{event.Create, event.Modify, event.Delete, event.Rename}, edit.Op) {
		return fmt.Errorf("%.40q is not an operation on a file", edit.Op)
	}
	if edit.Path == "" || slices.Contains(strings.Split(edit.Path+"/"+edit.From, "/"), "..") {
		return errors.New("an edit needs a path that stays within its project")
	}
	for _, hunk := range edit.Hunks {
		const maxLine = 1 << 30
		if min(hunk.OldStart, hunk.NewStart) < 0 || max(hunk.OldStart, hunk.NewStart) > maxLine {
			return errors.New("a hunk begins at no possible line")
		}
		if slices.ContainsFunc(hunk.Lines, func(line string) bool { return line == "" || !strings.ContainsAny(line[:1], " +-") }) {
			return errors.New("each line of a hunk must begin with a space, + or -")
		}
	}
	return nil
}
