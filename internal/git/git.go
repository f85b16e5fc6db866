// Package git asks the git program about a repository. It takes no lock, uses
// no network and runs none of the repository's hooks or monitors.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Command prepares git to run in dir, which is a checkout or a git folder.
func Command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	guards := []string{
		"--no-optional-locks", "--no-pager",
		"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull,
		"-c", "protocol.allow=never", "-c", "log.showSignature=false",
	}
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil && Dir(dir) != "" { // git does not know Jujutsu's workspaces
		guards = append(guards, "--git-dir="+Dir(dir), "--work-tree=.")
	}
	cmd := exec.CommandContext(ctx, "git", append(guards, args...)...)
	cmd.Dir = dir
	// The daemon inherits its environment from whichever hook started it, where
	// GIT_DIR and its kin may name another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "GIT_NO_REPLACE_OBJECTS=1", "LC_ALL=C")
	cmd.WaitDelay = 100 * time.Millisecond
	return cmd
}

// Output runs git in dir with the given input and returns what it printed,
// even if it failed.
func Output(ctx context.Context, dir, input string, args ...string) (string, error) {
	cmd := Command(ctx, dir, args...)
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		return stdout.String(), fmt.Errorf("git %s in %s: %w: %s", args[0], dir, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.String(), nil
}
