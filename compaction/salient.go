package compaction

import (
	"strings"

	"github.com/mindlog/mindlog/internal/checks/runner"
	"github.com/mindlog/mindlog/internal/text"
)

const (
	// longestFailureLine keeps one enormous assertion from taking the whole budget.
	longestFailureLine = 300
	// contextLines is how many lines after a failure are taken to explain it.
	contextLines = 4
)

// The ranks of what a salient cap keeps, most wanted first. Tests' bare names
// come before their lines so that a run with very many failures keeps them all.
const (
	rankVerdict = iota
	rankName
	rankFailure
	rankDiagnostic
	rankExplanation
	rankError
	rankContext
	ranks
)

// salient caps a text of total characters to room, plus its marker.
func salient(output string, total, room int) string {
	kept := excerpt{text: output, room: room}
	for rank, spans := range rankLines(output, room) {
		if rank == rankContext {
			kept.growEnds(kept.spare() / 4)
		}
		kept.takeAll(spans)
	}
	kept.growEnds(kept.spare() / 2)
	kept.takeAll(distinctPaths(&kept))
	// Growing over pieces that are already kept costs less than was allowed.
	for range 8 {
		kept.growEnds(kept.spare())
	}
	return kept.render(total)
}

// rankLines finds the lines worth keeping. It stops collecting a rank that
// already overfills the room, so its memory does not grow with the text.
func rankLines(output string, room int) [ranks][]span {
	var (
		ranked       [ranks][]span
		size         [ranks]int
		seen         [ranks]text.Distinct
		verdict      runner.Line
		sinceFailure = contextLines
	)
	add := func(rank int, s span) {
		if size[rank] < 2*room && seen[rank].Add(output[s.start:s.end]) {
			ranked[rank] = append(ranked[rank], s)
			size[rank] += length(output[s.start:s.end])
		}
	}
	for line := range runner.Lines(output) {
		if weight(line) >= weight(verdict) {
			verdict = line
		}
		if line.Test != "" {
			add(rankName, nameSpan(output, line))
		}
		sinceFailure++
		switch near := sinceFailure <= contextLines; {
		case line.Kind == runner.Diagnostic:
			add(rankDiagnostic, lineSpan(output, line))
			sinceFailure = contextLines - 1
		case line.Kind == runner.Failed, line.Kind == runner.Unfinished:
			add(rankFailure, lineSpan(output, line))
		case line.Test != "":
			add(rankFailure, lineSpan(output, line))
			sinceFailure = 0
		case line.Kind == runner.Error && near:
			add(rankExplanation, lineSpan(output, line))
			sinceFailure = 0
		case line.Kind == runner.Error:
			add(rankError, lineSpan(output, line))
		case line.Kind == runner.Passed:
			sinceFailure = contextLines
		case near:
			add(rankContext, lineSpan(output, line))
		}
	}
	if weight(verdict) > 0 {
		add(rankVerdict, lineSpan(output, verdict))
	}
	return ranked
}

// weight orders lines by how well each, alone, shows the verdict of their run.
func weight(line runner.Line) int {
	if line.Kind < runner.Passed || line.Kind == runner.Error {
		return 0
	}
	if line.Kind.Fails() && !line.Has(runner.Loose|runner.Tentative) {
		return int(runner.Failed + line.Kind)
	}
	return int(line.Kind)
}

func lineSpan(output string, line runner.Line) span {
	return span{line.Start, line.Start + len(text.Head(output[line.Start:line.End], longestFailureLine))}
}

// nameSpan is a test's name, or its whole lines where colour codes or line ends break up the name.
func nameSpan(output string, line runner.Line) span {
	if heading := line.Heading; heading.End > 0 {
		return span{heading.Start, heading.End}
	}

	i := strings.Index(output[line.Start:line.End], line.Test)
	if i < 0 {
		return lineSpan(output, line)
	}
	return span{line.Start + i, line.Start + i + len(line.Test)}
}

// distinctPaths finds the first mention of each path that is not yet kept.
func distinctPaths(kept *excerpt) []span {
	var seen text.Distinct
	for _, s := range kept.spans {
		for path := range pathSpans(kept.text[s.start:s.end]) {
			seen.Add(kept.text[s.start+path.start : s.start+path.end])
		}
	}
	var found []span
	wanted := kept.spare()
	for path := range pathSpans(kept.text) {
		if wanted <= 0 {
			break
		}
		if seen.Add(kept.text[path.start:path.end]) {
			found = append(found, path)
			wanted -= path.end - path.start
		}
	}
	return found
}
