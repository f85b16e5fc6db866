package cli

import (
	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/setup"
)

func (a *app) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "serve [FLAG]...",
		Short:              "Run the MCP server; it takes the flags of mcp-server",
		DisableFlagParsing: true,
		RunE:               func(_ *cobra.Command, args []string) error { return becomeServer(args, true) },
	}
}

// hasServerCommand tells a plug-in's launcher whether to stand aside.
func (a *app) hasServerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "has-server HOST",
		Short:  "Exit 0 if the host's own settings start the MCP server",
		Hidden: true,
		Args:   needs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			machine, err := setup.ThisMachine(a.client.Home)
			if err == nil && !machine.HasServer(args[0]) {
				return errReported
			}
			return err
		},
	}
}
