package api

import "testing"

func TestWhatAReasonQuotesIsNotSaidAgain(t *testing.T) {
	reasons := []Reason{{Text: "Round once, on the total."}, {Text: "Floats drift."}}
	for words, want := range map[string]string{
		"": "",
		"Floats drift.\nRound once, on the total.": "",
		"Floats drift. Use cents.":                 "[…] Use cents.",
		"Round once, on […] and add a test.":       "[…] and add a test.",
		"once":                                     "once",
		"…on the total.":                           "",
		"Add tax […] and a test.":                  "Add tax […] and a test.",
	} {
		if got := Unquoted(words, reasons); got != want {
			t.Errorf("%q became %q, want %q", words, got, want)
		}
	}
}
