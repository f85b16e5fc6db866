package main

import (
	"bytes"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
)

const repository = "../.."

func TestTheCommittedFilesAreTheGeneratedOnes(t *testing.T) {
	files, err := generate(repository)
	if err != nil {
		t.Fatal(err)
	}

	tree := os.DirFS(repository)
	for name, want := range files {
		if got, _ := fs.ReadFile(tree, name); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: run make plugins", name)
		}
	}

	for _, folder := range []string{"plugins", "hooks", "skills"} {
		err := fs.WalkDir(tree, folder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && files[name] == nil {
				t.Errorf("%s is not generated: remove it", name)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestTheSkillNamesRealTools(t *testing.T) {
	named := regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(skill, -1)
	if len(named) == 0 {
		t.Error("it names none")
	}
	for _, name := range named {
		if !slices.Contains(api.OwnTools(), name[1]) {
			t.Errorf("there is no tool %s", name[1])
		}
	}
}

func TestTheDescriptionFitsTheRegistry(t *testing.T) {
	if len(description) > 100 {
		t.Errorf("it has %d characters, and may have 100", len(description))
	}
}
