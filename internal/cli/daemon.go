package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/api"
)

func (a *app) statusCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "status",
		Short:   "Show the daemon and the size of the log",
		Example: "  mindlog status --json",
		Args:    needs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			return a.show(api.GetStatus.Call(command.Context(), a.client, api.None{}))
		},
	})
}

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Record what is waiting and end the daemon",
		Long:  "Record what is waiting and end the daemon. The next hook or question starts it again.",
		Args:  needs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			stopped, err := a.client.Stop(command.Context())
			switch {
			case err != nil:
				return err
			case stopped:
				fmt.Fprintln(a.stdout, "Stopped.")
			default:
				fmt.Fprintln(a.stdout, "No daemon is running.")
			}
			return nil
		},
	}
}

func (a *app) verifyCommand() *cobra.Command {
	var arguments api.VerifyArgs
	command := &cobra.Command{
		Use:     "verify",
		Short:   "Check the log, its file contents and its indexes",
		Example: "  mindlog verify\n  mindlog verify --rebuild",
		Args:    needs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			result, err := api.Verify.Call(command.Context(), a.client, arguments)
			if err = a.show(result, err); err == nil && !result.OK {
				return errReported
			}
			return err
		},
	}
	command.Flags().BoolVar(&arguments.Rebuild, "rebuild", false, "first make every index again from the log")
	return a.withJSON(command)
}
