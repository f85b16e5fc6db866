package setup

import (
	"cmp"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/paths"
)

// shell is how a host runs a hook's command line.
type shell struct {
	powerShell, windows bool
}

// line spells the hook command of a host.
func (s shell) line(program, host, home string) string {
	if home == "" {
		return s.join([]string{program, "hook", host})
	}
	return s.join([]string{program, "hook", host, "--home", home})
}

// join spells a program and its arguments as a line.
func (s shell) join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = s.quote(word)
	}

	line := strings.Join(quoted, " ")
	if s.powerShell && line[0] == '\'' {
		return "& " + line // or PowerShell would print the path
	}
	return line
}

// powerShellQuotes all open and close a string.
const powerShellQuotes = "'‘’‚‛"

func (s shell) quote(word string) string {
	if s.windows {
		word = strings.ReplaceAll(word, `\`, "/") // no shell takes a slash for an escape
	}
	if word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:") == "" {
		return word
	}
	if !s.powerShell {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	for _, quote := range powerShellQuotes {
		word = strings.ReplaceAll(word, string(quote), string(quote)+string(quote))
	}
	return "'" + word + "'"
}

// unquote undoes quote. For any other spelling its result is meaningless.
func (s shell) unquote(word string) string {
	inner, quoted := strings.CutPrefix(word, "'")
	if !quoted {
		return word
	}
	if inner = strings.TrimSuffix(inner, "'"); !s.powerShell {
		return strings.ReplaceAll(inner, `'\''`, "'")
	}
	for _, quote := range powerShellQuotes {
		inner = strings.ReplaceAll(inner, string(quote)+string(quote), string(quote))
	}
	return inner
}

// program returns the absolute path that a command runs, if line could have
// spelled it. A command that a person wrote in any other way gives "".
func (s shell) program(line, host string) string {
	program, _ := s.parts(line, host)
	return program
}

// parts undoes line.
func (s shell) parts(line, host string) (program, home string) {
	verb := " hook " + host
	for from := 0; ; {
		at := strings.Index(line[from:], verb)
		if at < 0 {
			return "", ""
		}
		program = s.unquote(strings.TrimPrefix(line[:from+at], "& "))
		from += at + len(verb)
		home = s.unquote(strings.TrimPrefix(line[from:], " --home "))
		if paths.IsAbs(program) && s.line(program, host, home) == line {
			return program, home
		}
	}
}

func (s shell) command(line, bash string) command {
	args := []string{"/bin/sh", "-c", line}
	if s.windows {
		args[0] = cmp.Or(bash, gitBash())
	}
	if s.powerShell || s.windows && !wiring.Exists(args[0]) {
		args = []string{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", line}
	}
	return command{args: args, shown: line}
}

// programName is the last element of any platform's path, without ".exe".
func programName(program string) string {
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(program, `\`, "/")), ".exe")
}

// gitBash is the shell of Git for Windows. A bare "bash" there is often WSL's.
func gitBash() string {
	git, _ := exec.LookPath("git") // without git the result does not exist
	return filepath.Join(git, "..", "..", "bin", "bash.exe")
}
