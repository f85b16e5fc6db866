package integration

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/setup"
	"github.com/mindlog/mindlog/internal/testbox"
)

func setupDoctor(b *testbox.Box, dir string) (report setup.Report, code int) {
	b.T.Helper()
	result := b.Try(dir, "", "doctor", "--json")
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		b.T.Fatal(err, result.Stderr)
	}
	return report, result.Code
}

func setupHost(report setup.Report, name string) setup.HostReport {
	return report.Hosts[slices.IndexFunc(report.Hosts, func(h setup.HostReport) bool { return h.Host == name })]
}

// setupExpect holds that a check was made, came out at a level, and if amiss has a remedy.
func setupExpect(t *testing.T, findings []wiring.Finding, check string, level wiring.Level, detail string) {
	t.Helper()
	if !slices.ContainsFunc(findings, func(f wiring.Finding) bool {
		return f.Check == check && f.Level == level && strings.Contains(f.Detail, detail) && (level == wiring.OK || f.Remedy != "")
	}) {
		t.Errorf("no %s finding of %s with %q in %+v", level, check, detail, findings)
	}
}

func TestInitChangesNothingWithoutConsent(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	for _, c := range []struct {
		stdin, flag, says string
		code              int
	}{
		{"", "--no-import", "--yes", 1},
		{"n\n", "--no-import", "Nothing was changed", 0},
		{"y\n", "--dry-run", "hook claude-code", 0},
		{"y\n", "--host=emacs", "choose from claude-code", 1},
	} {
		result := b.Try(b.Home, c.stdin, "init", "--host", "claude-code", c.flag)
		if result.Code != c.code || !strings.Contains(result.Stdout+result.Stderr, c.says) {
			t.Errorf("%+v gave %+v", c, result)
		}
		for _, path := range []string{filepath.Join(b.Home, ".claude"), filepath.Join(b.Home, ".claude.json"), b.Data} {
			if _, err := os.Stat(path); err == nil {
				t.Fatalf("%+v made %s", c, path)
			}
		}
	}
}

func TestInitOffersReasoningAndImportsHistory(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	repo := b.Repo("shop", nil)
	b.PastSession(repo).Prompt("An old request.").Think("An old thought.")
	settings := filepath.Join(b.Home, ".claude", "settings.json")
	for _, c := range []struct {
		answers string
		on      bool
	}{{"y\nn\n", false}, {"", false}, {"y\n", true}} {
		result := b.Try(repo, c.answers, "init", "--host", "claude-code")
		if on := strings.Contains(b.ReadFile(settings), "showThinkingSummaries"); result.Code != 0 || on != c.on {
			t.Fatalf("answers %q: reasoning %v, %+v", c.answers, on, result)
		}
	}
	if !slices.Contains(b.Timeline(), "heard: An old request.") {
		t.Errorf("imported %v", b.Timeline())
	}
	report, _ := setupDoctor(b, repo)
	if claude := setupHost(report, "claude-code"); !claude.LastEvent.IsZero() || claude.Reasoning {
		t.Errorf("imported history passes for working hooks: %+v", claude)
	}
}

func TestInitNamesABrokenFileAndWiresTheOtherHosts(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	broken := filepath.Join(b.Home, ".gemini", "settings.json")
	b.WriteFile(broken, "{\n  oops")
	b.Folder(".cursor", nil)
	result := b.Try(b.Home, "", "init", "--yes")
	if result.Code != 1 || !strings.Contains(result.Stderr, broken) || !strings.Contains(result.Stderr, "line 2") || b.ReadFile(broken) != "{\n  oops" {
		t.Errorf("got %+v", result)
	}
	report, _ := setupDoctor(b, b.Home)
	setupExpect(t, setupHost(report, "gemini").Findings, "settings", wiring.Problem, "line 2")
	setupExpect(t, setupHost(report, "cursor").Findings, "wired", wiring.OK, "")
}

