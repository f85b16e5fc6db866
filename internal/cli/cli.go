// Package cli holds the commands of the mindlog program.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/setup"
	"github.com/mindlog/mindlog/internal/version"
)

// askGroup holds the commands that print from the log.
const askGroup = "Ask:"

// errReported ends a command with a failure that it has explained already.
var errReported = errors.New("failed")

// Main runs the command line and returns the exit code.
func Main(args []string) int {
	// A hook runs at every step of an agent's work, so it skips the command tree.
	if call, ok := parseHook(args); ok {
		runHook(call)
		return 0
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends a command that waits for input

	root := newApp().rootCommand()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) && ctx.Err() == nil {
		var page render.Page
		page.Hang(render.Plain.On(maskPasswords(err.Error())), "mindlog: ")
		fmt.Fprint(os.Stderr, page.String())
	}
	return 1
}

// maskPasswords hides the passwords of URLs, since an error may quote any argument.
// One that was typed without escapes may hold an @, a slash or a space.
func maskPasswords(message string) string {
	message = regexp.MustCompile(`(://[^\s:/]*:)[^\n"/]*\S*@`).ReplaceAllString(message, "${1}…@")
	return regexp.MustCompile(`([?&]password=)[^\s&"]+`).ReplaceAllString(message, "${1}…")
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "mindlog",
		Short: "Memory and provenance for coding agents",
		Long: "mindlog records what coding agents hear, think, say and do, and can tell which edit\n" +
			"introduced a line, and why. It is local and calls no model.",
		Example: `  mindlog init               wire the installed agents and import their history
  mindlog why cart.go:42     the request and reasoning behind a line
  mindlog log --since 2h     what happened lately`,
		Version:       version.Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	noPager := root.PersistentFlags().Bool("no-pager", false, "do not page long answers")
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		if *noPager || command.GroupID != askGroup {
			a.screenLines = 0
		}
		if err := a.findHome(); err != nil {
			return err
		}
		if err := setup.UpdateCopy(a.client.Home); err != nil {
			fmt.Fprintln(a.stderr, "mindlog:", err) // the command itself does not need the copy
		}
		return nil
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w\nsee \"%s --help\"", err, command.CommandPath())
	})
	cobra.EnableCommandSorting = false
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{askGroup, []*cobra.Command{a.whyCommand(), a.blameCommand(), a.historyCommand(), a.reviewCommand(), a.logCommand(), a.showCommand(),
			a.searchCommand(), a.sessionsCommand(), a.noteCommand(), a.viewerCommand(), a.compactionCommand(), a.benchCommand()}},
		{"Set up:", slices.Concat([]*cobra.Command{a.demoCommand()}, a.setupCommands(),
			[]*cobra.Command{a.followThroughCommand(), a.syncCommand(), a.lspCommand(), a.serveCommand(), a.hookCommand(), a.hasServerCommand()})},
		{"Look after the log:", []*cobra.Command{a.importCommand(), a.exportCommand(), a.forgetCommand(), a.pauseCommand(), a.resumeCommand(),
			a.statusCommand(), a.verifyCommand(), a.stopCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(&cobra.Command{Use: "version", Short: "Print the version", Args: needs(0, 0),
		Run: func(*cobra.Command, []string) { fmt.Fprintln(a.stdout, "mindlog version", version.Version) }})
	return root
}
