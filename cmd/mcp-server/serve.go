package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/version"
	"github.com/mindlog/mindlog/tools"
)

func serveCommand() *cobra.Command {
	var address, project string
	var brief, untilStdinCloses bool
	command := &cobra.Command{
		Use:   "mcp-server",
		Short: "Serve mindlog's tools over MCP",
		Long: "Serve mindlog's tools over MCP: on standard input and output, or with --http at /mcp.\n" +
			"HTTP wants \"Authorization: Bearer TOKEN\". The token is MINDLOG_TOKEN, or else the one\n" +
			"that the server makes and keeps in the file \"token\" of the data folder.",
		Version:           version.Version,
		Args:              cobra.NoArgs,
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE: func(command *cobra.Command, _ []string) error {
			options, err := serverOptions(project)
			if err != nil {
				return err
			}
			options.Brief = brief
			// The server keeps almost nothing, so by default it would collect every few answers.
			debug.SetGCPercent(300)
			server := tools.NewServer(options)
			if address == "" {
				return server.ServeStdio(command.Context(), os.Stdin, os.Stdout)
			}
			ctx := command.Context()
			if untilStdinCloses {
				ctx = untilEnd(ctx, os.Stdin)
			}
			return server.ListenAndServe(ctx, address, func(url string) { fmt.Fprintln(os.Stderr, url) })
		},
	}
	flags := command.Flags()
	flags.StringVar(&address, "http", "", "serve Streamable HTTP on this `address`; a bare port means loopback")
	flags.StringVar(&project, "project", "", "the default project's `folder`, or all (default: the project here)")
	flags.BoolVar(&brief, "brief", false, "give brief answers, unless a call asks for detail \"full\"")
	flags.BoolVar(&untilStdinCloses, "until-stdin-closes", false, "with --http, end when standard input does")
	return command
}

func serverOptions(project string) (tools.Options, error) {
	h, err := home.Find()
	if err != nil {
		return tools.Options{}, err
	}
	options := tools.Options{Home: string(h), AllProjects: project == api.AllProjects, Log: zerolog.New(os.Stderr).With().Timestamp().Logger()}
	// A host without a window passes the variable as it stands, and starts the server in the project.
	if options.AllProjects || project == wiring.WorkspaceFolder {
		project = ""
	}
	if options.Dir, err = filepath.Abs(project); err != nil {
		return options, err
	}
	if info, err := os.Stat(options.Dir); err != nil || !info.IsDir() {
		return options, fmt.Errorf("--project: %s is not a folder; give a folder's path, or all", options.Dir)
	}
	return options, nil
}
