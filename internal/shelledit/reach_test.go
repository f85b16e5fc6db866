package shelledit_test

import (
	"os/exec"
	"testing"

	"github.com/mindlog/mindlog/internal/shelledit"
)

func TestNestedRepositories(t *testing.T) {
	const lib = "git init -q lib && echo a > lib/a && git -C lib add a && git -C lib commit -qm A"
	play(t, inMake, []scene{
		{"below the root", lib, "echo b >> lib/a", "modify lib/a +b"},
		{"ignored", lib + " && echo lib > .gitignore", "echo b >> lib/a", "modify lib/a +b"},
		{"in an ignored folder", lib + " && mkdir all && mv lib all && echo all > .gitignore", "echo b >> all/lib/a", "modify all/lib/a +b"},
		{"within another", lib + " && git init -q lib/inner && echo a > lib/inner/a", "echo b >> lib/inner/a", "modify lib/inner/a +b"},
		{"what its own git brings", lib + " && echo b >> lib/a && git -C lib commit -qam B", "git -C lib checkout -q HEAD^", ""},
		{"a worktree is another agent's", "git worktree add -q .agent/worktrees/x", "echo b >> .agent/worktrees/x/f", ""},
	})
}

func TestCarriedWork(t *testing.T) {
	const tax = "git worktree add -q ../tax && echo rate >> ../tax/f && echo levy > ../tax/g"
	play(t, typed, []scene{
		{"a diff through a pipe", tax, "git -C ../tax diff | git apply", ""},
		{"a diff in a file", tax + " && git -C ../tax diff > ../p", "git apply ../p", "modify f +rate ?"},
		{"patch", tax + " && git -C ../tax diff > ../p", "patch -p1 < ../p", "modify f +rate ?"},
		{"a patch that is typed", "", "git apply <<E\n--- a/f\n+++ b/f\n@@ -9 +9,2 @@\n nine\n+ten\nE", "modify f +ten"},
		{"cp", tax, "cp ../tax/f ../tax/g .", ""},
		{"cp and a change", tax, "cp ../tax/f f && sed -i s/one/1/ f", "modify f -one +1"},
		{"cat", tax, "cat ../tax/f > f", ""},
		{"cp under another name", tax, "cp ../tax/g h", "create h +levy ?"},
		{"cp from another repository", "git init -q ../other && echo levy > ../other/g", "cp ../other/g g", "create g +levy ?"},
		{"cp of a draft", "echo levy > ../draft", "cp ../draft g", "create g +levy"},
	})
}

func TestJujutsu(t *testing.T) {
	if _, err := exec.LookPath("jj"); err != nil {
		t.Skip("jj is not installed")
	}
	const side = " && jj new -m Side && echo side >> f && jj bookmark create side -r @ && jj new @-"
	for _, start := range []string{"jj git init --colocate", "rm -rf .git && jj git init --no-colocate && jj commit -m Start"} {
		play(t, typed, []scene{
			{"another change", start + side, "jj new side", ""},
			{"an edit and a commit", start, "sed -i s/one/1/ f && jj commit -m One", "modify f -one +1"},
			{"both", start + side, "jj edit side && sed -i s/one/1/ f", "modify f -one +1 +side ?"},
		})
	}
}

func (p *project) collect(call string, state shelledit.State) string {
	p.Helper()
	edits, err := p.tracker.Collect(p.Context(), shelledit.Job{Session: "session of " + call, Call: call}, state)
	if err != nil {
		p.Fatal(err)
	}
	return p.describe(edits)
}

func TestBackgroundCommands(t *testing.T) {
	for state, want := range map[shelledit.State]string{shelledit.Finished: "create generated +b", shelledit.Stopped: ""} {
		p := newProject(t)
		p.restart("")
		p.begin("job", "echo > named; make")
		p.tracker.Detach("session of job", "job", "task")
		p.write("named", "a\n")
		p.write("generated", "b\n")
		p.expect(p.collect("job", shelledit.Running), "create named +a")

		p.restart("")
		p.begin("other", "echo > other")
		p.write("other", "c\n")
		p.expect(p.end("other"), "create other +c")
		p.expect(p.collect("job", state), want)
	}
}

func TestWhatIsLeftRunningKeepsOnlyItsOwnTargets(t *testing.T) {
	p := newProject(t)
	p.begin("job", "echo > first; ./serve > late &")
	p.write("first", "a\n")
	p.expect(p.end("job"), "create first +a")

	p.begin("other", "make")
	p.write("first", "b\n")
	p.write("late", "c\n")
	p.expect(p.end("other"), "modify first -a +b")
	p.expect(p.collect("job", shelledit.Stopped), "create late +c")
}
