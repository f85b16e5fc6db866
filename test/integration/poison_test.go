package integration

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/testbox"
)

func TestNoEventBlocksThoseBehindIt(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	manyTasks := `{"session_id":"s","id":"1","kind":"stop","text":"Busy.","running":[` + strings.Repeat(`"a task",`, 100_000) + `"the last"]}`
	for _, payload := range []string{
		`{"session_id":"s","kind":"heard","text":"Past 9999.","at":"9999-12-31T23:59:59-01:00"}`,
		`{"session_id":"s","kind":"heard","text":"Year 1.","at":"0001-02-03T00:00:00Z"}`,
		`{"session_id":"` + strings.Repeat("s", 5000) + `","kind":"heard","text":"Refused."}`,
		manyTasks, manyTasks,
		`{"session_id":"s","kind":"heard","text":"After."}`,
	} {
		box.Try(box.Home, payload, "hook", "generic")
	}
	wantTimeline(t, box, "heard: Past 9999.", "heard: Year 1.", "said: Busy.", "heard: After.")
	if failures := home.Home(box.Data).Failures(); len(failures) != 1 || !strings.Contains(failures[0].Message, "longer than 256 bytes") {
		t.Errorf("the failures are %+v", failures)
	}
}

func TestADamagedStoreCanBeVerifiedAndRebuilt(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	var noise strings.Builder
	for range 200 {
		noise.WriteString(rand.Text() + " ")
	}
	box.Run(box.Home, "note", noise.String()) // on one page with the project's first sighting
	box.Run(box.Home, "note", "Whole.")
	box.Run(box.Home, "stop")
	valueLog := filepath.Join(box.Data, "store", "badger", "000001.vlog")
	content := box.ReadFile(valueLog)
	box.WriteFile(valueLog, content[:600]+"XXXX"+content[604:])

	if result := box.Try(box.Home, "", "verify"); result.Code != 1 || !strings.Contains(result.Stdout, "damaged page") {
		t.Errorf("verify gave %+v", result)
	}
	box.Run(box.Home, "verify", "--rebuild")
	wantTimeline(t, box, "note: Whole.")
}

func TestAStalledReaderDoesNotKeepTheDaemonFromGoing(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	for range 4 {
		box.Try(box.Home, strings.Repeat("A long note. ", 70_000), "note", "-")
	}
	export := box.Command(box.Home, "mindlog", "export")
	output, _ := export.StdoutPipe()
	if err := export.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = output.Close(), export.Wait() }()
	if _, err := output.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	if got := box.Run(box.Home, "stop"); got != "Stopped.\n" {
		t.Errorf("stop said %q", got)
	}
}

func TestTheSpoolKeepsWhatItCannotUseYet(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	inbox := home.Home(box.Data).Spool()
	withoutDaemon(t, box, func() {
		box.Try(box.Home, `{"session_id":"s","kind":"heard","text":"Before the power cut."}`, "hook", "generic")
		names, _ := inbox.List()
		path, lastHour := filepath.Join(string(inbox), names[0]+".msg"), time.Now().Add(-time.Hour)
		if os.Chtimes(path, lastHour, lastHour) != nil || os.Rename(path, path+".123.tmp") != nil ||
			inbox.Put("newer-release", []byte(`{"version":"99.0.0","host":"unheard-of"}`), nil) != nil {
			t.Fatal("could not stage the spool")
		}
		box.WriteFile(filepath.Join(string(inbox), "newer-format.msg"), "mindlog-spool 2 anything\n")
	})
	wantTimeline(t, box, "heard: Before the power cut.")
	if status := daemonStatus(box); status.Spooled != 2 || status.Damaged != 0 {
		t.Errorf("status gave %+v", status)
	}
}
