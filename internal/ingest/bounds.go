package ingest

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// These bounds leave no event that the store could refuse, which would block
// every event behind it.
const (
	// maxName bounds ids and names, and maxPath paths, in bytes.
	maxName = 256
	maxPath = 4096
	// maxItems bounds an event's lists of tasks and paths.
	maxItems = 1000
	// maxDescription bounds what is said of a task, in characters.
	maxDescription = 1000
)

// makeValid makes every text UTF-8, and refuses what no index could hold.
func makeValid(e *event.Event) error {
	names := []*string{&e.ID, &e.Alias, &e.Echo, &e.Project, &e.Host, &e.Session, &e.Agent, &e.Turn, &e.Call, &e.Model, &e.Parent, &e.Branch, (*string)(&e.Cause)}
	var paths []*string
	if e.Run != nil {
		names = append(names, &e.Run.Tool, (*string)(&e.Run.Class))
	}
	if e.Edit != nil {
		names = append(names, &e.Edit.Tool, &e.Edit.Did, (*string)(&e.Edit.Omitted))
		paths = []*string{&e.Edit.Path, &e.Edit.From, &e.Edit.RealPath}
	}
	tooLong := func(limit int) func(*string) bool {
		return func(text *string) bool {
			*text = event.ValidText(*text)
			return len(*text) > limit
		}
	}
	const lastYear = 9998 // JSON has no form for a time after 9999
	switch {
	case slices.ContainsFunc(names, tooLong(maxName)):
		return fmt.Errorf("an id or a name is longer than %d bytes", maxName)
	case slices.ContainsFunc(paths, tooLong(maxPath)):
		return fmt.Errorf("a path is longer than %d bytes", maxPath)
	case e.At.After(time.Date(lastYear, 1, 1, 0, 0, 0, 0, time.UTC)):
		return errors.New("its time is out of range")
	}
	e.Text = event.ValidText(e.Text)
	for _, blob := range e.Blobs() {
		blob.Text = event.ValidText(blob.Text)
	}
	return nil
}

func firstItems[T any](list []T) []T { return slices.Clone(list[:min(len(list), maxItems)]) }

func shortenLists(e *event.Event) {
	if e.Run != nil {
		e.Run.Paths = slices.DeleteFunc(firstItems(e.Run.Paths), func(path string) bool { return len(path) > maxPath })
	}
	if e.Work == nil {
		return
	}
	e.Work = &event.Work{Started: firstItems(e.Work.Started), Ended: firstItems(e.Work.Ended), Stopped: firstItems(e.Work.Stopped), Complete: e.Work.Complete}
	for i, task := range e.Work.Started {
		description := text.Shorten(task.Description, maxDescription)
		e.Work.Started[i] = event.Task{ID: text.Head(task.ID, maxName), Type: text.Head(task.Type, maxName), Description: description}
	}
	for _, ids := range [][]string{e.Work.Ended, e.Work.Stopped} {
		for i, id := range ids {
			ids[i] = text.Head(id, maxName)
		}
	}
}
