package query

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/provenance"
)

const (
	filesPage = 50
	// shareTime is how long a list spends on shares before it leaves the rest for later.
	shareTime = 150 * time.Millisecond
)

// ViewFiles lists a page of the files that agents have edited in a project, or in
// all, the latest edited first.
func (q *Query) ViewFiles(ctx context.Context, arguments api.FilesArgs) (page api.Files, err error) {
	projects, err := q.Project()
	if err != nil {
		return page, err
	}
	folders := []string{projects.Dir}
	if projects.All {
		folders = q.rootsOf(projects.IDs)
	}

	var files []api.EditedFile
	listed := map[string]bool{}
	match := strings.ToLower(strings.TrimSpace(arguments.Match))
	for _, dir := range folders {
		for _, edited := range editedFiles(q.checkout(dir)) {
			absolute := filepath.Join(edited.Root, edited.Path)
			if filepath.IsLocal(edited.Path) && !listed[absolute] && strings.Contains(strings.ToLower(edited.Path), match) {
				listed[absolute] = true
				files = append(files, edited)
			}
		}
	}
	slices.SortFunc(files, func(a, b api.EditedFile) int { return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.Path, b.Path)) })

	page.Paging = api.NewPaging(arguments.Page, filesPage, len(files))
	began := time.Now()
	for _, edited := range files[page.Paging.Start():page.Paging.End()] {
		item := api.ListedFile{EditedFile: edited}
		if time.Since(began) < shareTime {
			file := api.FileArgs{Root: edited.Root, Path: edited.Path}
			share, _ := q.Enter(file).ViewShare(ctx, file) // it never fails
			item.Share = &share
		}
		page.Files = append(page.Files, item)
	}
	return page, nil
}

func editedFiles(checkout blame.Checkout) (files []api.EditedFile) {
	for _, path := range checkout.Paths() {
		_, err := os.Stat(checkout.Absolute(path))
		edited := api.EditedFile{Root: checkout.Root, Path: path, Gone: err != nil}
		for key := range checkout.View.Keys(checkout.EditsOf(path)) {
			edited.Edits++
			edited.Last = key.At()
		}
		if edited.Edits > 0 {
			files = append(files, edited)
		}
	}
	return files
}

// ViewShare counts a file's lines. A file that cannot be read is no failure of a list.
func (q *Query) ViewShare(ctx context.Context, _ api.FileArgs) (api.Share, error) {
	share, err := withTrace(ctx, q, func(trace *blame.File) (api.Share, error) {
		spans, err := trace.AllSpans()
		return shareOf(trace, spans), err
	})
	if err != nil {
		share = api.Share{Unread: "not shown"}
	}
	return share, nil
}

func shareOf(trace *blame.File, spans []provenance.Span) (share api.Share) {
	for _, span := range spans {
		count := span.End - span.Start + 1
		share.Lines += count
		switch span.Kind {
		case provenance.Agent:
			share.Agent += count
		case provenance.Uncertain:
			share.Uncertain += count
		}
	}

	switch {
	case share.Lines > 0:
	case trace.Omitted != "":
		share.Unread = string(trace.Omitted)
	case trace.Exists():
		share.Unread = "empty"
	default:
		share.Unread = "lines unknown"
	}
	return share
}
