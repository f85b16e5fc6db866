package fixes

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// fewEdits is how many edits can all be taken for a failure's fix, with no other sign.
const fewEdits = 3

// For narrows the fix of a failure to what the record ties to one of its symptoms, the
// likeliest edit first. It reports false if that leaves nothing.
func (f Fix) For(v *store.View, failure store.Record, s Symptom) (Fix, bool) {
	if len(f.Edits) == 0 {
		return f, true
	}

	if s.Test == "" {
		gone := firstRunWithout(v, failure, s, f.Run)
		f.Edits = prefer(f.Edits, func(e store.Record) bool { return e.Key().Compare(gone) < 0 })
		f.Edits = prefer(f.Edits, func(e store.Record) bool { return path.Base(e.Edit.Path) == s.Unit })
		f.Edits = prefer(f.Edits, func(e store.Record) bool { return bearingOf(e.Edit, "", s.Printed) > 0 })
	} else {
		f.Edits = prefer(f.Edits, func(e store.Record) bool { return !IsTest(e.Edit.Path) })
	}
	if len(f.Edits) > fewEdits {
		names := identifiersIn(s.String())
		f.Edits = slices.DeleteFunc(slices.Clone(f.Edits), func(e store.Record) bool { return bearingOf(e.Edit, names, names) == 0 })
	}
	return f, len(f.Edits) > 0
}

// prefer keeps the edits that fit, if any do.
func prefer(edits []store.Record, fits func(store.Record) bool) []store.Record {
	if !slices.ContainsFunc(edits, fits) {
		return edits
	}
	return slices.DeleteFunc(slices.Clone(edits), func(e store.Record) bool { return !fits(e) })
}

// firstRunWithout is where a failed command first ran without a symptom, though it may
// have failed in another way.
func firstRunWithout(v *store.View, failure store.Record, s Symptom, passed store.Record) store.Key {
	failed := newAttempt(v, failure)
	for run := range v.Events(after(failure, event.Did)) {
		if run.Key().Compare(passed.Key()) >= 0 {
			break
		}
		if run.Run.Class == event.Shell && newAttempt(v, run).repeats(failed) && !slices.ContainsFunc(Symptoms(&run.Event, v.Text), s.Is) {
			return run.Key()
		}
	}
	return passed.Key()
}

// identifiersIn keeps the words that prose does not have: roundHalfUp, max_size and tax.go.
func identifiersIn(line string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(line), func(word string) bool {
		inner := strings.Trim(word[1:], ".,:")
		return !strings.ContainsAny(inner, "_.") && !strings.ContainsFunc(inner, unicode.IsUpper)
	}), " ")
}

// IsTest reports whether a file holds tests, by the usual names.
func IsTest(file string) bool {
	name := path.Base(file)
	stem := strings.TrimSuffix(name, path.Ext(name))
	return text.ContainsAny("/"+file, "/test/", "/tests/", "/__tests__/", "/spec/", "/test_") ||
		slices.ContainsFunc([]string{"_test", ".test", "_spec", ".spec", "Test", "Tests"}, func(ending string) bool { return strings.HasSuffix(stem, ending) })
}

// IsComment reports whether a trimmed line is one in the usual languages.
func IsComment(line string) bool {
	return line == "//" || slices.ContainsFunc([]string{"// ", "/// ", "/*", "* ", "# ", "-- "}, func(mark string) bool { return strings.HasPrefix(line, mark) })
}
