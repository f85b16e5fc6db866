package home

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mindlog/mindlog/internal/paths"
)

// Find returns MINDLOG_HOME, or else the system's default.
func Find() (Home, error) {
	if dir := os.Getenv("MINDLOG_HOME"); dir != "" {
		dir, err := filepath.Abs(paths.Here.Native(dir))
		return Home(dir), err
	}

	user, err := os.UserHomeDir()
	dir := defaultFolder(paths.Here, user, os.Getenv, paths.IsFolder)
	if !filepath.IsAbs(dir) && err != nil {
		return "", fmt.Errorf("find the data folder: %w; set MINDLOG_HOME", err)
	}
	return Home(dir), nil
}

func defaultFolder(system paths.System, user string, getenv func(string) string, exists func(string) bool) string {
	switch system {
	case paths.MacOS:
		return filepath.Join(user, "Library", "Application Support", "mindlog")
	case paths.Windows:
		// What a packaged app such as Claude Desktop starts has its writes to AppData
		// redirected, which would split the log. One that is there already stays in use.
		dir := filepath.Join(user, ".mindlog")
		former := filepath.Join(cmp.Or(getenv("LOCALAPPDATA"), filepath.Join(user, "AppData", "Local")), "mindlog")
		if !exists(dir) && exists(former) {
			return former
		}
		return dir
	default:
		if dir := getenv("XDG_DATA_HOME"); paths.IsAbs(dir) {
			return filepath.Join(dir, "mindlog")
		}
		return filepath.Join(user, ".local", "share", "mindlog")
	}
}
