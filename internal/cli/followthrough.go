package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/config"
)

func (a *app) followThroughCommand() *cobra.Command {
	var arguments api.FollowThroughStatusArgs
	command := &cobra.Command{
		Use:   "follow-through on|off|status",
		Short: "Hold a turn that ends on an empty promise",
		Long: `When an agent's final answer promises work and nothing is running, mindlog holds
the turn and tells the agent to do the work. "on" and "off" switch that for every
project. "status" shows the switch, the cap, the latest session's count, what is
running, and the promises that were left open.`,
		Example: `  mindlog follow-through status
  mindlog follow-through off`,
		Args:      needs(0, 1),
		ValidArgs: []string{"on", "off", "status"},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 1 && args[0] != "status" {
				if err := a.switchFollowThrough(args[0]); err != nil {
					return err
				}
			}
			return a.show(api.GetFollowThroughStatus.Call(command.Context(), a.client, arguments))
		},
	}
	a.sessionFlag(command, &arguments.SessionID, "")
	projectFlag(command, &arguments.Project)
	return a.withJSON(command)
}

func (a *app) switchFollowThrough(position string) error {
	if position != "on" && position != "off" {
		return fmt.Errorf("follow-through takes on, off or status, not %q", position)
	}
	if err := a.client.Home.Create(); err != nil {
		return err
	}
	return config.Set(string(a.client.Home), "follow_through.enabled", position == "on")
}
