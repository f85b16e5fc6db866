package api

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/store/event"
)

// Search finds entries by their words.
const Search Method[SearchArgs, Found] = "search"

// SearchArgs are the arguments of mindlog_search.
type SearchArgs struct {
	Query string `json:"query" jsonschema:"A question, words, a path or an error. Put an exact phrase in double quotes."`
	Limit int    `json:"limit,omitzero" jsonschema:"How many entries."`
	Filter
	Narrow
	Cursor string `json:"cursor,omitzero" jsonschema:"A next_cursor."`
	Detail Detail `json:"detail,omitzero" jsonschema:"brief, or full for whole texts."`
}

// Hit is an entry that matches a query.
type Hit struct {
	Entry
	// Marks are the ranges of characters in the snippet that match, each a start and an end.
	Marks [][]int `json:"marks,omitempty"`
	// Repeats counts the like hits that a brief answer has folded into this one.
	Repeats int  `json:"repeats,omitzero"`
	Fix     *Fix `json:"fix,omitzero"`
}

// Fix is what the record proves to have made a failure good: some edits, or a command.
type Fix struct {
	SessionID string `json:"session_id"`
	// ID is the run that succeeded.
	ID      string   `json:"id"`
	Reasons []Reason `json:"reasons,omitempty"`
	// Diff has the lines that the edits removed and added, under their paths.
	Diff string `json:"diff,omitzero"`
	// Command worked Instead of the failed one, or else was run before that one worked.
	Command string `json:"command,omitzero"`
	Instead bool   `json:"instead,omitzero"`
}

func (f *Fix) render(p *render.Page) {
	how := "It passed after these edits"
	if f.Instead {
		how = "This worked instead"
	} else if f.Command != "" {
		how = "It passed after this"
	}
	p.Line("  ", render.Green.On(how), render.Dim.On(" ["+f.ID+"]"), ":")
	renderReasons(p, f.Reasons)
	field(p, "diff", render.Green, f.Diff)
	field(p, "command", render.Green, f.Command)
}

// Found is the answer to a search, best first.
type Found struct {
	Entries    []Hit  `json:"entries,omitempty"`
	NextCursor string `json:"next_cursor,omitzero"`
	// Notice says what was guessed or left out.
	Notice string `json:"notice,omitzero"`
}

// Render writes each hit as a line that places it, and its snippet.
func (f Found) Render(p *render.Page) {
	if f.Notice != "" {
		p.Hang(render.Dim.On(f.Notice))
	}
	if len(f.Entries) == 0 {
		return
	}
	for _, hit := range f.Entries {
		hit.render(p)
		if hit.Fix != nil {
			hit.Fix.render(p)
		}
		p.Line()
	}
	if p.ForAgent {
		renderCursor(p, f.NextCursor, "")
		p.Line("mindlog_read opens the conversation at a hit (around=ID), or one entry whole (id=ID).")
	} else {
		p.Line(render.Dim.On(`"mindlog log --around ID" opens the conversation at a hit; --id shows one entry whole.`))
	}
}

func (h Hit) render(p *render.Page) {
	day, rest, more := strings.Cut(h.Heading(p), " · ")
	place := day + " " + h.At.Local().Format(time.TimeOnly)
	if more {
		place += " · " + rest
	}
	if h.Subagent != "" {
		place += " · subagent"
	}
	if h.Repeats > 0 {
		place += fmt.Sprintf(" · %d more like it", h.Repeats)
	}
	p.Line(h.Ink().On(fmt.Sprintf("%-7s", h.Kind)), " [", h.ID, "] ", render.Dim.On(place))
	field(p, "stopped", render.Dim, h.Stopped)
	if h.Kind == event.Did || h.Snippet == "" {
		text := strings.ReplaceAll(h.Text, "\n\n", "\n") + h.ending() // a blank line ends a hit
		if strings.Contains(text, h.Snippet) && !p.Colour {
			p.Hang(render.Plain.On(text), "  ")
			return
		}
		p.Hang(render.Dim.On(text), "  ")
	}
	offset := 0
	for _, row := range render.Wrap(h.Snippet, p.Width-2) {
		parts := []any{"  "}
		for _, piece := range h.Pieces(row, offset) {
			ink := render.Plain
			if piece.Match {
				ink = render.Bold + ";" + render.Yellow
			}
			parts = append(parts, ink.On(piece.Text))
		}
		p.Line(parts...)
		offset += utf8.RuneCountInString(row) + 1
	}
}

// Piece is a part of a snippet that matches the query, or one between matches.
type Piece struct {
	Text  string
	Match bool
}

// Pieces splits a row of the snippet that begins at offset.
func (h Hit) Pieces(row string, offset int) (pieces []Piece) {
	if len(h.Marks) == 0 {
		return []Piece{{Text: row}}
	}

	runes := []rune(row)
	done := 0
	for _, mark := range h.Marks {
		start := max(mark[0]-offset, done)
		end := min(mark[1]-offset, len(runes))
		if start < end {
			pieces = append(pieces, Piece{Text: string(runes[done:start])}, Piece{string(runes[start:end]), true})
			done = end
		}
	}
	return append(pieces, Piece{Text: string(runes[done:])})
}
