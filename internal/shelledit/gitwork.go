package shelledit

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shelledit/command"
)

// Besides a revision, an end of a step may be one of these.
const (
	// nothing has no files.
	nothing = ""
	// onDisk is the file as it was when the step began.
	onDisk = "\x00"
	// staged is git's index.
	staged = ":0"
)

// How many stashes and branches are tried as the source of a change.
const (
	recentStashes  = 5
	recentBranches = "20"
)

// step is a difference between two revisions that git applied to the files.
type step struct {
	from, to string
	// unproven steps count for a file only if it has gained all of their lines.
	unproven bool
	// removes means that files which are not in to may have been removed, although
	// from is onDisk.
	removes bool
}

// gitWork is what git did in one checkout during a window. It comes from the
// traces that git leaves, so it covers scripts and aliases too.
type gitWork struct {
	root, gitDir string
	objects      *git.Objects
	since        time.Time
	steps        []step
	putAway      []step
	// indexIsGits means that the command staged nothing itself.
	indexIsGits bool
	// untraceable means that git may have run, in a repository without a reflog.
	untraceable bool
}

func (w *watch) gitWork(ctx context.Context, root string, before gitState) *gitWork {
	g := &gitWork{root: root, gitDir: git.Dir(root), objects: git.NewObjects(ctx, root), since: w.since}
	if g.gitDir == "" {
		return g
	}
	after := currentGitState(root)
	moves := after.movesSince(before, g.gitDir, w.since)
	g.addMoves(moves, !before.has(mergeHead), w.effects.Git.Brings)
	g.putAway = putAway(moves, w.window, before.Stashes, after.Stashes)
	g.addUnfinished(before, after)
	g.addStashes(before.Stashes, after.Stashes)

	visible, hidden := w.effects.Git, w.effects.Reach == command.Anything
	if visible.Brings {
		g.addNamed(visible.Sources, before.Commits, moves)
	}
	if !after.written(before, indexFile) || !visible.Brings && !hidden {
		return g
	}
	g.indexIsGits = !visible.Stages && !hidden
	g.steps = append(g.steps, step{from: onDisk, to: staged})
	for _, stash := range before.Stashes[max(0, len(before.Stashes)-recentStashes):] {
		g.steps = append(g.steps, step{from: stash + "^", to: stash, unproven: true}, step{from: nothing, to: stash + "^3", unproven: true})
	}
	if hidden && (after.written(before, origHead) || after.written(before, mergeNote)) {
		g.addBranches(ctx, moves)
	}
	g.untraceable = !after.has(reflogFile) && g.objects.Commit("HEAD") != ""
	return g
}

// addMoves adds how git moved HEAD between the command's own commits. A run of
// moves is one step, so that a rebase does not seem to bring what it replays.
func (g *gitWork) addMoves(moves []headMove, mergesAreNew, brings bool) {
	inRun := false
	for _, move := range moves {
		// Jujutsu words every move alike. It commits the files, unless it is asked to bring others.
		own := move.recordsFiles(g.since) || move.message == "export from jj" && !brings && !g.predates(move.to)
		switch {
		case own && mergesAreNew && strings.HasPrefix(move.message, "commit (merge)"):
			g.steps = append(g.steps, step{from: move.from, to: move.to + "^2"})
		case !own && inRun:
			g.steps[len(g.steps)-1].to = move.to
		case !own:
			g.steps = append(g.steps, step{from: move.from, to: move.to})
		}
		inRun = !own
	}
	g.steps = slices.DeleteFunc(g.steps, func(s step) bool { return s.from == s.to })
	// A reset also undoes what was never committed.
	if len(moves) > 0 && strings.HasPrefix(moves[0].message, "reset:") {
		g.steps = append(g.steps, step{from: onDisk, to: moves[0].to, removes: true})
	}
}

// addUnfinished adds the operations that stopped before their commit.
func (g *gitWork) addUnfinished(before, after gitState) {
	if after.written(before, mergeHead) {
		heads, _ := os.ReadFile(filepath.Join(g.gitDir, mergeHead))
		for head := range strings.FieldsSeq(string(heads)) {
			g.steps = append(g.steps, step{from: "HEAD", to: head})
		}
	}
	for _, head := range []string{pickHead, rebaseHead} {
		if after.written(before, head) {
			g.steps = append(g.steps, step{from: head + "^", to: head})
		}
	}
	if after.written(before, revertHead) {
		g.steps = append(g.steps, step{from: revertHead, to: revertHead + "^"})
	}
}

