package runner

const (
	goEvent  = `\{("(Time|ImportPath)":"[^"]*",)?"Action":`
	goPlace  = `(?<unit>` + file + `\.go):\d+`
	testFile = `(?<unit>\S*(test|spec)\S*\.[cm]?[jt]sx?)`
	jsTotal  = `(Tests:?|Test Suites:|Test Files)\s+`
	browser  = `[A-Z][\w ]+ [\d.]+ \([^)]+\)`
	maven    = `(\[(ERROR|INFO|WARN|WARNING)\]\s+)?`
)

var goFormats = []format{
	{FailedTest, `--- FAIL: \s*(?<test>\S+)`},
	{FailedTest, `=== FAIL: (?<unit>\S+) (?<test>[^\s(]\S*)`},
	{testsPass | Single, `--- PASS: `},
	{Empty, `ok\s.*\[no tests to run\]$`},
	{Empty, `\?\s.*\[no test files\]$`},
	{Empty, `(` + goEvent + `.*"Output":")?testing: warning: no tests to run`},
	{testsPass, `ok *\t(?<unit>\S+)`},
	{testsPass, `ok\s+(?<unit>\S+)(\s+\(cached\)|.*coverage: |\s*` + timed + `)`},
	{Misused, `FAIL\s+\.\S* \[setup failed\]$`},
	{Failed | OfBuild, `FAIL\s+(?<unit>\S+) \[\w+ failed\]$`},
	{testsFail, `FAIL(\t| +)(?<unit>\S+)\s+[\d.]+s$`},
	{Failed, `FAIL(\t|$)`},
	{FailedTest, goEvent + `"fail",("Package":"(?<unit>[^"]+)",)?"Test":"(?<test>[^"]+)`},
	{Failed, goEvent + `"(build-)?fail"`},
	{testsPass | Single, goEvent + `"pass",.*"Test":`},
	{Passed, goEvent + `"pass"(,"Package":"(?<unit>[^"]+))?`},
	{testsFail, `DONE ` + someFailed},
	{Empty, `DONE 0 tests`},
	{testsPass, `DONE \d+ test`},
	{Plain, `[✖✓∅]  \S+ \([\d.]+m?s\)`}, // gotestsum's packages, whose names are cut short
	{testsFail, `panic: test timed out`},
	{testsFail, `FAIL! (-|--) `}, // Ginkgo
	{Empty, `SUCCESS! -- 0 Passed`},
	{testsPass, `SUCCESS! -- `},

	{Passed | OfLint, `0 issues\.$`},
	{Failed | OfLint, `\d+ issues:$`},
	{Failed | OfLint | Loose, `\* \S+: \d+$`},
	{Plain, goPlace + `:\d+: (can inline|cannot inline|inlining call|leaking param|moved to heap|Found Is|.*escapes to heap|.*does not escape)`},
	{Error | indented, file + `_test\.go:\d+:($| [^\s+])`},
	{Plain | indented, file + `\.go:\d`},
	{Diagnostic | OfBuild | Loose, `vet: ` + goPlace},
	{Diagnostic | OfLint | Loose, goPlace + `(:\d+)?: \S.* \([a-z]{3,}\)$`},
	{Diagnostic | Loose, goPlace + `:\d+:? \S`},
}

var pythonFormats = []format{
	{FailedTest, `(\[ *\d+%\] )?(FAILED:?|ERROR) (?<test>(?<unit>\S*\.py)::.*?)( - |$)`},
	{FailedTest, `(?<test>(?<unit>\S*\.py)::.*?)\s+(FAILED|ERROR)(\s+\[ *\d+%\])?$`},
	{testsPass | Single, `\S*\.py::.* PASSED(\s+\[100%\])?$`},
	{testsFail, `(FAILED|ERROR) ((?<unit>\S+\.py)( - |$)|\((failures|errors|unexpected successes)=)`},
	{testsFail, `(?<unit>\S+\.py) [.FEsxX]*[FE][.FEsxX]*\s+\[ *\d+%\]$`},
	{testsFail, `=+ (FAILURES|ERRORS) =+$`},
	{testsFail, `ImportError while loading conftest|INTERNALERROR> `},
	{testsFail, `(FAIL|ERROR:) Required test coverage|ERROR: Coverage failure`},
	{Empty, `=* ?no tests ran in |NO TESTS RAN$|Ran 0 tests in |ERROR: (file or directory )?not found: `},
	{Unfinished, `(!+ |\S+ )?KeyboardInterrupt( !+)?$`},
	{tallied, `=* ?\d+ [a-z].* in [\d.]+s\b`},
	{Error, `___+ (test|Test|ERROR ).*___$`},
	{FailedTest, `(FAIL|ERROR): (?<test>test\S*) \((?<unit>[\w.]*)`},
	{FailedTest, `(?<test>test\S*) \((?<unit>[\w.]*).*\.\.\. (FAIL|ERROR)$`},
	{testsPass | Single, `Ran \d+ tests? in [\d.]+s$`},
	{Failed | Relayed, `evaluation failed :\(`}, // tox
	{testsPass, `congratulations :\)`},

	{Diagnostic | OfLint | Loose, `(?<unit>` + file + `\.pyi?):\d+:\d+: [A-Z]+\d+:?( |$)`},
	{Error, file + `\.py:\d+: .*Error$`},
	{Passed | OfLint | Loose, `All checks passed|All done! ✨`},
	{Passed | OfLint | Loose, `\d+ files? already formatted$`},
	{Passed | OfBuild | Loose, `Success: no issues found`},
	{Passed | OfLint, `Your code has been rated at 10\.00/10`},
	{Failed | OfLint, `Oh no! 💥`},
	{Failed | OfLint | Loose, `Would reformat: `},
	{Failed | OfLint | Loose, `\d+ files? would be reformatted`},
}

