package compaction

import (
	"strings"

	"github.com/mindlog/mindlog/compaction/internal/runner"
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
func salient(text string, total, room int) string {
	kept := excerpt{text: text, room: room}
	for rank, spans := range rankLines(text, room) {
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
func rankLines(text string, room int) [ranks][]span {
	var (
		ranked       [ranks][]span
		size         [ranks]int
		seen         [ranks]distinct
		verdict      runner.Line
		sinceFailure = contextLines
	)
	add := func(rank int, s span) {
		if size[rank] < 2*room && seen[rank].add(text[s.start:s.end]) {
			ranked[rank] = append(ranked[rank], s)
			size[rank] += length(text[s.start:s.end])
		}
	}
	for line := range runner.Lines(text) {
		if weight(line) >= weight(verdict) {
			verdict = line
		}
		if line.Test != "" {
			add(rankName, nameSpan(text, line))
		}
		sinceFailure++
		switch near := sinceFailure <= contextLines; {
		case line.Kind == runner.Diagnostic:
			add(rankDiagnostic, lineSpan(text, line))
			sinceFailure = contextLines - 1
		case line.Kind == runner.Failed:
			add(rankFailure, lineSpan(text, line))
		case line.Test != "":
			add(rankFailure, lineSpan(text, line))
			sinceFailure = 0
		case line.Kind == runner.Error && near:
			add(rankExplanation, lineSpan(text, line))
			sinceFailure = 0
		case line.Kind == runner.Error:
			add(rankError, lineSpan(text, line))
		case line.Kind == runner.Passed:
			sinceFailure = contextLines
		case near:
			add(rankContext, lineSpan(text, line))
		}
	}
	if weight(verdict) > 0 {
		add(rankVerdict, lineSpan(text, verdict))
	}
	return ranked
}

// weight orders lines by how well each, alone, shows the verdict of their run.
func weight(line runner.Line) int {
	if line.Kind == runner.Plain || line.Kind == runner.Error {
		return 0
	}
	if line.Kind.Fails() && !line.Loose {
		return int(runner.Failed + line.Kind)
	}
	return int(line.Kind)
}

func lineSpan(text string, line runner.Line) span {
	return span{line.Start, forward(text[:line.End], line.Start, longestFailureLine)}
}

// nameSpan is a test's name, or its whole line where colour codes break up the name.
func nameSpan(text string, line runner.Line) span {
	i := strings.Index(text[line.Start:line.End], line.Test)
	if i < 0 {
		return lineSpan(text, line)
	}
	return span{line.Start + i, line.Start + i + len(line.Test)}
}

// distinctPaths finds the first mention of each path that is not yet kept.
func distinctPaths(kept *excerpt) []span {
	var seen distinct
	for _, s := range kept.spans {
		for path := range pathSpans(kept.text[s.start:s.end]) {
			seen.add(kept.text[s.start+path.start : s.start+path.end])
		}
	}
	var found []span
	wanted := kept.spare()
	for path := range pathSpans(kept.text) {
		if wanted <= 0 {
			break
		}
		if seen.add(kept.text[path.start:path.end]) {
			found = append(found, path)
			wanted -= path.end - path.start
		}
	}
	return found
}
