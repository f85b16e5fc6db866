package integration

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/testbox"
)

func daemonStatus(box *testbox.Box) api.Status {
	box.T.Helper()
	return testbox.JSON[api.Status](box, box.Home, "status")
}

func TestACrowdStartsOneDaemon(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	var crowd sync.WaitGroup
	for range 8 {
		crowd.Go(func() { daemonStatus(box) })
	}
	crowd.Wait()
	if log := box.ReadFile(filepath.Join(box.Data, "daemon.log")); strings.Count(log, `"started"`) != 1 {
		t.Errorf("the log says\n%s", log)
	}
	if info, err := os.Stat(box.Data); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the data folder is %v, %v", info, err)
	}
}

func TestStopDrainsTheSpoolAndStartsNothingForNothing(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	if got := box.Run(box.Home, "stop"); got != "No daemon is running.\n" {
		t.Errorf("stop said %q", got)
	}
	withoutDaemon(t, box, func() { box.Session(box.Home).Prompt("Waiting.") })
	box.Run(box.Home, "stop")
	waiting, _ := home.Home(box.Data).Spool().List()
	if _, err := home.Home(box.Data).Dial(); len(waiting) > 0 || err == nil {
		t.Errorf("after stop, %d files wait and dialling gives %v", len(waiting), err)
	}
}

func TestOnlyANewerVersionReplacesTheDaemon(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	older, newer := box.Bin, t.TempDir()
	if err := testbox.Build(newer, "-X "+testbox.Module+"/internal/version.Version=99.0.0"); err != nil {
		t.Fatal(err)
	}
	s := box.Session(box.Home).Prompt("Before the upgrade.")
	first := daemonStatus(box)

	box.Bin = newer
	s.Prompt("After the upgrade.")
	second := daemonStatus(box)
	box.Bin = older
	s.Prompt("From a window that is still open.")
	if third := daemonStatus(box); second.PID == first.PID || second.Version != "99.0.0" || third.PID != second.PID {
		t.Errorf("the daemons were %+v, %+v and %+v", first, second, third)
	}
	wantTimeline(t, box, "heard: Before the upgrade.", "heard: After the upgrade.", "heard: From a window that is still open.")
}

func TestWhatACrashLeavesBehindIsNoObstacle(t *testing.T) {
	t.Parallel()
	for name, data := range map[string]string{"a short path": "data", "a very long path": strings.Repeat("a long folder name/", 30)} {
		t.Run(name, func(t *testing.T) {
			box := testbox.New(t)
			box.Data = filepath.Join(box.Home, data)
			s := box.Session(box.Home).Prompt("Before.")
			killDaemon(t, box) // leaves a stale socket
			for _, empty := range []string{"00099.mem", "000099.vlog"} {
				box.WriteFile(filepath.Join(box.Data, "store", "badger", empty), "")
			}
			s.Prompt("After.")
			wantTimeline(t, box, "heard: Before.", "heard: After.")
		})
	}
}

func TestADamagedSpoolFileIsSetAsideAndCounted(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	withoutDaemon(t, box, func() {
		s := box.PastSession(box.Home)
		s.NoHooks = false
		for _, prompt := range []string{"Flipped.", "Emptied.", "Whole."} {
			s.Hook("UserPromptSubmit", testbox.Object{"prompt": prompt})
		}
		files, _ := filepath.Glob(filepath.Join(box.Data, "spool", "*.msg"))
		box.WriteFile(files[0], strings.Replace(box.ReadFile(files[0]), "Flipped", "Flopped", 1))
		box.WriteFile(files[1], "")
	})
	wantTimeline(t, box, "heard: Whole.")
	if status := daemonStatus(box); status.Damaged != 2 || status.Spooled != 0 {
		t.Errorf("status gave %+v", status)
	}
}

