package runner

// formats is every line that means something. A pattern matches from the start of
// a trimmed line, and the first that does decides. One with a literal of its own is
// skipped fastest. Its groups "test", "passed" and "unit" are as in Reading.
var formats = [...]struct {
	language string
	formats  []format
}{
	{"go", goFormats},
	{"python", pythonFormats},
	{"swift", swiftFormats},
	{"js", jsFormats},
	{"rust", rustFormats},
	{"jvm", jvmFormats},
	{"c", cFormats},
	{"dotnet", dotnetFormats},
	{"ruby", rubyFormats},
	{"php", phpFormats},
	{"elixir", elixirFormats},
	{"haskell", haskellFormats},
	{"", bazelFormats},
	{"", taskFormats},
	{"", commonFormats},
	{"", stopFormats},
	{"", errorFormats},
}

// What several patterns share.
const (
	// timed is a duration that follows a name: " (3 ms)", " [0.1ms]" or " 12ms".
	timed = ` [(\[]?[\d.]+ ?[mµ]?s[)\]]?$`
	file  = `([A-Z]:)?[^: ]+`
	// place is "a.c:3:7: ", "a.ts:3:7 - " or "a.ts(3,7): ". A search prints its match
	// straight after the colon, where a compiler leaves one space.
	place = `(?<unit>([A-Z]:)?[^:]+)(:\d+:\d+(:| -)?|\(\d[^:]*\):) `
	// shellSays comes before a signal's name, and programSays before a program's complaint of its arguments.
	shellSays   = `(\S+:( line \d+:)? +(\d+ +)?)?`
	programSays = `(\S+: )?([Ee]rror: )?`
	// opener is a time, a thread and marks before a word, and closer marks and a duration after one.
	opener = `([\d\[]\S* +){0,3}[-\[(*!>=# ]*`
	closer = `[\])!* ]*(\([\d.]+ ?m?s\))?$`
	// someFailed and somePassed find a count that is not zero anywhere in a total.
	someFailed = `(\d.*[ (])?[1-9]\d* (tests? )?(failed|failures?|errors?)\b`
	somePassed = `(\d.*[ (])?[1-9]\d* (tests? )?passed\b`

	testsPass = Passed | OfTests
	testsFail = Failed | OfTests
	taskFails = Failed | Loose | Relayed
	// crash is an error that fails a check, unless its tests go on to pass.
	crash = Error | Tentative
)

var bazelFormats = []format{
	{FailedTest, `(?<unit>(?<test>@?\S*//\S*:\S+))\s+(\(cached\) )?(FAILED|TIMEOUT)\b`},
	{testsPass | Single, `(?<unit>@?\S*//\S*:\S+)\s+(\(cached\) )?(PASSED|FLAKY)\b`},
	{Empty, `Executed 0 out of \d+ tests?: .* skipped\.`},
	{testsFail, `Executed \d+ out of \d+ tests?: .*\d+ fails?\b`},
	{testsPass, `Executed \d+ out of \d+ tests?: \d+ tests? pass(es)?\.`},
	{Empty, `ERROR: No test targets were found`},
	{Failed, `ERROR: Couldn't start the build`},
	{Failed, `(FAILED|ERROR): Build did NOT complete successfully`},
	{Passed | OfBuild, `INFO: Build completed successfully`},
}

