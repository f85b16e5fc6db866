package claudedesktop_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/mindlog/mindlog/capture/claudedesktop"
	"github.com/mindlog/mindlog/capture/wiring"
)

func TestTheSettingsAreThoseThatTheAppReads(t *testing.T) {
	const (
		config   = "/claude_desktop_config.json"
		usual    = "AppData/Roaming/Claude"
		packaged = "AppData/Local/Packages/Claude_a1b2c3/LocalCache/Roaming/Claude"
	)
	for _, c := range []struct {
		os    string
		files []string
		want  string
	}{
		{"windows", nil, usual},
		{"windows", []string{packaged + "/Preferences"}, packaged},
		{"windows", []string{packaged + config, usual + config}, packaged},
		{"windows", []string{packaged + "/Preferences", usual + config}, usual},
		{"darwin", []string{packaged + config}, "Library/Application Support/Claude"},
		{"linux", []string{packaged + config}, ".config/Claude"},
	} {
		home := t.TempDir()
		for _, file := range c.files {
			path := filepath.Join(home, file)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o644)); err != nil {
				t.Fatal(err)
			}
		}

		setup := claudedesktop.App{}.Wiring(wiring.Machine{OS: c.os, UserHome: home, Getenv: func(string) string { return "" }})
		if got := setup.Files[0].Path; got != filepath.Join(home, c.want+config) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
