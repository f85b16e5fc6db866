package setup

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/home"
)

func newWindowsRig(t *testing.T, files map[string]string) *rig {
	r := newRig(t, files)
	r.OS = "windows"
	r.write("../it's here/mcp-server.exe", "")
	return r
}

func (r *rig) inspected(name string) *inspection {
	r.Helper()
	hosts, err := r.named([]string{name})
	r.must(err)
	return r.inspect(hosts[0])
}

func TestOnWindowsClaudeCodesHookNeedsNoShell(t *testing.T) {
	r := newWindowsRig(t, usedFiles())
	r.env["MINDLOG_HOME"] = string(r.Data)
	before := r.tree()
	r.init("claude-code")

	want := []string{r.Program, "hook", "claude-code", "--home", string(r.Data)}
	handler := r.json(claudeSettings, "hooks", "Stop", "1", "hooks", "0")
	if member(handler, "command") != want[0] || fmt.Sprint(member(handler, "args")) != fmt.Sprint(want[1:]) {
		t.Errorf("the handler is %v", handler)
	}
	if found := r.inspected("claude-code"); len(found.hooks) != 1 || !slices.Equal(found.hooks[0].args, want) || found.missing != nil {
		t.Errorf("doctor found %+v", found)
	}

	wired := r.tree()
	r.init("claude-code")
	r.expectTree(wired)
	r.uninstall()
	r.expectTree(before)
}

func TestOnWindowsAHookForGitBashIsBroughtUpToDate(t *testing.T) {
	r := newWindowsRig(t, nil)
	line := shell{windows: true}.line(r.Program, "claude-code", "")
	r.write(claudeSettings, fmt.Sprintf(`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": %q, "timeout": 10}]}]}}`, line))
	r.init("claude-code")

	groups, _ := r.json(claudeSettings, "hooks", "Stop").([]any)
	if found := r.inspected("claude-code"); len(groups) != 1 || len(found.hooks) != 1 || found.hooks[0].args[0] != r.Program {
		t.Errorf("the settings are %s", r.read(claudeSettings))
	}
}

func TestAPersonsHookWithArgumentsStandsInForOurs(t *testing.T) {
	const theirs = `{"type": "command", "command": "mindlog", "args": ["hook", "claude-code"]}`
	r := newRig(t, map[string]string{claudeSettings: `{"hooks": {"Stop": [{"hooks": [` + theirs + `]}]}}`})
	r.init("claude-code")
	if groups, _ := r.json(claudeSettings, "hooks", "Stop").([]any); len(groups) != 1 {
		t.Errorf("the settings are %s", r.read(claudeSettings))
	}

	r.uninstall()
	if !strings.Contains(r.read(claudeSettings), theirs) {
		t.Errorf("after uninstall the settings are %s", r.read(claudeSettings))
	}
}

func TestDoctorFindsALogThatWindowsMaySplit(t *testing.T) {
	r := newWindowsRig(t, nil)
	findings := func() []wiring.Finding {
		var report Report
		r.checkRedirection(&report)
		return report.Findings
	}
	if found := findings(); found != nil {
		t.Errorf("outside AppData: %+v", found)
	}

	r.Data = home.Home(r.path("AppData/Local/mindlog"))
	r.write("AppData/Local/Packages/Claude_a1b2c3/LocalCache/Local/mindlog/daemon.log", "")
	if found := findings(); len(found) != 2 || !strings.Contains(found[0].Remedy, ".mindlog") || !strings.Contains(found[1].Detail, "Claude_a1b2c3") {
		t.Errorf("in AppData: %+v", found)
	}
}
