package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/hook"
)

// parseHook reads "hook HOST [--home DIR]". It ignores what it does not know,
// since a hook must exit 0 even when a later version's init wrote its command.
func parseHook(args []string) (host, dir string, ok bool) {
	if len(args) < 2 || args[0] != "hook" {
		return "", "", false
	}
	for i := 1; i < len(args); i++ {
		value, isHome := strings.CutPrefix(args[i], "--home=")
		switch {
		case args[i] == "-h" || args[i] == "--help":
			return "", "", false
		case isHome:
			dir = value
		case args[i] == "--home" && i+1 < len(args):
			i++
			dir = args[i]
		case host == "":
			host = args[i]
		}
	}
	return host, dir, true
}

func runHook(host, dir string) {
	h, err := home.Find()
	if dir != "" {
		dir, err = filepath.Abs(dir)
		h = home.Home(dir)
	}
	if err == nil { // without a data folder there is nowhere to note even this
		hook.Run(h, host, os.Stdin, os.Stdout)
	}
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
