package compaction_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/compaction"
)

func TestDetails(t *testing.T) {
	for text, want := range map[string][]string{
		"See src/cart.go:12, and README.md.":                          {"path src/cart.go", "path README.md"},
		"\x1b[35mdocs/città.md\x1b[0m and /etc/shop/rates":            {"path docs/città.md", "path /etc/shop/rates"},
		"src/cart.go-12-func Total() in 2025-01-02-notes.md":          {"path src/cart.go", "path 2025-01-02-notes.md"},
		`open src\win\cart.cs`:                                        {`path src\win\cart.cs`},
		"https://example.com/a/b.html and/or 3/4, v1.2.3, res.json()": nil,
		"a.c:1:2: error: no":                                          {"error a.c:1:2: error: no", "path a.c"},
		"  TypeError: x is not a function\r\n":                        {"error TypeError: x is not a function"},
		"[lint] $ shop --check":                                       {"command shop --check"},
		"Run `npm run build`, not `build`.":                           {"command npm run build"},
		"diff --git a/go.mod b/go.mod\n--- a/go.mod\n+++ b/go.mod":    {"path go.mod"},
		"see a/one.go b/two.go":                                       {"path a/one.go", "path b/two.go"},
		"make sure that it costs $ 5":                                 nil,
		"It is slow. We decided to cache rates. Next, tests.":         {"decision We decided to cache rates."},
		"- I’ll use a mutex instead of a channel":                     {"decision I’ll use a mutex instead of a channel"},
		"Have you decided to cache rates?":                            nil,
		"It returns nil instead of an error.":                         nil,
	} {
		var got []string
		for _, d := range compaction.Details(text) {
			got = append(got, string(d.Type)+" "+d.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzDetails(f *testing.F) {
	f.Add(redRun + "\x1b[1mcart/tax.go\x1b[0m: we decided to run `go vet ./...` first.")
	f.Fuzz(func(t *testing.T, output string) {
		for _, d := range compaction.Details(output) {
			if d.Text == "" || !strings.Contains(output, d.Text) {
				t.Errorf("detail %q is not verbatim", d.Text)
			}
		}
	})
}
