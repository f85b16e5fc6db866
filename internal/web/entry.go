package web

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store/event"
)

// whole is an entry that is open, its texts split at the words of a search.
type whole struct {
	api.OpenEntry
	Words, In, Out []piece
}

// piece is a match, or the text between two. The Best match is the one to scroll to.
type piece struct {
	Text        string
	Match, Best bool
}

// Shown are the changes that have their diff.
func (w whole) Shown() []api.Change { return w.Changes[:min(len(w.Changes), api.ChangesWithDiffs)] }

// Listed are the other changes.
func (w whole) Listed() []api.Change { return w.Changes[len(w.Shown()):] }

// RepeatsDiffs reports a long input that the diffs show better, and in which a search found nothing.
func (w whole) RepeatsDiffs() bool {
	const long = 300
	return len(w.Changes) > 0 && len(w.Input) > long && len(w.In) == 1
}

func (v *viewer) entry(ctx context.Context, p *page) error {
	open, err := v.openEntry(ctx, p.Query.Get("id"), strings.Fields(p.Query.Get("mark")))
	if err != nil {
		return err
	}
	p.show("Entry", "entry", open)
	if p.part {
		p.view = "whole"
	}
	return nil
}

func (v *viewer) openEntry(ctx context.Context, id string, marks []string) (*whole, error) {
	entry, err := api.ViewEntry.Call(ctx, v.client, id)
	if err != nil {
		return nil, err
	}
	w := &whole{OpenEntry: entry, In: split(verbatim(entry.Input), marks), Out: split(visible(entry.Output), marks)}
	if entry.Kind != event.Did {
		w.Words = split(visible(entry.Text), marks)
	}
	markBest(w.Words, w.Out, w.In)
	return w, nil
}

// open fills in the rows that the URL names as open.
func (v *viewer) open(ctx context.Context, p *page, rows []row) (err error) {
	for i, r := range rows {
		if p.Has("open", r.ID) && err == nil {
			rows[i].Open, err = v.openEntry(ctx, r.ID, strings.Fields(r.Marks))
		}
	}
	return err
}

// split divides a text at each of some words, in any case, except in the middle of another word.
func split(s string, words []string) (pieces []piece) {
	const mostWords = 50
	var patterns []string
	for _, word := range words[:min(len(words), mostWords)] {
		patterns = append(patterns, regexp.QuoteMeta(word))
	}
	pattern, err := regexp.Compile("(?i)" + strings.Join(patterns, "|"))
	if err != nil || len(words) == 0 { // only words that are not UTF-8 fail
		return []piece{{Text: s}}
	}
	pattern.Longest()

	done := 0
	for _, match := range pattern.FindAllStringIndex(s, -1) {
		before, _ := utf8.DecodeLastRuneInString(s[:match[0]])
		first, _ := utf8.DecodeRuneInString(s[match[0]:])
		if !unicode.IsLower(before) || !unicode.IsLower(first) {
			pieces = append(pieces, piece{Text: s[done:match[0]]}, piece{Text: s[match[0]:match[1]], Match: true})
			done = match[1]
		}
	}
	return append(pieces, piece{Text: s[done:]})
}

// markBest chooses the match that the most different words follow closely.
func markBest(texts ...[]piece) {
	const reach = 200
	var best *piece
	most := 0
	for _, pieces := range texts {
		for i := 1; i < len(pieces); i += 2 {
			var words []string
			length := 0
			for _, next := range pieces[i:] {
				if next.Match && !slices.Contains(words, strings.ToLower(next.Text)) {
					words = append(words, strings.ToLower(next.Text))
				}
				length += len(next.Text)
				if length > reach {
					break
				}
			}
			if len(words) > most {
				most = len(words)
				best = &pieces[i]
			}
		}
	}
	if best != nil {
		best.Best = true
	}
}
