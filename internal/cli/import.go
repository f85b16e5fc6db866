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
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
)

func (a *app) importCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "import [PATH...]",
		Short: "Read transcripts, or an export, into the log",
		Long: "Read transcripts, or an export, into the log. A PATH is a file or a folder, and its format\n" +
			"is detected. Without one, the hosts' own folders are read. It is safe to repeat.",
		Example: "  mindlog import\n  mindlog import backup.jsonl",
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return a.importHistory(command.Context())
			}
			result, err := a.importPaths(command.Context(), paths)
			if err == nil && len(result.Unreadable) > 0 {
				return fmt.Errorf("nothing readable in %s", strings.Join(result.Unreadable, ", "))
			}
			return err
		},
	})
}

// importHistory reads the transcripts in the named hosts' own folders, or in
// those of every host.
func (a *app) importHistory(ctx context.Context, hostNames ...string) error {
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
	}))
	return err
}

func (a *app) importPaths(ctx context.Context, paths []string) (result api.Imported, err error) {
	for i := range paths {
		if paths[i], err = filepath.Abs(paths[i]); err != nil {
			return result, err
		}
	}
	result, err = api.Import.Call(ctx, a.client, api.ImportArgs{Paths: paths}, func(progress api.Progress) error {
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
