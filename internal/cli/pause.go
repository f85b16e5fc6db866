package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/api"
)

func (a *app) pauseCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pause",
		Short: "Record nothing until \"mindlog resume\"",
		Long: "Record nothing, in any agent or project, until \"mindlog resume\". What happens meanwhile\n" +
			"stays out of later imports too. Questions are still answered.",
		Args: needs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			return a.setPaused(command.Context(), true, `Paused. Nothing is recorded until "mindlog resume".`, "Recording is paused already.")
		},
	}
}

func (a *app) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "resume",
		Short: "Record again after \"mindlog pause\"",
		Args:  needs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			return a.setPaused(command.Context(), false, "Recording again.", "Recording was not paused.")
		},
	}
}

func (a *app) setPaused(ctx context.Context, paused bool, done, needless string) error {
	changed, err := a.client.Home.SetPaused(paused, time.Now())
	if err != nil {
		return fmt.Errorf("note the pause: %w", err)
	}
	if !changed {
		fmt.Fprintln(a.stdout, needless)
		return nil
	}

	if !paused {
		// The daemon reads live transcripts up to here, so that in one whose records
		// have no times, what follows is not taken for part of the pause.
		const patience = 5 * time.Second
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		_, _ = api.GetStatus.Call(ctx, a.client, api.None{}) // the pause has ended either way
	}
	fmt.Fprintln(a.stdout, done)
	return nil
}
