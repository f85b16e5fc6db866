package cli

import (
	"github.com/spf13/cobra"
)

func (a *app) viewerCommand() *cobra.Command {
	var address, project string
	var noOpen bool
	command := &cobra.Command{
		Use:   "ui",
		Short: "Browse the log, and click a line to see why it is there",
		Long: "Serve a read-only viewer on loopback until interrupted, print its URL and open it.\n" +
			"The URL holds a token that lets whoever has it read the whole log.",
		Example: "  mindlog ui\n  mindlog ui --project all --no-open --addr 7777",
		Args:    needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			args := []string{"ui", "--addr=" + address, "--project=" + project}
			if noOpen {
				args = append(args, "--no-open")
			}
			return becomeServer(args, false)
		},
	}
	flags := command.Flags()
	flags.StringVar(&address, "addr", "", "a loopback `address` or a port (default: the last port if free, or any)")
	flags.BoolVar(&noOpen, "no-open", false, "do not open a browser")
	flags.StringVar(&project, "project", "", "a project's `folder`, or all (default: the project here)")
	_ = command.MarkFlagDirname("project") // the flag exists
	return command
}
