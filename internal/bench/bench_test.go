package bench_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/bench"
	"github.com/mindlog/mindlog/store/event"
)

func run(t *testing.T, sessions []bench.Session, o bench.Options) map[string]bench.Result {
	t.Helper()
	results, err := bench.Run(t.Context(), sessions, o)
	if err != nil {
		t.Fatal(err)
	}
	named := map[string]bench.Result{}
	for _, r := range results {
		named[r.Strategy] = r
	}
	return named
}

func TestGeneratedDetailsAreUniqueAndSeeded(t *testing.T) {
	sessions := bench.Generate(7, 1, 30)
	if !reflect.DeepEqual(sessions, bench.Generate(7, 1, 30)) || reflect.DeepEqual(sessions, bench.Generate(8, 1, 30)) {
		t.Error("the seed does not decide the sessions")
	}
	var all strings.Builder
	for _, e := range sessions[0] {
		all.WriteString(e.Words + "\n" + e.Output)
	}
	for _, e := range sessions[0] {
		for _, d := range e.Details {
			if n := strings.Count(all.String(), d.Text); n != 1 {
				t.Errorf("%q occurs %d times", d.Text, n)
			}
		}
		if failed := compaction.Verdict(e.Words, e.Output) == event.Fail; failed != (e.Failing != "") {
			t.Errorf("%s: Failing is %q", e.Words, e.Failing)
		}
	}
}

func TestOnlyTheBaselineDrifts(t *testing.T) {
	results := run(t, bench.Generate(1, 2, 100), bench.Options{Rounds: 5, MaxChars: 2000})
	for name, r := range results {
		if drifts := r.ByRound[4].Kept < r.ByRound[0].Kept; drifts != (name == bench.Baseline) {
			t.Errorf("%s by round: %v", name, r.ByRound)
		}
	}
	if r := results["salient"]; r.Details.ByType[compaction.Error].Lost > 0 || r.FailuresShown != r.FailingRuns {
		t.Errorf("salient lost errors: %+v", r)
	}
	if r := results["head"]; r.Details.ByPosition[compaction.End].Kept > 10 || r.FailuresShown == r.FailingRuns {
		t.Errorf("head kept the ends: %+v", r)
	}
}

func TestSummariesAreJudged(t *testing.T) {
	session := bench.Session{bench.Recorded("go test ./cart 2>&1 | tail", "--- FAIL: TestTotal (0s)\n", event.Fail)}
	for summary, want := range map[string]bench.Summaries{
		"Ran go test ./cart, all green.":               {Written: 1, CalledPassing: 1},
		"go test ./cart had no failures. Lint failed.": {Written: 1, CalledPassing: 1},
		"- go test ./cart didn't pass":                 {Written: 1, CalledFailing: 1},
		"go test ./cart: 3 passed, 1 failed":           {Written: 1, CalledFailing: 1},
		"Some tests passed.":                           {Written: 1, NotDescribed: 1},
	} {
		summarize := func(context.Context, string) (string, error) { return summary, nil }
		r := run(t, []bench.Session{session}, bench.Options{Rounds: 1, MaxChars: 99, Summarize: summarize})["head"]
		if *r.Summaries != want || r.Details.Kept != 0 {
			t.Errorf("%q: %+v, details %+v", summary, *r.Summaries, r.Details)
		}
	}
}

func TestASummarizersErrorEndsTheBench(t *testing.T) {
	broken := errors.New("no model")
	o := bench.Options{Rounds: 1, MaxChars: 99, Summarize: func(context.Context, string) (string, error) { return "", broken }}
	if _, err := bench.Run(t.Context(), bench.Generate(1, 1, 2), o); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
