package change

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/git"
)

// Recent lists at most n commits from HEAD back, along first parents.
func Recent(ctx context.Context, root string, n int) (commits []git.Commit, _ error) {
	ids, err := git.Output(ctx, root, "", "rev-list", "--first-parent", "--ignore-missing", "--max-count="+strconv.Itoa(n), "HEAD", "--")
	if err != nil {
		return nil, fmt.Errorf("list the commits: %w", err)
	}

	objects := git.NewObjects(ctx, root)
	defer objects.Close()
	for id := range strings.FieldsSeq(ids) {
		if commit, ok := objects.ReadCommit(id); ok {
			commits = append(commits, commit)
		}
	}
	return commits, objects.Err()
}

// Branches gives the repository's main branch, if it has one, and at most n local
// branches that are not merged into it, the last changed first.
func Branches(ctx context.Context, root string, n int) (trunk string, branches []string, _ error) {
	usual := []string{"refs/heads/main", "refs/heads/master", "refs/heads/trunk", "refs/remotes/origin/HEAD"}
	present, err := git.Output(ctx, root, "", append([]string{"for-each-ref", "--format=%(refname)"}, usual...)...)
	if err != nil {
		return "", nil, fmt.Errorf("find the main branch: %w", err)
	}
	at := slices.IndexFunc(usual, func(ref string) bool { return slices.Contains(strings.Fields(present), ref) })
	if at < 0 {
		return "", nil, nil
	}

	names, err := git.Output(ctx, root, "", "for-each-ref", "--format=%(refname:short)", "--sort=-committerdate",
		"--count="+strconv.Itoa(n), "--no-merged="+usual[at], "refs/heads")
	if err != nil {
		return "", nil, fmt.Errorf("list the branches: %w", err)
	}
	return strings.SplitN(usual[at], "/", 3)[2], strings.Fields(names), nil
}
