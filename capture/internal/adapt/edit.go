package adapt

import (
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

// Whole makes the edit of a file from its contents. Nil stands for unknown.
func Whole(op event.Op, path string, before, after *string) event.Edit {
	edit := event.Edit{Op: op, Path: path}
	switch op {
	case event.Create:
		before = new("")
	case event.Delete:
		after = new("")
	}
	blob := func(content *string) *event.Blob {
		switch {
		case content == nil:
			return nil
		case len(*content) > event.MaxFileSize:
			edit.Omitted = event.Oversized
		case strings.IndexByte(*content, 0) >= 0:
			edit.Omitted = event.Binary
		}
		return &event.Blob{Text: strings.TrimPrefix(*content, "\uFEFF")}
	}
	edit.Before, edit.After = blob(before), blob(after)
	if edit.Omitted != "" {
		edit.Before, edit.After = nil, nil
	}
	return edit
}

// Optional is a string's content, or nil for any other value.
func (v Value) Optional() *string {
	if !v.IsString() {
		return nil
	}
	return new(v.Text())
}

// Lines splits a text into lines without their ends.
func Lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
}

// Replacement makes the hunk of an edit that is known only as one string put in
// the place of another. Lines that both have are context.
func Replacement(old, replacement string) event.Hunk {
	a, b := Lines(old), Lines(replacement)
	hunk := event.Hunk{Partial: true}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		hunk.Lines = append(hunk.Lines, " "+a[0])
		a, b = a[1:], b[1:]
	}
	common := commonLengths(a, b)
	for i, j := 0, 0; i < len(a) || j < len(b); {
		switch {
		case i < len(a) && j < len(b) && a[i] == b[j]:
			hunk.Lines = append(hunk.Lines, " "+a[i])
			i, j = i+1, j+1
		case j == len(b) || i < len(a) && (common == nil || common[i+1][j] >= common[i][j+1]):
			hunk.Lines = append(hunk.Lines, "-"+a[i])
			i++
		default:
			hunk.Lines = append(hunk.Lines, "+"+b[j])
			j++
		}
	}
	return hunk
}

// commonLengths tabulates the longest common subsequence of a[i:] and b[j:],
// unless that is too much work. The diff library would do it too, but it slows
// the start of every hook that links it.
func commonLengths(a, b []string) [][]int32 {
	const mostCells = 4 << 20
	if len(a)*len(b) > mostCells {
		return nil
	}
	table := make([][]int32, len(a)+1)
	table[len(a)] = make([]int32, len(b)+1)
	for i := len(a) - 1; i >= 0; i-- {
		table[i] = make([]int32, len(b)+1)
		for j := len(b) - 1; j >= 0; j-- {
			if a[i] == b[j] {
				table[i][j] = table[i+1][j+1] + 1
			} else {
				table[i][j] = max(table[i+1][j], table[i][j+1])
			}
		}
	}
	return table
}
