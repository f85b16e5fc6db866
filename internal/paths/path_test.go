package paths

import "testing"

func TestNamesResolveInTheirOwnSystem(t *testing.T) {
	for _, c := range []struct{ dir, name, want string }{
		{"/work", "a/../b.go", "/work/b.go"},
		{"/work", "/etc/hosts", "/etc/hosts"},
		{"/work", `D:\b.go`, `D:\b.go`},
		{"/work", "c:d.go", "/work/c:d.go"},
		{`C:\work\`, "a/b.go", `C:\work\a\b.go`},
		{`C:\work`, `\\server\b.go`, `\\server\b.go`},
		{"", "b.go", "b.go"},
	} {
		if got := Join(c.dir, c.name); got != c.want {
			t.Errorf("%s in %s is %s, want %s", c.name, c.dir, got, c.want)
		}
	}
}
