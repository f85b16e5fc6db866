package cli

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mindlog/mindlog/internal/api"
)

func (a *app) searchCommand() *cobra.Command {
	var arguments api.SearchArgs
	command := &cobra.Command{
		Use:   "search QUERY",
		Short: "Search prompts, reasoning, replies, notes, commands and their output",
		Example: `  mindlog search why did we drop the redis cache
  mindlog search '"connection reset by peer"' --project all
  mindlog search store/spool.go --kinds did --since 3d
  mindlog search migrations --only corrections
  mindlog search -- git push --force`,
		Args:              needs(1, math.MaxInt),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	filter := a.filterFlags(command)
	narrowFlags(command, &arguments.Narrow)
	command.Flags().StringVar(&arguments.Cursor, "cursor", "", "pass over this `number` of hits")
	command.Flags().IntVarP(&arguments.Limit, "limit", "n", 20, "how many entries; 0 means all")
	command.RunE = func(command *cobra.Command, words []string) error {
		arguments.Query, arguments.Filter = strings.Join(words, " "), filter()
		arguments.Path = pathIn(arguments.Project, arguments.Path)
		return a.show(api.Search.Call(command.Context(), a.client, arguments))
	}
	// "mindlog search --force" can only be a search for that flag. Beside other
	// words, an unknown flag may as well be a mistyped one.
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		known, words := splitKnownFlags(command.Flags(), os.Args[slices.Index(os.Args, command.Name())+1:])
		if len(words) != 1 || !strings.HasPrefix(words[0], "-") {
			return fmt.Errorf("%w\nto search for words that begin with a dash, put -- before them; see \"%s --help\"", err, command.CommandPath())
		}
		if err := command.Flags().Parse(known); err != nil {
			return err
		}
		if err := a.findHome(); err != nil {
			return err
		}
		return command.RunE(command, words)
	})
	return a.withJSON(command)
}

// splitKnownFlags separates a command's own flags, with their values, from all else.
func splitKnownFlags(flags *pflag.FlagSet, args []string) (known, others []string) {
	for i := 0; i < len(args); i++ {
		name, _, hasValue := strings.Cut(args[i], "=")
		var flag *pflag.Flag
		if long, ok := strings.CutPrefix(name, "--"); ok {
			flag = flags.Lookup(long)
		} else if len(name) == 2 && name[0] == '-' {
			flag = flags.ShorthandLookup(name[1:])
		}
		if flag == nil {
			others = append(others, args[i])
			continue
		}
		known = append(known, args[i])
		if !hasValue && flag.NoOptDefVal == "" && i+1 < len(args) {
			i++
			known = append(known, args[i])
		}
	}
	return known, others
}
