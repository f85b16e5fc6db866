package ignore

import (
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/git"
)

func TestRandomRulesAgreeWithGit(t *testing.T) {
	root := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	write := func(file, text string) {
		file = filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var files []string
	for _, dir := range []string{"", "a", "b", "a/a", "a/b", "b/a", "a/b/a"} {
		for _, name := range []string{"x.o", "y.go", "#x", "x y"} {
			files = append(files, path.Join(dir, name))
			write(path.Join(dir, name), "")
		}
	}
	slices.Sort(files)
	if _, err := git.Output(t.Context(), root, "", "init"); err != nil {
		t.Fatal(err)
	}

	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[rng.IntN(len(options))] }
	rulesText := func() (text string) {
		for range 1 + rng.IntN(4) {
			text += pick("", "", "!") + pick("", "", "/", "**/", "a/", "a/**/", "*/") +
				pick("a", "b", "*", "**", "*.o", "?.go", "[!x].*", "[a-b]", `\#x`, "#x", "x y") + pick("", "", "/", " ") + pick("\n", "\r\n")
		}
		return text
	}
	for range 150 {
		top, inner := rulesText(), rulesText()
		write(".gitignore", top)
		write("a/.gitignore", inner)
		listed, err := git.Output(t.Context(), root, "", "ls-files", "-z", "--others", "--exclude-standard")
		if err != nil {
			t.Fatal(err)
		}
		rules := (*Rules)(nil).With("", top).With("a", inner)
		for _, file := range files {
			ignored := rules.Ignores(file, false)
			for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
				ignored = ignored || rules.Ignores(dir, true)
			}
			if want := !slices.Contains(strings.Split(listed, "\x00"), file); ignored != want {
				t.Fatalf("%s: ignored is %v with %q and, in a, %q", file, ignored, top, inner)
			}
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("a/**/b\n!*.go\n[", "a/x/b")
	f.Fuzz(func(t *testing.T, text, name string) {
		if (*Rules)(nil).With("", text+"\n!*\n").Ignores(name, true) && !strings.Contains(path.Base(name), "/") {
			t.Errorf("%q is ignored although the last rule takes everything back", name)
		}
	})
}
