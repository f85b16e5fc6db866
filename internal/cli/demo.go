package cli

import (
	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/demo"
)

func (a *app) demoCommand() *cobra.Command {
	var keep bool
	command := &cobra.Command{
		Use:     "demo",
		Short:   "Take a tour on a throw-away store",
		Long:    "Play a short scripted session through the real hook into a throw-away store, and print\nwhat the real MCP tools answer. Your own log and settings are not touched.",
		Example: "  mindlog demo\n  mindlog demo --keep",
		Args:    needs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			return demo.Run(command.Context(), a.stdout, a.style, keep)
		},
	}
	command.Flags().BoolVar(&keep, "keep", false, "keep the demo's project and store, to look at in the viewer")
	return command
}