var taskFormats = []format{
	{Unfinished, `g?make(\[\d+\])?: \*\*\* (\[.*\] (Interrupt|Terminated|Killed|Error (12[47]|137|143))$|No rule to make target '[\w-]+'\.|No targets)`},
	{taskFails, `g?make(\[\d+\])?: \*\*\* \[.*\] Error \d+$`},
	{Failed | Loose, `g?make(\[\d+\])?: \*\*\* \[.*\] (Segmentation fault|Aborted)`},
	{Unfinished, `error: [Jj]ustfile does not contain recipe|task: Task ".*" does not exist|mise ERROR no tasks? `},
	{Unfinished, `(npm (ERR!|error) |error:? )?(Missing script|Command ".*" not found|Script not found)|ERR_PNPM_NO_SCRIPT|x Missing tasks in project`},
	{taskFails, `npm (ERR! Test failed|ERR! code ELIFECYCLE|(error|ERR!) Lifecycle script)`},
	{taskFails, `\[?ELIFECYCLE|(Error: )?ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL`},
	{taskFails, `task: Failed to run task`},
	{taskFails, `(mise |\[\S+ )?ERROR\s+(task|run) failed`},
	{taskFails, "error:? ([Rr]ecipe `|Command failed with exit code|script \")"},
	{Failed | Loose, `<exit_code>[1-9]`},
	{Failed | OfLint, `.*\.\.\.\.Failed$`}, // pre-commit
	{Passed | OfLint, `.*\.\.\.\.Passed$`},
}

// commonFormats are TAP, Zig, ShellCheck, Dart, and what many tools print alike.
var commonFormats = []format{
	{Plain, `not ok .*# (?i:TODO|SKIP)`},
	{FailedTest, `not ok [\d -]*(?<test>.*?)( # |$)`},
	{Empty, `1\.\.0\b|Result: NOTESTS|All 0 tests passed|OK \(0 tests\)$`},
	{testsFail, `Result: FAIL$`},
	{testsFail, `\d+ out of \d+ tests failed`},
	{testsPass, `Result: PASS$|All \d+ tests passed(\.$| \()`},
	{FailedTest, `#   Failed test '(?<test>.+)'`},
	{FailedTest, `\d+/\d+ (?<test>.+)\.\.\.FAIL\b`},
	{testsPass | Single | Loose, `ok\s+\S`},
	{Diagnostic | OfLint, `\^-+\^? SC\d+`},
	{testsFail, `[\d:]+ \+\d+.* -\d+: Some tests failed`},
	{testsPass | Loose, `([\d:]+ \+\d+.*: )?All tests passed`},
	{Passed | OfLint | Loose, `No issues found!`},
	{Diagnostic | OfLint, `error [•-] (.* )?(?<unit>\S+\.dart):\d`},

	{testsFail, `(FAILURES|ERRORS)!`}, // JUnit and PHPUnit
	{testsPass | Loose, `OK(,? but .*!$| \()`},
	{Passed | Loose, `OK$`},
	{Passed | Single, `PASS$`},
	{Passed | Single | Loose, `PASS\s`},
	{Failed, `FAIL\s.*` + timed},
	{Failed | Loose | Tentative, `FAIL(ED)?:?(\s|$)`},
	{Passed | Loose, `Found \d.* errors? .* 0 remaining\)\.$`},
	{Failed | OfLint | OfBuild | Loose, `Found (` + someFailed + `|[1-9]\d* problems?$)`},
	{Passed | Loose, `Found \d.* errors?\b`},
	{tallied, `=* ?\d+ [a-z]`},
	{Diagnostic | OfBuild, place + `(fatal )?error(:| TS| CS)`},
	{Diagnostic | OfBuild, place + `Error: `},
	{Diagnostic | Loose, `(?<unit>([A-Z]:)?[^:]+\.\w+):\d+(:\d+)?:? error[:\[]`}, // javac and mypy give no column
	{Diagnostic | Loose, place + `Error - `},
	// Go prints this straight after whatever a test left without a line end.
	{FailedTest | Loose, `.*--- FAIL: (?<test>\S+)`},
}

