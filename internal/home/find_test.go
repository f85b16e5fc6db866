package home

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/mindlog/mindlog/internal/paths"
)

func TestEachSystemsDataFolder(t *testing.T) {
	moved := map[string]string{"XDG_DATA_HOME": "/data", "LOCALAPPDATA": "/local"}
	for _, c := range []struct {
		system   paths.System
		env      map[string]string
		existing []string
		want     string
	}{
		{paths.Linux, nil, nil, "/dev/.local/share/mindlog"},
		{paths.Linux, moved, nil, "/data/mindlog"},
		{paths.Linux, map[string]string{"XDG_DATA_HOME": "data"}, nil, "/dev/.local/share/mindlog"},
		{paths.MacOS, moved, nil, "/dev/Library/Application Support/mindlog"},
		{paths.Windows, moved, nil, "/dev/.mindlog"},
		{paths.Windows, moved, []string{"/local/mindlog"}, "/local/mindlog"},
		{paths.Windows, moved, []string{"/local/mindlog", "/dev/.mindlog"}, "/dev/.mindlog"},
	} {
		getenv := func(name string) string { return c.env[name] }
		exists := func(dir string) bool { return slices.Contains(c.existing, filepath.ToSlash(dir)) }
		if got := defaultFolder(c.system, "/dev", getenv, exists); filepath.ToSlash(got) != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
