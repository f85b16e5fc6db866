package paths

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	composed   = "caf\u00e9"
	decomposed = "cafe\u0301"
)

var systems = []System{Linux, MacOS, Windows}

func TestWhichSpellingsNameOneFile(t *testing.T) {
	for _, c := range []struct {
		a, b string
		on   []System
	}{
		{"src/cart.go", "src/cart.go", systems},
		{"src/cart.go", "SRC/Cart.go", []System{MacOS, Windows}},
		{"\u00c9t\u00e9", "\u00e9t\u00e9", []System{MacOS, Windows}},
		{composed, decomposed, []System{MacOS}},
		{`C:\src\cart.go`, "/c/src/cart.go", []System{Windows}},
		{"cart.go", "card.go", nil},
	} {
		for _, system := range systems {
			if got := system.Same(c.a, c.b); got != slices.Contains(c.on, system) {
				t.Errorf("on %s, %+q and %+q are the same: %v", system, c.a, c.b, got)
			}
		}
	}
}

func TestOnlyWindowsHasSeveralSpellingsOfADrive(t *testing.T) {
	for name, want := range map[string]string{
		"/c/src/a.go":          "C:/src/a.go",
		"/d":                   "D:/",
		"/cygdrive/c/src":      "C:/src",
		`C:\src\a.go`:          "C:/src/a.go",
		`..\api`:               "../api",
		`\\?\C:\src`:           "C:/src",
		`\\?\UNC\server\share`: "//server/share",
		"/cart/a.go":           "/cart/a.go",
		"/1/a.go":              "/1/a.go",
		"c/a.go":               "c/a.go",
		"":                     "",
	} {
		if got := Windows.Native(name); got != want {
			t.Errorf("on Windows %s is %s, want %s", name, got, want)
		}
		if Linux.Native(name) != name || MacOS.Native(name) != name {
			t.Errorf("%s is changed on another system", name)
		}
	}
}

func TestWhichPathsAreAnotherSystems(t *testing.T) {
	for name, on := range map[string][]System{
		"/home/dev/shop": {Windows},
		`C:\shop`:        {Linux, MacOS},
		"c:/shop":        {Linux, MacOS},
		`\\server\share`: {Linux, MacOS},
		"//server/share": nil,
		"/c/shop":        nil,
		"shop":           nil,
	} {
		for _, system := range systems {
			if got := system.Foreign(name); got != slices.Contains(on, system) {
				t.Errorf("on %s, %s is foreign: %v", system, name, got)
			}
		}
	}
}

// mounted is a tree of files in which names below /media follow a system's rules.
type mounted struct {
	System
	files []string
}

func (m mounted) has(path string) bool {
	same := Linux.Same
	if strings.HasPrefix(filepath.ToSlash(path), "/media/") {
		same = m.Same
	}
	return slices.ContainsFunc(m.list(filepath.Dir(path)), func(name string) bool { return same(name, filepath.Base(path)) })
}

func (m mounted) list(dir string) (names []string) {
	for _, file := range m.files {
		for path := filepath.FromSlash(file); path != filepath.Dir(path); path = filepath.Dir(path) {
			if m.Same(filepath.Dir(path), dir) {
				names = append(names, filepath.Base(path))
			}
		}
	}
	return names
}

func TestAPathIsSpelledAsItsDiskSpellsIt(t *testing.T) {
	files := []string{"/media/Shop/2026/Cart.go", "/media/Shop/" + decomposed + ".md", "/media/Shop/\u304b\u3099", "/home/a.go", "/home/A.GO"}
	for _, c := range []struct {
		system     System
		path, want string
	}{
		{MacOS, "/media/shop/2026/cart.go", files[0]},
		{Windows, "/media/SHOP/2026/cart.GO", files[0]},
		{MacOS, "/media/Shop/" + composed + ".md", files[1]},
		{MacOS, "/media/Shop/\u304c", files[2]},
		{Linux, files[0], files[0]},
		{Linux, files[3], files[3]},
		{Linux, files[4], files[4]},
	} {
		if got := spelling(mounted{c.system, files}, filepath.FromSlash(c.path)); filepath.ToSlash(got) != c.want {
			t.Errorf("on %s, %+q is spelled %+q, want %+q", c.system, c.path, got, c.want)
		}
	}
}

func TestRealFollowsThisDisksRules(t *testing.T) {
	dir := Real(t.TempDir())
	if err := os.Mkdir(filepath.Join(dir, "Shop"), 0o755); err != nil {
		t.Fatal(err)
	}

	asked := filepath.Join(dir, "shop", "New.go")
	want := asked
	if IsFolder(filepath.Join(dir, "shop")) {
		want = filepath.Join(dir, "Shop", "New.go")
	}
	if got := Real(asked); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
