// Command plugins writes the files that make the repository a Claude Code marketplace,
// a Codex marketplace, a Gemini CLI extension and an entry of the MCP registry.
// Run it at the repository's root, as "make plugins" does.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if err := write(); err != nil {
		fmt.Fprintln(os.Stderr, "plugins:", err)
		os.Exit(1)
	}
}

func write() error {
	files, err := generate(".")
	if err != nil {
		return err
	}

	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return fmt.Errorf("make the folder of %s: %w", name, err)
		}
		if err := os.WriteFile(name, content, 0o644); err != nil {
			return fmt.Errorf("write %s: %w", name, err)
		}
	}
	return nil
}
