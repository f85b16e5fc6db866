package adapt

import (
	"cmp"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/text"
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
		return &event.Blob{Text: text.Decode(*content)}
	}
	edit.Before, edit.After = blob(before), blob(after)
	if edit.Omitted != "" {
		edit.Before, edit.After = nil, nil
	}
	return edit
}

// Observed makes the edit of a file that hooks read before and after a call, if
// the two readings differ.
func Observed(before, after capture.File) (_ event.Edit, changed bool) {
	edit := Whole(event.Modify, after.Path, &before.Text, &after.Text)
	switch {
	case !before.Exists && !after.Exists:
		return edit, false
	case !before.Exists:
		edit.Op = event.Create
	case !after.Exists:
		edit.Op = event.Delete
	case before.Path != after.Path:
		edit.Op, edit.From = event.Rename, before.Path
	case before.Text == after.Text && after.Omitted == "" && before.Omitted == "":
		return edit, false
	}
	if omitted := cmp.Or(after.Omitted, before.Omitted); omitted != "" {
		edit.Omitted, edit.Before, edit.After = omitted, nil, nil
	}
	return edit, true
}

// Find returns a hook's reading of a file.
func Find(files []capture.File, path string) (capture.File, bool) {
	for _, file := range files {
		if file.Path == path {
			return file, true
		}
	}
	return capture.File{}, false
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
	return event.Hunk{Partial: true, Lines: align(Lines(old), Lines(replacement))}
}

// align is the line diff of a and b, with all their common lines as context.
func align(a, b []string) []string {
	var lines []string
	common := commonLengths(a, b)
	for i, j := 0, 0; i < len(a) || j < len(b); {
		switch {
		case i < len(a) && j < len(b) && a[i] == b[j]:
			lines = append(lines, " "+a[i])
			i, j = i+1, j+1
		case j == len(b) || i < len(a) && (common == nil || common[i+1][j] >= common[i][j+1]):
			lines = append(lines, "-"+a[i])
			i++
		default:
			lines = append(lines, "+"+b[j])
			j++
		}
	}
	return lines
}

// commonLengths tabulates the longest common subsequence of a[i:] and b[j:],
// unless that is too much work. The diff library would do it too, but it slows
// the start of every hook that links it.
func commonLengths(a, b []string) [][]int32 {
	const mostCells = 4 << 20
	if cells := len(a) * len(b); cells == 0 || cells > mostCells {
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
