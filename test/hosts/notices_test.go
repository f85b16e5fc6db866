//go:build hosts

package hosts

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAnEarlierSessionsFixIsGivenAfterAFailingCommand(t *testing.T) {
	const reason, fixed = "The rates are kept in basis points, so the scale is ten thousand.", "SCALE=10000"
	eachHost(t, func(a *agent) {
		a.write(filepath.Join(a.project, "check.sh"), "grep -qs 10000 rates.conf || { echo 'error: rates.conf gives no scale for the tariff' >&2; exit 1; }\n")
		check := a.shell("sh check.sh")
		mend := a.writeFile("rates.conf", fixed)
		mend.say = reason
		a.ask("Get the check to pass.", check, mend, check, reply{say: "It passes."})

		a.run("rm", filepath.Join(a.project, "rates.conf"))
		requests := a.ask("Run the check.", check, reply{say: "I see."})
		if len(requests) != 2 || strings.Contains(requests[0], fixed) {
			a.Fatalf("of %d requests, the first must not have the fix and the second must", len(requests))
		}
		a.expectIn("what the model was shown", requests[1], "[mindlog] This failed here before", reason, fixed)

		a.mindlog("import") // some hosts keep the notice as a part of the command's output
		if log := a.mindlog("export"); strings.Count(log, "This failed here before") != 1 {
			a.Errorf("the log should have the notice once:\n%s", log)
		}
	})
}
