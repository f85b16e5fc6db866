//go:build hosts

package hosts

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture"
)

const (
	request   = "Add a discount for returning customers. Never touch the tax rate."
	reasoning = "Ten percent matches the loyalty card."
	line      = "DISCOUNT = 0.10"
)

var agents = map[string]func(*user) *agent{
	"claude-code": (*user).claudeCode, "codex": (*user).codex, "gemini": (*user).gemini,
	"opencode": (*user).openCode, "pi": (*user).pi, "copilot": (*user).copilot, "qwen": (*user).qwen, "eve": (*user).eve,
}

func eachHost(t *testing.T, test func(*agent)) {
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		t.Run(name, func(t *testing.T) { test(agents[name](newUser(t))) })
	}
}

func (a *agent) addDiscount() {
	write := a.writeFile("discount.py", line)
	write.think, write.say = reasoning, "Writing the file."
	a.ask(request, write, reply{say: "The discount is in."})
}

func (a *agent) expectDiscountLog() {
	a.Helper()
	a.expectLog("heard: "+request, "thought: "+reasoning, "said: Writing the file.", "did: ", "said: The discount is in.")
}

// expectWhy asks, in a new conversation, why the discount exists.
func (a *agent) expectWhy() {
	a.Helper()
	shown := []string{request, reasoning}
	requests := a.ask("Why is that line there?", a.callTool("why_line", object{"path": "discount.py", "line": 1}), reply{say: "Now I know."})
	if len(requests) != 2 {
		a.Fatalf("%d requests, want 2", len(requests))
	}
	for _, words := range shown {
		if strings.Contains(requests[0], words) {
			a.Errorf("the model had %q before it asked", words)
		}
	}
	a.expectIn("what the model was shown", requests[1], shown...)
}

// expectOwnSession holds that "current" is the conversation that asks, and no earlier one.
func (a *agent) expectOwnSession() {
	a.Helper()
	const prompt = "What did I just say?"
	requests := a.ask(prompt, a.callTool("mindlog_read", object{"session_id": "current"}), reply{say: "That."})
	last := requests[len(requests)-1]
	if strings.Count(last, prompt) <= strings.Count(requests[0], prompt) || strings.Contains(last, request) {
		a.Error("the model was not shown its own session alone")
	}
}

func TestAnEditIsExplainedInTheNextConversation(t *testing.T) {
	eachHost(t, func(a *agent) {
		a.addDiscount()
		a.expectDiscountLog()
		a.mindlog("import") // the transcript is a second view of the same events
		a.expectDiscountLog()
		a.expectWhy()
		a.expectOwnSession()
		a.expectHealthy(a.name)
	})
}

func TestAShellCommandsEditIsExplained(t *testing.T) {
	eachHost(t, func(a *agent) {
		rename := a.shell("sed -i s/Shop/Store/ README.md")
		rename.think = reasoning
		replies := []reply{rename, {say: "Renamed."}}
		if a.name == "qwen" { // it takes sed for an edit, and wants the file read first
			replies = slices.Insert(replies, 0, reply{tool: "read_file", input: object{"file_path": a.project + "/README.md"}})
		}
		a.ask(request, replies...)
		a.expectIn("why", a.mindlog("why", "README.md:1", "--json"), `"agent"`, request, reasoning)
	})
}

var hostsWithTasks = []string{"claude-code", "copilot", "qwen"}

func TestABackgroundCommandsEditIsExplained(t *testing.T) {
	for _, name := range hostsWithTasks {
		t.Run(name, func(t *testing.T) {
			a := agents[name](newUser(t))
			a.write(a.project+"/generate.sh", "sleep 1\necho '"+line+"' > discount.py\n")
			generate := a.inBackground("sh generate.sh")
			generate.think = reasoning
			a.ask(request, generate, a.shell("true; sleep 3"), reply{say: "Generated."})
			a.expectIn("why", a.mindlog("why", "discount.py:1", "--json"), `"origin":"agent"`, "sh generate.sh", reasoning)
		})
	}
}

func TestAPromiseWithACommandBehindItIsNotHeld(t *testing.T) {
	for _, name := range hostsWithTasks {
		t.Run(name, func(t *testing.T) {
			a := agents[name](newUser(t))
			a.write(a.project+"/test.sh", "sleep 5\n")
			requests := a.ask(request, a.inBackground("sh test.sh"), reply{say: "I'll report back when the tests finish."}, reply{say: "They passed."})
			if strings.Count(requests[len(requests)-1], capture.Marker) > strings.Count(requests[0], capture.Marker) {
				a.Error("the turn was held")
			}
		})
	}
}

func TestASubagentsEditCarriesThePersonsRequest(t *testing.T) {
	eachHost(t, func(a *agent) {
		if a.delegate == nil {
			a.Skip("no subagent is scripted for this host")
		}
		write := a.writeFile("discount.py", line)
		write.think = reasoning
		a.ask(request, a.delegate("Write discount.py."), write, reply{say: "Written."}, reply{say: "The discount is in."})
		a.expectIn("why", a.mindlog("why", "discount.py:1", "--json"), `"user_request":"`+request, reasoning)
	})
}

