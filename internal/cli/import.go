package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
)

func (a *app) importCommand() *cobra.Command {
	var typed []string
	command := a.withJSON(&cobra.Command{
		Use:   "import [PATH...]",
		Short: "Read transcripts, or an export, into the log",
		Long: "Read transcripts, or an export, into the log. A PATH is a file or a folder, and its format\n" +
			"is detected. Without one, the hosts' own folders are read. It is safe to repeat.",
		Example: "  mindlog import\n  mindlog import backup.jsonl\n  mindlog import --map /workspaces/shop=~/src/shop",
		RunE: func(command *cobra.Command, paths []string) error {
			maps, err := parseMaps(typed)
			if err != nil {
				return err
			}
			if len(paths) == 0 {
				return a.importHistory(command.Context(), maps)
			}
			result, err := a.importPaths(command.Context(), paths, maps)
			if err == nil && len(result.Unreadable) > 0 {
				return fmt.Errorf("nothing readable in %s", strings.Join(result.Unreadable, ", "))
			}
			return err
		},
	})
	command.Flags().StringArrayVar(&typed, "map", nil, "read paths under OLD as under NEW, given as `OLD=NEW`; also moves what was imported before")
	return command
}

func parseMaps(typed []string) (maps []api.Mapping, err error) {
	for _, pair := range typed {
		from, to := splitMap(pair)
		switch {
		case !paths.IsAbs(from) || to == "":
			return nil, fmt.Errorf("--map %q: give OLD=NEW, where OLD is the absolute path that the transcripts have", pair)
		case !paths.IsFolder(to):
			return nil, fmt.Errorf("--map %q: %s is no folder", pair, to)
		}
		maps = append(maps, api.Mapping{From: paths.Real(from), To: paths.Real(to)})
	}
	return maps, nil
}

// splitMap cuts at the first = that a folder follows, since either path may hold one.
func splitMap(pair string) (from, to string) {
	for i, c := range pair {
		if c == '=' {
			from = paths.ExpandHome(pair[:i])
			to = paths.ExpandHome(pair[i+1:])
			if paths.IsFolder(to) {
				break
			}
		}
	}
	return from, to
}

// importHistory reads the transcripts in the named hosts' own folders, or in
// those of every host.
func (a *app) importHistory(ctx context.Context, maps []api.Mapping, hostNames ...string) error {
	userHome, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	var folders []string
	for _, host := range hosts.All() {
		if archive, ok := host.(capture.Keeper); ok && (len(hostNames) == 0 || slices.Contains(hostNames, host.Name())) {
			folders = append(folders, archive.Folders(userHome, os.Getenv)...)
		}
	}
	_, err = a.importPaths(ctx, slices.DeleteFunc(folders, func(folder string) bool {
		_, err := os.Stat(folder)
		return err != nil
	}), maps)
	return err
}

func (a *app) importPaths(ctx context.Context, paths []string, maps []api.Mapping) (result api.Imported, err error) {
	for i := range paths {
		if paths[i], err = filepath.Abs(paths[i]); err != nil {
			return result, err
		}
	}
	result, err = api.Import.Call(ctx, a.client, api.ImportArgs{Paths: paths, Maps: maps}, func(progress api.Progress) error {
		a.progress(progressBar(progress))
		return nil
	})
	a.progress("")
	for _, problem := range result.Problems {
		fmt.Fprintln(a.stderr, text.Visible(problem.String()))
	}
	return result, a.show(result, err)
}

func progressBar(progress api.Progress) string {
	const width = 30
	share := min(float64(progress.Done)/float64(max(progress.Total, 1)), 1)
	filled := int(share * width)
	return fmt.Sprintf("Importing %s%s %3.0f%% of %s", strings.Repeat("█", filled), strings.Repeat("░", width-filled), 100*share, render.Megabytes(progress.Total))
}
