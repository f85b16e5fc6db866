package fixes

import (
	"slices"
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

type failing struct{ command, output string }

func (f failing) symptoms(status event.Status) []Symptom {
	run := &event.Run{Tool: "Bash", Class: event.Shell, Status: status, Input: event.Blob{Text: f.command}, Output: event.Blob{Text: f.output}}
	return Symptoms(&event.Event{Kind: event.Did, Run: run}, func(blob event.Blob) string { return blob.Text })
}

func (f failing) recursAs(later failing, status event.Status) bool {
	return slices.ContainsFunc(later.symptoms(status), func(s Symptom) bool { return slices.ContainsFunc(f.symptoms(event.Failed), s.Is) })
}

func goTest(name, message string) failing {
	return failing{"go test ./...", "--- FAIL: " + name + " (0.01s)\n    tax_test.go:9: " + message + "\nFAIL\nFAIL\tshop/tax\t0.1s\n"}
}

func pytest(detail, message string) failing {
	return failing{"pytest", detail + "FAILED tests/test_tax.py::test_half_up - " + message + "\n=== 1 failed, 40 passed in 1.20s ===\n"}
}

func jest(received string) failing {
	return failing{"npm test", "FAIL src/cart.test.js\n  ● cart › rounds once\n\n    Expected: 107\n    Received: " + received + "\n\nTests: 1 failed, 4 passed, 5 total\n"}
}

func mocha(test string) failing {
	return failing{"npx mocha", "  4 passing (9ms)\n  1 failing\n\n  1) cart\n       " + test + ":\n     AssertionError: expected 108 to equal 107\n"}
}

func refused(port string) failing {
	return failing{"npm run migrate", "Error: connect ECONNREFUSED 127.0.0.1:" + port}
}

func cargo(thread, line, left string) failing {
	return failing{"cargo test", "test tax::rounds ... FAILED\n\n---- tax::rounds stdout ----\nthread 'tax::rounds' (" + thread + ") panicked at src/tax.rs:" + line +
		":9:\nassertion `left == right` failed\n  left: " + left + "\n right: 107\n\ntest result: FAILED. 3 passed; 1 failed\n"}
}

func TestTheSameFailure(t *testing.T) {
	for name, pair := range map[string][2]failing{
		"verbose": {goTest("TestTax", "got 108, want 107"),
			{"go test -v -run Tax ./tax", "=== RUN   TestTax\n    tax_test.go:14: got 108, want 107\n--- FAIL: TestTax (0.30s)\nFAIL\nFAIL\tshop/tax\t2.1s\n"}},
		"name alone":     {goTest("TestTax", "got 108, want 107"), {"go test ./... | grep FAIL", "--- FAIL: TestTax (0.00s)\nFAIL\tshop/tax\t0.1s\n"}},
		"temporary path": {goTest("TestLoad", "open /tmp/TestLoad81/001/a.json: bad rate"), goTest("TestLoad", "open /var/folders/jk/T/TestLoad3/001/a.json: bad rate")},
		"worktree":       {goTest("TestLoad", "open /home/dev/shop/rates.json: bad rate"), goTest("TestLoad", "open /home/dev/shop/.worktrees/tax/rates.json: bad rate")},
		"time and port": {goTest("TestPay", "2026-01-02T10:00:01Z 127.0.0.1:40112 gave up after 1.5s at 0xc000123456"),
			goTest("TestPay", "2026-03-04T11:30:59Z 127.0.0.1:50001 gave up after 320ms at 0xc000abcdef")},
		"pytest":  {pytest("", "assert total(ca..."), pytest("____ test_half_up ____\nE   assert total(cart) == 107\ntests/test_tax.py:12: AssertionError\n", "assert total(cart) == 107")},
		"jest":    {jest("108"), jest("108")},
		"mocha":   {mocha("rounds once"), mocha("rounds once")},
		"service": {refused("5432"), refused("5432")},
		"cargo":   {cargo("41234", "12", "108"), cargo("51999", "30", "108")},
		"tsc": {{"npx tsc", "src/a.ts(6,33): error TS2307: Cannot find module '@shop/rates'."},
			{"npm run typecheck", "src/a.ts(9,1): error TS2307: Cannot find module '@shop/rates'."}},
		"missing program": {{"go run .", "zsh:1: command not found: go"}, {"go build ./...", "zsh:3: command not found: go"}},
		"script": {{"./deploy.sh", "Building\nerror: lock held by pid 4411 since 10:02:11 on staging"},
			{"./deploy.sh --fast", "error: lock held by pid 93 since 17:40:00 on staging"}},
	} {
		// Codex tells a hook no exit code.
		for _, status := range []event.Status{event.Failed, event.Completed} {
			if !pair[0].recursAs(pair[1], status) {
				t.Errorf("%s, %s: %+v is not %+v", name, status, pair[0].symptoms(event.Failed), pair[1].symptoms(status))
			}
		}
	}
}

func TestNotTheSameFailure(t *testing.T) {
	tax := goTest("TestTax", "got 108, want 107")
	for name, pair := range map[string][2]failing{
		"another test":    {tax, goTest("TestFee", "got 108, want 107")},
		"another message": {tax, goTest("TestTax", "got 0, want 107")},
		"another package": {tax, {tax.command, "--- FAIL: TestTax (0.00s)\nFAIL\nFAIL\tshop/cart\t0.1s\n"}},
		"another subtest": {{tax.command, "--- FAIL: TestTax (0.00s)\n    --- FAIL: TestTax/zero (0.00s)\nFAIL\n"},
			{tax.command, "--- FAIL: TestTax (0.00s)\n    --- FAIL: TestTax/half (0.00s)\nFAIL\n"}},
		"pytest":          {pytest("", "assert 108 == 107"), pytest("", "KeyError: 'rate'")},
		"jest":            {jest("108"), jest("NaN")},
		"cargo":           {cargo("41234", "12", "108"), cargo("41234", "12", "0")},
		"mocha":           {mocha("rounds once"), mocha("ships free")},
		"another service": {refused("5432"), refused("6379")},
		"another module":  {{"python a.py", "ModuleNotFoundError: No module named 'yaml'"}, {"python a.py", "ModuleNotFoundError: No module named 'toml'"}},
		"another program": {{"psql shop", "error: role shop does not exist"}, {"./report.sh", "error: role shop does not exist"}},
		"printed":         {tax, {"cat ci.log", tax.output}},
		"searched":        {{"python a.py", "KeyError: 'currency'"}, {"grep Error app.log", "KeyError: 'currency'"}},
	} {
		if len(pair[0].symptoms(event.Failed)) == 0 || pair[0].recursAs(pair[1], event.Failed) {
			t.Errorf("%s: %+v and %+v", name, pair[0].symptoms(event.Failed), pair[1].symptoms(event.Failed))
		}
	}
}

func TestALogThatIsPrintedIsNoFailure(t *testing.T) {
	tax := goTest("TestTax", "got 108, want 107")
	for command, recurs := range map[string]bool{
		`python3 -c "print(open('ci.log').read())"`: false,
		"cat ci.log; go test ./...":                 false,
		"go test ./... > ci.log; tail ci.log":       true,
		"./test.sh | tail":                          true,
	} {
		if tax.recursAs(failing{command, tax.output}, event.Completed) != recurs {
			t.Errorf("%s: want %t", command, recurs)
		}
	}
}

func TestGeneralErrorsAreNoSymptoms(t *testing.T) {
	for _, f := range []failing{
		{"go build ./...", "# shop\n./cart.go:9:2: undefined: fmt"},
		{"go test ./...", "# shop\n./cart.go:9:2: undefined: fmt\nFAIL\tshop [build failed]\nFAIL"},
		{"go vet ./...", `./cart.go:4:2: "strings" imported and not used`},
		{"go build ./...", "./cart.go:9:2: declared and not used: subtotal\n./cart.go:20:1: missing return"},
		{"python a.py", "Traceback (most recent call last):\n  File \"a.py\", line 1\nNameError: name 'json' is not defined"},
		{"python a.py", "SyntaxError: invalid syntax"},
		{"make test", "make: *** [Makefile:3: test] Error 1"},
		{"npm test", "npm ERR! Test failed.  See above for more details."},
		{"node a.js", "TypeError: Cannot read properties of undefined (reading 'length')"},
		{"./deploy.sh", "Exit code 1"},
		{"./deploy.sh", "Error: exit status 1"},
		{"git push", "error: failed to push some refs to 'origin'"},
	} {
		if symptoms := f.symptoms(event.Failed); len(symptoms) > 0 {
			t.Errorf("%q has %+v", f.output, symptoms)
		}
	}
}
