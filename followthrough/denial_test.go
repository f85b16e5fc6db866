package followthrough_test

import (
	"slices"
	"testing"

	"github.com/mindlog/mindlog/followthrough"
	"github.com/mindlog/mindlog/store/event"
)

func TestAClaimIsDeniedOnlyByACheckThatBearsOnIt(t *testing.T) {
	var (
		redTests   = followthrough.Check{ID: "red tests", Command: "make", Verdict: event.Fail, Failing: []string{"TestCart"}}
		greenTests = followthrough.Check{ID: "green tests", Command: "go test ./...", Verdict: event.Pass}
		redLint    = followthrough.Check{ID: "red lint", Command: "golangci-lint run", Verdict: event.Fail}
		greenLint  = followthrough.Check{ID: "green lint", Command: "golangci-lint run", Verdict: event.Pass}
		redBuild   = followthrough.Check{ID: "red build", Command: "cargo build", Verdict: event.Fail}
		greenBuild = followthrough.Check{ID: "green build", Command: "cargo build", Verdict: event.Pass}
		redScript  = followthrough.Check{ID: "red script", Command: "./ci.sh", Verdict: event.Fail}
	)
	type newestFirst = []followthrough.Check
	for _, c := range []struct {
		subject followthrough.Subject
		checks  newestFirst
		want    string
	}{
		{followthrough.Tests, nil, ""},
		{followthrough.Tests, newestFirst{redTests, greenTests}, "red tests"},
		{followthrough.Tests, newestFirst{greenTests, redTests}, ""},
		{followthrough.Tests, newestFirst{greenLint, greenBuild, redTests}, "red tests"},
		{followthrough.Tests, newestFirst{redLint, greenTests}, ""},
		{followthrough.Tests, newestFirst{redBuild, greenTests}, "red build"},
		{followthrough.Tests, newestFirst{greenBuild, redBuild, greenTests}, ""},
		{followthrough.Tests, newestFirst{redScript}, "red script"},
		{followthrough.Build, newestFirst{redTests, redBuild}, ""},
		{followthrough.Lint, newestFirst{greenTests, redLint}, "red lint"},
		{followthrough.Everything, newestFirst{redLint, greenTests}, "red lint"},
	} {
		got, denied := followthrough.Claim{Subject: c.subject}.DeniedBy(slices.Values(c.checks))
		if got.ID != c.want || denied != (c.want != "") {
			t.Errorf("a claim about %s after %v is denied by %q, want %q", c.subject, c.checks, got.ID, c.want)
		}
	}
}
