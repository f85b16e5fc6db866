package setup

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func TestHookCommandsOnWindows(t *testing.T) {
	for _, c := range []struct {
		shell         shell
		program, want string
	}{
		{shell{true, true}, `C:\bin\mindlog.exe`, `C:/bin/mindlog.exe hook codex --home 'D:/my $data'`},
		{shell{true, true}, `C:\O'Neil X\mindlog.exe`, `& 'C:/O''Neil X/mindlog.exe' hook codex --home 'D:/my $data'`},
		{shell{false, true}, `C:\O'Neil X\mindlog.exe`, `'C:/O'\''Neil X/mindlog.exe' hook codex --home 'D:/my $data'`},
	} {
		got := c.shell.line(c.program, "codex", `D:\my $data`)
		if got != c.want || programName(c.shell.program(got, "codex")) != "mindlog" {
			t.Errorf("got %s, want %s, and to recognise it", got, c.want)
		}
	}
}

func TestAShellReadsBackAQuotedPath(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	for _, path := range []string{"/plain", "/a b", "/it's \"$HOME\" `x` \\ *;&(", "/données/日本", "/a\nb"} {
		if out, err := exec.Command("sh", "-c", "printf %s "+shell{}.quote(path)).Output(); err != nil || string(out) != path {
			t.Errorf("%q came back as %q, %v", path, out, err)
		}
	}
}

func FuzzOurCommandsAreRecognised(f *testing.F) {
	f.Add("a hook codex/it's", "/x --home y", true)
	f.Add("", "", false)
	f.Fuzz(func(t *testing.T, folder, home string, powerShell bool) {
		s, program := shell{powerShell: powerShell}, "/"+strings.ToValidUTF8(folder, "")+"/mindlog"
		line := s.line(program, "codex", strings.ToValidUTF8(home, ""))
		if got := s.program(line, "codex"); got != program {
			t.Errorf("%s runs %q, not %q", line, program, got)
		}
		if got := s.program(line+" | tee", "codex"); got != "" {
			t.Errorf("%s | tee passes for ours: %q", line, got)
		}
	})
}
