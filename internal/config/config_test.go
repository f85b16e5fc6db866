package config

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

const complete = `# My settings
retention = "12w"

[exclude]
projects = ["client-*"]
paths = [
  "secrets/", # all of it
  '*.sqlite',
]

[redact]
patterns = ['ACME-\d+']

[follow_through]
enabled = false # for now
max_nudges = 1
hold_unbacked_claims = true

[brief]
on_every_start = true

[recall]
edits = false

[sync]
background = true
interval = "30s"
author = "Zoë"
`

func homeWith(t *testing.T, content string) string {
	t.Helper()
	home := t.TempDir()
	if err := os.WriteFile(Path(home), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return home
}

func TestReadsTheSameHoweverSaved(t *testing.T) {
	want := Settings{
		Retention: 84 * day, Exclude: Exclude{[]string{"client-*"}, []string{"secrets", "*.sqlite"}}, Redact: Redact{[]string{`ACME-\d+`}},
		FollowThrough: FollowThrough{false, 1, true}, Brief: Brief{true}, Recall: Recall{true, false, true}, Sync: Sync{true, 30 * time.Second, "Zoë"},
	}
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+complete)))
	for name, content := range map[string]string{
		"plain": complete, "BOM": "\uFEFF" + complete, "CRLF": strings.ReplaceAll(complete, "\n", "\r\n"), "UTF-16": string(wide),
		"Latin-1": strings.ReplaceAll(complete, "ë", "\xeb"), "no last line end": strings.TrimSpace(complete),
		"indented": strings.ReplaceAll(complete, "\n", " \n\t"),
		"inline":   "brief = {on_every_start = true}\n" + strings.Replace(complete, "[brief]\non_every_start = true", "", 1),
	} {
		if got, mistakes := Load(homeWith(t, content)); len(mistakes) > 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, mistakes)
		}
	}
	if got, mistakes := Load(t.TempDir()); len(mistakes) > 0 || !reflect.DeepEqual(got, Defaults()) {
		t.Errorf("no file: %+v, %v", got, mistakes)
	}
}

func TestAMistakeNamesItsLineAndCostsNothingElse(t *testing.T) {
	for _, c := range []struct {
		right, wrong string
		line         int
		says         string
	}{
		{`"12w"`, `"6m"`, 2, `"90d"`},
		{`"12w"`, `90`, 2, `"90d"`},
		{`"12w"`, `"12w`, 2, ""},
		{`retention = "12w"`, `retention 12w`, 2, ""},
		{`[exclude]`, `[exclude`, 4, ""},
		{`["client-*"]`, `["client-*"`, 5, ""},
		{`"secrets/",`, `"secrets/"`, 8, ""},
		{`'*.sqlite',`, `'*.sqlite', "[a"`, 8, "not closed"},
		{`'*.sqlite',`, `'*.sqlite', 3`, 6, "list of quoted"},
		{`'ACME-\d+'`, `"ACME-\d+"`, 12, ""},
		{`'ACME-\d+'`, `'(', 'ACME-\d+'`, 12, "missing closing"},
		{`'ACME-\d+'`, `'a*', 'ACME-\d+'`, 12, "empty"},
		{`enabled = false`, `enabled = "no"`, 15, "true or false"},
		{`max_nudges`, `max_nudge`, 16, "follow_through.max_nudges"},
		{`max_nudges = 1`, `enabled = true`, 16, "twice"},
		{`"30s"`, `"soon"`, 27, `"5m"`},
	} {
		got, mistakes := parse(strings.Replace(complete, c.right, c.wrong, 1))
		var mistake Mistake
		if len(mistakes) != 1 || !errors.As(mistakes[0], &mistake) || mistake.Line != c.line || !strings.Contains(mistake.Problem, c.says) {
			t.Errorf("%s: %v, want one on line %d", c.wrong, mistakes, c.line)
		}
		want, _ := parse(complete)
		if !reflect.DeepEqual(got.Exclude, want.Exclude) || !slices.Equal(got.Redact.Patterns, want.Redact.Patterns) || got.Sync.Author != "Zoë" {
			t.Errorf("%s: other settings were lost: %+v", c.wrong, got)
		}
		if c.line == 2 && got.Retention != 0 {
			t.Errorf("%s: would erase after %v", c.wrong, got.Retention)
		}
	}
}

