package api

import (
	"testing"

	"github.com/mindlog/mindlog/internal/render"
)

func TestAMapAloneIsNoFruitlessImport(t *testing.T) {
	for want, result := range map[string]Imported{
		"No transcripts found.\n": {},
		"Took /old to be /new.\n": {Maps: []Mapping{{From: "/old", To: "/new"}}},
	} {
		if got := render.Text(result, render.Style{}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
