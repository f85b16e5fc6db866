package cli

import (
	"errors"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store/event"
)

func (a *app) logCommand() *cobra.Command {
	var arguments api.ReadArgs
	command := &cobra.Command{
		Use:   "log [FILE|FOLDER]",
		Short: "Show what agents heard, thought, said and did",
		Example: `  mindlog log
  mindlog log --since 2h --kinds heard,said
  mindlog log --only corrections
  mindlog log store/spool.go           the turns that edited a file
  mindlog log --ids --session current
  mindlog log --id k3j7q2xw5mzt6ahd    one entry, with a run's input and output`,
		Args: needs(0, 1),
	}
	filter, flags := a.filterFlags(command), command.Flags()
	narrowFlags(command, &arguments.Narrow)
	flags.IntVarP(&arguments.Limit, "limit", "n", 40, "how many entries; 0 means all")
	flags.StringVar(&arguments.Cursor, "cursor", "", "go on from an earlier page's `cursor`")
	flags.StringVar(&arguments.ID, "id", "", "show the entry with this `id`, whole")
	flags.StringVar(&arguments.Around, "around", "", "show the entry with this `id` and its neighbours")
	flags.BoolVar(&a.style.IDs, "ids", false, "show each entry's id")
	full := flags.Bool("full", false, "on a terminal, show long entries whole")
	command.RunE = func(command *cobra.Command, paths []string) error {
		if len(paths) > 0 && arguments.Path != "" {
			return errors.New("give a path or --path, not both")
		}
		if a.style.Width > 0 && !*full && arguments.ID == "" {
			a.style.MaxLines = 8
		}
		a.style.IDs = a.style.IDs || arguments.Around != "" // so that the entry can be told from its neighbours
		arguments.Filter = filter()
		arguments.Path = pathIn(arguments.Project, arguments.Path+strings.Join(paths, ""))
		return a.show(api.Read.Call(command.Context(), a.client, arguments))
	}
	return a.withJSON(command)
}

func (a *app) sessionsCommand() *cobra.Command {
	var arguments api.SessionsArgs
	command := &cobra.Command{
		Use:   "sessions [WORDS]",
		Short: "List sessions: what each did, and where it stands",
		Example: `  mindlog sessions --since monday
  mindlog sessions gift cards --project all
  mindlog sessions --path store/spool.go
  mindlog sessions --session 0cd46975    one session, with its handoff`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, words []string) error {
			arguments.Query = strings.TrimSpace(arguments.Query + " " + strings.Join(words, " "))
			arguments.Path = pathIn(arguments.Project, arguments.Path)
			return a.show(api.ListSessions.Call(command.Context(), a.client, arguments))
		},
	}
	flags := command.Flags()
	flags.StringVar(&arguments.Query, "query", "", "the same as WORDS: only sessions that hold them, the best match first")
	flags.StringVar(&arguments.Path, "path", "", "only sessions that edited this `file` or folder")
	periodFlags(command, &arguments.Since, &arguments.Until)
	projectFlag(command, &arguments.Project)
	a.sessionFlag(command, &arguments.SessionID, "")
	flags.IntVarP(&arguments.Limit, "limit", "n", 0, "how many sessions; 0 means all")
	flags.StringVar(&arguments.Cursor, "cursor", "", "go on from an earlier page's `cursor`")
	return a.withJSON(command)
}

func (a *app) noteCommand() *cobra.Command {
	var note api.NoteArgs
	command := &cobra.Command{
		Use:   "note TEXT",
		Short: "Write down something for agents to find",
		Example: `  mindlog note "Staging deploys need --zebra."
  git log -1 | mindlog note -`,
		Args: needs(1, math.MaxInt),
		RunE: func(command *cobra.Command, args []string) error {
			if note.Text = strings.Join(args, " "); note.Text == "-" {
				text, err := io.ReadAll(io.LimitReader(a.stdin, event.MaxFileSize))
				if err != nil {
					return err
				}
				note.Text = string(text)
			}
			return a.show(api.Append.Call(command.Context(), a.client, note))
		},
	}
	command.Flags().StringVar((*string)(&note.Kind), "kind", string(event.Note), "note or thought")
	projectFlag(command, &note.Project)
	return a.withJSON(command)
}
