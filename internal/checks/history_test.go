package checks_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/store/event"
)

const (
	taxRed     = "--- FAIL: TestTax (0.00s)\nFAIL\nFAIL\tshop/tax\t0.1s\n"
	cartRed    = "--- FAIL: TestCart (0.00s)\nFAIL\nFAIL\tshop/cart\t0.1s\n"
	taxGreen   = "ok  \tshop/tax\t0.1s\n"
	cartGreen  = "ok  \tshop/cart\t0.1s\n"
	goBroken   = "tax/tax.go:3:1: undefined: rate\n"
	pytestRed  = "FAILED tests/test_tax.py::test_half_up - assert 108 == 107\n1 failed, 40 passed in 1.20s\n"
	pytestPass = "41 passed in 1.20s\n"
	jestRed    = "FAIL src/tax.test.js\n  ● tax › rounds\nTests:       1 failed, 3 passed, 4 total\n"
	jestPass   = "Tests:       4 passed, 4 total\n"
	tscRed     = "src/tax.ts(3,7): error TS2322: no\n"
	cargoRed   = "test tax::rounds ... FAILED\ntest result: FAILED. 1 passed; 1 failed\n"
	djangoRed  = "FAIL: test_half_up (shop.tests.TaxTest.test_half_up)\nRan 2 tests in 0.1s\nFAILED (failures=1)\n"
	djangoPass = "Ran 2 tests in 0.1s\nOK\n"
	mochaRed   = "  1 passing (2ms)\n  1 failing\n\n  1) cart\n       adds tax:\n     Error: got 108\n"
	jasmineRed = "Failures:\n1) cart adds tax\n  Message:\n2 specs, 1 failure\n"
	ginkgoRed  = "FAIL! -- 1 Passed | 1 Failed | 0 Pending | 0 Skipped\n--- FAIL: TestCart (0.01s)\n"
	junit      = "java -cp .:junit.jar org.junit.runner.JUnitCore "
	junitRed   = "1) addsTax(CartTest)\nFAILURES!!!\n"
	lintRed    = "tax/tax.go:3:6: func round is unused (unused)\n1 issues:\n* unused: 1\n"
)

var catch2Red = strings.Join([]string{strings.Repeat("-", 79), "adds tax", strings.Repeat("-", 79), "t.cc:4", strings.Repeat(".", 79),
	"t.cc:4: FAILED:", "test cases: 2 | 1 passed | 1 failed"}, "\n")

func historyOf(events ...*event.Event) (h checks.History) {
	for i, e := range events {
		e.ID = strconv.Itoa(i)
		h = append(h, read(e))
	}
	h.Join()
	return h
}

func red(command, output string) *event.Event   { return ran(command, output, "1") }
func green(command, output string) *event.Event { return ran(command, output, "0") }

