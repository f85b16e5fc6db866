package copilot

import (
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// resultOf reads the result of a call, which may be about the shell that it names.
func resultOf(tool, shell, text string) adapt.Result {
	result := adapt.Result{Output: text, Created: tool == "create"} // it refuses to overwrite
	output, ending := cutEnding(text)
	_, code, exited := strings.Cut(ending, exitWords)

	switch {
	case tool == "stop_bash" || tool == "stop_powershell":
		result.Work = adapt.Stopped(shell)
	case exited && (tool == "read_bash" || tool == "read_powershell"):
		result.Work = adapt.Ended(shell)
	case exited && classes[tool] == event.Shell: // a command that fails is a successful call
		result.Output = output
		if code != "0" {
			result.Status = event.Failed
		}
	}
	return result
}

const exitWords = " with exit code "

// cutEnding cuts off the last line of a command's result, in which the host tells how the command stands.
func cutEnding(text string) (output, ending string) {
	start := strings.LastIndex(text, "\n<") + 1
	ending, _, _ = strings.Cut(text[start:], ">")
	return strings.TrimSuffix(text[:start], "\n"), ending
}

// runningShell is the shell in which a command goes on, if its result says that it does.
func runningShell(text string) string {
	_, ending := cutEnding(text)
	_, shell, _ := strings.Cut(ending, "shellId: ")
	if strings.Contains(ending, exitWords) {
		return ""
	}
	return shell[:strings.IndexAny(shell+" ", " ,")]
}