func TestAHookNeverFails(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	payloads := []string{"", "not json", "[]", "null", `{"hook_event_name":"FromTheFuture"}`, `{"hook_event_name":"PostToolUse","tool_input":7}`,
		"\xff\xfe", strings.Repeat("[", 200_000), `{"hook_event_name":"UserPromptSubmit","prompt":` + strings.Repeat(`{"a":`, 200_000)}
	for _, host := range []string{"claude-code", "codex", "gemini", "eve", "generic", "no-such-host"} {
		for _, payload := range payloads {
			if result := box.Try(box.Home, payload, "hook", host, "--from-the-future"); result.Code != 0 || result.Stdout != "" && strings.TrimSpace(result.Stdout) != "{}" {
				t.Errorf("%s, %.30q: %+v", host, payload, result)
			}
		}
	}
	box.Session(box.Home).Prompt("Still here.")
	wantTimeline(t, box, "heard: Still here.")
	if len(home.Home(box.Data).Failures()) == 0 {
		t.Error("the failures were not counted")
	}
}

func fingerprints(t *testing.T, dir string) map[string][sha256.Size]byte {
	t.Helper()
	sums := map[string][sha256.Size]byte{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		sums[path] = sha256.Sum256(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sums
}

func TestAStoreOfANewerFormatIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	s := box.Session(box.Home).Prompt("Stored.")
	box.Run(box.Home, "stop")
	store, format := filepath.Join(box.Data, "store"), filepath.Join(box.Data, "store", "FORMAT")
	current := box.ReadFile(format)
	box.WriteFile(format, "99\n")
	before := fingerprints(t, store)

	if result := box.Try(box.Home, "", "log"); result.Code == 0 || !strings.Contains(result.Stderr, "format 99") || !strings.Contains(result.Stderr, "upgrade") {
		t.Errorf("log gave %+v", result)
	}
	s.Prompt("Spooled.")
	if !maps.Equal(before, fingerprints(t, store)) {
		t.Error("the store was changed")
	}
	box.WriteFile(format, current)
	wantTimeline(t, box, "heard: Stored.", "heard: Spooled.")
}

// smallDisk mounts a file system in a namespace of its own, and returns a path
// to it through the process that holds the namespace.
func smallDisk(t *testing.T, size string) string {
	dir := t.TempDir()
	holder := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", `mount -t tmpfs -o size=$1 none "$2" && echo ok && read _`, "sh", size, dir)
	stdin, _ := holder.StdinPipe()
	stdout, _ := holder.StdoutPipe()
	if err := holder.Start(); err != nil {
		t.Skip("a small disk needs unshare(1):", err)
	}
	t.Cleanup(func() { _, _ = stdin.Close(), holder.Wait() })
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "ok\n" {
		t.Skip("a small disk needs user namespaces")
	}
	return fmt.Sprintf("/proc/%d/root%s", holder.Process.Pid, dir)
}

func TestAFullDiskGivesAClearMessageAndACleanRecovery(t *testing.T) {
	t.Parallel()
	disk := smallDisk(t, "100m")
	box := testbox.New(t)
	box.Data = filepath.Join(disk, "data")
	s := box.Session(box.Home).Prompt("With room.")
	pid := daemonStatus(box).PID

	filler := filepath.Join(disk, "filler")
	box.WriteFile(filler, strings.Repeat("x", 90<<20))
	s.Prompt("With little room.")
	if result := box.Try(box.Home, "", "log"); result.Code == 0 || !strings.Contains(result.Stderr, "free some space") {
		t.Errorf("log gave %+v", result)
	}
	if status := daemonStatus(box); status.PID != pid || status.Spooled != 1 || len(status.Problems) != 1 {
		t.Errorf("status gave %+v", status)
	}

	killDaemon(t, box)
	box.TrySh(disk, "cat /dev/zero > more")
	s.Prompt("With no room at all.") // only the transcript has this one
	if result := box.Try(box.Home, "", "status"); result.Code == 0 || !strings.Contains(result.Stderr, "full") {
		t.Errorf("status gave %+v", result)
	}

	box.Sh(disk, "rm filler more")
	wantTimeline(t, box, "heard: With room.", "heard: With little room.", "heard: With no room at all.")
	wantSound(t, box)
}
