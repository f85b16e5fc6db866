package change

import (
	"os/exec"
	"testing"
)

func TestHasKnowsACommitsFilesFromItsFolders(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		root := t.TempDir()
		script := exec.CommandContext(t.Context(), "sh", "-ec", `git init -q --object-format=`+format+`
			mkdir -p "a b/deep" && touch top.go "a b/one.go" "a b/deep/two.go" && git add -A
			git -c user.name=Dev -c user.email=dev@example.com commit -qm First && rm top.go && touch late.go`)
		script.Dir = root
		script.Env = append(script.Environ(), "HOME="+root, "GIT_CONFIG_NOSYSTEM=1")
		if output, err := script.CombinedOutput(); err != nil {
			t.Fatal(err, string(output))
		}

		c, err := Open(t.Context(), root, "HEAD", ".")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(c.Close)
		for path, want := range map[string]bool{"top.go": true, "a b/one.go": true, "a b/deep/two.go": true,
			"late.go": false, "a b/deep": false, "top.go/x": false, "none/x.go": false, "../x.go": false} {
			if got := c.Has(c.Tip, path); got != want {
				t.Errorf("%s: %q gave %v", format, path, got)
			}
		}
		if err := c.objects.Err(); err != nil {
			t.Error(err)
		}
	}
}