var jsFormats = []format{
	{FailedTest, `FAIL\s+(?<test>(\|?\S+\|? +)?` + testFile + ` > .*)`},
	{FailedTest, `FAIL\s+(?<test>.* > .*)`},
	{testsFail, `FAIL\s+(\S+ +)?` + testFile + `(\s|$)`},
	{testsPass | Single, `(PASS|[✓✔])\s+` + testFile + `(\s|$)`},
	{Plain, `● Console$|✖ failing tests:$|✖ .* # TODO`},
	{testsFail, `● Test suite failed to run$`},
	{Empty, `(Error: )?No (tests?|test files|specs) found|✘ Couldn’t find any files to test|error: No test modules found`},
	{Empty, `No projects matched the filters`},
	{testsFail, `✖ +\d+ of \d+ failed |TOTAL: \d+ FAILED`}, // Cypress and Karma
	{testsPass, `✔ +All specs passed!|TOTAL: [1-9]\d* SUCCESS$`},
	{Empty, `TOTAL: 0 SUCCESS$`},
	{testsFail, browser + `: Executed \d+ of \d+ .*ERROR \(`},
	{FailedTest, browser + ` (?<test>.+) FAILED$`},
	{Passed | OfLint, `✖ \d+ problems? \(0 errors`},
	{Failed | OfLint, `✖ \d+ problem`},
	{Failed | OfLint, `ESLint found too many warnings|Oops! Something went wrong! :\(`},
	{Failed | OfBuild, `(✗ |Error: )Build failed|Failed to compile`},
	{FailedTest, `✘ +\d+ (?<test>(\[\S+\] › )?` + testFile + `:\d+.*?)( \(retry #\d+\))?` + timed}, // Playwright
	{FailedTest, `✘ \[fail\]: (?<test>.+)`},
	{FailedTest, `([●✕×✖✗✘]|\(fail\))\s+(?<test>.+?)` + timed},
	{FailedTest, `([●✕×✖✗✘]\s+(?<test>.* › .*)|\(fail\) (?<test>.+))`},
	{FailedTest | Loose, `✕ (?<test>.+)`},
	{FailedTest, `(?<test>.+) \.\.\. FAILED \(\d+.?s\)$`}, // Deno
	{Error, `● (.*:$|.*Warning|\(SSG\)|/|Cannot log)`},
	{Error, `● (?<test>.+)`}, // Jest heads each failure so, and other tools their lists. Its total follows.
	{testsFail, jsTotal + someFailed},
	{testsPass, jsTotal + somePassed},
	{Empty, jsTotal + `(\d+ (skipped|todo)|no tests)`},
	{testsFail, `Errors +[1-9]\d* errors?$|Vitest caught \d+ unhandled`},
	{testsFail, `\d+ (uncaught exception|unhandled rejection)s?$`},
	{testsFail, `(Jest: .*threshold|ERROR: Coverage for )`},
	{testsFail, `[#ℹ] (fail|cancelled)\s+[1-9]\d*$`},
	{testsPass, `[#ℹ] pass\s+[1-9]\d*$`},
	{Empty, `[#ℹ] pass\s+0$`},
	{tallied, `(ok|FAILED) \| (?<counts>\d+ passed.*)`},
	{tallied, `\d+ (passing|failing|pass|fail|specs?)\b`},

	{Diagnostic | OfBuild, `(` + place + `)?error:? TS\d`},
	{Diagnostic | OfLint, `\d+:\d+  +error  `},
	{Passed | OfBuild, `[✓✔] (built in |Compiled successfully)`},
	{Failed | OfBuild | Loose, `error:? during build:`},
	{Failed | OfLint | Loose, `\[warn\] Code style issues`},
	{Passed | OfLint | Loose, `All matched files use Prettier|Checked [1-9]\d* files?( in |$)|✔ No ESLint warnings or errors`},
	{Error, file + `:\d+(:\d+)?:? lint/`},
}

