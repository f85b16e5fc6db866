package adapt

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mindlog/mindlog/store/event"
)

func TestShortNeverSplitsAWord(t *testing.T) {
	long := strings.Repeat("x", 600)
	for text, want := range map[string]string{
		"cat <<EOF\nbody\nEOF":         "cat <<EOF …",
		"cat " + long:                  "cat " + long,
		"curl " + long + long + " end": "curl …",
		long + long:                    "…",
	} {
		if got := Short(text); got != want {
			t.Errorf("Short(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOnlyAQuestionToMindlogIsARecall(t *testing.T) {
	for command, want := range map[string]event.Class{
		"mindlog why a.go:3":                    event.Recall,
		"cd src && ~/bin/mindlog log | tail -5": event.Recall,
		"go test ./... && mindlog log":          event.Shell,
		"mindlog log 2>&1":                      event.Recall,
		"echo a > b.txt; mindlog log":           event.Shell,
		"grep -r mindlog .":                     event.Shell,
		"mindlog doctor":                        event.Shell,
	} {
		if got := Command("Bash", command, "/shop").Class; got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestATargetHoldsNoArgumentOfUnknownMeaning(t *testing.T) {
	tool := Describe("login", "", Value(`{"pin":"hunter2","at":[1, 2]}`).Object(), "/shop")
	if tool.Target != "" || tool.Input != "at: [1,2]\npin: hunter2" {
		t.Errorf("got %+v", tool)
	}
}

func TestAPatchThatPutsLinesBackDoesNotChangeThem(t *testing.T) {
	edits := Patch("*** Begin Patch\r\n*** Update File: a\r\n-one\r\n-two\r\n+one\r\n+2\r\n*** End of File\r\n*** End Patch", `C:\shop`)
	if len(edits) != 1 || edits[0].Path != `C:\shop\a` || !slices.Equal(edits[0].Hunks[0].Lines, []string{" one", "-two", "+2"}) {
		t.Errorf("got %+v", edits)
	}
}

func FuzzReplacement(f *testing.F) {
	f.Add("a\nb\nc", "a\nx\nc\n")
	f.Fuzz(func(t *testing.T, old, replacement string) {
		var before, after []string
		for _, line := range Replacement(old, replacement).Lines {
			if line[0] != '+' {
				before = append(before, line[1:])
			}
			if line[0] != '-' {
				after = append(after, line[1:])
			}
		}
		if !slices.Equal(before, Lines(old)) || !slices.Equal(after, Lines(replacement)) {
			t.Errorf("the hunk turns %q into %q", before, after)
		}
	})
}

func FuzzPatch(f *testing.F) {
	f.Add("*** Begin Patch\n*** Add File: a\n+x\n*** Update File: b\n*** Move to: c\n@@ -1,0 +1 @@\n-x\n\n+y\n*** Delete File: d\n*** End Patch")
	f.Fuzz(func(t *testing.T, text string) {
		hunks := Unified(text)
		for _, edit := range Patch(text, "/shop") {
			hunks = append(hunks, edit.Hunks...)
		}
		for _, hunk := range hunks {
			if len(hunk.Lines) == 0 || hunk.OldStart < 0 || hunk.NewStart < 0 ||
				slices.ContainsFunc(hunk.Lines, func(line string) bool { return !HasAnyPrefix(line, " ", "+", "-") }) {
				t.Errorf("malformed hunk %+v", hunk)
			}
		}
		if short := Short(text); strings.Contains(short, "\n") || utf8.ValidString(text) && !utf8.ValidString(short) {
			t.Errorf("Short gave %q", short)
		}
	})
}
