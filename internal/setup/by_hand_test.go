package setup

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/wiring"
)

func TestEntriesWithAFullPathMayStillBeTheUsers(t *testing.T) {
	const run = `"hooks": [{"type": "command", "command": "/opt/mindlog hook claude-code"%s}]`
	plain, likeInit := fmt.Sprintf(run, ""), fmt.Sprintf(run, `, "timeout": 10`)
	hooks := `{"hooks": {"PostToolUse": [{"matcher": "Edit", ` + likeInit + `}, {"matcher": "Bash", ` + likeInit + `}], ` +
		`"Stop": [{` + plain + `}], "PreCompact": [{` + likeInit + `}]}}`
	for _, fields := range []string{`"args": ["--project", "all"]`, `"args": [], "env": {"A": "b"}`, `"args": [], "env": {}`, `"args": [], "timeout": 5`} {
		r := newRig(t, map[string]string{
			claudeSettings: hooks,
			".claude.json": `{"mcpServers": {"mindlog": {"type": "stdio", "command": "/opt/mcp-server", ` + fields + `}}}`,
		})
		before := r.tree()
		r.uninstall()
		r.expectTree(before)

		r.init("claude-code")
		r.moveTo("elsewhere")
		warnings := r.init("claude-code").Changes()[0].Warnings
		if len(warnings) != 1 || !strings.Contains(warnings[0], `PostToolUse hook runs only for "Edit|Bash"`) {
			t.Errorf("init warns %q", warnings)
		}
		if strings.Count(r.read(claudeSettings), "/opt/mindlog") != 4 || r.read(".claude.json") != before[".claude.json"] {
			t.Errorf("init left %s and %s", r.read(claudeSettings), r.read(".claude.json"))
		}
		r.replace(claudeSettings, "{", "{ ") // so that uninstall cannot just put the old bytes back
		before[claudeSettings] = "{ " + hooks[1:]
		r.uninstall()
		r.expectTree(before)
	}
}

func TestInitsEntriesStayItsOwnWhenTuned(t *testing.T) {
	r := newRig(t, nil)
	before := r.tree()
	r.init("codex")
	r.replace(".codex/hooks.json", `"timeout": 10`, `"timeout": 30`)
	r.replace(".codex/config.toml", `args = ["--brief"]`, `args = ["--brief"]`+"\ndefault_tools_approval_mode = \"approve\"")
	r.moveTo("elsewhere")
	r.init("codex")
	r.uninstall()
	r.expectTree(before)
}

func TestDoctorFlagsAMatcherThatNarrowsAHook(t *testing.T) {
	for _, c := range []struct {
		event, matcher string
		narrows        bool
	}{
		{"PostToolUse", "Edit", true}, {"PostToolUse", "*", false}, {"PostToolUse", "", false},
		{"PreToolUse", "Bash", true}, {"PreToolUse", "Edit|mcp__mindlog__.*|PowerShell|Bash", false},
	} {
		r := newRig(t, nil)
		r.write(claudeSettings, fmt.Sprintf(`{"hooks": {%q: [{"matcher": %q, "hooks": [{"command": %q}]}]}}`,
			c.event, c.matcher, shell{}.line(r.Program, "claude-code", "")))
		r.init("claude-code")
		var report HostReport
		r.checkWiring(t.Context(), r.hosts()[0], &report)
		if first := report.Findings[0]; (first.Check == "matcher" && first.Level == wiring.Problem) != c.narrows || report.Wired == c.narrows {
			t.Errorf("%+v: %+v", c, report)
		}
	}
}

func TestAServerWiredWithoutBriefIsBroughtUpToDate(t *testing.T) {
	r := newRig(t, nil)
	before := r.tree()
	r.init("codex")
	r.replace(".codex/config.toml", `args = ["--brief"]`, "args = []")
	warned := func() bool {
		var report HostReport
		hosts, err := r.named([]string{"codex"})
		r.must(err)
		r.checkWiring(t.Context(), hosts[0], &report)
		return slices.ContainsFunc(report.Findings, func(f wiring.Finding) bool { return f.Check == "brief" })
	}
	if !warned() {
		t.Error("doctor does not mention --brief")
	}

	r.init("codex")
	if config := r.read(".codex/config.toml"); warned() || !strings.Contains(config, `args = ["--brief"]`) {
		t.Errorf("init left %s", config)
	}
	r.uninstall()
	r.expectTree(before)
}

func TestInitBringsAnEarlierReleasesMatcherUpToDate(t *testing.T) {
	r := newRig(t, nil)
	before := r.tree()
	r.init("claude-code")
	current := r.read(claudeSettings)
	r.replace(claudeSettings, "mcp__.*", "mcp__mindlog__.*")

	var report HostReport
	r.checkWiring(t.Context(), r.hosts()[0], &report)
	if first := report.Findings[0]; first.Check != "matcher" || first.Level != wiring.Warning || !report.Wired {
		t.Errorf("doctor reports %+v", report)
	}

	r.init("claude-code")
	if got := r.read(claudeSettings); got != current {
		t.Errorf("init left %s", got)
	}
	r.uninstall()
	r.expectTree(before)
}