var rustFormats = []format{
	{testsFail, `test result: FAILED\.`},
	{Empty, `test result: ok\. 0 passed`},
	{testsPass, `test result: ok\.`},
	{Begun, `running [1-9]\d* tests?$`},
	{testsPass | Single, `test (?<passed>.*?)( - should panic)? \.\.\. ok$`},
	{FailedTest, `test (?<test>.*?)( - should panic)? \.\.\. FAILED$`},
	{FailedTest, `---- (?<test>.+) stdout ----$`},
	{FailedTest, `(FAIL|SIG[A-Z]+|TIMEOUT) \[.*s\] (.* )?(?<test>\S+)$`},
	{testsFail, `Summary .* run: ` + someFailed},
	{testsPass, `Summary .* run: ` + somePassed},
	{Empty, `error: no tests to run`},
	{testsFail, `error: (test failed, to rerun|test run failed|doctest failed)`},
	{Failed, `error: (could not compile |aborting due to )`},
	{Diagnostic | OfBuild, `error\[E\d+\]:`},
	{Diagnostic, `error\[\S+\]:`},
	{Diagnostic | OfLint | Loose, `Diff in (?<unit>\S+\.rs)`},
	{Passed | OfBuild | Loose, `Finished .* target\(s\) in `},
	{Error, `thread .* panicked at |assertion .*failed|(left|right):( |$)`},
}

var jvmFormats = []format{
	{Passed | OfBuild, maven + `BUILD SUCCESS`},
	{Failed, maven + `BUILD FAIL`},
	{Failed, `FAILURE: Build `},
	{Failed, `> Task :.* FAILED$`},
	{Empty, `> Task \S*:test (NO-SOURCE|SKIPPED)$`},
	{testsPass | Single, `> Task \S*:test( UP-TO-DATE| FROM-CACHE)?$`},
	{Empty, maven + `(No tests to run\.|Tests are skipped\.|Tests run: 0, Failures: 0, Errors: 0)`},
	{Failed | OfBuild, `\[ERROR\]\s+COMPILATION ERROR`},
	{Failed, `\[ERROR\]\s+Failed to execute goal `},
	{Plain, `\[ERROR\]($| (Please refer to |-> \[Help|\[Help |To see the full stack|Re-run Maven |For more information about))`},
	{testsFail, maven + `Tests run: .*(Failures|Errors): [1-9]`},
	{testsPass, maven + `Tests run: `},
	{FailedTest, `\[ERROR\]\s+(?<test>\S+) .*<<< (FAILURE|ERROR)!`},
	{FailedTest, `(?<test>\S+) .*Time elapsed: .* (FAILURE|ERROR)!$`},
	{Diagnostic | OfBuild, `\[ERROR\]\s+(?<unit>\S*\.(java|kt|scala)):`},
	{Diagnostic | OfBuild, `e: .*\.kt`},
	{FailedTest, `\[ERROR\]\s+(?<test>[^\s.:]*(Test|Tests|IT)\.[^\s:]*):\d`},
	{FailedTest, `(?<test>.* > .*) FAILED$`},
	{FailedTest, `\d+\) (?<test>\w+\([\w.]+\))$`},
	{Failed, `\[error\] (Failed: Total|Total time: )`}, // sbt
	{FailedTest, `\[info\] - (?<test>.+) \*\*\* FAILED \*\*\*`},
	{testsFail, `\[info\] \*\*\* \d+ (TESTS? FAILED|SUITES? ABORTED)`},
	{testsPass, `\[info\] All tests passed\.`},
	{Empty, `\[info\] No tests (were executed|to run)`},
	{Passed, `\[success\] Total time: `},
	{FailedTest, `(FAIL|ERROR) in \((?<test>\S+)\) \(`}, // clojure.test
	{Empty, `Ran 0 tests containing `},
	{testsPass | Single, `Ran \d+ tests containing `},
	{Diagnostic | OfBuild, `Syntax error .*at \((?<unit>\S+\.clj[cs]?):\d`},
	{Passed, `0 failures, 0 errors\.$`},
}

