package command

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/shell"
)

// Git is what a command visibly asks of git.
type Git struct {
	// Brings means that git writes files from its own store.
	Brings bool
	// Stages means that git also takes files into its index.
	Stages bool
	// Sources are where the content may come from. Some are no revisions at all,
	// since only git can tell a branch from a path.
	Sources []Source
}

// Source is the difference between two revisions. An empty From stands for the
// files as they are.
type Source struct{ From, To string }

// The sides of a conflict, as git's index names them.
const (
	Ours   = ":2"
	Theirs = ":3"
)

func (r *reader) git(args []string) {
	local := *r
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if args[0] == "-C" {
			local.enter(args[1])
		}
		if args[0] == "-C" || args[0] == "-c" {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) > 0 {
		local.gitCommand(args[0], args[1:])
	}
}

func (r *reader) gitCommand(name string, args []string) {
	switch name {
	case "blame", "branch", "check-ignore", "config", "describe", "fetch", "for-each-ref", "grep", "init", "log",
		"ls-files", "ls-remote", "ls-tree", "merge-base", "push", "reflog", "remote", "rev-list", "rev-parse",
		"shortlog", "show-ref", "status", "tag", "--version":
	case "add":
		r.Git.Stages = true
	case "commit": // a hook may reformat files
		r.Git.Stages, r.Reach = true, max(r.Reach, Incidental)
	case "apply":
		onlyLooks := slices.ContainsFunc([]string{"--cached", "--check", "--numstat", "--stat"}, func(option string) bool { return slices.Contains(args, option) })
		if !onlyLooks || slices.Contains(args, "--apply") {
			r.patch(args)
		}
	case "mv":
		r.transfer(args, true)
	case "rm":
		r.write(shell.Operands(args)...)
	case "show", "cat-file", "diff":
		r.gitPrints(args)
	case "am", "checkout", "checkout-index", "clone", "merge", "pull", "reset", "restore", "sparse-checkout", "switch", "worktree":
		r.brings(revisions(args), func(rev string) Source { return Source{To: rev} })
	case "cherry-pick":
		r.brings(revisions(args), change)
	case "revert":
		r.brings(revisions(args), func(rev string) Source { return Source{change(rev).To, change(rev).From} })
	case "stash":
		r.Git.Brings = r.Git.Brings || len(args) == 0 || args[0] != "list" && args[0] != "show"
	case "rebase", "bisect", "submodule":
		r.Git.Brings = true
		if shell.HasOption(args, "x", "--exec") || slices.Contains(args, "run") || slices.Contains(args, "foreach") {
			r.opaque(args...)
		}
	default:
		r.opaque(args...)
	}
}

// gitPrints notes REV:PATH, as in `git show main:a.go > a.go`.
func (r *reader) gitPrints(args []string) {
	if shell.HasOption(args, "--output", "--output") {
		r.opaque(args...)
	}
	for _, arg := range shell.Operands(args) {
		if rev, _, ok := strings.Cut(arg, ":"); ok && rev != "" {
			r.brings([]string{rev}, func(rev string) Source { return Source{To: rev} })
		}
	}
}

func (r *reader) brings(revs []string, source func(rev string) Source) {
	r.Git.Brings = true
	for _, rev := range revs {
		if !strings.ContainsAny(rev, unknown+" \n") && len(r.Git.Sources) < maxTargets {
			r.Git.Sources = append(r.Git.Sources, source(rev))
		}
	}
}

// change is what a commit, or a range of them, changed.
func change(rev string) Source {
	if from, to, ok := strings.Cut(rev, ".."); ok {
		return Source{from, to}
	}
	return Source{rev + "^", rev}
}

func revisions(args []string) []string {
	var revs []string
	for _, arg := range args {
		source, isSource := strings.CutPrefix(arg, "--source=")
		switch {
		case arg == "--":
			return revs
		case arg == "--ours":
			revs = append(revs, Ours)
		case arg == "--theirs":
			revs = append(revs, Theirs)
		case arg == "-":
			revs = append(revs, "@{-1}")
		case isSource || arg != "" && arg[0] != '-':
			revs = append(revs, source)
		}
	}
	return revs
}

// patch notes `git apply` or patch. The command wrote the lines only if it spells them out.
func (r *reader) patch(args []string) {
	isTyped := func(file string) bool { return slices.Contains(r.typed, file) }
	switch {
	case r.input == fromGit:
		r.Git.Brings = true
		r.Carries = true
	case r.input == fromTheCommand, slices.ContainsFunc(args, isTyped), len(shell.Operands(args)) == 0 && len(r.typed) > 0:
		r.opaque(args...)
	default:
		r.opaque(args...)
		r.Carries = true
	}
}

func (r *reader) jujutsu(args []string) {
	var words []string
	for i := 0; i < len(args); i++ {
		if slices.Contains([]string{"-m", "--message", "-R", "--repository", "--color", "--config"}, args[i]) {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			words = append(words, args[i])
		}
	}

	subcommand := strings.Join(words[:min(len(words), 2)], " ")
	first, _, _ := strings.Cut(subcommand, " ")
	switch {
	case slices.Contains(jujutsuLeaves, first), slices.Contains(jujutsuLeaves, subcommand), subcommand == "new", subcommand == "squash":
	case slices.Contains(jujutsuBrings, first):
		r.Git.Brings = true
		r.Carries = true
	default:
		r.opaque(args...)
	}
}

// Jujutsu's subcommands that leave the files as they are, and those that take them from its store.
var (
	jujutsuLeaves = []string{
		"", "absorb", "b", "bookmark", "ci", "commit", "config", "desc", "describe", "diff", "evolog", "git export", "git init", "git push",
		"git remote", "help", "log", "op log", "root", "show", "st", "status", "file annotate", "file list", "workspace list",
	}
	jujutsuBrings = []string{
		"abandon", "duplicate", "edit", "file", "git", "new", "next", "op", "operation", "parallelize", "prev", "rebase", "redo", "restore",
		"revert", "sparse", "split", "squash", "undo", "workspace",
	}
)
