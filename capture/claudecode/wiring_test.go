package claudecode

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/wiring"
)

func TestDoctorNamesAManagedSettingThatTurnsHooksOff(t *testing.T) {
	for settings, want := range map[string]string{
		`{"allowManagedHooksOnly": true}`:                                               "allowManagedHooksOnly",
		`{"strictPluginOnlyCustomization": true}`:                                       "strictPluginOnlyCustomization",
		`{"strictPluginOnlyCustomization": ["skills", "hooks"]}`:                        "strictPluginOnlyCustomization",
		`{"strictPluginOnlyCustomization": ["skills"], "allowManagedHooksOnly": false}`: "",
	} {
		root := t.TempDir()
		dir := filepath.Join(root, "ClaudeCode", "managed-settings.d")
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "10-policy.json"), []byte(settings), 0o600)); err != nil {
			t.Fatal(err)
		}

		// Only on Windows does a variable say where the managed settings are.
		m := wiring.Machine{OS: "windows", UserHome: root, Dir: root, Getenv: func(name string) string { return map[string]string{"ProgramFiles": root}[name] }}
		var report wiring.Checkup
		Host{}.Wiring(m).Check(nil, &report)
		var got string
		for _, finding := range report.Findings {
			got, _, _ = strings.Cut(finding.Detail, " ")
		}
		if got != want {
			t.Errorf("%s: got %+v", settings, report.Findings)
		}
	}
}
