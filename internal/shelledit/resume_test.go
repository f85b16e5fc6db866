package shelledit_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/shelledit"
	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
)

// restart takes a new tracker into use, as after a kill. It has the log remember one text.
func (p *project) restart(remembered string) {
	p.Helper()
	p.tracker = shelledit.NewTracker(filepath.Join(p.dir, "data"), func(time.Time) error { return nil })
	files := snapshot.Files{Private: func(path string) bool { return filepath.Base(path) == "vault" }, Recall: func(string) string { return remembered }}
	if err := p.tracker.Resume(filepath.Join(p.dir, "data"), files); err != nil {
		p.Fatal(err)
	}
}

func TestACommandOutlivesItsTracker(t *testing.T) {
	for _, s := range []scene{
		{"a committed file", "", "sed -i s/two/2/ f", "modify f -two +2"},
		{"an uncommitted line stays the person's", "echo mine >> f", "echo ten >> f", "modify f +ten"},
		{"a line that the log has", "echo logged >> f", "sed -i s/logged/changed/ f", "modify f -logged +changed"},
		{"a line that nobody has", "echo mine >> f", "sed -i s/mine/ours/ f", "modify f +ours ?"},
		{"a commit", "", "sed -i s/two/2/ f && git commit -qam Two", "modify f -two +2"},
		{"new, moved and deleted files", "mkdir d && echo a > d/a && echo b > b", "mv d/a c && rm b && echo e > d/e", "delete b; rename d/a>c; create d/e +e"},
		{"what git brings", "git checkout -qb side && echo side >> f && git commit -qam Side && git checkout -q main", "git merge -q side && sed -i s/one/1/ f", "modify f -one +1"},
		{"a nested repository", "git init -q lib && echo a > lib/a", "ls lib/a | xargs sed -i 'a b'", "modify lib/a +b"},
	} {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.restart("")
			p.begin("earlier", "make")
			p.end("earlier")
			p.sh(s.before)
			time.Sleep(30 * time.Millisecond)

			p.begin("call", s.command)
			p.restart("")
			p.sh(s.command)
			p.restart("logged\n")
			p.expect(p.end("call"), s.want)

			p.restart("")
			p.expect(p.end("call"), "")
		})
	}
}

func TestARestartGivesNoChangeToAnother(t *testing.T) {
	p := newProject(t)
	p.restart("")
	p.begin("long", "make; echo > named")
	p.begin("short", "echo > short")
	p.write("short", "a\n")
	p.write("early", "b\n")
	p.expect(p.end("short"), "create short +a")
	p.write("tool", "c\n")
	p.tracker.Wrote(filepath.Join(p.dir, "tool"), nil, time.Now())

	p.restart("")
	p.begin("other", "python3 gen.py")
	p.write("named", "d\n")
	p.expect(p.end("other"), "")
	p.expect(p.end("long"), "create early +b; create named +d")
}

func TestWhatIsSavedHoldsNoTextAndGoes(t *testing.T) {
	p := newProject(t)
	p.restart("")
	p.write("notes", "the heron's word\n")
	p.begin("call", "login --password walrus")

	saved, _ := filepath.Glob(filepath.Join(p.dir, "data", "*"))
	if len(saved) != 2 {
		t.Fatalf("saved %q", saved)
	}
	for _, file := range saved {
		data, _ := os.ReadFile(file)
		if bytes.Contains(data, []byte("heron")) || bytes.Contains(data, []byte("walrus")) {
			t.Errorf("%s holds text", file)
		}
	}

	p.end("call")
	p.tracker.Release(0)
	if left, _ := filepath.Glob(filepath.Join(p.dir, "data", "*")); len(left) > 0 {
		t.Errorf("left %q", left)
	}
}

func TestADamagedJournalCreditsNothing(t *testing.T) {
	p := newProject(t)
	p.restart("")
	p.begin("call", "make")
	journals, _ := filepath.Glob(filepath.Join(p.dir, "data", "*.tree"))
	if err := os.Truncate(journals[0], 100); err != nil {
		t.Fatal(err)
	}

	p.restart("")
	p.write("f", "new\n")
	edits, err := p.tracker.End(t.Context(), "session of call", "call")
	if len(edits) > 0 || err == nil || !strings.Contains(err.Error(), "load the snapshot") {
		t.Errorf("got %v and %v", edits, err)
	}
	p.begin("next", "make")
	p.write("g", "new\n")
	p.expect(p.end("next"), "create g +new")
}
