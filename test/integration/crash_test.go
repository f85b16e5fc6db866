package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/testbox"
)

// crashAt arms a crash point, and returns a check that some process died there.
func crashAt(t *testing.T, box *testbox.Box, step string) (wantCrashed func()) {
	trigger := filepath.Join(box.Data, "crash-at-"+step)
	box.WriteFile(trigger, "")
	return func() {
		t.Helper()
		if _, err := os.Stat(trigger); err == nil {
			t.Errorf("no process reached the step %q", step)
		}
	}
}

// withoutDaemon runs hooks while no daemon can start, so that all they deliver
// waits in the spool.
func withoutDaemon(t *testing.T, box *testbox.Box, hooks func()) {
	t.Helper()
	box.Run(box.Home, "stop")
	if err := home.Home(box.Data).Create(); err != nil {
		t.Fatal(err)
	}
	lock, err := home.Home(box.Data).TryLock()
	for ; lock == nil && err == nil; lock, err = home.Home(box.Data).TryLock() {
		time.Sleep(time.Millisecond) // another test's child may hold an earlier lock until it execs
	}
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	hooks()
}

func wantSound(t *testing.T, box *testbox.Box) {
	t.Helper()
	if result := box.Try(box.Home, "", "verify"); result.Code != 0 {
		t.Errorf("verify gave %+v", result)
	}
}

func TestTheDaemonKilledAtEachStepLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	for _, step := range []string{"deliveries-read", "batch-filled", "deliveries-committed", "delivery-removed",
		"transcript-read", "between-batches", "transcript-committed", "rewrite-copied", "rewrite-old-moved", "rewrite-new-moved"} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			box := testbox.New(t)
			s := box.Session(box.Repo("shop", nil))
			want := []string{"heard: Write it."}
			withoutDaemon(t, box, func() {
				s.Prompt("Write it.")
				for n := range 1100 {
					s.Think(fmt.Sprint(n))
					want = append(want, fmt.Sprint("thought: ", n))
				}
				s.Write("a.txt", "a\n")
				s.Stop("Done.")
			})
			wantCrashed := crashAt(t, box, step)
			box.Run(box.Home, "verify", "--rebuild")
			wantCrashed()

			wantTimeline(t, box, append(want, "did: Write (completed): a.txt", "said: Done.")...)
			if status := testbox.JSON[api.Status](box, box.Home, "status"); status.Edits != 1 || status.Spooled != 0 {
				t.Errorf("status gave %+v", status)
			}
		})
	}
}

func TestAHookKilledAtEachStepLeavesAllOrNothing(t *testing.T) {
	t.Parallel()
	for step, want := range map[string][]string{
		"file-written": {"heard: After."},
		"file-synced":  {"heard: After."},
		"file-renamed": {"heard: Killed.", "heard: After."},
	} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			box := testbox.New(t)
			s := box.Session(box.Home)
			box.Entries()
			wantCrashed := crashAt(t, box, step)
			box.Try(box.Home, `{"hook_event_name":"UserPromptSubmit","session_id":"`+s.ID+`","prompt":"Killed."}`, "hook", "claude-code")
			wantCrashed()
			s.Prompt("After.")
			wantTimeline(t, box, want...)
		})
	}
}

func killDaemon(t *testing.T, box *testbox.Box) {
	t.Helper()
	pid := testbox.JSON[api.Status](box, box.Home, "status").PID
	if pid <= 1 {
		t.Fatalf("status gave the pid %d", pid)
	}
	if daemon, err := os.FindProcess(pid); err != nil || daemon.Kill() != nil {
		t.Fatalf("could not kill the daemon %d", pid)
	}
}

func TestManyAgentsAndWindowsWhileTheDaemonKeepsDying(t *testing.T) {
	t.Parallel()
	const agents, turns = 6, 15
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	window := box.MCP(repo)
	var working sync.WaitGroup
	var want []string
	for agent := range agents {
		for turn := range turns {
			want = append(want, fmt.Sprintf("Request %d/%d", agent, turn))
		}
		working.Go(func() {
			s := box.Session(repo)
			for turn := range turns {
				s.Prompt(fmt.Sprintf("Request %d/%d", agent, turn)).Write(fmt.Sprint("file", agent), fmt.Sprintln("version", turn))
			}
		})
	}
	done := make(chan struct{})
	go func() { working.Wait(); close(done) }()
	for finished := false; !finished; {
		killDaemon(t, box)
		select {
		case <-done:
			finished = true
		case <-time.After(100 * time.Millisecond):
		}
	}

	var got []string
	for _, entry := range testbox.Call[api.Entries](window, "mindlog_read", testbox.Object{"kinds": "heard", "limit": 200}).Entries {
		got = append(got, entry.Text)
	}
	slices.Sort(got)
	slices.Sort(want)
	if edits := testbox.JSON[api.Status](box, repo, "status").Edits; !slices.Equal(got, want) || edits != agents*turns {
		t.Errorf("got %d edits and the prompts %v", edits, got)
	}
	wantSound(t, box)
}
