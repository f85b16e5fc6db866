package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
)

func (a *app) syncCommand() *cobra.Command {
	var arguments api.SyncArgs
	var yes, dryRun, status, stop, prepare bool
	command := a.withJSON(&cobra.Command{
		Use:   "sync [--url URL]",
		Short: "Share this project with a team, through PostgreSQL",
		Long: "Push this project's redacted events to a PostgreSQL database, and pull your colleagues'.\n" +
			"The first time, give --url: it says what would leave this machine, and asks. Later runs\n" +
			"need no URL. The PG* variables and ~/.pgpass work as they do for psql.",
		Example: "  mindlog sync --url postgres://me@db.example.com/mindlog\n  mindlog sync\n  mindlog sync --status",
		Args:    needs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			arguments.Env = databaseEnvironment()
			switch {
			case command.Flags().Changed("url") && arguments.URL == "", prepare && arguments.URL == "":
				return errors.New("give --url a URL, such as postgres://me@db.example.com/mindlog")
			case status:
				return a.show(api.ListShares.Call(ctx, a.client, api.None{}))
			case stop:
				return a.show(api.StopSharing.Call(ctx, a.client, api.None{}))
			case prepare:
				return a.show(api.PrepareDatabase.Call(ctx, a.client, arguments))
			case dryRun:
				return a.show(api.PreviewSync.Call(ctx, a.client, arguments))
			case arguments.URL != "":
				if err := a.agreeToShare(ctx, arguments, yes); err != nil {
					return err
				}
			}
			return a.sync(ctx, arguments)
		},
	})
	flags := command.Flags()
	flags.StringVar(&arguments.URL, "url", "", "share this project through the database at this `URL`")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&dryRun, "dry-run", false, "only say what sharing this project sends")
	flags.BoolVar(&arguments.All, "all", false, "sync every project that is shared")
	flags.BoolVar(&status, "status", false, "list the projects that are shared")
	flags.BoolVar(&stop, "stop", false, "stop sharing this project")
	flags.BoolVar(&prepare, "prepare", false, "only create or upgrade the tables at --url, and share nothing")
	command.MarkFlagsMutuallyExclusive("dry-run", "all", "status", "stop", "prepare")
	command.MarkFlagsMutuallyExclusive("url", "all", "status", "stop")
	return command
}

// databaseEnvironment is what psql would go by here. The daemon's own environment
// is that of whichever program started it.
func databaseEnvironment() map[string]string {
	env := map[string]string{}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PG") && value != "" {
			env[name] = value
		}
	}
	if home, err := os.UserHomeDir(); err == nil {
		env["HOME"] = home
	}
	return env
}

func (a *app) agreeToShare(ctx context.Context, arguments api.SyncArgs, yes bool) error {
	preview, err := api.PreviewSync.Call(ctx, a.client, arguments)
	if err != nil || preview.Agreed {
		return err
	}
	return a.approve(preview, yes, "\nShare it?", "nothing was shared")
}

func (a *app) sync(ctx context.Context, arguments api.SyncArgs) error {
	result, err := api.Sync.Call(ctx, a.client, arguments, func(p api.SyncProgress) error {
		a.progress(fmt.Sprintf("pushed %d, pulled %d", p.Pushed.Entries+p.Pushed.Edits, p.Pulled.Entries+p.Pulled.Edits))
		return nil
	})
	a.progress("")
	errs := []error{a.show(result, err)}
	for _, project := range result.Projects {
		if project.Error != "" && arguments.All {
			errs = append(errs, fmt.Errorf("%s: %s", project.Project, project.Error))
		} else if project.Error != "" {
			errs = append(errs, errors.New(project.Error))
		}
	}
	return errors.Join(errs...)
}

// passForgetOn takes what has been forgotten out of the databases that have it.
// A failure is only reported: the erasure here stands, and the next sync tries again.
func (a *app) passForgetOn(ctx context.Context) {
	arguments := api.SyncArgs{Env: databaseEnvironment(), All: true, OnlyForget: true}
	result, err := api.Sync.Call(ctx, a.client, arguments, func(api.SyncProgress) error { return nil })
	if err != nil {
		result.Projects = []api.ProjectSync{{Database: "the team's database", Error: err.Error()}}
	}
	var page render.Page
	for _, project := range result.Projects {
		switch {
		case project.Error != "":
			page.Line("Whatever of this is in ", project.Database, " stays there until \"mindlog sync --all\" succeeds: ", project.Error)
		case project.Remaining > 0:
			page.Line(project.Remains())
		case project.Withdrawn > 0:
			page.Line("Erased from ", project.Database, " too. Colleagues erase their copies at their next sync.")
		}
	}
	fmt.Fprint(a.stderr, page.String())
}
