package opencode

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/mindlog/mindlog/capture/internal/adapt"
)

func TestALongOutputIsReadFromTheHostsOwnFolderOnly(t *testing.T) {
	const whole, end = "--- FAIL: TestFee\nThe end.", "The end."
	for folder, want := range map[string]string{"tool-output": whole, "elsewhere": end} {
		saved := filepath.Join(t.TempDir(), folder, "tool_1")
		if err := errors.Join(os.Mkdir(filepath.Dir(saved), 0o755), os.WriteFile(saved, []byte(whole), 0o644)); err != nil {
			t.Fatal(err)
		}

		state := adapt.Marshal(map[string]any{"output": end, "metadata": map[string]string{"outputPath": saved}})
		if got := resultOf(adapt.Value(state).Object()).Output; got != want {
			t.Errorf("from %s: got %q, want %q", folder, got, want)
		}
	}
}
