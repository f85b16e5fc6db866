// Package checkstest gives tests the output of runners, with what it should read as.
package checkstest

import (
	_ "embed"
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

//go:embed testdata/runs.txt
var runs string

// Sample is one run.
type Sample struct {
	Command, Output string
	Verdict         event.Verdict
	// Tests are those that failed.
	Tests []string
}

// Samples lists every sample.
func Samples() []Sample {
	var all []Sample
	for line := range strings.Lines(runs) {
		header, isHeader := strings.CutPrefix(strings.TrimSpace(line), "#### ")
		verdict, command, opens := strings.Cut(header, " $ ")
		switch {
		case isHeader && opens:
			all = append(all, Sample{Command: command, Verdict: event.Verdict(strings.TrimPrefix(verdict, "none"))})
		case isHeader:
			all[len(all)-1].Tests = append(all[len(all)-1].Tests, header)
		case len(all) > 0:
			all[len(all)-1].Output += line
		}
	}
	return all
}