func TestTheManualShowsTheDefaultsOfEverySetting(t *testing.T) {
	manual, err := os.ReadFile("../../docs/reference/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```toml")
	example, _, _ = strings.Cut(example, "```")
	got, mistakes := parse(example)
	if len(mistakes) > 0 || !reflect.DeepEqual(got, Defaults()) {
		t.Errorf("%+v, %v", got, mistakes)
	}
	for _, known := range got.keys() {
		if !strings.Contains(string(manual), "| `"+known.key+"` |") {
			t.Errorf("%s is not described", known.key)
		}
	}
}

func TestSetKeepsTheRestOfTheFile(t *testing.T) {
	for before, want := range map[string]string{
		"":                                  "[follow_through]\nenabled = true\n",
		complete:                            strings.Replace(complete, "enabled = false", "enabled = true", 1),
		"oops\r\n[follow_through] # me\r\n": "oops\r\n[follow_through] # me\r\nenabled = true\r\n",
		"follow_through.max_nudges = 1":     "follow_through.max_nudges = 1\nfollow_through.enabled = true",
		"[follow_through]\nenabled = no\n":  "[follow_through]\nenabled = true\n",
	} {
		home := homeWith(t, before)
		err := Set(home, "follow_through.enabled", true)
		if got, _ := os.ReadFile(Path(home)); err != nil || string(got) != want {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
	if Set(t.TempDir(), "colour", "red") == nil || Set(t.TempDir(), "retention", 3) == nil {
		t.Error("a bad setting was written")
	}
}

func TestExcludes(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	s, _ := parse(`exclude = {projects = ["~/bank", "client-*"], paths = ["secrets/", "*.sqlite", "/data/*.csv", "~/diary"]}`)
	shop := home + "/shop"
	for root, want := range map[string]bool{home + "/bank": true, home + "/bank/api": true, home + "/client-a": true, home + "/banking": false, shop: false} {
		if s.Excludes(&event.Event{Kind: event.Heard}, root) != want {
			t.Errorf("project %s: want %v", root, want)
		}
	}
	for file, want := range map[string]bool{
		"secrets/a": true, "api/secrets/b/c": true, "db/x.sqlite": true, "data/a.csv": true, shop + "/secrets/a": true, home + "/diary/may": true,
		home + "/bank/ledger": true, "api/data/a.csv": false, "secrets.go": false, "client-side.js": false,
	} {
		if s.Excludes(&event.Event{Edit: &event.Edit{Path: file}}, shop) != want {
			t.Errorf("edit of %s: want %v", file, want)
		}
	}
	if s.ExcludesPath("main.go", home+"/secrets/shop") {
		t.Error("a relative pattern matched above the project's root")
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{complete, "[exclude\npaths = [\"a\" 'b\n", "a.b = {c = [1, \"\"\"x\n\"\"\"]}\n[[d]]", "\"a=b\" = 1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = unixLines(text)
		_, mistakes := parse(text)
		for _, err := range mistakes {
			if mistake := (Mistake{}); !errors.As(err, &mistake) || mistake.Line < 1 || mistake.Line > 1+strings.Count(text, "\n") {
				t.Errorf("%v is not on a line of %q", err, text)
			}
		}
		if changed, err := assign([]byte(text), "sync.background", "true"); err == nil && len(mistakes) == 0 {
			if got, _ := parse(string(changed)); !got.Sync.Background {
				t.Errorf("%q does not set it", changed)
			}
		}
	})
}

func TestExclusionsFollowEachSystemsNames(t *testing.T) {
	for _, c := range []struct {
		pattern, file string
		on            []paths.System
	}{
		{"donn\u00e9es", "/shop/donne\u0301es/a.csv", []paths.System{paths.Linux, paths.MacOS, paths.Windows}},
		{"/shop/donne\u0301es", "/shop/donn\u00e9es/a.csv", []paths.System{paths.Linux, paths.MacOS, paths.Windows}},
		{"secrets", "/shop/Secrets/a", []paths.System{paths.MacOS, paths.Windows}},
		{"C:/bank", "/c/Bank/ledger", []paths.System{paths.Windows}},
		{"/x", "/shop/x/a", []paths.System{paths.Linux, paths.MacOS, paths.Windows}},
		{"donn\u00e9es", "/shop/donnees/a.csv", nil},
	} {
		for _, system := range []paths.System{paths.Linux, paths.MacOS, paths.Windows} {
			if got := matchesOn(system, c.pattern, c.file, "/shop"); got != slices.Contains(c.on, system) {
				t.Errorf("on %s, %+q excludes %+q: %v", system, c.pattern, c.file, got)
			}
		}
	}
}
