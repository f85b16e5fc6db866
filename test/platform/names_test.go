package platform

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/testbox"
)

// needSameFile skips the test unless the disk opens a file under another spelling.
func (s *shop) needSameFile(spelling string) {
	s.T.Helper()
	if _, err := os.Stat(filepath.Join(s.dir, spelling)); err != nil {
		s.T.Skipf("needs a disk that takes %+q for another name", spelling)
	}
}

func TestAnEditIsCreditedHoweverItsFileWasSpelled(t *testing.T) {
	for onDisk, spelled := range map[string]string{"Docs/README.md": "docs/readme.md", "cafe\u0301.md": "caf\u00e9.md"} {
		t.Run(spelled, func(t *testing.T) {
			s := newShop(t)
			s.WriteFile(filepath.Join(s.dir, onDisk), "# Shop\nNo levy.\n")
			s.needSameFile(spelled)

			// The file itself is written under one name, since FUSE caches each spelling's size apart.
			s.runs("Bash", "echo 'It is due monthly.' >> "+spelled, func() {
				s.WriteFile(filepath.Join(s.dir, onDisk), "# Shop\nNo levy.\nIt is due monthly.\n")
			})
			path := filepath.Join(s.dir, spelled)
			edit := testbox.Object{"file_path": path, "old_string": "No levy.", "new_string": "The levy is 8 percent."}
			call := s.agent.Begin("Edit", edit)
			before := s.ReadFile(filepath.Join(s.dir, onDisk))
			s.WriteFile(filepath.Join(s.dir, onDisk), strings.Replace(before, "No levy.", "The levy is 8 percent.", 1))
			s.agent.Finish(call, "Edit", edit, testbox.Object{"filePath": path, "oldString": edit["old_string"], "newString": edit["new_string"], "originalFile": before}, "ok", false)

			for _, place := range []string{onDisk + ":2", spelled + ":2", onDisk + ":3", spelled + ":3"} {
				s.expectExplained(place)
			}
		})
	}
}

func TestARenameThatChangesOnlyTheCaseKeepsTheLines(t *testing.T) {
	s := newShop(t)
	s.agent.Write("tax.go", "package shop\n\nconst levyInPercent = 8\n")
	s.agent.Prompt("Tidy the names.")
	s.runs("Bash", "mv tax.go Tax.go", func() {
		// Not every disk that ignores case takes such a rename in one step.
		for _, step := range [][2]string{{"tax.go", "between"}, {"between", "Tax.go"}} {
			if err := os.Rename(filepath.Join(s.dir, step[0]), filepath.Join(s.dir, step[1])); err != nil {
				t.Fatal(err)
			}
		}
	})
	s.expectExplained("Tax.go:3")
}

func TestADeletedFileIsFoundInAnotherCase(t *testing.T) {
	if !paths.Here.IgnoresCase() {
		t.Skip("needs a system that ignores case")
	}
	s := newShop(t)
	s.agent.Write("Tax.go", "const levy = 8\n")
	s.Run(s.dir, "status")
	if err := os.Remove(filepath.Join(s.dir, "Tax.go")); err != nil {
		t.Fatal(err)
	}

	if history := s.Run(s.dir, "history", "tax.go"); !strings.Contains(history, request) {
		t.Errorf("the history is\n%s", history)
	}
}

func TestAnExclusionCoversADecomposedName(t *testing.T) {
	box := testbox.New(t)
	box.WriteFile(filepath.Join(box.Data, "settings.toml"), "[exclude]\nprojects = [\"soci\u00e9t\u00e9\"]\n")
	box.Session(box.Folder("socie\u0301te\u0301", nil)).Prompt(request)
	box.Session(box.Folder("shop", nil)).Prompt("Hello.")
	if log := box.Timeline(); len(log) != 1 || log[0] != "heard: Hello." {
		t.Errorf("the log is %q", log)
	}
}
