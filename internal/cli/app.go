package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/rpc"
)

// app is what the commands share.
type app struct {
	client rpc.Client
	style  render.Style
	// json is set by the --json flag of the command that runs.
	json bool
	// screenLines is the terminal's height, or 0 where nothing is paged.
	screenLines int

	stdin          *bufio.Reader
	stdout, stderr io.Writer
}

func newApp() *app {
	a := &app{stdin: bufio.NewReader(os.Stdin), stdout: os.Stdout, stderr: os.Stderr}
	if isTerminal(os.Stdout) {
		a.style.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		a.style.Width, a.screenLines, _ = term.GetSize(int(os.Stdout.Fd())) // an unknown width wraps nothing
	}
	return a
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (a *app) findHome() (err error) {
	a.client.Caller.Dir, _ = os.Getwd() // in a deleted folder, --project still works
	a.client.Identify("", nil, os.Getenv)
	a.client.Home, err = home.Find()
	return err
}

// withJSON gives a command the --json flag that show obeys.
func (a *app) withJSON(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return command
}

// show prints an answer, or passes its error on.
func (a *app) show(answer render.Answer, err error) error {
	if err != nil {
		return err
	}
	if !a.json {
		return a.print(render.Text(answer, a.style))
	}
	return a.printJSON(answer)
}

func (a *app) printJSON(value any) error {
	encoded, err := render.JSON(value)
	if err == nil {
		_, err = a.stdout.Write(append(encoded, '\n'))
	}
	return err
}

// progress replaces the terminal's last line. An empty line clears it.
func (a *app) progress(line string) {
	if isTerminal(os.Stderr) {
		fmt.Fprint(a.stderr, "\r\x1b[K", line)
	}
}

// approve shows a preview beside its question, which is on standard error.
func (a *app) approve(preview render.Answer, yes bool, question, refusal string) error {
	if _, err := io.WriteString(a.stderr, render.Text(preview, a.style)); err != nil || yes {
		return err
	}
	approved, err := a.confirm(question)
	if err == nil && !approved {
		return errors.New(refusal)
	}
	return err
}

// confirm asks a question whose default answer is no.
func (a *app) confirm(question string) (bool, error) {
	fmt.Fprintf(a.stderr, "%s [y/N] ", question)
	line, err := a.stdin.ReadString('\n')
	if err != nil && line == "" {
		fmt.Fprintln(a.stderr)
		return false, errors.New("no answer on standard input, so nothing was changed; --yes goes ahead without asking")
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes", nil
}

// needs accepts a number of arguments within bounds, and otherwise shows the usage.
func needs(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s\nsee \"%s --help\"", command.UseLine(), command.CommandPath())
		}
		return nil
	}
}
