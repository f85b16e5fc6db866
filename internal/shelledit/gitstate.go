package shelledit

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/shelledit/command"
	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
)

// gitState is what it takes to tell afterwards what git did during a command.
// Its zero value suits a repository that did not exist yet.
type gitState struct {
	Files   map[string]snapshot.Identity
	Stashes []string // oldest first
	// Commits are the revisions that the command names, as they stood before it.
	Commits map[string]string
}

// Files of a git folder that show an operation.
const (
	reflogFile = "logs/HEAD"
	indexFile  = "index"
	mergeHead  = "MERGE_HEAD"
	pickHead   = "CHERRY_PICK_HEAD"
	rebaseHead = "REBASE_HEAD"
	revertHead = "REVERT_HEAD"
	origHead   = "ORIG_HEAD"
	mergeNote  = "MERGE_MSG"
)

func currentGitState(root string) gitState {
	gitDir := git.Dir(root)
	if gitDir == "" {
		return gitState{}
	}
	state := gitState{Files: map[string]snapshot.Identity{}, Commits: map[string]string{}}
	for _, name := range []string{reflogFile, indexFile, mergeHead, pickHead, rebaseHead, revertHead, origHead, mergeNote} {
		file := snapshot.Identify(filepath.Join(gitDir, name))
		if file != (snapshot.Identity{}) {
			state.Files[name] = file
		}
	}
	for _, entry := range readReflog(filepath.Join(git.CommonDir(gitDir), "logs", "refs", "stash"), 0) {
		state.Stashes = append(state.Stashes, entry.to)
	}
	return state
}

// readGitState adds to the current state the revisions that a command names.
func readGitState(ctx context.Context, root string, sources []command.Source) (gitState, error) {
	state := currentGitState(root)
	if len(sources) == 0 || state.Commits == nil {
		return state, nil
	}
	objects := git.NewObjects(ctx, root)
	defer objects.Close()
	state.Commits["HEAD"] = objects.Commit("HEAD")
	for _, source := range sources {
		for _, rev := range []string{source.From, source.To} {
			if rev != "" {
				state.Commits[rev] = objects.Commit(rev)
			}
		}
	}
	return state, ctx.Err()
}

// written reports whether a file of the git folder is there and is newer than in
// the earlier state.
func (s gitState) written(earlier gitState, name string) bool {
	return s.has(name) && s.Files[name] != earlier.Files[name]
}

func (s gitState) has(name string) bool { return s.Files[name] != snapshot.Identity{} }

// headMove is an entry of a reflog. From is empty for the first.
type headMove struct {
	from, to string
	at       time.Time
	message  string
}

// movesSince lists how HEAD has moved since the earlier state was read.
func (s gitState) movesSince(earlier gitState, gitDir string, since time.Time) []headMove {
	now, then := s.Files[reflogFile], earlier.Files[reflogFile]
	path := filepath.Join(gitDir, reflogFile)
	switch {
	case !s.has(reflogFile):
		return nil
	case !earlier.has(reflogFile):
		return readReflog(path, 0)
	case now.Inode == then.Inode && now.Size >= then.Size:
		return readReflog(path, then.Size)
	}
	moves := readReflog(path, 0) // git gc has rewritten it
	for len(moves) > 0 && moves[0].at.Unix() < since.Unix() {
		moves = moves[1:]
	}
	return moves
}

func readReflog(path string, offset int64) []headMove {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, _ := io.ReadAll(io.NewSectionReader(file, offset, 16<<20))
	return parseReflog(string(text))
}

// parseReflog reads lines of "FROM TO NAME <EMAIL> SECONDS ZONE\tMESSAGE".
func parseReflog(text string) []headMove {
	var moves []headMove
	for line := range strings.Lines(text) {
		head, message, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head)
		if len(fields) < 4 {
			continue
		}
		seconds, _ := strconv.ParseInt(fields[len(fields)-2], 10, 64)
		move := headMove{fields[0], fields[1], time.Unix(seconds, 0), strings.TrimSpace(message)}
		if strings.Trim(move.from, "0") == "" {
			move.from = ""
		}
		moves = append(moves, move)
	}
	return moves
}

// recordsFiles reports whether the move committed the files as they were, as
// opposed to writing files from a commit.
func (m headMove) recordsFiles(since time.Time) bool {
	action, _, _ := strings.Cut(m.message, ":")
	return m.at.Unix() >= since.Unix() && (strings.HasPrefix(action, "commit") || strings.HasSuffix(action, "(continue)"))
}
