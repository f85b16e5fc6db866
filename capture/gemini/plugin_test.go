package gemini

import (
	"path/filepath"
	"testing"
)

func TestTheLastRuleThatCoversAFolderDecides(t *testing.T) {
	home := t.TempDir()
	rules := []any{home + "/*", "!" + home + "/work/*", home + "/work/shop/"}

	for folder, want := range map[string]bool{".": true, "workshop": true, "work": false, "work/shop": true, "work/shop/cart": false} {
		if got := enables(rules, filepath.Join(home, folder)); got != want {
			t.Errorf("in %s the extension is on: %v", folder, got)
		}
	}
}
