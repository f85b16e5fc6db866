// Package checkstest gives tests the output of runners, with what it should read as.
//
// The files in testdata/recorded were taken from the real programs, on a project of
// two tests, with its folders renamed. Those in testdata/written were not. Each sample is a line
// "#### verdict exit-code $ command", where the code may be missing, then a line
// "#### name" for each failing test, and then the output.
package checkstest

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

//go:embed testdata
var files embed.FS

// Sample is one run.
type Sample struct {
	File, Command, Output string
	// ExitCode is empty if it is not known.
	ExitCode string
	Verdict  event.Verdict
	// Tests are those that failed.
	Tests []string
}

// Samples lists every sample.
func Samples() (all []Sample) {
	names, _ := fs.Glob(files, "testdata/*/*.txt")
	for _, name := range names {
		content, _ := files.ReadFile(name) // it is embedded
		_, samples, _ := strings.Cut(string(content), "\n")
		for line := range strings.Lines(samples) {
			header, isHeader := strings.CutPrefix(strings.TrimSpace(line), "#### ")
			result, command, opens := strings.Cut(header, " $ ")
			verdict, code, _ := strings.Cut(result, " ")
			switch {
			case isHeader && opens:
				all = append(all, Sample{File: name, Command: command, ExitCode: code, Verdict: event.Verdict(strings.TrimPrefix(verdict, "none"))})
			case isHeader:
				all[len(all)-1].Tests = append(all[len(all)-1].Tests, header)
			default:
				all[len(all)-1].Output += line
			}
		}
	}
	return all
}