func TestWhichLaterRunMakesAFailureGood(t *testing.T) {
	for _, c := range []struct {
		failed, red, later, output string
		good                       bool
	}{
		{"go test ./...", taxRed, "go test ./tax", taxGreen, true},
		{"go test ./...", taxRed, "go test ./cart | tail", cartGreen, false},
		{"go test ./...", taxRed, "go test ./... | tail -1", cartGreen, true},
		{"go test ./...", taxRed, "go test ./tax -run 'TestRate|TestTax$'", taxGreen, true},
		{"go test ./...", taxRed, "go test ./tax -run TestRate", taxGreen, false},
		{"go test ./...", taxRed, "go test ./tax -run TestTax", "ok  \tshop/tax\t0.1s [no tests to run]\n", false},
		{"go test ./...", taxRed, "go vet ./...", "", false},
		{"go test ./...", taxRed, "pytest", pytestPass, false},
		{"go test ./...", taxRed, "git commit -m x", taxGreen, true},
		{"go test ./...", taxRed, "git stash && go test ./...; git stash pop", taxGreen, false},
		{"go test ./...", goBroken + "FAIL\tshop/tax [build failed]\n", "go build ./...", "", false},
		{"make test", pytestRed, "make test", "", true},
		{"make test", pytestRed, "npm test", jestPass, false},
		{"pytest", pytestRed, "uv run pytest tests/test_tax.py -q", pytestPass, true},
		{"pytest", pytestRed, "pytest tests/test_tax.py::test_half_up", pytestPass, true},
		{"pytest", pytestRed, "pytest tests/test_tax.py::test_half_down", pytestPass, false},
		{"pytest", pytestRed, "pytest tests/test_cart.py", pytestPass, false},
		{"pytest", pytestRed, "pytest -k 'not half_up'", pytestPass, false},
		{"pytest", pytestRed, "pytest --deselect tests/test_tax.py::test_half_up", pytestPass, false},
		{"pytest", pytestRed, "pytest --ignore=tests/test_tax.py", pytestPass, false},
		{"pytest", pytestRed, "pytest --tb short -n 2 tests", pytestPass, true},
		{"pytest", pytestRed, "ruff check tests/", "All checks passed!\n", false},
		{"npx jest", jestRed, "npm test -- src/tax.test.js", jestPass, true},
		{"npx jest", jestRed, "npx jest cart", jestPass, false},
		{"npx mocha", mochaRed, "npx mocha --grep 'adds tax'", "  1 passing (2ms)\n", true},
		{"npx mocha", mochaRed, "npx mocha --fgrep 'is empty'", "  1 passing (2ms)\n", false},
		{"npx jasmine", jasmineRed, "npx jasmine --filter='cart adds'", "1 spec, 0 failures\n", true},
		{"npx jasmine", jasmineRed, "npx jasmine --filter=empty", "1 spec, 0 failures\n", false},
		{"./cart_test", catch2Red, "./cart_test empty,tax", "All tests passed (2 assertions in 2 test cases)\n", true},
		{"./cart_test", catch2Red, "./cart_test empty", "All tests passed (1 assertion in 1 test case)\n", false},
		{"ginkgo", ginkgoRed, "ginkgo --focus empty", "SUCCESS! -- 1 Passed | 0 Failed\n", false},
		{"ginkgo", ginkgoRed, "ginkgo", "SUCCESS! -- 2 Passed | 0 Failed\n", true},
		{junit + "CartTest", junitRed, junit + "CartTest", "OK (2 tests)\n", true},
		{junit + "CartTest", junitRed, junit + "StockTest", "OK (2 tests)\n", false},
		{junit + "shop.CartTest", junitRed, junit + "shop.StockTest", "OK (2 tests)\n", false},
		{"stack test", "2 examples, 1 failure\n", "stack test --ta '--match empty'", "1 example, 0 failures\n", false},
		{"stack test", "2 examples, 1 failure\n", "stack test", "2 examples, 0 failures\n", true},
		{"npm run test:e2e", jestRed, "npm run test:unit", jestPass, false},
		{"npm run test:e2e", jestRed, "npm run check", jestPass, true},
		{"cd web && npm test", jestRed, "cd api && npm test", jestPass, false},
		{"pnpm --filter web test", jestRed, "pnpm --filter api test", jestPass, false},
		{"cargo test", "test tax::rounds ... FAILED\ntest result: FAILED. 1 passed; 1 failed\n", "cargo test cart", "test result: ok. 1 passed\n", false},
		{"cargo test", "test tax::rounds ... FAILED\ntest result: FAILED. 1 passed; 1 failed\n", "cargo test tax", "test result: ok. 1 passed\n", true},
		{"cargo test", cargoRed, "cargo test --doc", "test result: ok. 1 passed\n", false},
		{"cargo test", cargoRed, "cargo test --test cart", "test sums ... ok\ntest result: ok. 1 passed\n", false},
		{"cargo test", cargoRed, "cargo test --lib", "test tax::rounds ... ok\ntest result: ok. 1 passed\n", true},
		{"go test ./...", taxRed, "go test -short ./...", taxGreen, false},
		{"go test -short ./...", taxRed, "go test ./...", taxGreen, true},
		{"go test -tags e2e ./...", taxRed, "go test ./...", taxGreen, false},
		{"go test -tags e2e ./...", taxRed, "go test -tags=e2e ./tax", taxGreen, true},
		{"pytest", pytestRed, "pytest -m 'not slow'", pytestPass, false},
		{"pytest -m unit", pytestRed, "pytest -q -m unit", pytestPass, true},
		{"pytest", pytestRed, "pytest -x tests/test_cart.py", pytestPass, false},
		{"npx jest", jestRed, "npx jest --testPathPattern cart", jestPass, false},
		{"npx jest", jestRed, "npx jest --testPathPattern=tax", jestPass, true},
		{"npx jest", jestRed, "npx jest --shard=1/4", jestPass, false},
		{"python manage.py test", djangoRed, "python manage.py migrate", "", false},
		{"python manage.py test", djangoRed, "python manage.py test stock", djangoPass, false},
		{"python manage.py test", djangoRed, "./manage.py test shop.tests", djangoPass, true},
		{"python -m unittest", djangoRed, "python -m unittest shop/tests.py", djangoPass, true},
		{"vendor/bin/pest", "Tests:    1 failed, 3 passed (4 assertions)\n", "vendor/bin/pest", "Tests:    4 passed (4 assertions)\n", true},
		{"npm test", pytestRed, "npm test", pytestPass, true},
		{"make test", taxGreen + pytestRed, "pytest", pytestPass, true},

		{"npm run build", goBroken, "npm run build", "", true},
		{"make", "tax.c:3:7: error: 'rate' undeclared\n", "cargo build", "Finished `dev` profile target(s) in 1s\n", false},
		{"make", "tax.c:3:7: error: 'rate' undeclared\n", "make -j4", "", true},
		{"npm run build", "error during build:\nCould not resolve ./tax.css\n", "npx tsc --noEmit", "", false},
		{"npm run build", tscRed, "npx tsc --noEmit", "", true},
		{"ruff check .", "tax.py:1:8: F401 unused\nFound 1 error.\n", "ruff format --check .", "2 files already formatted\n", false},
		{"cargo clippy", "error: could not compile `shop`\n", "cargo fmt --check", "", false},
		{"npm run lint", "✖ 1 problem (1 error, 0 warnings)\n", "npx prettier --check .", "All matched files use Prettier code style!\n", false},
		{"go build ./...", goBroken, "go build ./... 2>&1 | head", "", true},
		{"go build ./...", goBroken, "go build ./... 2>&1 | grep cart", "", false},
		{"go build ./...", goBroken, "go build ./cart", "", false},
		{"go build ./...", goBroken, "go test ./tax", taxGreen, true},
		{"go build ./...", goBroken, "npm run build", "✓ built in 1s\n", false},
		{"npx tsc --noEmit", tscRed, "npx jest", jestPass, false},
		{"npx tsc --noEmit", tscRed, "npm run typecheck", "", true},
		{"mise run lint", lintRed, "golangci-lint run", "0 issues.\n", true},
		{"mise run lint", lintRed, "go vet ./...", "", false},
		{"mise run lint && mise run test", lintRed, "mise run test", taxGreen, false},
		{"npx eslint .", "✖ 1 problem (1 error, 0 warnings)\n", "npx prettier --check .", "All matched files use Prettier code style!\n", false},
		{"cargo run", "error[E0425]: cannot find value\n", "cargo run", "Hello\n", true},
	} {
		h := historyOf(red(c.failed, c.red), green(c.later, c.output))
		if good := h.Failures()[0].MadeGood != nil; good != c.good || good != (h.Check(shell.AnyJob).State != checks.Failed) {
			t.Errorf("%q then %q: made good is %v, and the check %s", c.failed, c.later, good, h.Check(shell.AnyJob))
		}
	}
}

