package qwen

import (
	"slices"
	"testing"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapttest"
)

func TestChatFiles(t *testing.T) {
	adapttest.Transcripts(t, Host{}, []adapttest.Case{
		{Name: "whose words they are", Records: `
			{"uuid":"1","type":"user","subtype":"mid_turn_user_message","message":{"parts":[{"text":"Wrapped."}]},"systemPayload":{"displayText":"Use cents."}}
			{"uuid":"2","type":"user","subtype":"notification","provenance":"system","systemPayload":{"displayText":"The build ended."}}
			{"uuid":"3","type":"user","provenance":"goal_runtime","message":{"parts":[{"text":"Go on."}]}}`, Want: `
			heard mid-turn "Use cents."
			woke task "The build ended."
			woke "Go on."`},
		{Name: "a cut copy of a file is not its content", Records: `
			{"uuid":"1","cwd":"/shop","type":"assistant","message":{"parts":[{"functionCall":{"id":"c","name":"edit","args":{"file_path":"a","old_string":"x","new_string":"y"}}}]}}
			{"uuid":"2","type":"tool_result","message":{"parts":[{"functionResponse":{"id":"c"}}]},"toolCallResult":{"resultDisplay":{"filePath":"/shop/a","newContent":"…","truncatedForSession":true}}}`, Want: `
			did edit (completed) "a"
			edit modify /shop/a @0["-x" "+y"]`},
	})
}

func TestHooks(t *testing.T) {
	adapttest.Hooks(t, Host{}, []adapttest.Case{
		{Name: "a hold is no prompt, and a stop lists what runs", Records: `
			{"session_id":"s","hook_event_name":"UserPromptSubmit","prompt":"Another hook says no."}
			{"session_id":"s","hook_event_name":"Stop","background_tasks":[{"id":"a","status":"running"},{"id":"b","status":"completed"}],"crons":[{"id":"c"}]}`, Want: `
			mark stop +a +c -b all`},
	})
}

func TestNewKindsWithinARecordAreNoted(t *testing.T) {
	var r reader
	for _, record := range []string{
		`{"type":"system","subtype":"ui_telemetry","version":"9.0"}`,
		`{"type":"system","subtype":"hologram"}`,
		`{"type":"assistant","message":{"parts":[{"text":""},{"song":"La."}]}}`,
	} {
		if _, err := r.Read([]byte(record)); err != nil {
			t.Fatal(err)
		}
	}

	want := []capture.Unknown{{Kind: "system/hologram", Version: "9.0"}, {Kind: "part/song", Version: "9.0"}}
	if got := r.TakeUnknown(); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
