package cli

import "github.com/spf13/cobra"

func (a *app) lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve hovers that say why a line is there; editors run this",
		Long:  "Run a language server on standard input and output. Its hover gives the reasons, request,\ndate and checks of a line that an agent wrote.",
		Args:  needs(0, 0),
		RunE:  func(*cobra.Command, []string) error { return becomeServer([]string{"lsp"}, true) },
	}
	command.Flags().Bool("stdio", true, "use standard input and output, as it always does; some editors pass this")
	return command
}
