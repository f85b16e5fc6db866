package claudecode

import (
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
)

// askTool puts questions with a choice of answers to the person.
const askTool = "AskUserQuestion"

func questionsIn(args adapt.Object) string {
	var questions []string
	for _, item := range args.Get("questions").List() {
		questions = append(questions, item.Object().Text("question"))
	}
	return adapt.Short(adapt.Join(" ", questions...))
}

// answersIn gives a line to each question and its answer, which means little alone.
func answersIn(r result) string {
	var lines []string
	notes := r.detail.Get("annotations").Object()
	for _, answer := range r.detail.Get("answers").Object() {
		if words := adapt.Join("; ", answer.Value.Text(), notes.Get(answer.Name).Object().Text("notes")); words != "" {
			lines = append(lines, answer.Name+" → "+words)
		}
	}
	if lines != nil {
		return strings.Join(lines, "\n")
	}
	// Without the structured result, they stand as "question"="answer" in the host's sentence.
	_, pairs, _ := strings.Cut(r.output, `: "`)
	pairs, _, found := strings.Cut(pairs, `". You can now continue`)
	if !found {
		return ""
	}
	return strings.NewReplacer(`"="`, " → ", `", "`, "\n").Replace(pairs)
}
