package command

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/paths"
)

func TestRead(t *testing.T) {
	dir := paths.Real(t.TempDir())
	withBackslash := "anything"
	if paths.Here == paths.Windows {
		withBackslash = "src/a.txt"
	}

	for text, want := range map[string]string{
		"ls -la; cat a | grep b 2>/dev/null >&2":    "",
		"git status && git diff HEAD | head":        "",
		"sed -n 1,5p a; sed 's/new /old /' a":       "",
		"find . -name '*.go' | xargs -n 1 grep x":   "",
		"echo 'a > b' \"$HOME\"":                    "",
		"cat > a <<'EOF'\nrm b\n$(make)\nEOF":       "a",
		`echo x >> a\ b 2> "c d" &> e`:              "a b,c d,e",
		"sed -i '' -e s/a/b/ -e /c/d a b":           "a,b",
		"sed -Ei s/a/b/ a":                          "a",
		"cd x && (cd y; touch a) && tee -a b":       "x/y/a,x/b",
		"timeout 5 env A=1 bash -lc 'rm -rf -- -a'": "-a",
		"cp -r a b c; mv d e":                       "c,e,d",
		"git -C x mv a b; git rm c":                 "x/b,x/a,c",
		"go test ./... | tail":                      "incidental",
		"git commit -am x":                          "incidental",
		"git stash list":                            "",
		"git stash; git pull":                       "git",
		"git rebase -x make main":                   "anything,git",
		"git co main":                               "anything",
		"go test ./... -update":                     "anything",
		"cat > a <<EOF\n$(make)\nEOF":               "a,anything",
		"echo > $out":                               "anything",
		"rm {a,b}":                                  "anything",
		"cp a .":                                    "anything",
		"sed -n 'w out' a":                          "anything",
		"sed -f script a":                           "anything",
		"awk '{print > $1}' a":                      "anything",
		"sort -o a a":                               "anything",
		"find . -delete":                            "anything",
		"ls | xargs sed -i s/a/b/":                  "anything",
		"f() { ls; }; f":                            "anything",
		`echo x > src\a.txt`:                        withBackslash,
		"if (Test-Path a) { Remove-Item a }":        "a",
		"Start-Sleep -Seconds 5; Get-Content a | Select-String b 2>$null":  "",
		"gci -Recurse | ? { $_.Length -gt 5 } | % { Write-Host $_.Name }":  "",
		`Set-Location x; "b" | Out-File -Encoding utf8 -Append y\a`:        "x/y/a",
		`Set-Content -Value b -Path a; rm -Recurse -Force c, d; 'e' > f\g`: "a,c,d,f/g",
		"(Get-Content a) -replace 'b','c' | Set-Content a":                 "a",
		`Copy-Item a -Destination b; Rename-Item x\c d`:                    "b,x/d,x/c",
		"pwsh -NoProfile -Command New-Item -Path x -Name a -ItemType File": "x/a",
		"$env:CI = 1; go test ./...":                                       "incidental",
		"Get-ChildItem *.tmp | Remove-Item":                                "anything",
		"$f = 'a'; Set-Content $f b":                                       "anything",
		"[IO.File]::WriteAllText('a', 'b')":                                "anything",
		"Get-Item a | % { $_.Delete() }":                                   "anything",
		"Invoke-WebRequest b -OutFile a":                                   "anything",
		"'/my tools/generate' > a":                                         "a,anything",
		"":                                                                 "anything",
		strings.Repeat("$(", 300_000):                                      "anything",
	} {
		effects := Read(text, dir)
		var got []string
		for _, target := range effects.Targets {
			rel, _ := paths.Rel(dir, target.Path)
			got = append(got, rel)
		}
		if effects.Reach != TargetsOnly {
			got = append(got, map[Reach]string{Incidental: "incidental", Anything: "anything"}[effects.Reach])
		}
		if effects.Git.Brings {
			got = append(got, "git")
		}
		if strings.Join(got, ",") != want {
			t.Errorf("%.60q: got %q, want %q", text, got, want)
		}
	}
}

func TestNamesAndMentions(t *testing.T) {
	dir := paths.Real(t.TempDir())
	effects := Read("sed -i s/a/b/ pkg/*.go; python3 - <<EOF\nopen('cart.py')\nEOF", dir)
	for file, want := range map[string][2]bool{
		"pkg/a.go":           {true, false},
		"elsewhere/pkg/a.go": {true, false},
		"a.go":               {false, false},
		"cart.py":            {false, true},
		"art.py":             {false, false},
	} {
		path := filepath.Join(dir, file)
		if got := [2]bool{effects.Names(path), effects.Mentions(path)}; got != want {
			t.Errorf("%s: named and mentioned are %v, want %v", file, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("cd a && sed -i -e s/a/b/ c > d; git -C e cherry-pick a..b | xargs sh -c 'mv f g'")
	dir := paths.Real(f.TempDir())
	f.Fuzz(func(t *testing.T, text string) {
		effects := Read(text, dir)
		for _, target := range effects.Targets {
			if !filepath.IsAbs(target.Path) || !effects.Names(target.Path) {
				t.Errorf("%q has the target %q", text, target.Path)
			}
		}
	})
}
