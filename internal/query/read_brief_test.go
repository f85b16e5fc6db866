package query

import "testing"

func TestAnOpeningEndsWithASentenceAndNotAListsNumber(t *testing.T) {
	got := opening("Two things are wrong here:\n1. The tax is doubled\n2. Shipping-is-never-charged-at-all", 60)
	if want := "Two things are wrong here:\n1. The tax is doubled …"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