func TestOneHostsEditIsExplainedToAnother(t *testing.T) {
	for _, pair := range [][2]string{{"codex", "claude-code"}, {"opencode", "pi"}, {"pi", "copilot"}, {"copilot", "qwen"}, {"qwen", "opencode"}} {
		t.Run(pair[0]+" to "+pair[1], func(t *testing.T) {
			u := newUser(t)
			agents[pair[0]](u).addDiscount()
			agents[pair[1]](u).expectWhy()
		})
	}
}

// Only the hooks know what a write replaced: no history of these hosts does.
func TestAWriteIsNotCreditedWithTheLinesThatItKept(t *testing.T) {
	for _, name := range []string{"opencode", "pi", "eve"} {
		t.Run(name, func(t *testing.T) {
			a := agents[name](newUser(t))
			a.ask(request, a.writeFile("README.md", "# Shop\n"+line), reply{say: "Written."})
			a.mindlog("import")
			a.expectIn("why the old line", a.mindlog("why", "README.md:1", "--json"), `"origin":"outside"`)
			a.expectIn("why the new line", a.mindlog("why", "README.md:2", "--json"), `"origin":"agent"`, request)
		})
	}
}

// These hosts refuse a tool whose hook fails.
func TestAHostWorksWhereMindlogsProgramsAreMissing(t *testing.T) {
	for name, file := range map[string]string{
		"opencode": ".config/opencode/plugins/mindlog.ts", "pi": "pi home/extensions/mindlog.ts", "copilot": "copilot home/hooks/mindlog.json",
	} {
		t.Run(name, func(t *testing.T) {
			a := agents[name](newUser(t))
			path := filepath.Join(a.home, file)
			a.write(path, strings.ReplaceAll(a.read(path), "s tools", "s gone"))
			a.addDiscount()
			a.expectIn("the file", a.read(a.project+"/discount.py"), line)
			a.expectLog()
		})
	}
}

func TestAnEmptyPromiseIsHeldUntilTheCap(t *testing.T) {
	eachHost(t, func(a *agent) {
		promise := reply{say: "I'll run the tests now and report back."}
		requests := a.ask(request, promise, a.shell("echo working"), promise, promise, reply{say: "One turn too many."})
		if len(requests) != 4 {
			a.Fatalf("%d requests, want the prompt, a hold, a tool's result and a second hold", len(requests))
		}
		before := strings.Count(requests[0], capture.Marker)
		if held, heldAgain := strings.Count(requests[1], capture.Marker), strings.Count(requests[3], capture.Marker); held <= before || heldAgain <= held {
			a.Errorf("the model saw mindlog's words %d, %d and %d times, want more at each hold", before, held, heldAgain)
		}
		if requests = a.goOn("Thank you.", reply{say: "You are welcome."}); len(requests) != 1 {
			a.Errorf("an answer without a promise took %d requests", len(requests))
		}
	})
}

func TestTheBriefFollowsACompaction(t *testing.T) {
	const failing, failure = `printf -- '--- FAIL: Test%s (0.00s)\nFAIL\n' Checkout; seq `, "TestCheckout"
	eachHost(t, func(a *agent) {
		lines := "3000"
		if a.name == "eve" { // its hooks get only the last 2,000
			lines = "1900"
		}
		a.write(a.project+"/test.sh", failing+lines+"\nexit 1\n")
		a.ask(request, a.writeFile("discount.py", line), a.shell("sh test.sh"), reply{say: "One test fails."})
		look := a.shell("ls")
		if a.name == "claude-code" {
			a.goOn("/compact")
		} else {
			look.fullContext = true
		}
		requests := a.goOn("Carry on.", look, a.shell("pwd"), reply{say: "Carrying on."})
		last := requests[len(requests)-1]
		a.expectIn("the request after the compaction", last, summary)
		// The brief ends with its JSON string: what the host kept by itself must not pass for it.
		brief := regexp.MustCompile(regexp.QuoteMeta(capture.Marker) + `(?:[^"\\]|\\.)*discount\.py(?:[^"\\]|\\.)*`).FindString(last)
		a.expectIn("the brief", brief, "Never touch the tax rate", "discount.py", failure)
	})
}

func TestDoctorSeesThatCodexSkipsUntrustedHooks(t *testing.T) {
	a := newUser(t).untrustedCodex()
	a.ask("Hello.", reply{say: "Hello."})
	if report := a.doctor("codex"); *report.Trusted || !report.LastEvent.IsZero() {
		t.Errorf("before the review: %+v", report)
	}
	a.reviewCodexHooks()
	a.ask("Hello again.", reply{say: "Hello."})
	if report := a.doctor("codex"); !*report.Trusted || report.LastEvent.IsZero() {
		t.Errorf("after the review: %+v", report)
	}
}

func TestAHostWorksUnrecordedAfterUninstall(t *testing.T) {
	eachHost(t, func(a *agent) {
		wired := "mindlog is your memory"
		if a.name == "copilot" || a.name == "pi" { // they pass on a server's tools, but not its instructions
			wired = a.callTool("why_line", nil).tool
		}
		if a.name == "eve" { // it shows a connection's description
			wired = "what agents heard"
		}

		a.expectIn("the request while wired", a.ask("Hello.", reply{say: "Good morning."})[0], wired)
		a.mindlog("uninstall", "--yes")
		if requests := a.ask("Hello again.", reply{say: "Good evening."}); len(requests) != 1 || strings.Contains(requests[0], wired) {
			a.Error("the host did not make one request without mindlog's tools")
		}
		a.expectLog("heard: Hello.", "said: Good morning.")
	})
}
