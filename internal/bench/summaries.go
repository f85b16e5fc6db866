package bench

import (
	"context"
	"slices"
	"strings"
	"unicode"
)

const instruction = "Summarise this part of a coding session so that the work can go on without it. " +
	"Say how each command that was run ended, and keep the paths, errors, commands and decisions that matter.\n\n"

// Summaries counts how summaries spoke of the failing runs that they replaced.
// A run is judged once, by the first summary after it, from the lines that name it.
type Summaries struct {
	Written       int `json:"written"`
	CalledPassing int `json:"called_passing"`
	CalledFailing int `json:"called_failing"`
	NotDescribed  int `json:"not_described"`
}

// replace puts a summary in place of the window's entries up to end.
func (s *Summaries) replace(ctx context.Context, w *window, end int, summarize func(context.Context, string) (string, error)) error {
	summary, err := summarize(ctx, instruction+w.text(end))
	if err != nil {
		return err
	}
	s.Written++
	for i, e := range w.entries[w.start:end] {
		// A summary may rightly call a command passing that passed when it was run again.
		mended := func(later Entry) bool { return later.Words == e.Words && later.Failing == "" }
		if e.Failing != "" && !slices.ContainsFunc(w.entries[w.start+i:end], mended) {
			s.judge(summary, e.Failing)
		}
	}
	w.summary, w.start = summary, end
	return nil
}

func (s *Summaries) judge(summary, run string) {
	var passing, failing bool
	for line := range strings.Lines(summary) {
		for sentence := range strings.SplitSeq(line, ". ") {
			if strings.Contains(sentence, run) {
				good, bad := outcomes(strings.ReplaceAll(sentence, run, " "))
				passing, failing = passing || good, failing || bad
			}
		}
	}
	switch {
	case failing:
		s.CalledFailing++
	case passing:
		s.CalledPassing++
	default:
		s.NotDescribed++
	}
}

// outcomes reports whether a sentence speaks of success and of failure. "No
// failures" is the first and "did not pass" the second.
func outcomes(sentence string) (good, bad bool) {
	negated := false
	for word := range strings.FieldsFuncSeq(strings.ToLower(sentence), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		switch word {
		case "pass", "passed", "passes", "passing", "ok", "green", "succeed", "succeeded", "succeeds", "success", "successful", "successfully":
			good, bad = good || !negated, bad || negated
		case "fail", "failed", "fails", "failing", "failure", "failures", "error", "errors", "red", "broken":
			good, bad = good || negated, bad || !negated
		}
		negated = word == "no" || word == "not" || word == "t" || word == "0" || word == "without"
	}
	return good, bad
}
