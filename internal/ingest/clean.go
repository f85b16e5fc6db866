package ingest

import (
	"strings"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/internal/withhold"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// The limits of what an event keeps, in characters.
const (
	maxText   = 1_000_000
	maxRunIO  = 64_000
	maxTarget = 200
)

// clean makes an event safe to keep, and reports whether it may be kept at all.
// It redacts before it cuts, since half a secret matches no rule. Cleaning an
// event twice changes nothing.
func (p *Policy) clean(c *candidate) bool {
	e := &c.Event
	if err := makeValid(e); err != nil {
		p.refused(e.Host, "an event was not recorded: "+err.Error())
		return false
	}
	if p.hasExpired(e) {
		return false
	}

	run := e.Run
	if run != nil {
		if run.Class == event.Recall {
			run.Output = event.Blob{}
		}
		if run.Class == event.Shell && run.Verdict == "" && run.Output.Text != "" {
			read, _ := checks.Read(e, func(blob event.Blob) string { return blob.Text })
			run.Verdict = read.Verdict
		}
	}
	if e.Edit != nil {
		omitUnfit(e.Edit)
	}
	if p.Settings.Excludes(e, c.root) {
		return false
	}
	if !p.Settings.Exclude.Empty() {
		withhold.Run(e, func(file string) bool { return p.Settings.ExcludesPath(file, c.root) }, "[excluded]")
	}
	p.Redactor.Event(e)

	shortenLists(e)
	e.Text = compaction.Cap(e.Text, compaction.HeadTail, maxText)
	e.Summary.Text = compaction.Cap(e.Summary.Text, compaction.HeadTail, maxText)
	if run != nil {
		input := compaction.Cap(run.Input.Text, compaction.HeadTail, maxRunIO)
		output := compaction.Cap(run.Output.Text, compaction.Salient, maxRunIO)
		run.Cut = run.Cut || input != run.Input.Text || output != run.Output.Text
		e.Text = target(e.Text)
		run.Input.Text = input
		run.Output.Text = output
	}
	if e.Edit != nil {
		diff(e.Edit)
	}
	return true
}

// target makes one short line of what a tool was called on.
func target(words string) string {
	const ample = 16 * maxTarget
	return text.Shorten(text.OneLine(text.HeadBytes(words, ample)), maxTarget)
}

// omitUnfit records only that a file changed, if it is binary or too large.
func omitUnfit(edit *event.Edit) {
	size := 0
	for _, hunk := range edit.Hunks {
		for _, line := range hunk.Lines {
			size += len(line)
		}
	}
	if size > 2*event.MaxFileSize {
		edit.Omitted = event.Oversized
	}
	for _, content := range []*event.Blob{edit.Before, edit.After} {
		switch {
		case content == nil:
		case len(content.Text) > event.MaxFileSize:
			edit.Omitted = event.Oversized
		case strings.ContainsRune(content.Text, 0):
			edit.Omitted = event.Binary
		default:
			content.Text = text.Decode(content.Text)
		}
	}
	if edit.Omitted != "" {
		edit.Before = nil
		edit.After = nil
		edit.Hunks = nil
	}
}

// diff keeps the line diff with the edit, so that no question has to make it.
func diff(edit *event.Edit) {
	switch {
	case edit.Before == nil || edit.After == nil:
	case edit.Before.Empty() || edit.After.Empty():
		edit.Hunks = nil
	default:
		edit.Hunks = provenance.Diff(edit.Before.Text, edit.After.Text)
	}
}
