package runner

// What several patterns share.
const (
	duration = `[\d.]+ ?m?s`
	// timed is a duration that follows a name: " (3 ms)", " [0.1ms]" or " 12ms".
	timed = ` [(\[]?` + duration + `[)\]]?$`
	// place is "a.c:3:7: ", "a.ts:3:7 - " or "a.ts(3,7): ". A search prints its match
	// straight after the colon, where a compiler leaves one space.
	place    = `([A-Z]:)?[^:]+(:\d+:\d+(:| -)?|\(\d[^:]*\):) `
	file     = `([A-Z]:)?[^: ]+`
	testFile = `\S*(test|spec)\S*\.[cm]?[jt]sx?`
	// someFailed and somePassed find a count that is not zero anywhere in a total.
	someFailed = `(\d.*[ (])?[1-9]\d* (tests? )?(failed|failures?|errors?)\b`
	somePassed = `(\d.*[ (])?[1-9]\d* (tests? )?passed\b`
	jsTotal    = `(Tests:?|Test Suites:|Test Files)\s+`
	maven      = `\[(ERROR|INFO|WARN|WARNING)\]\s+`
)

// formats is every line that means something. A pattern matches from the start of
// a trimmed line, and the first that does decides. One with a literal of its own
// is skipped fastest. Its group "test" is a test's name.
var formats = [...]format{
	// Go, gotestsum and golangci-lint.
	{FailedTest, `--- FAIL: \s*(?<test>\S+)`},
	{FailedTest, `=== FAIL: \S+\s+(?<test>\S+)`},
	{Passed, `--- PASS: `},
	{Passed, `ok( *\t|\s.*(\(cached\)|coverage: |` + timed + `))`},
	{Failed, `FAIL(\t|$|\s.* failed\]$)`},
	{FailedTest, `\{"(Time|Action|ImportPath)":.*"fail",.*"Test":"(?<test>[^"]+)`},
	{Failed, `\{("(Time|ImportPath)":".*)?"Action":"(build-)?fail"`},
	{Passed, `\{("Time":".*)?"Action":"pass"`},
	{Failed, `DONE ` + someFailed},
	{Passed, `DONE \d+ test`},
	{Failed, `panic: test timed out`},
	{Passed, `0 issues\.$`},
	{Failed, `\d+ issues:$`},
	{Failed | loose, `\* \S+: \d+$`},
	{Plain, file + `\.go:\d+:\d+: (can inline|cannot inline|inlining call|leaking param|moved to heap|Found Is|.*escapes to heap|.*does not escape)`},
	{Error | indented, file + `_test\.go:\d+:($| [^\s+])`},
	{Plain | indented, file + `\.go:\d`},
	{Diagnostic | loose, `(vet: )?` + file + `\.go:\d+(:\d+:? \S|: \S.* \([a-z]{3,}\)$)`},

	// pytest, unittest, and Python's linters.
	{FailedTest, `(FAILED:?|ERROR) (?<test>\S*\.py::.*?)( - |$)`},
	{FailedTest, `(?<test>\S*\.py::.*?)\s+(FAILED|ERROR)(\s+\[ *\d+%\])?$`},
	{Passed, `.*\.py::.* PASSED(\s+\[ *\d+%\])?$`},
	{Failed, `(FAILED|ERROR) (\S+\.py( - |$)|\((failures|errors)=)`},
	{Failed, `\S+\.py [.FEsxX]*[FE][.FEsxX]*\s+\[ *\d+%\]$`},
	{Failed, `=+ (FAILURES|ERRORS) =+$`},
	{Error, `___+ (test|Test|ERROR ).*___$`},
	{Error, `E\s+\S`},
	{FailedTest, `(FAIL|ERROR): (?<test>test\S*) \(`},
	{FailedTest, `(?<test>test\S*) .*\.\.\. (FAIL|ERROR)$`},
	{Passed | loose, `OK( \(|$)`},
	{Diagnostic | loose, file + `\.pyi?:\d+:\d+: [A-Z]+\d+:?( |$)`},
	{Error, file + `\.py:\d+: .*Error$`},
	{Passed | loose, `All checks passed|All done! ✨|Success: no issues found`},
	{Passed, `Your code has been rated at 10\.00/10`},
	{Failed, `Oh no! 💥`},
	{Failed | loose, `Would reformat: `},

	// JavaScript's runners, compilers and linters.
	{FailedTest, `FAIL\s+(?<test>.* > .*)`},
	{Failed, `FAIL\s+` + testFile + `(\s|$)`},
	{Passed, `(PASS|[✓✔])\s+` + testFile + `(\s|$)`},
	{Plain, `● Console$`},
	{Failed, `[●✖] (failing tests:|Test suite failed to run)$`},
	{Passed, `✖ \d+ problems? \(0 errors`},
	{Failed, `✖ \d+ problem`},
	{FailedTest, `([●✕×✖✗✘]|\(fail\))\s+(?<test>.+?)` + timed},
	{FailedTest, `([●✕×✖✗✘]\s+(?<test>.* › .*)|\(fail\) (?<test>.+))`},
	{FailedTest | loose, `✕ (?<test>.+)`},
	{Error, `● (.*:$|.*Warning|\(SSG\)|/|Cannot log)`},
	{Error, `● (?<test>.+)`}, // Jest heads each failure so, and other tools their lists. Its total follows.
	{Error, `[×✖✗✘]\s+\S`},
	{Failed, jsTotal + someFailed},
	{Passed, jsTotal + somePassed},
	{Failed, `[#ℹ] fail\s+[1-9]\d*$`},
	{Passed, `[#ℹ] pass\s+[1-9]\d*$`},
	{Diagnostic, `error:? TS\d`},
	{Diagnostic, `\d+:\d+  +error  `},
	{Passed, `[✓✔] (built in |Compiled successfully|No ESLint warnings or errors)`},
	{Failed, `Failed to compile|Error: Build failed`},
	{Failed | loose, `error:? during build:|\[warn\] Code style issues`},
	{Passed | loose, `All matched files use Prettier|Checked [1-9]\d* files? in `},
	{Error, file + `:\d+(:\d+)?:? lint/`},

	// Cargo and nextest.
	{Failed, `test result: FAILED\.`},
	{Passed, `test (result: ok\.|.* \.\.\. ok$)`},
	{FailedTest, `test (?<test>.*?)( - should panic)? \.\.\. FAILED$`},
	{FailedTest, `---- (?<test>.+) stdout ----$`},
	{FailedTest, `FAIL \[.*s\] (.* )?(?<test>\S+)$`},
	{Failed, `Summary .* run: ` + someFailed},
	{Passed, `Summary .* run: ` + somePassed},
	{Failed, `error: (could not compile |test failed, to rerun|aborting due to |test run failed|doctest failed)`},
	{Diagnostic, `error\[\S+\]:`},
	{Passed | loose, `Finished .* target\(s\) in `},
	{Error, `thread .* panicked at |assertion .*failed|(left|right):( |$)`},

	// Maven, Gradle, JUnit and Kotlin.
	{Passed, `(` + maven + `)?BUILD SUCCESS`},
	{Failed, `(` + maven + `)?BUILD FAIL|FAILURE: Build |FAILURES!|> Task :.* FAILED$`},
	{Failed, maven + `(COMPILATION ERROR|Failed to execute goal )`},
	{Failed, `(` + maven + `)?Tests run: .*(Failures|Errors): [1-9]`},
	{Passed, `(` + maven + `)?Tests run: `},
	{FailedTest, `\[ERROR\]\s+(?<test>\S+) .*<<< (FAILURE|ERROR)!`},
	{FailedTest, `(?<test>\S+) .*Time elapsed: .* (FAILURE|ERROR)!$`},
	{Diagnostic, `\[ERROR\]\s+\S*\.(java|kt|scala):|e: .*\.kt`},
	{FailedTest, `\[ERROR\]\s+(?<test>[^\s.:]*(Test|Tests|IT)\.[^\s:]*):\d`},
	{FailedTest, `(?<test>.* > .*) FAILED$`},

	// C and C++.
	{Failed, `\[  FAILED  \] \d`},
	{FailedTest, `\[  FAILED  \] (?<test>[^\s,]+)`},
	{Passed, `\[  PASSED  \] `},
	{Passed, `\d+% tests passed, 0 tests failed`},
	{Failed, `\d+% tests passed, `},
	{Failed, `The following tests FAILED`},
	{Failed, `(collect2|clang|clang\+\+|gcc|g\+\+|cc|cc1|cc1plus|ld|ld\.lld): ((fatal )?error: |symbol\(s\) not found|all warnings being treated)`},
	{Passed | loose, `All tests passed`},

	// .NET.
	{Failed, `Build FAILED|Failed!  - `},
	{Passed, `Build succeeded`},
	{Passed | loose, `Passed!  - `},

	// Task runners.
	{Failed | loose, `g?make(\[\d+\])?: \*\*\* \[.*\] Error \d+$`},
	{Failed | loose, `npm (ERR! Test failed|ERR! code ELIFECYCLE|(error|ERR!) Lifecycle script)|ELIFECYCLE`},
	{Failed | loose, `ninja: build stopped|task: Failed to run task|(mise |\[\S+ )?ERROR (task|run) failed`},
	{Failed | loose, "error:? ([Rr]ecipe `|Command failed with exit code|script \")"},
	{Failed, `.*\.\.\.\.Failed$`},
	{Passed, `.*\.\.\.\.Passed$`},

	// What many tools print alike.
	{Plain, `not ok .*# (TODO|SKIP)`},
	{FailedTest, `not ok [\d -]*(?<test>.*?)( # |$)`},
	{Passed | loose, `ok\s+\S`},
	{Passed, `PASS$`},
	{Passed | loose, `PASS\s`},
	{Failed, `FAIL\s.*` + timed},
	{Failed | loose, `FAIL(ED)?:?(\s|$)`},
	{Passed | loose, `Found \d.* errors? .* 0 remaining\)\.$`},
	{Failed | loose, `Found ` + someFailed},
	{Passed | loose, `Found \d.* errors?\b`},
	{tallied, `=* ?\d+ [a-z]`},
	{Diagnostic, place + `(fatal )?error(:| TS| CS)`},
	{Diagnostic | loose, `([A-Z]:)?[^:]+\.\w+:\d+(:\d+)?:? error[:\[]`}, // javac and mypy give no column
	{Diagnostic | loose, place + `Error - `},
	// Go prints this straight after whatever a test left without a line end.
	{FailedTest | loose, `.*--- FAIL: (?<test>\S+)`},

	// Error messages.
	{Plain, `error:?\s+(=|:=|\{|\()`},
	{Error, `error:?\s|ERROR:?(\s|$)|\[ERROR\]\s|npm (ERR!|error) |fatal error:|WARNING: DATA RACE$`},
	{Error, `(panic:|fatal:|FATAL:?|Expected:|Received:|expected:|actual\s+:|Messages:|AssertionError|Segmentation)(\s|$)`},
	{Error, `Traceback \(most recent|Exception in thread |Caused by: `},
	{Error, `\S*Error:(\s|$)`},
	{Error, `\S*Exception:(\s|$)`},
	{Error, `.*: command not found`},
	{Error, `.*: No such file or directory`},
	{Error, `.*: Permission denied`},
	{Error, `.*: undefined reference to `},
}
