package shelledit_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/shelledit"
	"github.com/mindlog/mindlog/store/event"
)

func TestAPersonSavesDuringACommand(t *testing.T) {
	for command, want := range map[string]string{
		"sleep 5; git status | head": "",
		"git checkout -b x":          "",
		"echo a > g":                 "",
		"go test ./...":              "modify f -one +1 ?",
	} {
		p := newProject(t)
		p.begin("a", command)
		p.sh("sed -i s/one/1/ f")
		p.expect(p.end("a"), want)
	}
}

func TestOverlappingCommands(t *testing.T) {
	for _, c := range []struct{ outer, inner, wantOuter, wantInner string }{
		{"make", "sed -i s/two/2/ f", "", "modify f -two +2"},
		{"sed -i s/two/2/ f", "make", "modify f -two +2", ""},
		{"go test ./...", "make", "", "modify f -two +2"},
		{"sleep 60", "make", "", "modify f -two +2"},
		{"make", "make", "", "modify f -two +2 ?"},
		{"git pull", "make", "", "modify f -two +2 ?"},
	} {
		t.Run(c.outer+" around "+c.inner, func(t *testing.T) {
			p := newProject(t)
			p.begin("outer", c.outer)
			p.begin("inner", c.inner)
			p.sh("sed -i s/two/2/ f")
			p.expect(p.end("inner"), c.wantInner)
			p.expect(p.end("outer"), c.wantOuter)
		})
	}
}

func TestTwoCommandsTakeTurnsInOneFile(t *testing.T) {
	p := newProject(t)
	p.begin("long", "make")
	p.sh("sed -i s/one/1/ f")
	p.begin("short", "sed -i s/five/5/ f")
	p.sh("sed -i s/five/5/ f")
	p.expect(p.end("short"), "modify f -five +5")
	p.sh("sed -i s/nine/9/ f")
	p.expect(p.end("long"), "modify f -one +1 -nine +9")
}

func TestACommandThatNeverEnds(t *testing.T) {
	p := newProject(t)
	p.begin("refused", "make")
	p.sh("sed -i s/one/1/ f")
	p.tracker.Abandon("session of refused", time.Now())
	p.begin("next", "make")
	p.sh("sed -i s/two/2/ f")
	p.expect(p.end("next"), "modify f -two +2")
}

func TestAnAbandonedCommandThatEndsAfterAll(t *testing.T) {
	p := newProject(t)
	p.begin("a", "make")
	p.tracker.Abandon("session of a", time.Now())
	p.sh("sed -i s/two/2/ f")
	p.expect(p.end("a"), "modify f -two +2")
}

func TestEditToolsWriteDuringACommand(t *testing.T) {
	p := newProject(t)
	tool := func(file, command string) {
		p.sh(command)
		text, err := os.ReadFile(filepath.Join(p.dir, file))
		if err != nil {
			t.Fatal(err)
		}
		p.tracker.Wrote(filepath.Join(p.dir, file), &event.Blob{Text: string(text)}, time.Now())
	}
	p.begin("a", "make")
	p.tracker.Wrote(filepath.Join(p.dir, "f"), nil, time.Now().Add(-time.Minute)) // late news
	tool("f", "sed -i s/one/1/ f")
	tool("g", "echo tool > g")
	p.sh("echo tool > h; sed -i s/nine/9/ f")
	p.tracker.Wrote(filepath.Join(p.dir, "h"), nil, time.Now())
	p.expect(p.end("a"), "modify f -nine +9")
}

func TestQuickWritesOfOneSizeAreAllSeen(t *testing.T) {
	p := newProject(t)
	p.write("n", "0\n")
	for n := 1; n < 200; n++ {
		p.begin("a", "echo > n")
		p.write("n", fmt.Sprintln(n%10))
		p.expect(p.end("a"), fmt.Sprintf("modify n -%d +%d", (n-1)%10, n%10))
	}
}

func TestOutOfTimeMeansNotRecorded(t *testing.T) {
	p := newProject(t)
	expired, cancel := context.WithCancel(t.Context())
	cancel()
	if err := p.tracker.Begin(expired, "session of a", "a", p.dir, "make"); !errors.Is(err, context.Canceled) {
		t.Errorf("Begin: %v", err)
	}
	p.sh("sed -i s/one/1/ f")
	p.expect(p.end("a"), "")

	p.begin("b", "make")
	p.sh("sed -i s/two/2/ f")
	if edits, err := p.tracker.End(expired, "session of b", "b"); len(edits) > 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("End: %v, %v", edits, err)
	}

	p.begin("c", "make")
	p.sh("sed -i s/three/3/ f")
	p.expect(p.end("c"), "modify f -three +3")
}

func TestAGeneratorPastTheLimit(t *testing.T) {
	p := newProject(t)
	p.begin("a", "make")
	for n := range 2100 {
		p.write(fmt.Sprintf("a/%d", n), fmt.Sprintln("generated", n))
	}
	p.sh("sed -i s/two/2/ f")
	edits, err := p.tracker.End(t.Context(), "session of a", "a")
	if len(edits) != 2000 || !errors.Is(err, shelledit.ErrTooMany) {
		t.Fatalf("%d edits, %v", len(edits), err)
	}
	p.expect(p.describe(edits[1999:]), "modify f -two +2")
}

func TestEarlierContentComesFromGit(t *testing.T) {
	p := newProject(t)
	p.sh("git config core.autocrlf true; printf 'a\r\nb\r\n' > crlf; sleep 0.05; git add crlf f; git commit -qm crlf; sleep 0.05")
	for n := range 250 {
		p.write(fmt.Sprintf("many/%d", n), "x")
	}
	p.begin("a", "make")
	p.sh("sed -i s/two/2/ f; sed -i s/b/c/ crlf")
	p.expect(p.end("a"), "modify crlf -b +c; modify f -two +2")
}

func TestUnknownEarlierContentIsUncertain(t *testing.T) {
	p := newProject(t)
	p.sh("echo a > old; echo a > named; sleep 0.05")
	for n := range 4 {
		var noise strings.Builder
		for noise.Len() < 3<<20 {
			noise.WriteString(rand.Text())
		}
		p.write(fmt.Sprint("noise", n), noise.String())
	}
	p.begin("a", "make; echo b >> named")
	p.sh("echo b >> old; echo b >> named")
	p.expect(p.end("a"), "modify named +b; modify old unknown ?")
}

func TestAHomeFolderIsNeverWalked(t *testing.T) {
	p := newProject(t)
	t.Setenv("HOME", p.dir)
	p.begin("a", "make; echo a > named")
	p.sh("echo a > named; echo a > other")
	p.expect(p.end("a"), "create named +a")
}

func TestWithoutGitInstalled(t *testing.T) {
	p := newProject(t)
	t.Setenv("PATH", t.TempDir())
	p.begin("a", "make")
	p.write("f", "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n9\n")
	p.expect(p.end("a"), "modify f -nine +9")
}
