package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/api"
)

func (a *app) exportCommand() *cobra.Command {
	var format string
	names := []string{"agent-trace", "backup"}
	command := &cobra.Command{
		Use:   "export",
		Short: "Write the whole log as JSON Lines",
		Long: "Write the whole log, file contents included, to standard output as JSON Lines.\n" +
			"\"mindlog import\" reads it back with the same ids. Keep it as private as the log.\n" +
			"--format agent-trace writes instead which lines of this project agents wrote, for other tools.",
		Example: "  mindlog export > backup.jsonl\n  mindlog export --format agent-trace",
		Args:    needs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			switch format {
			case "backup":
				return a.exportBackup(command.Context())
			case "agent-trace":
				trace, err := api.ExportAgentTrace.Call(command.Context(), a.client, api.None{})
				if err != nil {
					return err
				}
				return a.printJSON(trace)
			}
			return fmt.Errorf("%.40q is not a format; choose from %s", format, strings.Join(names, ", "))
		},
	}
	command.Flags().StringVar(&format, "format", "backup", "the `format`: "+strings.Join(names, " or "))
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return command
}

func (a *app) exportBackup(ctx context.Context) error {
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	_, err := api.Export.Call(ctx, a.client, api.None{}, func(lines []jsontext.Value) error {
		for _, line := range lines {
			if _, err := out.Write(append(line, '\n')); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

func (a *app) forgetCommand() *cobra.Command {
	var arguments api.ForgetArgs
	var yes, dryRun bool
	command := a.withJSON(&cobra.Command{
		Use:   "forget --session ID | --project DIR | --before DATE | --id ID",
		Short: "Erase a session, a project or all before a date",
		Long: "Erase a session, a project or all before a date. It shows what would go, asks, and then\n" +
			"removes the bytes from the disk. A later import does not bring them back.",
		Example: "  mindlog forget --session current\n  mindlog forget --project ~/work/shop\n  mindlog forget --before 90d --yes",
		Args:    needs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			preview, err := api.PreviewForget.Call(command.Context(), a.client, arguments)
			if err != nil || preview.Empty() || dryRun {
				return a.show(preview, err)
			}
			if err := a.approve(preview, yes, "Erase them?", "nothing was erased"); err != nil {
				return err
			}
			if err := a.show(api.Forget.Call(command.Context(), a.client, preview.ForgetArgs)); err != nil {
				return err
			}
			a.passForgetOn(command.Context())
			return nil
		},
	})
	flags := command.Flags()
	a.sessionFlag(command, &arguments.Session, "")
	flags.StringVar(&arguments.Project, "project", "", "a project's `folder`, or all")
	flags.StringVar(&arguments.Before, "before", "", "all before this `time`: RFC 3339, a date, or an age such as 90d")
	flags.StringVar(&arguments.ID, "id", "", "the entry or edit with this `id`; a call and its edits go together")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&dryRun, "dry-run", false, "only show what would be erased")
	_ = command.MarkFlagDirname("project") // the flag exists
	return command
}
