package shelledit_test

import (
	"slices"
	"testing"
)

const (
	// other is a branch that changes the last line and adds a file.
	other = "git checkout -qb other; sed -i s/nine/theirs/ f; echo g > g; git add -A; git commit -qm other; git checkout -q main; "
	// diverged also changes the first line on main, so that a merge makes new content.
	diverged = other + "sed -i s/one/ours/ f; git commit -qam ours; "
	// clashing changes the last line on both.
	clashing = other + "sed -i s/nine/ours/ f; git commit -qam ours; "
	// renamed is a branch that renames the file.
	renamed = "git checkout -qb other; git mv f g; git commit -qm other; git checkout -q main; "
	// upstream is a remote that is one commit ahead.
	upstream = "git clone -q . ../up; git remote add origin ../up; sed -i s/nine/theirs/ ../up/f; git -C ../up commit -qam up; "
	dirty    = "sed -i s/one/mine/ f; "
	sed      = "sed -i s/five/5/ f"
	credited = "modify f -five +5"
)

var gitScenes = []scene{
	{"fast-forward", other, "git merge -q other", ""},
	{"three-way merge", diverged, "git merge -q other", ""},
	{"merge without commit", diverged, "git merge -q --no-commit other", ""},
	{"squash", diverged, "git merge -q --squash other && git commit -qm squash", ""},
	{"conflict", clashing, "! git merge other", ""},
	{"conflict with base", clashing, "! git -c merge.conflictStyle=diff3 merge other", ""},
	{"merge aborted", clashing + "! git merge other", "git merge --abort", ""},
	{"merge of a rename", renamed + dirty + "git commit -qam ours", "git merge -q other", ""},
	{"pull", upstream, "git pull -q origin main", ""},
	{"pull with autostash", upstream + dirty, "git pull -q --rebase --autostash origin main", ""},
	{"switch", diverged, "git switch -q other", ""},
	{"switch back", diverged + "git switch -q other", "git switch -q -", ""},
	{"checkout of a file", other, "git checkout other -- f g", ""},
	{"restore", dirty, "git restore f", ""},
	{"restore of a deleted file", "rm f", "git restore f", ""},
	{"reset", diverged + "echo x >> f", "git reset -q --hard HEAD~", ""},
	{"reset of a rename", "git mv f g", "git reset -q --hard", ""},
	{"rebase", diverged, "git rebase -q other", ""},
	{"rebase in conflict", clashing, "! git rebase other", ""},
	{"cherry-pick", diverged, "git cherry-pick other", ""},
	{"cherry-pick without commit", diverged, "git cherry-pick -n other", ""},
	{"cherry-pick in conflict", clashing, "! git cherry-pick other", ""},
	{"revert", diverged + "git merge other", "git revert --no-edit HEAD^", ""},
	{"am", diverged + "git format-patch -1 other --stdout > ../p", "git am ../p", ""},
	{"stash", dirty + "echo u > u", "git stash -u", ""},
	{"pop", dirty + "echo u > u; git stash -u", "git stash pop", ""},
	{"apply", dirty + "echo u > u; git stash -u", "git stash apply", ""},
	{"pop onto another branch", other + dirty, "git stash && git checkout -q other && git stash pop", ""},
	{"clone below", "", "git clone -q . inner", ""},
	{"worktree below", "", "git worktree add -q inner", ""},
	{"binary", `git checkout -qb other; printf 'a\0' > b; git add b; git commit -qm b; git checkout -q main`, "git merge other", ""},

	{"sed and commit", "", sed + " && git commit -qam x", credited},
	{"sed and add", "", sed + " && git add -A && git status", credited},
	{"sed and amend", dirty, sed + " && git commit -qa --amend", credited},
	{"sed, commit and rebase", other, sed + " && git commit -qam x && git rebase -q other", credited},
	{"sed, commit and pull", upstream, sed + " && git commit -qam x && git pull -q --no-rebase origin main", credited},
	{"sed, stash and pop", dirty, sed + " && git stash && git stash pop", credited},
	{"new branch and file", "", "git checkout -qb x && echo a > g && git add g && git commit -qm g", "create g +a"},
	{"branch, sed and merge back", "", "git checkout -qb x && " + sed + " && git commit -qam x && git checkout -q main && git merge x", credited},
	{"sed, commit and leave", "", "git checkout -qb x && " + sed + " && echo a > g && git add g && git commit -qam x && git checkout -q main", credited + "; create g +a"},
	{"a person's change, commit and leave", dirty, "git checkout -qb x && " + sed + " && git commit -qam x && git checkout -q main", credited},
	{"visit, sed, commit and leave", diverged, "git checkout -q other && " + sed + " && git commit -qam x && git checkout -q main", credited},
	{"git mv, commit and leave", "", "git checkout -qb x && git mv f g && git commit -qm x && git checkout -q main", "rename f>g"},
	{"sed and stash", dirty + "echo u > u", sed + " && echo a > g && git stash -u", credited + "; create g +a"},
	{"switch and sed", diverged, "git switch -q other && " + sed, credited},
	{"switch, sed and commit", diverged, "git switch -q other && " + sed + " && git commit -qam x", credited},
	{"merge and sed", diverged, "git merge -q other && " + sed, credited},
	{"merge and sed of their line", other, "git merge -q other && sed -i s/theirs/9/ f", "modify f -theirs +9"},
	{"merge and append to their file", other, "git merge -q other && echo h >> g", "modify g +h"},
	{"merge and mv", other, "git merge -q other && mv f h", "rename f>h"},
	{"merge of a rename and sed", renamed, "git merge -q other && sed -i s/five/5/ g", "modify g -five +5"},
	{"squash, sed and commit", diverged, "git merge --squash other && " + sed + " && git commit -qam x", credited},
	{"merge, sed and commit", diverged, "git merge --no-commit other && " + sed + " && git commit -qam x", credited},
	{"conflict and sed", clashing, "git merge other; " + sed, credited},
	{"conflict resolved", clashing + "! git merge other", "sed -i '/^[<=>]/d; /ours/d; s/theirs/both/' f && git commit -qam merge",
		"modify f -<<<<<<< HEAD -ours -======= -theirs ->>>>>>> other +both"},
	{"rebase continued", clashing + "! git rebase other; sed -i '/^[<=>]/d' f", "sed -i '/^theirs/,$c both' f && git add f && git rebase --continue",
		"modify f -theirs -ours +both"},
	{"pop and sed", dirty + "git stash", "git stash pop && " + sed, credited},
	{"apply and sed", dirty + "git stash", "git stash apply && " + sed, credited},
	{"restore and sed", dirty, "git checkout f && " + sed, credited},
	{"soft reset and sed", dirty + "git commit -qam mine", "git reset -q HEAD~ && " + sed, credited},
	{"a patch", "", "printf -- '--- a/f\n+++ b/f\n@@ -9 +9 @@\n-nine\n+9\n' | git apply --unidiff-zero --index", "modify f -nine +9"},
}

