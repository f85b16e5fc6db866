package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/web"
)

func viewerCommand() *cobra.Command {
	var options web.Options
	var untilStdinCloses bool
	command := &cobra.Command{
		Use:    "ui",
		Short:  "Serve the viewer; \"mindlog ui\" runs this",
		Hidden: true,
		Args:   cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) {
			ctx := command.Context()
			if untilStdinCloses {
				ctx = untilEnd(ctx, os.Stdin)
			}
			var err error
			if options.Home, err = home.Find(); err == nil {
				err = web.Serve(ctx, options, os.Stdout, os.Stderr)
			}
			if err != nil {
				fmt.Fprintln(os.Stderr, "mindlog:", err) // the name that the user typed
				os.Exit(1)
			}
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Address, "addr", "", "the address")
	flags.StringVar(&options.Project, "project", "", "the project")
	flags.BoolVar(&options.NoOpen, "no-open", false, "do not open a browser")
	flags.BoolVar(&untilStdinCloses, "until-stdin-closes", false, "end when standard input does")
	return command
}