// stopFormats are what a shell or an agent's host says of a run that did not end by itself.
var stopFormats = []format{
	{Misused | Loose, programSays + `[Uu]nknown (flag|option)`},
	{Misused | Loose, programSays + `unrecognized (arguments|option)`},
	{Misused | Loose, programSays + `unexpected argument`},
	{Misused | Loose, `flag provided but not defined: |go: (cannot find main module|go\.mod file not found)|no Go files in `},
	{Misused | Loose, `level=error msg="Running error: (context loading failed|unknown linters)`},
	{Misused | Loose, `(pattern|stat) \S+: (directory not found|lstat |directory prefix )`},
	{Misused | Loose, programSays + `No files matching the pattern `},
	{Misused | Loose, `error: no source files$`},
	{Misused | Loose, `× No files were processed`},
	{Detached, `Command (running in background|did not complete within|was manually backgrounded|is running in the background)`},
	{Unfinished, `Exit code (12[4-7]|13[07]|143)$`},
	{Unfinished, `(<error>)?[Cc]ommand (timed out|was (aborted|cancelled|automatically cancelled))`},
	{Unfinished | Tentative, shellSays + `[Kk]illed(: \d+)?($|  )`},
	{Unfinished | Tentative, shellSays + `[Tt]erminated(: \d+)?($|  )`},
	{Unfinished, `.*\bcd: ?.*o such file or directory`},
	{Unfinished, `(This (Bash )?command (requires|contains)|Output redirection to|Permission to use|The user doesn't want|<tool_use_error>|PreToolUse:)`},
	{Unfinished, `Working directory .* was deleted`},
}

// errorFormats are error messages, whoever prints them.
var errorFormats = []format{
	{crash, `Traceback \(most recent|Exception in thread |Exception during run|Unhandled [Ee]xception[:.]|panic: `},
	{crash, `(E\s+)?(ModuleNotFound|Import|Syntax)Error\b`},
	{crash, `Error( \[\w+\])?: Cannot find (module|package)`},
	{crash, `\.*F?Fatal Python error: `},
	{crash, shellSays + `[Ss]egmentation fault($|  |: | \(core)`},
	{crash, shellSays + `Abort(ed| trap)($|  |: | \(core)`},
	{crash, `.* \((Load|Syntax|Name)Error\)$`},
	{crash, `Error occurred during initialization of VM$`},
	{crash, `fatal error:|FATAL ERROR: `},

	{Plain, `error:?\s+(=|:=|\{|\()`},
	{Error, `error:?\s|E\s+\S`},
	{Error, `npm (ERR!|error) `},
	{Error, `WARNING: DATA RACE$|Caused by: |Assertion failed`},
	{Error, `(fatal:|Expected:|Received:|expected:|actual\s+:|Messages:|AssertionError)(\s|$)`},
	{Error, `\S*Error:(\s|$)`},
	{Error, `\S*Exception:(\s|$)`},
	// A log level, after at most a time and a thread.
	{Error, `([\d\[]\S* +){0,3}\[?ERROR\]?:?(\s|$)`},
	{Error, `([\d\[]\S* +){0,3}\[?(FATAL|SEVERE|CRITICAL)\]?:?(\s|$)`},
	{Error, `(\S+ +){0,2}\[error\]\s`},
	{Error, `(\S+ )?level=(error|fatal) `},
	{Error, `[\w./-]+: (fatal )?error: `},
	// What runners that are not known here put before or after a test's name.
	{Error, opener + `FAIL(ED|URE)?\b`},
	{Error, opener + `Fail(ed|ure)\b`},
	{Error, opener + `fail(ed|ure)?[:\])]`},
	{Error, opener + `Error[ :\])!]`},
	{Error, opener + `ERR(OR)?[ :\])!]`},
	{Error, opener + `[Ff]atal[ :\])!]`},
	{Error, `.*[ .\[(]FAIL(ED|URE)?` + closer},
	{Error, `.*[ .\[(]ERROR` + closer},
	{Error, `[EF]\d{4} \d\d:`},
	{Error, `[×✖✗✘]\s+\S|[❌✕] ?\S`},
	{Error, `\{.*"(level|severity)": ?"(?i:error|fatal)"`},
	{Error, `.*[Aa]ssertion.* failed`},
	{Error, `.*: command not found`},
	{Error, `.*: No such file or directory`},
	{Error, `.*: Permission denied`},
	{Error, `.*: undefined reference to `},
}
