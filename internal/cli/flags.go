package cli

import (
	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Registering a completion fails only for a flag that does not exist, so those
// errors are dropped here.

// filterFlags adds the flags that narrow the timeline, and returns a function
// that reads them.
func (a *app) filterFlags(command *cobra.Command) func() api.Filter {
	var filter api.Filter
	var kinds []string
	flags := command.Flags()
	flags.StringSliceVar(&kinds, "kinds", nil, "only these kinds: heard, thought, said, did, note, woke")
	a.sessionFlag(command, &filter.SessionID, "")
	periodFlags(command, &filter.Since, &filter.Until)
	projectFlag(command, &filter.Project)
	_ = command.RegisterFlagCompletionFunc("kinds",
		cobra.FixedCompletions([]string{"heard", "thought", "said", "did", "note", "woke"}, cobra.ShellCompDirectiveNoFileComp))
	return func() api.Filter {
		for _, kind := range kinds {
			filter.Kinds = append(filter.Kinds, event.Kind(kind))
		}
		return filter
	}
}

func periodFlags(command *cobra.Command, since, until *string) {
	command.Flags().StringVar(since, "since", "", "from this `time`: RFC 3339, a day such as monday, or an age such as 2h or \"3 days ago\"")
	command.Flags().StringVar(until, "until", "", "up to this `time`")
}

func narrowFlags(command *cobra.Command, narrow *api.Narrow) {
	command.Flags().StringVar((*string)(&narrow.Only), "only", "", "failures, or corrections: what a person said in rejecting, interrupting or correcting the agent")
	command.Flags().StringVar(&narrow.Path, "path", "", "only the turns that edited this `file` or folder")
	_ = command.RegisterFlagCompletionFunc("only",
		cobra.FixedCompletions([]string{string(api.Failures), string(api.Corrections)}, cobra.ShellCompDirectiveNoFileComp))
}

// pathIn starts a relative path from the working directory, unless a project is named.
func pathIn(project, path string) string {
	if project != "" {
		return path
	}
	return fromHere(path)
}

func projectFlag(command *cobra.Command, project *string) {
	command.Flags().StringVar(project, "project", "", "a project's `folder`, or all (default: the project here)")
	_ = command.MarkFlagDirname("project")
}

// sessionFlag adds --session, and --session-id, which is the tools' name for it.
func (a *app) sessionFlag(command *cobra.Command, session *string, byDefault string) {
	command.Flags().StringVar(session, "session", byDefault, "one session: its `id`, the beginning of it, or current")
	command.Flags().StringVar(session, "session-id", byDefault, "the same as --session")
	_ = command.Flags().MarkHidden("session-id")
	_ = command.RegisterFlagCompletionFunc("session", a.completeSessions)
}

func (a *app) completeSessions(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	const recent = 30
	list, _ := api.ListSessions.Call(command.Context(), a.client, api.SessionsArgs{Limit: recent}) // a completion cannot show an error
	var completions []string
	for _, session := range list.Sessions {
		completions = append(completions, cobra.CompletionWithDesc(text.Visible(session.ID), text.Visible(text.Head(session.Title, 60))))
	}
	return completions, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