// tracelessScenes differ from an ordinary write only in the command's text.
var tracelessScenes = []scene{
	{"theirs taken", clashing + "! git merge other", "git checkout --theirs f", ""},
	{"restore from a branch", other, "git restore --source=other f", ""},
	{"show", other, "git show other:f > f", ""},
	{"merge and mv of their file", other, "git merge -q other && mv g h", "rename g>h"},
	{"content of an old commit", dirty + "git commit -qam mine", "sed -i s/mine/one/ f", "modify f -mine +one"},
	{"content of another branch", other, "sed -i s/nine/theirs/ f", "modify f -nine +theirs"},
}

func TestGitIsNotAnAuthor(t *testing.T) { play(t, typed, slices.Concat(gitScenes, tracelessScenes)) }

func TestGitIsNotAnAuthorInAScript(t *testing.T) { play(t, inScript, tracelessScenes) }

func TestGitIsNotAnAuthorInAnUnknownProgram(t *testing.T) { play(t, inMake, gitScenes) }

func TestContentThatGitHadIsUncertainFromAnUnknownProgram(t *testing.T) {
	play(t, inMake, []scene{{"show", other, "git show other:f > f", "modify f -nine +theirs ?"}})
}

func TestWithoutAReflogAScriptThatRanGitIsUncertain(t *testing.T) {
	play(t, inMake, []scene{
		{"commit", "git config core.logAllRefUpdates false; rm -r .git/logs", sed + " && git commit -qam x", credited + " ?"},
		{"no git", "git config core.logAllRefUpdates false; rm -r .git/logs", sed, credited},
	})
}
