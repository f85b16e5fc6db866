package query

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/provenance"
)

const filesPage = 50

// ViewFiles lists a page of the files that agents have edited in a project, or in
// all, the latest edited first. It traces none of them: ViewShare does that.
func (q *Query) ViewFiles(_ context.Context, arguments api.FilesArgs) (page api.Files, err error) {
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
	page.Files = files[page.Paging.Start():page.Paging.End()]
	for i, file := range page.Files {
		_, err := os.Stat(filepath.Join(file.Root, file.Path))
		page.Files[i].Gone = err != nil
	}
	return page, nil
}

func editedFiles(checkout blame.Checkout) (files []api.EditedFile) {
	for _, path := range checkout.Paths() {
		edited := api.EditedFile{Root: checkout.Root, Path: path}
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