func TestAFailureIsMadeGoodPartByPart(t *testing.T) {
	h := historyOf(red("go test ./...", taxRed+cartRed), red("go test ./...", taxRed+cartRed), green("go test ./tax", taxGreen),
		red("go test ./cart", goBroken+"FAIL\tshop/cart [build failed]\n"), green("go test ./cart", cartGreen))

	for n, want := range map[int]string{2: "failed: go test ./... (TestTax, TestCart)", 3: "failed: go test ./... (TestCart)",
		4: "failed: go test ./cart (TestCart)", 5: "passed: go test ./cart"} {
		if got := h[:n].Check(shell.AnyJob).String(); got != want {
			t.Errorf("after %d runs: %s, want %s", n, got, want)
		}
	}
	if standing := h[:2].Standing(); len(standing) != 1 || standing[0].ID != "1" {
		t.Errorf("a repeated failure stands %d times", len(standing))
	}
	for _, f := range h.Failures() {
		if f.MadeGood == nil || f.MadeGood.ID != "4" {
			t.Errorf("failure %s was made good by %+v", f.ID, f.MadeGood)
		}
	}
}

func TestAWholeRunMakesAnyNumberOfFailuresGood(t *testing.T) {
	var events []*event.Event
	for i := range 200 {
		name := "test_" + strconv.Itoa(i) + ".py"
		events = append(events, red("pytest "+name, "FAILED "+name+"::test_it\n1 failed in 0.1s\n"))
	}
	h := historyOf(append(events, green("ruff check", "All checks passed!\n"), green("pytest", pytestPass))...)
	if before, after := len(h[:201].Standing()), len(h.Standing()); before != 200 || after != 0 {
		t.Errorf("%d failures stand after the linter, and %d after the tests", before, after)
	}
}

