package provenance

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// A notebook is JSON in which a cell's source is one string, as agents write it, or a
// list of strings, as Jupyter saves it. Both are traced as the list, in one spelling.

// traced returns the lines that are traced for some lines of the file.
func (k *keyer) traced(lines []string) []string {
	if !k.notebook {
		return lines
	}
	var all []string
	for _, text := range lines {
		all = append(all, notebookLines(text)...)
	}
	return all
}

func notebookLines(line string) []string {
	rest := strings.TrimLeft(line, " \t")
	margin := line[:len(line)-len(rest)]
	value, isSource := strings.CutPrefix(rest, `"source":`)
	value = strings.Trim(value, " \t,")

	var text string
	if !strings.HasPrefix(value, `"`) || json.Unmarshal([]byte(value), &text) != nil || text == "" && !isSource {
		return []string{line}
	}
	if text == "" {
		return []string{margin + `"source": []`}
	}

	var lines []string
	for code := range strings.Lines(text) {
		lines = append(lines, margin+" "+strconv.Quote(strings.TrimRight(code, "\r\n")))
	}
	if isSource {
		return slices.Concat([]string{margin + `"source": [`}, lines, []string{margin + "]"})
	}
	return lines
}

// notebookOwners picks, for each line of a notebook, the traced line that answers for
// it: of a whole cell, the newest.
func notebookOwners(traced []*line, lines []string) []*line {
	owners := make([]*line, len(lines))
	for i, text := range lines {
		size := len(notebookLines(text))
		owners[i] = slices.MaxFunc(traced[:size], func(a, b *line) int {
			return cmp.Or(cmp.Compare(a.addedAt(), b.addedAt()), a.weight-b.weight)
		})
		traced = traced[size:]
	}
	return owners
}
