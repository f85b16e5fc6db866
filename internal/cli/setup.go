package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/setup"
)

func (a *app) setupCommands() []*cobra.Command {
	return []*cobra.Command{a.initCommand(), a.doctorCommand(), a.uninstallCommand()}
}

type setupFlags struct {
	hosts                 []string
	yes, dryRun           bool
	noReasoning, noImport bool
}

func (f *setupFlags) addTo(command *cobra.Command) *cobra.Command {
	command.Flags().StringSliceVar(&f.hosts, "host", nil, "only this `host`: "+strings.Join(setup.HostNames(), ", ")+"; may be repeated")
	command.Flags().BoolVarP(&f.yes, "yes", "y", false, "go ahead without asking")
	command.Flags().BoolVar(&f.dryRun, "dry-run", false, "show what would change, and change nothing")
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("host", cobra.FixedCompletions(setup.HostNames(), cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (a *app) initCommand() *cobra.Command {
	var flags setupFlags
	command := &cobra.Command{
		Use:   "init",
		Short: "Wire the installed agents and import their history",
		Long: "Add mindlog's hooks and MCP server to each installed agent host, then import its transcripts.\n" +
			"It shows what it will change, asks, and backs each file up. It touches only its own entries and\n" +
			"is safe to repeat: run it again after moving the programs.",
		Example: "  mindlog init\n  mindlog init --host claude-code --host codex --yes\n  mindlog init --dry-run",
		Args:    needs(0, 0),
		RunE:    func(command *cobra.Command, _ []string) error { return a.runInit(command.Context(), flags) },
	}
	command.Flags().BoolVar(&flags.noReasoning, "no-reasoning", false, "do not turn on the hosts' reasoning summaries")
	command.Flags().BoolVar(&flags.noImport, "no-import", false, "do not import past transcripts")
	return flags.addTo(command)
}

func (a *app) runInit(ctx context.Context, flags setupFlags) error {
	machine, err := setup.ThisMachine(a.client.Home)
	if err != nil {
		return err
	}
	plan, err := machine.PlanInit(flags.hosts, !flags.noReasoning)
	if err != nil {
		return err
	}
	if goOn, err := a.carryOut(plan, flags); !goOn {
		return errors.Join(err, plan.Err())
	}
	var archives []string
	for _, planned := range plan.Hosts {
		host, _ := hosts.Named(planned.Name)
		if _, keepsTranscripts := host.(capture.Keeper); keepsTranscripts && !flags.noImport {
			archives = append(archives, planned.Name)
		}
	}
	if len(archives) > 0 {
		if err = a.importHistory(ctx, nil, archives...); err != nil {
			err = fmt.Errorf("import past transcripts: %w", err)
		}
	}
	return errors.Join(err, a.show(setup.NextSteps{Plan: plan}, nil), plan.Err())
}

func (a *app) uninstallCommand() *cobra.Command {
	var flags setupFlags
	return flags.addTo(&cobra.Command{
		Use:     "uninstall",
		Short:   "Take mindlog out of the agents; keep the data",
		Long:    "Remove what init added to the hosts' settings, and put back what it changed. What you have\nadded since stays, and so does the log.",
		Example: "  mindlog uninstall\n  mindlog uninstall --host codex --yes",
		Args:    needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			machine, err := setup.ThisMachine(a.client.Home)
			if err != nil {
				return err
			}
			plan, err := machine.PlanUninstall(flags.hosts)
			if err != nil {
				return err
			}
			done, err := a.carryOut(plan, flags)
			if done {
				err = a.show(setup.NextSteps{Plan: plan}, nil)
			}
			return errors.Join(err, plan.Err())
		},
	})
}

// carryOut shows a plan, asks, and applies it. It reports whether it went ahead.
func (a *app) carryOut(plan *setup.Plan, flags setupFlags) (bool, error) {
	if err := a.show(plan, nil); err != nil {
		return false, err
	}
	if flags.dryRun {
		_, err := fmt.Fprintln(a.stdout, "This was a dry run: nothing was changed.")
		return false, err
	}
	if !flags.yes {
		if agreed, err := a.agreeTo(plan); !agreed {
			return false, err
		}
	}
	plan.Apply()
	return true, a.show(setup.Outcome{Plan: plan}, nil)
}

func (a *app) agreeTo(plan *setup.Plan) (bool, error) {
	changes := slices.DeleteFunc(plan.Changes(), func(c *setup.Change) bool { return !c.Pending() })
	if slices.ContainsFunc(changes, func(c *setup.Change) bool { return len(c.Steps) > 1 || !c.Reasoning }) {
		agreed, err := a.confirm("Change " + render.Count(len(changes), "file", "files") + "?")
		if err == nil && !agreed {
			_, err = fmt.Fprintln(a.stdout, "Nothing was changed.")
		}
		if !agreed {
			return false, err
		}
	}
	if slices.ContainsFunc(changes, func(c *setup.Change) bool { return c.Reasoning }) {
		// No answer declines this offer alone.
		plan.Reasoning, _ = a.confirm("Without reasoning summaries mindlog cannot quote what the model thought. The host\nwill show them too. Turn them on (recommended)?")
	}
	return true, nil
}

func (a *app) doctorCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "doctor",
		Short: "Check that each agent is being recorded",
		Long: "Run each installed hook and MCP server for real, without recording anything, and report for\n" +
			"each host what is amiss and how to mend it. It exits 1 if it finds a problem.",
		Example: "  mindlog doctor\n  mindlog doctor --json",
		Args:    needs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			machine, err := setup.ThisMachine(a.client.Home)
			if err != nil {
				return err
			}
			activity, err := api.GetActivity.Call(command.Context(), a.client, api.None{})
			report := machine.Doctor(command.Context(), activity, err)
			if err := a.show(report, nil); err != nil || report.OK {
				return err
			}
			return errReported
		},
	})
}
