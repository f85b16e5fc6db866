package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/hook"
	"github.com/mindlog/mindlog/internal/setup"
)

// hookCall is the command line of a hook.
type hookCall struct {
	host, dir string
	// pluginEvent is the event for which the host's plug-in runs it, if it does.
	pluginEvent string
}

// parseHook reads "hook HOST [--home DIR] [--plugin=EVENT]". It ignores what it does not
// know, since a hook must exit 0 even when a later version's init wrote its command.
func parseHook(args []string) (call hookCall, ok bool) {
	if len(args) < 2 || args[0] != "hook" {
		return call, false
	}
	for i := 1; i < len(args); i++ {
		flag, value, hasValue := strings.Cut(args[i], "=")
		switch {
		case args[i] == "-h" || args[i] == "--help":
			return call, false
		case flag == "--plugin":
			call.pluginEvent = value
		case flag == "--home" && hasValue:
			call.dir = value
		case flag == "--home" && i+1 < len(args):
			i++
			call.dir = args[i]
		case call.host == "":
			call.host = args[i]
		}
	}
	return call, true
}

func runHook(call hookCall) {
	h, err := home.Find()
	if call.dir != "" {
		call.dir, err = filepath.Abs(call.dir)
		h = home.Home(call.dir)
	}
	if err != nil {
		return // without a data folder there is nowhere to note even this
	}

	if call.pluginEvent != "" {
		if machine, err := setup.ThisMachine(h); err == nil && machine.HasHook(call.host, call.pluginEvent) {
			_, _ = io.Copy(io.Discard, os.Stdin) // a host may take a broken pipe for a failure
			return
		}
	}
	hook.Run(h, call.host, os.Stdin, os.Stdout)
}

// hookCommand only describes the hook, which Main runs itself.
func (a *app) hookCommand() *cobra.Command {
	var names []string
	for _, host := range hosts.All() {
		names = append(names, host.Name())
	}
	command := &cobra.Command{
		Use:   "hook HOST",
		Short: "Record one hook payload; hosts run this",
		Long: "Record the hook payload on standard input, and print the host's reply, if any. It always\n" +
			"exits 0; \"mindlog doctor\" shows its failures.\n\nHOST is one of: " + strings.Join(names, ", ") + ".",
		ValidArgs: names,
		RunE:      func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.Flags().String("home", "", "the data `folder`, in place of MINDLOG_HOME")
	return command
}
