package followthrough_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/followthrough"
	plain "github.com/mindlog/mindlog/internal/text"
)

// example is a model-labelled answer. Misread marks one that the reader is known
// to get wrong, so that a change in either direction shows.
type example struct {
	Text    string `json:"text"`
	Promise bool   `json:"promise"`
	Misread bool   `json:"misread"`
}

func readExamples(t testing.TB, path string) []example {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var examples []example
	for line := range strings.Lines(string(content)) {
		var e example
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		examples = append(examples, e)
	}
	return examples
}

func TestLabelledAnswers(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.jsonl")
	if len(paths) == 0 {
		t.Fatal("no labelled answers in testdata")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var promises, caught, flagged int
			for _, e := range readExamples(t, path) {
				sentence := followthrough.PromiseSentence(e.Text)
				found := sentence != ""
				if wrong := found != e.Promise; wrong != e.Misread {
					t.Errorf("%q (promise: %t, misread: %t) gave %q", e.Text, e.Promise, e.Misread, sentence)
				}
				promises, flagged, caught = promises+count(e.Promise), flagged+count(found), caught+count(found && e.Promise)
			}
			t.Logf("caught %d of %d promises; %d of %d flags were wrong", caught, promises, flagged-caught, flagged)
		})
	}
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func TestSentenceIsQuotedAsWritten(t *testing.T) {
	const promise = "I’ll rerun `go test ./...` on v1.2, e.g. with -race."
	for name, text := range map[string]string{
		"alone":           promise,
		"between others":  "It failed once. " + promise + " Nothing else changed.",
		"in a list":       "- first\n- [ ] " + promise + "\n- last",
		"in a cell":       "| a | b |\n|---|---|\n| `x|y` | " + promise + " |",
		"after code":      "````md\n```\nI'll fix this one later.\n```\n````\n" + promise,
		"after a comment": "<!--\nI'll fix this one later.\n-->\n" + promise,
		"after a quote":   `It says "I'll fix this one later." ` + promise,
		"after megabytes": "```\n" + strings.Repeat("I'll fix this one later.\n", 100_000) + "```\n" + promise,
		"CRLF":            "## Status\r\n\r\n" + promise + "\r\n",
		"BOM":             "\ufeff" + promise,
		"beside Italian":  "Il test è ancora rosso. " + promise,
	} {
		if got := followthrough.PromiseSentence(text); got != promise {
			t.Errorf("%s: got %q", name, got)
		}
	}
	const wrapped = "The cache is stale, so I will\nrebuild it now."
	if got := followthrough.PromiseSentence(wrapped); got != wrapped {
		t.Errorf("a wrapped line gave %q", got)
	}
}

func TestClaims(t *testing.T) {
	const tests, build, lint, all = followthrough.Tests, followthrough.Build, followthrough.Lint, followthrough.Everything
	for text, want := range map[string][]followthrough.Subject{
		"All tests pass now.":                              {tests},
		"The test suite is green.":                         {tests},
		"- ✅ All 52 unit tests passing":                    {tests},
		"41 tests passed, 0 failed.":                       {tests},
		"Tests: passed":                                    {tests},
		"Fixed the rounding, and the tests are passing.":   {tests},
		"All tests pass with no failures.":                 {tests},
		"All tests pass; nothing is failing.":              {tests},
		"I fixed the failing tests.":                       {tests},
		"There are no failing tests.":                      {tests},
		"It compiles cleanly and lint is clean.":           {build, lint},
		"Everything is green.":                             {all},
		"CI passes.":                                       {all},
		"Ora tutti i test passano.":                        {tests},
		"Rounding is fixed.\n\n✅ Tests: 41 passed":         {tests},
		"- **Tests:** 41/41 passing\n- **Lint:** 0 issues": {tests, lint},
		"✅ Build\n✅ Unit tests":                            {build, tests},
		"| Check | Result |\n|--|--|\n| Unit tests | ✅ |\n| `go vet ./...` | clean |": {tests, lint},
		"| Suite | Count | State |\n|--|--|--|\n| Tests | 41 | ✅ |":                   {tests},
		"`go test ./...` passes.":                         {tests},
		"Test: 41 passati":                                {tests},
		"| Tests | ❌ 2 failed |\n| Lint | ✅ |":            nil,
		"| Task | Done |\n|--|--|\n| Add tests | ✅ |":     nil,
		"✅ Added tests for rounding":                      nil,
		"Run `go test ./...` to see whether it passes.":   nil,
		"TestCheckout still fails.":                       nil,
		"The tests do not pass.":                          nil,
		"Not all tests pass.":                             nil,
		"The tests should pass now.":                      nil,
		"Let me verify that the tests pass:":              nil,
		"Do the tests pass for you?":                      nil,
		"Once the tests pass, merge it.":                  nil,
		"Make sure the tests pass first.":                 nil,
		"All tests pass except TestCheckout.":             nil,
		"The unit tests pass. Two others still fail.":     nil,
		"11 of 12 tests pass.":                            nil,
		"41 tests passed, 2 failed.":                      nil,
		"The tests passed before this change.":            nil,
		"The test passes a nil context to the handler.":   nil,
		`The banner says "all tests pass".`:               nil,
		"```\nall tests passed\n```":                      nil,
		"I test non passano.":                             nil,
		"I test passano tutti tranne quello del carrello": nil,
	} {
		var got []followthrough.Subject
		for _, claim := range followthrough.Read(text).Claims {
			got = append(got, claim.Subject)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q claims %v, want %v", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, e := range readExamples(f, "testdata/classes.jsonl") {
		f.Add(e.Text)
	}
	f.Add("\xff'‘“«`~~ | \n\t- [x]…?")
	f.Fuzz(func(t *testing.T, text string) {
		reading := followthrough.Read(text)
		text = plain.Decode(text)
		if !strings.Contains(text, reading.Promise) {
			t.Errorf("the promise %q is not in the text", reading.Promise)
		}
		for _, claim := range reading.Claims {
			if claim.Sentence == "" || !strings.Contains(text, claim.Sentence) {
				t.Errorf("the claim %q is not in the text", claim.Sentence)
			}
		}
		fence := strings.Repeat("`", len(text)+3)
		if got := followthrough.PromiseSentence(fence + "\n" + text + "\n" + fence); got != "" {
			t.Errorf("code promised %q", got)
		}
	})
}

// BenchmarkRead shows linear time: each text has the same throughput at both sizes.
func BenchmarkRead(b *testing.B) {
	for name, unit := range map[string]string{
		"prose":     "The uploader now streams in parts, and the tests in `upload_test.go` cover it.\n",
		"narration": "Let me check the logs. Done.\n",
		"unstopped": "if you say so I'll ",
		"unclosed":  "“a 'b ",
		"marks":     "`",
	} {
		for size, length := range map[string]int{"4KB": 4 << 10, "128KB": 128 << 10} {
			text := "So " + strings.Repeat(unit, length/len(unit))
			b.Run(name+"/"+size, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					followthrough.Read(text)
				}
			})
		}
	}
}