var cFormats = []format{
	{testsFail, `\[  FAILED  \] \d`},
	{FailedTest, `\[  FAILED  \] (?<test>[^\s,]+)`},
	{Empty, `\[  PASSED  \] 0 `},
	{testsPass, `\[  PASSED  \] `},
	{testsPass, `100% tests passed`},
	{testsFail, `\d+% tests passed, `},
	{testsFail, `The following tests FAILED`},
	{FailedTest, `\d+/\d+ Test +#\d+: (?<test>.+?) \.*\*\*\*(Failed|Exception|Timeout)`},
	{Empty, `No tests (were found!!!|defined\.|ran$)`},
	{testsFail, `test cases: +\d+ .* [1-9]\d* failed( \||$)`}, // Catch2
	{testsPass, `test cases: +\d+ .*\| +\d+ failed as expected$`},
	{FailedTest, `\d+/\d+ (?<test>.+?) +(FAIL|TIMEOUT|ERROR) +[\d.]+s`}, // Meson
	{testsFail, `(Fail|Timeout): +[1-9]\d*$`},
	{testsPass, `Ok:  +[1-9]\d*$`},

	{Failed | OfBuild, `(collect2|clang|clang\+\+|gcc|g\+\+|cc|cc1|cc1plus|ld|ld\.lld): ((fatal )?error: |symbol\(s\) not found|all warnings being treated)`},
	{Failed | OfBuild, `CMake Error\b|-- Configuring incomplete`},
	{Failed | OfBuild | Loose, `ninja: build stopped`},
}

// swiftFormats are XCTest, Swift Testing, SwiftPM and xcodebuild. Swift Testing's
// marks differ with the terminal.
var swiftFormats = []format{
	{FailedTest, `Test [Cc]ase '(?<test>[^']+)' failed`},
	{testsPass | Single, `Test [Cc]ase '[^']+' passed`},
	{testsPass | Single, `Testing \w+\.\w+/\w+$`}, // in parallel, only failures have a total
	{testsFail, `Executed \d+ tests?, with (\d+ tests? skipped and )?[1-9]\d* failures?`},
	{Empty, `Executed 0 tests, |warning: No matching test cases were run`},
	{testsPass, `Executed \d+ tests?, with `},
	{testsFail, `\S+ +Test run with .* failed after `},
	{Empty, `\S+ +Test run with 0 tests`},
	{testsPass, `\S+ +Test run with .* passed after `},
	{FailedTest, `\S+ +Test "?(?<test>.+?)"? (failed after \d|recorded an issue)`},
	{testsFail, `\*\* TEST (EXECUTE )?FAILED \*\*`},
	{Unfinished, `\*\* (TEST|BUILD) INTERRUPTED \*\*`},
	{Passed, `\*\* TEST (EXECUTE )?SUCCEEDED \*\*`},
	{Failed | OfBuild, `\*\* (TEST )?(BUILD|ARCHIVE) FAILED \*\*`},
	{Passed | OfBuild, `\*\* (TEST )?(BUILD|ARCHIVE) SUCCEEDED \*\*`},
	{Passed | OfBuild, `Build complete!`},
	{testsFail, `Testing failed:$`},
	{Failed, `xcodebuild: error: |error: (fatalError$|Exited with (unexpected )?signal)`},
	{Error, `\S+\.swift:\d+: (error|Fatal error): `},
}

var dotnetFormats = []format{
	{Failed | OfBuild, `Build (FAILED|failed with \d+ error)`},
	{Passed | OfBuild, `Build succeeded`},
	{FailedTest, `Failed (?<test>\S+) \[<? ?\d+ m?s\]$`},
	{testsFail, `Failed!  - |Test Run (Failed|Aborted)\.|Test summary: total: \d+, failed: [1-9]`},
	{testsPass, `Passed!  - |Test Run Successful\.|Test summary: total: [1-9]\d*, failed: 0`},
	{Empty, `No test (is available|matches the given)`},
}

var rubyFormats = []format{
	{FailedTest, `rspec (?<unit>\S+\.rb)\S* # (?<test>.+)`},
	{testsFail, `\d+ examples?, .* errors? occurred outside of examples`},
	{tallied, `\d+ (examples?|runs), `},
	{FailedTest, `(?<test>[\w:]+#test_\S+)( \[(?<unit>\S+\.rb):\d+\])?:$`},
	{Passed | OfLint, `\d+ files? inspected, no offenses`},
	{Passed | OfLint, `\d+ files? inspected, .* corrected$`},
	{Failed | OfLint, `\d+ files? inspected, \d+ offense`},
}

var phpFormats = []format{
	{FailedTest, `\d+\) (?<test>[\w\\]+::\w+)`},
	{Empty, `No tests executed!`},
	{Failed, `PHP (Fatal|Parse) error: `},
}

var elixirFormats = []format{
	{FailedTest, `\d+\) (test|doctest) (?<test>.+ \([\w.]+\))$`},
	{Failed | OfBuild, `== Compilation error in file (?<unit>\S+)`},
	{crash, `\*\* \([\w.]+\) `},
}

// haskellFormats are Cabal's and Stack's, for which a suite passes even if it ran no test.
var haskellFormats = []format{
	{testsFail, `Test suite \S+: FAIL$`},
	{testsFail, `\S+ *> Test suite \S+ failed$`},
	{Passed, `[1-9]\d* of \d+ test suites \(.*\) passed\.$`},
	{Passed, `\S+ *> Test suite \S+ passed$`},
}
