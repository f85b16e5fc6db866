package followthrough

import (
	"fmt"
	"strings"

	"github.com/mindlog/mindlog/internal/text"
)

const (
	// maxQuoted is how many characters of a sentence or command a nudge repeats.
	maxQuoted = 400
	// maxNamed is how many failing tests a nudge names.
	maxNamed = 10
)

// PromiseNudge is what to tell an agent that made a promise with nothing running.
// It leaves an honest way out, since the reader can be wrong.
func PromiseNudge(sentence string) string {
	return fmt.Sprintf("Your answer says “%s”, but nothing is running, and nothing happens once your turn ends. "+
		"Do that work now, or really launch it and say exactly what is running. "+
		"If it is already done, or must wait for the user, say so plainly.", quoted(sentence))
}

// ClaimNudge is what to tell an agent whose claim of success a check denies.
func ClaimNudge(claim Claim, check Check) string {
	failing := quoted(strings.Join(check.Failing[:min(len(check.Failing), maxNamed)], ", "))
	if len(check.Failing) > maxNamed {
		failing += fmt.Sprintf(" and %d more", len(check.Failing)-maxNamed)
	}
	if len(check.Failing) > 0 {
		failing = " (" + failing + ")"
	}
	return fmt.Sprintf("Your answer says “%s”, but the last run of `%s` failed%s. "+
		"Run it again and report what it shows, or say what still fails.", quoted(claim.Sentence), quoted(check.Command), failing)
}

// quoted puts text on one line of bounded length.
func quoted(s string) string {
	return text.Shorten(text.OneLine(s), maxQuoted)
}
