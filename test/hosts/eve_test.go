//go:build hosts

package hosts

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/wiring"
)

func eachEve(t *testing.T, test func(*agent)) {
	for _, set := range []string{"eve", "former-eve"} {
		t.Run(set, func(t *testing.T) { test(newUser(t).isolatedEve(set)) })
	}
}

func TestEvesFilesPassItsOwnTypes(t *testing.T) {
	eachEve(t, func(a *agent) {
		a.expectIn("tsc's list of files", a.run("node_modules/.bin/tsc", "--listFiles"), "hooks/mindlog.ts", "connections/mindlog.ts")
	})
}

func TestAnEditInEvesSandboxIsExplainedToEveAndToGemini(t *testing.T) {
	eachEve(t, func(a *agent) {
		a.addDiscount()
		a.expectDiscountLog()
		a.expectWhy()
		a.expectOwnSession()
		a.expectHealthy("eve")
		a.gemini().expectWhy()
	})
}

// eve's view of a session leaves out an input of more than 16 KB, and its edit_file matches loosely.
func TestEvesHookReadsAFileAroundAnEditInTheSandbox(t *testing.T) {
	a := newUser(t).isolatedEve("eve")
	long := "# Shop  \n" + strings.Repeat("# A line of a long comment.\n", 1000) + line
	retitle := reply{think: reasoning, tool: "edit_file", input: object{"path": "long.py", "edits": []object{{"oldText": "# Shop\n# A", "newText": "# Store\n# A"}}}}
	a.ask(request, a.shell("echo '# Shop  ' > long.py"), a.writeFile("long.py", long), reply{say: "Written."})
	a.expectIn("why the old line", a.mindlog("why", "long.py:1", "--json"), `"origin":"outside"`)

	a.goOn("Call it a store.", retitle, reply{say: "Renamed."})
	a.expectIn("why the title", a.mindlog("why", "long.py:1", "--json"), `"origin":"agent"`, "Call it a store.", reasoning)
	a.expectIn("why the last line", a.mindlog("why", "long.py:1002", "--json"), `"origin":"agent"`, request)
}

func TestEveWorksWhereMindlogIsNotInstalled(t *testing.T) {
	eachEve(t, func(a *agent) {
		for _, file := range []string{"/agent/hooks/mindlog.ts", "/agent/connections/mindlog.ts"} {
			a.write(a.project+file, strings.ReplaceAll(a.read(a.project+file), os.Getenv(binVariable), "/gone"))
		}
		requests := a.ask("Hello.", a.writeFile("discount.py", line), reply{say: "Good morning."})
		if len(requests) != 2 || strings.Contains(requests[1], "mindlog") {
			a.Error("eve did not make two requests without mindlog's connection")
		}
		a.expectLog()
	})
}

func TestInitFollowsAnUpgradeOfEve(t *testing.T) {
	u := newUser(t)
	u.isolatedEve("former-eve")
	u.must(os.Remove(u.project + "/node_modules"))
	u.must(os.Symlink(installed("eve"), u.project+"/node_modules"))
	if !slices.ContainsFunc(u.doctor("eve").Findings, func(f wiring.Finding) bool { return f.Check == "version" }) {
		t.Error("doctor did not see that the files are for another eve")
	}

	u.mindlog("init", "--host", "eve", "--yes")
	a := u.eveAgent(followEve)
	a.addDiscount()
	a.expectDiscountLog()
	a.expectHealthy("eve")
}

func TestEveIsRecordedWhereItsHostSandboxWorks(t *testing.T) {
	a := newUser(t).eve()
	work := a.home + "/work"
	a.write(work+"/README.md", "# Work\n")
	a.write(a.project+"/agent/sandbox.ts", strings.Replace(hostSandbox, "open()", "open({ cwd: "+toJSON(work)+" })", 1))
	a.addDiscount()
	a.expectIn("why", a.mindlog("why", work+"/discount.py:1", "--json"), `"origin":"agent"`, request, reasoning)

	a.write(a.home+"/my data/settings.toml", "[exclude]\nprojects = ["+toJSON(work)+"]\n")
	a.ask("A private matter.", a.delegate("A private task."), reply{say: "A private report."}, reply{say: "A private answer."})
	if log := a.mindlog("export"); strings.Contains(log, "A private") {
		a.Errorf("the log holds\n%s", log)
	}
}