// addStashes adds the stashes that were pushed and popped. A stash's first
// parent is its base, and its third holds the untracked files.
func (g *gitWork) addStashes(before, after []string) {
	for _, stash := range after {
		if !slices.Contains(before, stash) {
			g.steps = append(g.steps, step{from: stash, to: stash + "^"}, step{from: stash + "^3", to: nothing})
		}
	}
	for _, stash := range before {
		if !slices.Contains(after, stash) {
			g.steps = append(g.steps, step{from: stash + "^", to: stash}, step{from: nothing, to: stash + "^3"})
		}
	}
}

// addNamed adds the revisions that the command spells out, for the operations
// that leave no trace once they are committed, such as a squash.
func (g *gitWork) addNamed(sources []command.Source, commits map[string]string, moves []headMove) {
	for _, source := range sources {
		from, to := commits[source.From], commits[source.To]
		if source.From == "" {
			from = onDisk
		}
		if source.To == command.Ours || source.To == command.Theirs {
			to = source.To
		}
		if to != "" {
			g.steps = append(g.steps, step{from: from, to: to})
		}
		// The command may have fetched it.
		if from == onDisk && (strings.Contains(source.To, "/") || source.To == "FETCH_HEAD") {
			if now := g.objects.Commit(source.To); now != "" && now != to && !reached(moves, now) {
				g.steps = append(g.steps, step{from: onDisk, to: now})
			}
		}
	}
	if head := commits["HEAD"]; head != "" {
		g.steps = append(g.steps, step{from: onDisk, to: head})
	}
}

// addBranches adds the recent branches, one of which a script may have squashed in.
func (g *gitWork) addBranches(ctx context.Context, moves []headMove) {
	tips, _ := git.Output(ctx, g.root, "", "for-each-ref", "--sort=-committerdate", "--count="+recentBranches,
		"--format=%(objectname)", "refs/heads", "refs/remotes")
	head := "HEAD"
	if len(moves) > 0 {
		head = moves[0].from
	}
	for tip := range strings.FieldsSeq(tips) {
		if reached(moves, tip) || head == "" {
			continue
		}
		base, err := git.Output(ctx, g.root, "", "merge-base", head, tip)
		if base = strings.TrimSpace(base); err == nil && base != tip {
			g.steps = append(g.steps, step{from: base, to: tip, unproven: true})
		}
	}
}

// reached reports whether HEAD went to a commit, which may then hold the
// command's own lines.
func reached(moves []headMove, commit string) bool {
	return slices.ContainsFunc(moves, func(m headMove) bool { return m.to == commit })
}

// blob reads the file at an absolute path as it is in a revision.
func (g *gitWork) blob(rev, path string) git.Object {
	rel, ok := paths.Rel(g.root, path)
	if rev == nothing || !ok {
		return git.Object{}
	}
	object := g.objects.Blob(rev + ":" + rel)
	if rev == staged && object.ID != "" && !g.indexIsGits && !g.predates(object.ID) {
		return git.Object{}
	}
	return object
}

// alreadyHad reports whether git held a file with this text before the window,
// at any path and in any commit.
func (g *gitWork) alreadyHad(text string) bool {
	if g.gitDir == "" || strings.TrimSpace(text) == "" {
		return false
	}
	return slices.ContainsFunc(git.BlobIDs(text), func(id string) bool { return g.objects.Blob(id).ID != "" && g.predates(id) })
}

// predates reports whether git had an object before the window. What the command
// itself stages is a loose object that was born since.
func (g *gitWork) predates(id string) bool {
	loose := filepath.Join(git.CommonDir(g.gitDir), "objects", id[:2], id[2:])
	info, err := os.Stat(loose)
	if err != nil {
		return true
	}
	made := paths.Born(loose)
	if made.IsZero() {
		made = info.ModTime()
	}
	return made.Before(g.since.Add(-clockTick))
}

// clockTick is how far a file's times may lag behind the clock.
const clockTick = 12 * time.Millisecond
