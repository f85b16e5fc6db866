package query

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// A brief page has briefEntryChars for each entry that was asked for, and at least leastEntries.
	briefEntryChars = 148
	usualEntries    = 40
	leastEntries    = 15
	// shortSubagent is enough of a subagent's id to tell it from the others of a page.
	shortSubagent = 8
)

// briefChars is the room of each kind of entry. What a person said is worth the most.
var briefChars = map[event.Kind]int{event.Heard: 500, event.Note: 500, event.Said: 320, event.Woke: 240, event.Thought: 200, event.Did: 130}

// briefEntry says what an entry is in few words: the opening of a text, or a call and how it failed.
func (q *Query) briefEntry(record *store.Record) api.Entry {
	entry := q.entry(&record.Event, 0)
	entry.At = entry.At.Truncate(time.Second)
	entry.Subagent = text.Tail(entry.Subagent, shortSubagent)
	if record.Run == nil {
		entry.Text = opening(record.Text, briefChars[entry.Kind])
		entry.Truncated = entry.Text != record.Text
		if stopped := q.turns().Stopped(record); stopped != nil {
			entry.Stopped = text.Shorten(q.briefCall(&stopped.Event), 80)
		}
		return entry
	}

	entry.Text = q.briefCall(&record.Event)
	if entry.Status == event.Completed {
		entry.Status = ""
	}
	if fixes.Failed(q.View, &record.Event) {
		entry.Error = text.Shorten(q.fromRoot(complaint(record.Run.Class, q.View.Text(record.Run.Output)), &record.Event), 200)
	}
	return entry
}

func (q *Query) briefCall(e *event.Event) string {
	target := q.fromRoot(e.Text, e)
	if subject := q.commitSubject(e); subject != "" {
		target = "git commit: " + subject
	} else if e.Run.Class == event.Shell && strings.HasSuffix(e.Text, text.Ellipsis) { // a script's first line may say nothing
		script := text.HeadBytes(q.View.Text(e.Run.Input), 4*briefChars[event.Did])
		target = cmp.Or(text.OneLine(strings.ReplaceAll(q.fromRoot(script, e), "\\\n", "")), target)
	}
	return strings.TrimSuffix(text.Shorten(e.Run.Tool+": "+target, briefChars[event.Did]), ": ")
}

// complaint is the line or two of a failed run's output that say what went wrong.
func complaint(class event.Class, output string) string {
	output = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(output), "<tool_use_error>"), "</tool_use_error>")
	if class != event.Shell {
		first, rest, _ := strings.Cut(output, "\n")
		if strings.HasSuffix(first, ":") { // it only announces the cause
			cause, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
			return strings.TrimSpace(first + " " + cause)
		}
		return first
	}
	if lines := checks.Causes(output, 2); len(lines) > 0 {
		return strings.Join(lines, " ")
	}
	return text.OneLine(text.StripEscapes(fixes.LastLine(output)))
}

// fromRoot makes the paths in some words relative to an event's project.
func (q *Query) fromRoot(words string, e *event.Event) string {
	if root := q.root(e.Project); len(root) > 1 {
		return strings.ReplaceAll(words, root+"/", "")
	}
	return words
}

// opening is the beginning of a text in about chars characters, up to the end of a
// sentence or a line if one falls in its later half.
func opening(words string, chars int) string {
	kept := text.FirstWords(words, chars)
	if kept == words {
		return words
	}

	ends := sentenceEnd.FindAllStringIndex(kept, -1)
	if len(ends) > 0 && ends[len(ends)-1][1] > len(kept)/2 {
		kept = strings.TrimSpace(kept[:ends[len(ends)-1][1]]) + " "
	}
	return kept + text.Ellipsis
}

// sentenceEnd passes over the number of a list's item.
var sentenceEnd = regexp.MustCompile(`\D[.!?] |。|\n`)

// briefPage shows as many of count records as fit. The one that was asked for has more
// room, and so has a turn's final answer.
func (q *Query) briefPage(w window, count, limit int) api.Entries {
	const centreChars, answerChars, shortest = 1200, 600, 100
	all := make([]api.Entry, len(w.records))
	for i := range all {
		all[i] = q.briefEntry(&w.records[i])
		record := &w.records[i]
		chars := 0
		switch {
		case i == w.centre && record.Run == nil:
			chars = centreChars
		case record.Kind == event.Said && (i+1 == len(all) || w.records[i+1].Kind == event.Heard):
			chars = answerChars
		default:
			continue
		}
		all[i].Text = opening(record.Text, chars)
		all[i].Truncated = all[i].Text != record.Text
	}

	build := func(n, textLimit int) api.Entries {
		start := w.start(n)
		entries := slices.Clone(all[start : start+n])
		for i := range entries {
			entry := &entries[i]
			if start+i != w.centre && len(entry.Text) > textLimit {
				cut := opening(entry.Text, textLimit)
				entry.Truncated = entry.Truncated || cut != entry.Text
				entry.Text = cut
			}
			if i > 0 && entry.SessionID == all[start+i-1].SessionID && entry.Project == all[start+i-1].Project {
				entry.SessionID = ""
				entry.Host = ""
				entry.Project = ""
			}
		}
		page := w.page(start, entries)
		page.Detail = api.Brief
		return page
	}

	budget := q.within(briefEntryChars * max(limit, usualEntries))
	page := render.Most(budget, count, func(n int) api.Entries { return build(n, centreChars) })
	least := min(count, leastEntries)
	for textLimit := briefChars[event.Heard]; textLimit >= shortest && (len(page.Entries) < least || !render.Fits(page, budget)); textLimit = textLimit * 3 / 4 {
		page = build(least, textLimit)
	}
	return page
}
