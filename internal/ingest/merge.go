package ingest

import (
	"cmp"
	"slices"

	"github.com/mindlog/mindlog/store/event"
)

// merge adds another observation of an event to what is known of it. Both have
// their blobs loaded. Merging the same observation again changes nothing.
//
// The transcript has the true order and the host's own ids; a hook has what the
// transcript leaves out, and is often alone for a while.
func merge(known, other *event.Event) {
	if known.Kind != other.Kind {
		return
	}
	wasTranscribed := known.View&event.FromTranscript != 0
	isTranscribed := other.View&event.FromTranscript != 0
	switch {
	case isTranscribed && !wasTranscribed:
		switch {
		case known.Kind == event.Edited: // a hook knows best when a file changed
		case known.Kind == event.Said && known.At.Before(other.At): // it was said by the time its hook fired
			known.Order = 0
		default:
			known.At = other.At
			known.Order = 0
		}
		known.Call = cmp.Or(other.Call, known.Call)
		known.Model = cmp.Or(other.Model, known.Model)
	case isTranscribed == wasTranscribed && other.At.Before(known.At):
		known.At = other.At
	}
	known.View |= other.View
	known.Parent = cmp.Or(known.Parent, other.Parent)
	if known.Branch == "" || other.Branch != "" && !isTranscribed { // a host may name only the branch that it began on
		known.Branch = other.Branch
	}
	if known.Session == other.Session {
		known.Agent = cmp.Or(known.Agent, other.Agent)
	}
	known.Project = cmp.Or(known.Project, other.Project)
	known.Echo = cmp.Or(known.Echo, other.Echo)
	known.Turn = cmp.Or(known.Turn, other.Turn)
	known.Call = cmp.Or(known.Call, other.Call)
	known.Model = cmp.Or(known.Model, other.Model)
	known.Text = cmp.Or(known.Text, other.Text)
	if len(other.Summary.Text) > len(known.Summary.Text) {
		known.Summary = other.Summary
	}
	known.Parent = cmp.Or(known.Parent, other.Parent)
	known.Work = mergeWork(known.Work, other.Work)
	if known.Run != nil && other.Run != nil {
		mergeRun(known.Run, other.Run, isTranscribed)
	}
	if known.Edit != nil && other.Edit != nil && known.Edit.Omitted == "" && fullness(other.Edit) > fullness(known.Edit) {
		known.Edit = other.Edit
		known.Project = other.Project
	}
}

func mergeRun(known, other *event.Run, otherIsTranscribed bool) {
	known.Tool = cmp.Or(known.Tool, other.Tool)
	known.Class = cmp.Or(known.Class, other.Class)
	if len(known.Paths) == 0 {
		known.Paths = other.Paths
	}
	known.Input = cmp.Or(known.Input, other.Input)
	if len(other.Output.Text) > len(known.Output.Text) {
		known.Output = other.Output
		known.Verdict = cmp.Or(other.Verdict, known.Verdict)
	}
	known.Verdict = cmp.Or(known.Verdict, other.Verdict)
	known.Cut = known.Cut || other.Cut
	ended := func(status event.Status) bool { return status != "" && status != event.Running }
	if known.Status == "" || ended(other.Status) && (otherIsTranscribed || !ended(known.Status)) {
		known.Status = other.Status
	}
}

func fullness(edit *event.Edit) (n int) {
	for _, content := range []*event.Blob{edit.Before, edit.After} {
		if content != nil {
			n += 4
		}
	}
	if len(edit.Hunks) > 0 {
		n++
		if edit.Hunks[0].NewStart > 0 {
			n++
		}
	}
	return n
}

func mergeWork(known, other *event.Work) *event.Work {
	if known == nil || other == nil {
		return cmp.Or(known, other)
	}
	merged := &event.Work{
		Started:  firstItems(known.Started),
		Ended:    mergeTaskIDs(known.Ended, other.Ended),
		Stopped:  mergeTaskIDs(known.Stopped, other.Stopped),
		Complete: known.Complete || other.Complete,
	}
	for _, task := range firstItems(other.Started) {
		if !slices.ContainsFunc(merged.Started, func(t event.Task) bool { return t.ID == task.ID }) {
			merged.Started = append(merged.Started, task)
		}
	}
	return merged
}

func mergeTaskIDs(known, other []string) []string {
	merged := firstItems(known)
	for _, id := range firstItems(other) {
		if !slices.Contains(merged, id) {
			merged = append(merged, id)
		}
	}
	return merged
}
