package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/paths"
)

// How many characters of each text fill a screen, unless --full or --json asks for all.
const (
	whyWords, whyDiff         = 500, 1500
	historyWords, historyDiff = 300, 600
)

func (a *app) whyCommand() *cobra.Command {
	var arguments api.WhyArgs
	command := &cobra.Command{
		Use:   "why FILE:LINE[-END]",
		Short: "Show why a line is there: the recorded reasons, and the edit that wrote it",
		Example: `  mindlog why cart.go:12
  mindlog why cart.go:10-20                  also cart.go#L10-L20, or a compiler's cart.go:10:2
  mindlog why cart.go:Total                  a function or a type
  mindlog why cart.go --text "rounded :="    also finds lines that were deleted
  mindlog why HEAD                           as "mindlog review HEAD"`,
		Args: needs(1, 1),
	}
	flags := command.Flags()
	flags.StringVar(&arguments.Text, "text", "", "find the lines by their `text`")
	flags.IntVar(&arguments.Line, "line", 0, "the line's `number`, if FILE has none")
	flags.IntVar(&arguments.EndLine, "end-line", 0, "the `number` of the last line")
	full := fullFlag(command)
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if arguments.Path = args[0]; arguments.Text == "" && arguments.Line == 0 {
			if arguments.Path, arguments.Line, arguments.EndLine, err = parsePlace(args[0]); err != nil {
				return a.reviewInstead(command.Context(), args[0], err)
			}
		}
		arguments.Path = fromHere(arguments.Path)
		answer, err := api.WhyLine.Call(command.Context(), a.client, arguments)
		if !a.json && !*full {
			answer = answer.Abridged(whyWords, whyDiff)
		}
		return a.show(answer, err)
	}
	return a.withJSON(command)
}

func (a *app) blameCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "blame FILE",
		Short:   "Show the origin of every line of a file",
		Example: "  mindlog blame cart.go\n  mindlog blame -L 10,20 cart.go",
		Args:    needs(1, 1),
	}
	lines := command.Flags().StringP("lines", "L", "", "only this `range`: 10,20 or 10,+5 or :FunctionName")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		arguments := api.BlameArgs{Path: fromHere(args[0])}
		if command.Flags().Changed("lines") {
			if arguments.Line, arguments.EndLine, err = parseLines(args[0], *lines); err != nil {
				return err
			}
		}
		return a.show(api.BlameFile.Call(command.Context(), a.client, arguments))
	}
	return a.withJSON(command)
}

func (a *app) historyCommand() *cobra.Command {
	var arguments api.HistoryArgs
	command := &cobra.Command{
		Use:   "history FILE|FOLDER",
		Short: "List a file's edits, newest first and across renames",
		Example: `  mindlog history cart.go
  mindlog history cart.go --limit 0 --full`,
		Args: needs(1, 1),
	}
	command.Flags().IntVarP(&arguments.Limit, "limit", "n", 20, "how many edits; 0 means all")
	command.Flags().StringVar(&arguments.Cursor, "cursor", "", "go on from an earlier page's `cursor`")
	full := fullFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		arguments.Path = fromHere(args[0])
		answer, err := api.FileHistory.Call(command.Context(), a.client, arguments)
		if !a.json && !*full {
			answer = answer.Abridged(historyWords, historyDiff)
		}
		return a.show(answer, err)
	}
	return a.withJSON(command)
}

func fullFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("full", false, "show long texts and diffs whole")
}

// fromHere marks a relative path as starting from the working directory.
func fromHere(path string) string {
	native := paths.Here.Native(path)
	if path == "" || filepath.IsAbs(native) || strings.HasPrefix(native, "~/") { // PowerShell leaves ~ to the program
		return path
	}
	return "./" + path
}
