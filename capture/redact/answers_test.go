package redact_test

import (
	"testing"

	"github.com/mindlog/mindlog/capture/redact"
	"github.com/mindlog/mindlog/store/event"
)

func TestMindlogsAnswerIsDroppedFromAnyCommand(t *testing.T) {
	r, err := redact.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	for command, dropped := range map[string]bool{
		"git status; mindlog log --project all":         true,
		"git ls-files | xargs -n1 mindlog blame":        true,
		"for f in *.go; do mindlog history $f; done":    true,
		`echo "$(TZ=UTC '/my bin/mindlog' search tax)"`: true,
		"timeout 5 bash -c 'ls; mindlog sessions'":      true,
		`& 'C:\bin\mindlog.exe' log`:                    true,
		`git commit -m "Mend; mindlog log was slow"`:    false,
		"cat > a.md <<END\nmindlog log\nEND\ngo test":   false,
		"grep mindlog log; mindlog doctor":              false,
	} {
		e := event.Event{Kind: event.Did, Run: &event.Run{
			Class: event.Shell, Verdict: event.Fail, Input: event.Blob{Text: command}, Output: event.Blob{Text: "FAIL"},
		}}
		if r.Event(&e); e.Run.Output.Empty() != dropped || (e.Run.Verdict == "") != dropped || e.Run.Input.Text != command {
			t.Errorf("%s: got %+v", command, e.Run)
		}
	}
}
