package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/lsp"
	"github.com/mindlog/mindlog/internal/rpc"
)

func lspCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "lsp",
		Short:  "Serve hovers; \"mindlog lsp\" runs this",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			h, err := home.Find()
			if err != nil {
				return err
			}
			return lsp.Serve(command.Context(), rpc.Client{Home: h}, os.Stdin, os.Stdout)
		},
	}
}
