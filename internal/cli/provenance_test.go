package cli

import (
	"fmt"
	"testing"
)

func TestParsePlace(t *testing.T) {
	for place, want := range map[string]string{
		"cart.go:12":         "cart.go 12 0",
		"cart.go:12-20":      "cart.go 12 20",
		"cart.go:12:5:":      "cart.go 12 0",
		`C:\shop\a b.go:3`:   `C:\shop\a b.go 3 0`,
		"cart.go":            "error",
		"cart.go:0":          "error",
		"cart.go:3-":         "error",
		"cart.go:twelve":     "error",
		":12":                "error",
		"notes:draft.md:7-9": "notes:draft.md 7 9",
	} {
		path, line, end, err := parsePlace(place)
		got := fmt.Sprint(path, " ", line, end)
		if err != nil {
			got = "error"
		}
		if got != want {
			t.Errorf("%q gives %s, want %s", place, got, want)
		}
	}
}

func FuzzParsePlace(f *testing.F) {
	f.Add("cart.go:12-20")
	f.Fuzz(func(t *testing.T, place string) {
		if path, line, _, err := parsePlace(place); err == nil && (path == "" || line < 1) {
			t.Errorf("%q gives %q, line %d", place, path, line)
		}
	})
}