func TestDoctorRunsEveryHookAndRecordsNothing(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	repo := b.Repo("shop", map[string]string{"agent/instructions.md": "Be brief."})
	b.Run(repo, "init", "--yes", "--host", strings.Join(setup.HostNames(), ","))
	report, code := setupDoctor(b, repo)
	for _, host := range report.Hosts {
		setupExpect(t, host.Findings, "server", wiring.OK, "tools")
		if host.Host != "claude-desktop" {
			setupExpect(t, host.Findings, "hook", wiring.OK, "hook "+host.Host)
		}
	}
	setupExpect(t, setupHost(report, "codex").Findings, "trusted", wiring.Problem, "9 of 9")
	setupExpect(t, setupHost(report, "gemini").Findings, "trusted", wiring.Warning, "shop")
	if code != 1 || report.Problems() != 1 || len(b.Entries()) > 0 {
		t.Errorf("exit %d, %d problems, and recorded %v", code, report.Problems(), b.Timeline())
	}

	b.WriteFile(filepath.Join(b.Home, ".gemini", "trustedFolders.json"), `{"`+filepath.ToSlash(b.Home)+`": "TRUST_FOLDER"}`)
	b.Run(repo, "uninstall", "--host", "codex", "--yes")
	b.Session(repo).Prompt("Hello.").Think("A greeting.").Stop("Hello.")
	report, code = setupDoctor(b, repo)
	setupExpect(t, setupHost(report, "gemini").Findings, "trusted", wiring.OK, "")
	if claude := setupHost(report, "claude-code"); code != 0 || claude.LastEvent.IsZero() || !claude.Reasoning || setupHost(report, "codex").Wired {
		t.Errorf("exit %d: %+v", code, report)
	}
}

func TestDoctorFindsWhatKeepsHooksFromRecording(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	b.Run(b.Home, "init", "--yes", "--host", "claude-code,cursor,gemini")
	edit := func(name, old, text string) {
		path := filepath.Join(b.Home, name)
		b.WriteFile(path, strings.ReplaceAll(b.ReadFile(path), old, text))
	}
	edit(".claude/settings.json", `"showThinkingSummaries": true`, `"disableAllHooks": true`)
	edit(".claude/settings.json", `"Stop"`, `"Notification"`)
	edit(".cursor/hooks.json", b.Bin, "/gone")
	edit(".cursor/mcp.json", b.Bin, "/gone")
	edit(".gemini/settings.json", b.Data, b.Data+"-other")
	b.Try(b.Home, "{not json", "hook", "claude-code")
	b.Try(b.Home, "{}", "hook", "claude")
	b.WriteFile(filepath.Join(b.Data, "settings.toml"), "retention = = 3\n")
	b.WriteFile(filepath.Join(b.Data, "spool", "0-0.msg"), "torn")

	report, code := setupDoctor(b, b.Home)
	claude, cursor, gemini := setupHost(report, "claude-code"), setupHost(report, "cursor"), setupHost(report, "gemini")
	setupExpect(t, claude.Findings, "wired", wiring.Problem, "Stop")
	setupExpect(t, claude.Findings, "enabled", wiring.Problem, "disableAllHooks")
	setupExpect(t, claude.Findings, "reasoning", wiring.Warning, "not asking")
	setupExpect(t, claude.Findings, "failures", wiring.Warning, "1 in the last week")
	setupExpect(t, cursor.Findings, "hook", wiring.Problem, "/gone")
	setupExpect(t, cursor.Findings, "server", wiring.Problem, "/gone")
	setupExpect(t, gemini.Findings, "hook", wiring.Problem, "-other")
	setupExpect(t, gemini.Findings, "server", wiring.Problem, "-other")
	setupExpect(t, report.Findings, "failures", wiring.Warning, "unknown host")
	setupExpect(t, report.Findings, "settings", wiring.Problem, "1")
	setupExpect(t, report.Findings, "damaged", wiring.Warning, "1 hook call")
	if code != 1 || report.OK {
		t.Errorf("exit %d, ok %v", code, report.OK)
	}

	b.Run(b.Home, "init", "--yes", "--host", "claude-code,cursor,gemini")
	report, _ = setupDoctor(b, b.Home)
	for _, name := range []string{"claude-code", "cursor", "gemini"} {
		for _, check := range []string{"wired", "hook", "server"} {
			setupExpect(t, setupHost(report, name).Findings, check, wiring.OK, "")
		}
	}
}

func TestDoctorNoticesWorkThatNoHookReported(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	b.Run(b.Home, "init", "--yes", "--host", "claude-code")
	transcript, later := filepath.Join(b.Home, ".claude", "projects", "shop", "unheard.jsonl"), time.Now().Add(time.Hour)
	b.WriteFile(transcript, "{}\n")
	if err := os.Chtimes(transcript, later, later); err != nil {
		t.Fatal(err)
	}
	report, _ := setupDoctor(b, b.Home)
	setupExpect(t, setupHost(report, "claude-code").Findings, "last event", wiring.Warning, "wrote a transcript")
}
