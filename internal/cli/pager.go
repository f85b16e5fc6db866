package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
)

// print writes an answer, through the pager if it would not fit the screen.
func (a *app) print(output string) error {
	if a.screenLines == 0 || strings.Count(output, "\n") < a.screenLines || !a.page(output) {
		_, err := io.WriteString(a.stdout, output)
		return err
	}
	return nil
}

// page runs the user's pager as git does, and reports whether there was one.
func (a *app) page(output string) bool {
	pager := pagerCommand()
	if pager == "" {
		return false
	}
	command := shellCommand(context.Background(), pager)
	command.Env = append([]string{"LESS=FRX", "LV=-c"}, os.Environ()...) // the user's own values come later, and win
	command.Stdin = strings.NewReader(output)
	command.Stdout = a.stdout
	command.Stderr = a.stderr

	// An interrupt is the pager's: ending under it would leave the terminal raw.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	const notFound = 127
	err := command.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	return err == nil || exited && exit.ExitCode() != notFound
}

func pagerCommand() string {
	for _, variable := range []string{"MINDLOG_PAGER", "PAGER"} {
		if pager, ok := os.LookupEnv(variable); ok {
			return pager
		}
	}
	if _, err := exec.LookPath("less"); err != nil {
		return ""
	}
	return "less"
}

// shellCommand runs a command line of the user's.
func shellCommand(ctx context.Context, script string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		return exec.CommandContext(ctx, "cmd", "/C", script)
	}
	return exec.CommandContext(ctx, "sh", "-c", script)
}