func TestARunThatFailsElsewhereCanMakeAFailureGood(t *testing.T) {
	h := historyOf(red("go build ./...", goBroken), red("go test ./...", taxRed+cartGreen), red("go test ./...", cartRed+taxGreen))
	var by []string
	for _, f := range h.Failures()[:2] {
		if f.MadeGood != nil {
			by = append(by, f.MadeGood.ID)
		}
	}
	if !slices.Equal(by, []string{"1", "2"}) {
		t.Errorf("made good by %v", by)
	}
}

func TestAResultReadLaterBelongsToItsRun(t *testing.T) {
	inBackground := func(status event.Status) *event.Event {
		e := green("pytest | tail", "Command running in background with ID: b1. Output is being written to: /tmp/tasks/b1.output")
		e.Run.Status = status
		e.Work = &event.Work{Started: []event.Task{{ID: "b1"}}}
		return e
	}
	tool := func(name, target, output string, class event.Class) *event.Event {
		return &event.Event{Kind: event.Did, Text: target, Run: &event.Run{Tool: name, Class: class, Paths: []string{target}, Output: event.Blob{Text: output}}}
	}
	const failed = "failed: pytest | tail (tests/test_tax.py::test_half_up)"
	for name, c := range map[string]struct {
		events []*event.Event
		want   string
	}{
		"unread":        {[]*event.Event{green("pytest > run.log; sleep 1", "")}, "none"},
		"shown":         {[]*event.Event{green("pytest > /tmp/run.log; sleep 1", ""), green("grep passed /tmp/run.log", pytestPass)}, "passed"},
		"another log":   {[]*event.Event{green("pytest > run.log; sleep 1", ""), green("cat old.log", pytestRed)}, "none"},
		"through tee":   {[]*event.Event{green("pytest | tee run.log | wc -l", "9"), green("tail run.log", pytestRed)}, "failed"},
		"written again": {[]*event.Event{red("pytest > run.log", ""), green("pytest > run.log; true", ""), green("cat run.log", pytestPass)}, "passed"},
		"task, unread":  {[]*event.Event{inBackground(event.Completed)}, "none"},
		"task, polled":  {[]*event.Event{inBackground(event.Running), tool("TaskOutput", "b1", "<output>"+pytestRed+"</output>", "")}, failed},
		"task, so far":  {[]*event.Event{inBackground(event.Running), tool("TaskOutput", "b1", "PASS src/cart.test.js\n", "")}, "none"},
		"task, read":    {[]*event.Event{inBackground(event.Completed), tool("Read", "/tmp/tasks/b1.output", "     1→"+strings.Replace(pytestRed, "\n", "\n2\t", 1), event.Reading)}, failed},
	} {
		if got := historyOf(c.events...).Check(shell.AnyJob).String(); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestWhichRunsBearOnAJob(t *testing.T) {
	for _, c := range []struct {
		run                *event.Event
		tests, lint, build checks.State
	}{
		{green("go test ./...", taxGreen), checks.Passed, checks.None, checks.Passed},
		{red("go test ./...", taxRed), checks.Failed, checks.None, checks.Passed},
		{red("go build ./...", goBroken), checks.Failed, checks.None, checks.Failed},
		{red("npx tsc", tscRed), checks.None, checks.None, checks.Failed},
		{green("ruff check", "All checks passed!\n"), checks.None, checks.Passed, checks.None},
		{green("make ci", ""), checks.Passed, checks.Passed, checks.Passed},
		{red("make ci", lintRed), checks.None, checks.Failed, checks.None},
		{green("prettier --write .", ""), checks.None, checks.None, checks.None},
	} {
		h := historyOf(c.run)
		got := []checks.State{h.Check(shell.Testing).State, h.Check(shell.Linting).State, h.Check(shell.Building).State}
		if !slices.Equal(got, []checks.State{c.tests, c.lint, c.build}) {
			t.Errorf("after %s: tests, lint and build are %v", c.run.Text, got)
		}
	}
}
