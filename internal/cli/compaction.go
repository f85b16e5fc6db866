package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store/event"
)

func (a *app) compactionCommand() *cobra.Command {
	var question api.PreviewArgs
	var text, file string
	var briefOnly bool
	command := &cobra.Command{
		Use:   "compaction",
		Short: "Show what a compaction would lose, and the brief that follows it",
		Example: `  mindlog compaction
  mindlog compaction --session 5874470c --strategy head --rounds 3
  mindlog compaction --brief
  go test -v ./... | mindlog compaction --file - --strategy salient`,
		Args: needs(0, 0),
	}
	flags := command.Flags()
	a.sessionFlag(command, &question.SessionID, "current")
	projectFlag(command, &question.Project)
	flags.StringVar(&text, "text", "", "cap this `output` instead of a session; - reads standard input")
	flags.StringVar(&file, "file", "", "cap the output in this `file`; - reads standard input")
	flags.StringVar((*string)(&question.Strategy), "strategy", string(compaction.HeadTail), "head, tail, head_tail or salient")
	question.MaxChars = flags.Int("max-chars", compaction.DefaultMaxChars, "the cap on each tool output")
	question.KeepRecent = flags.Int("keep-recent", compaction.DefaultKeepRecent, "how many of the newest entries stay whole")
	question.Rounds = flags.Int("rounds", 1, "how many rounds of trimming to run")
	flags.IntVar(&question.Window, "window", compaction.DefaultWindow, "the model's context, in `tokens`")
	flags.IntVarP(&question.Limit, "limit", "n", 10, "how many items of each list; 0, the default with --json, means all")
	flags.StringVar(&question.Cursor, "cursor", "", "go on with the lost details from an earlier page's `cursor`")
	flags.BoolVar(&briefOnly, "brief", false, "print only the brief")
	a.withJSON(command)
	command.MarkFlagsMutuallyExclusive("text", "file", "brief")
	command.MarkFlagsMutuallyExclusive("json", "brief")
	_ = command.RegisterFlagCompletionFunc("strategy", // fails only for a flag that does not exist
		cobra.FixedCompletions([]string{"head", "tail", "head_tail", "salient"}, cobra.ShellCompDirectiveNoFileComp))

	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if text == "-" {
			file = text
		}
		if file != "" {
			if text, err = a.readOutput(file); err != nil {
				return err
			}
		}
		if file != "" || flags.Changed("text") {
			question.Text = &text
		}
		if a.json && !flags.Changed("limit") {
			question.Limit = 0
		}
		preview, err := api.PreviewCompaction.Call(command.Context(), a.client, question)
		if briefOnly {
			return a.show(api.BriefText(preview.Brief), err)
		}
		return a.show(preview, err)
	}
	return command
}

// readOutput reads a tool's saved output, from standard input if the path is "-".
func (a *app) readOutput(path string) (string, error) {
	const most = 32 << 20
	var source io.Reader = a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		source = file
	}
	content, err := io.ReadAll(io.LimitReader(source, most+1))
	if err != nil {
		return "", err
	}
	if len(content) > most {
		return "", fmt.Errorf("the text is larger than %d MB", most>>20)
	}
	switch text, omitted := event.FileText(content); omitted {
	case event.Binary:
		return "", errors.New("this is binary data, not a tool's output")
	case event.Oversized:
		return event.ValidText(string(content)), nil
	default:
		return text, nil
	}
}
