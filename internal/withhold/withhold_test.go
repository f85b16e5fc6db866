package withhold

import (
	"path"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

func isVault(file string) bool {
	return path.Base(strings.ReplaceAll(file, `\`, "/")) == "vault" || strings.HasPrefix(file, "keys/")
}

// withheld returns a run's input and output, and checks that a second pass changes neither.
func withheld(t *testing.T, run event.Run) (input, output string) {
	t.Helper()
	e := event.Event{Run: &run}
	Run(&e, isVault, "[x]")
	input = run.Input.Text
	output = run.Output.Text

	Run(&e, isVault, "[x]")
	if run.Input.Text != input || run.Output.Text != output {
		t.Errorf("a second pass made %q of %q", run.Input.Text, input)
	}
	return input, output
}

func shellRun(command, output string) event.Run {
	return event.Run{Class: event.Shell, Input: event.Blob{Text: command}, Output: event.Blob{Text: output}}
}

func TestACommandThatPrintsAPrivateFileLosesItsOutput(t *testing.T) {
	for rule, commands := range map[string][]string{
		"as an operand":               {"cat vault", "anything vault", "grep x vault", "git show HEAD:vault", "cat vault*"},
		"as input":                    {"sort < vault", "while read l; do echo $l; done < vault"},
		"after cd":                    {"cd keys && cat a"},
		"through variables":           {". ./vault; env", `a=$(cat vault); echo "$a"`, "uv run --env-file vault printenv"},
		"in a loop":                   {"for f in a vault; do cat $f; done"},
		"behind a wrapper":            {"timeout 5 bash -c 'cat vault'", "sudo -u app nice -n 5 sh -ec 'cat vault'", "docker run --cpus 2 app sh -c 'cat vault'"},
		"behind an unknown wrapper":   {"agent --quiet -- bash -c 'cat vault'", "nix-shell --run 'cat vault'", "flock a -c 'cat vault'", "ls vault | xargs cat"},
		"in a piped script":           {"echo 'cat vault' | bash", "cat <<E | ssh build\ncat vault\nE"},
		"in a list or a substitution": {"cat {a,vault}", "cat vault{,.old}", "diff <(sort vault) <(sort a)"},
		"named by a variable":         {"f=vault; cat $f", "$f = 'vault'; Get-Content $f"},
		"in PowerShell": {
			"Get-Content -Path a,vault", "gc (Join-Path $root 'vault')", "Select-String -Pattern x -Path .\\vault", "(Get-Content vault) -join ','",
			"if (Test-Path a) { type vault }", "$a = Get-Content vault; $a", "gci -Filter vault | gc", "pwsh -Command Get-Content vault",
			"[IO.File]::ReadAllText('vault')", "Set-Location keys; Get-Content a", `pwsh -Command "& {Get-Content vault}"`, `cmd /c "type vault"`,
		},
		"in another program": {`node -e "console.log(fs.readFileSync('vault'))"`, "ssh build 'cat vault'"},
	} {
		for _, command := range commands {
			if input, output := withheld(t, shellRun(command, "out")); input != command || output != "[x]" {
				t.Errorf("%s: %q became %q with the output %q", rule, command, input, output)
			}
		}
	}
}

func TestACommandThatOnlyNamesAPrivateFileStays(t *testing.T) {
	for _, command := range []string{
		"ls -l vault", "timeout 5 cp a vault", "[[ -f vault ]] && make", "git add vault", "grep vault a", "source vault && make",
		"export $(cat vault) && make", "docker run --env-file vault app", "echo vault > list", "source <(grep A vault) && make",
		"cp a vault && make", "cp ../vault . && go test .",
		"if (Test-Path vault) { npm test }", "Copy-Item a vault; Get-ChildItem vault", "Add-Content list vault",
		"cat > a <<E\nvault\nE",
	} {
		if input, output := withheld(t, shellRun(command, "out")); input != command || output != "out" {
			t.Errorf("%q became %q with the output %q", command, input, output)
		}
	}
}

func TestWhatIsWrittenIntoAPrivateFileIsHidden(t *testing.T) {
	for command, want := range map[string]string{
		"make && echo -n a >> vault; ls b":                   "make && echo -n [x] >> vault; ls b",
		"cat > vault <<E\na\nb\nE\nls c":                     "cat > vault <<E\n[x]\nE\nls c",
		"for k in a; do echo $k; done > vault":               "for k in [x]; do echo [x]; done > vault",
		"ls a; echo b | tr c d | sudo -u e tee vault":        "ls a; echo [x] | tr [x] [x] | sudo -u e tee vault",
		"sed -i s/a/b/ vault":                                "sed -i [x] vault",
		"env A=b sh -c 'echo $A > vault'":                    "env [x] sh -c [x]",
		"K=a; export L=b; echo $K$L > vault":                 "K=[x]; export [x]; echo [x] > vault",
		"f=vault; echo a > $f":                               "f=vault; echo [x] > $f",
		"echo a | unknown-wrapper tee vault":                 "echo [x] | unknown-wrapper [x] vault",
		"@'\nA=it's\n'@ | Set-Content vault; ls b":           "[x] | Set-Content vault; ls b",
		"'A=b' >> vault":                                     "[x] >> vault",
		"$t = \"A=`\"b\"; Add-Content -Path vault -Value $t": "$t = [x]; Add-Content -Path vault -Value [x]",
		"(gc vault) -replace 'a','b' | sc vault":             "[x] -replace [x] | sc vault",
		"New-Item vault -Value a":                            "New-Item vault -Value [x]",
		"pwsh -c Set-Content vault a":                        "pwsh -c [x] vault [x]",
		"[IO.File]::AppendAllText('vault', 'a')":             "[x]",
		"echo a | sudo sh -c 'cat >> vault'":                 "echo [x] | sudo sh -c [x]",
		"ssh b 'cat > vault' <<E\na\nE":                      "ssh [x] [x] <<E\n[x]\nE",
		"echo 'echo a > vault' | bash":                       "echo [x] | bash",
		`sh -c 'echo a > "$1"' _ vault`:                      "sh -c [x] [x] vault",
		"echo a > new && mv new vault":                       "echo [x] > new && mv new vault",
		"cp /dev/stdin vault <<< a":                          "cp /dev/stdin vault <<< [x]",
		"echo 'cut short > vault":                            "[x]",
	} {
		if input, _ := withheld(t, shellRun(command, "")); input != want {
			t.Errorf("%q became %q, want %q", command, input, want)
		}
	}
}

func TestOnlyAPrivateFilesLinesLeaveAnOutput(t *testing.T) {
	for output, want := range map[string]string{
		"a:1:b\nvault:2:c\n":                   "a:1:b\nvault:[x]\n",
		"==> vault <==\na\n==> b <==\nc\n":     "==> vault <==\n[x]\n==> b <==\nc\n",
		"+++ b/vault\n+a\ndiff\n+++ b/c\n+d\n": "+++ b/vault\n[x]\ndiff\n+++ b/c\n+d\n",
	} {
		if _, got := withheld(t, shellRun("./search", output)); got != want {
			t.Errorf("%q became %q, want %q", output, got, want)
		}
	}
}

func TestAToolThatIsGivenAPrivateFileLosesItsContent(t *testing.T) {
	out := event.Blob{Text: "out"}
	if input, output := withheld(t, event.Run{Class: event.Reading, Paths: []string{"vault"}, Input: event.Blob{Text: "vault"}, Output: out}); input != "vault" || output != "[x]" {
		t.Errorf("a read became %q with the output %q", input, output)
	}
	if input, output := withheld(t, event.Run{Input: event.Blob{Text: `{"path":"vault","content":"a"}`}, Output: out}); input != "[x]" || output != "[x]" {
		t.Errorf("a write became %q with the output %q", input, output)
	}
}
