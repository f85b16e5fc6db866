package blame

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestCommitsOfOneSecondAreToldApart(t *testing.T) {
	root := t.TempDir()
	second := time.Now().Add(-time.Hour).Truncate(time.Second)
	git := func(args ...string) string {
		t.Helper()
		command := exec.Command("git", append([]string{"-C", root, "-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
		command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_COMMITTER_DATE="+second.Format(time.RFC3339))
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v: %s", args, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	git("init", "-q")
	for i, content := range []string{"first", "second"} {
		if err := os.WriteFile(filepath.Join(root, "f"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		git("add", "f")
		git("commit", "-qm", content)
		id, made := git("rev-parse", "HEAD"), second.Add(time.Duration(200+400*i)*time.Millisecond)
		if err := os.Chtimes(filepath.Join(root, ".git/objects", id[:2], id[2:]), made, made); err != nil {
			t.Fatal(err)
		}
	}

	past := newCommits(t.Context(), root)
	defer past.rest()
	for milliseconds, want := range map[time.Duration]string{100: "", 400: "first", 800: "second", 1000: "second"} {
		if got := past.blobBefore(second.Add(milliseconds*time.Millisecond), "f"); string(got.Content) != want {
			t.Errorf("%d ms into the second: got %q, want %q", milliseconds, got.Content, want)
		}
	}
}
