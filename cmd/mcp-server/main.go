// Command mcp-server is mindlog's MCP server. It also runs the daemon that owns
// the store, and whatever else is too heavy to link into the hook.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/pprof"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/daemon"
	"github.com/mindlog/mindlog/internal/home"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	root := serveCommand()
	root.AddCommand(daemonCommand(), viewerCommand(), lspCommand())
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mcp-server:", err)
		os.Exit(1)
	}
}

// untilEnd returns a context that ends when the input does, in whatever way.
func untilEnd(ctx context.Context, input io.Reader) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, input)
	}()
	return ctx
}

func daemonCommand() *cobra.Command {
	var locked bool
	var profile string
	command := &cobra.Command{
		Use:    "daemon",
		Short:  "Run the daemon; clients start it themselves",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			h, err := home.Find()
			if err != nil {
				return err
			}
			run := func() error { return daemon.Run(command.Context(), h, locked) }
			if profile != "" {
				return profiled(profile, run)
			}
			return run()
		},
	}
	command.Flags().BoolVar(&locked, "locked", false, "standard input is the daemon's lock")
	command.Flags().StringVar(&profile, "cpu-profile", "", "write a profile to this `file`")
	return command
}

func profiled(path string, run func() error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		return errors.Join(err, file.Close())
	}

	err = run()
	pprof.StopCPUProfile()
	return errors.Join(err, file.Close())
}
