package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/api"
)

func (a *app) reviewCommand() *cobra.Command {
	var arguments api.ChangeArgs
	var format string
	command := &cobra.Command{
		Use:   "review [REVISION] [PATH]",
		Short: "Explain a change: what was asked, why it was done so, and whether it was tested",
		Example: `  mindlog review                 what is not committed
  mindlog review HEAD
  mindlog review main...HEAD -- internal/cart
  mindlog review main...HEAD --format markdown | gh pr create --title Tax --body-file -`,
		Args: needs(0, 2),
		RunE: func(command *cobra.Command, args []string) error {
			// As with git, what follows "--" is a path.
			if len(args) > 0 && command.ArgsLenAtDash() != 0 {
				arguments.Revision = args[0]
				args = args[1:]
			}
			if len(args) > 1 {
				return errors.New("give one path: a file, or the folder that holds them all")
			}
			if len(args) == 1 {
				arguments.Path = args[0]
			}
			arguments.Path = pathIn(arguments.Project, arguments.Path)

			err := a.review(command.Context(), arguments, format)
			if arguments.Path == "" && isNoRevision(err) && exists(arguments.Revision) { // "mindlog review cart.go"
				return a.review(command.Context(), api.ChangeArgs{Path: pathIn(arguments.Project, arguments.Revision), Project: arguments.Project}, format)
			}
			return err
		},
	}
	command.Flags().StringVar(&format, "format", "text", "text, or markdown for a pull request's description")
	command.Flags().StringVar(&arguments.Path, "path", "", "only this file or `folder`")
	command.Flags().StringVar(&arguments.Project, "project", "", "another project's `folder`")
	return a.withJSON(command)
}

func (a *app) review(ctx context.Context, arguments api.ChangeArgs, format string) error {
	if format != "text" && format != "markdown" {
		return fmt.Errorf("--format: %q is no format; choose text or markdown", format)
	}

	arguments.Progress = true
	answer, err := api.WhyChangeStream.Call(ctx, a.client, arguments, func(progress api.Progress) error {
		a.progress(fmt.Sprintf("Reading file %d of %d", progress.Done, progress.Total))
		return nil
	})
	a.progress("")
	if err != nil || a.json || format == "text" {
		return a.show(answer, err)
	}
	_, err = io.WriteString(a.stdout, answer.Markdown())
	return err
}

// reviewInstead takes what names no line for a revision, unless it is a file or git does
// not know it. Then the first error stands.
func (a *app) reviewInstead(ctx context.Context, argument string, noLine error) error {
	if exists(argument) || argument == "" {
		return noLine
	}
	err := a.review(ctx, api.ChangeArgs{Revision: argument}, "text")
	if isNoRevision(err) {
		return noLine
	}
	return err
}

func isNoRevision(err error) bool {
	return err != nil && slices.Contains([]api.Code{api.NotFound, api.Invalid}, api.AsError(err).Code)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
