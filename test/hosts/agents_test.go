//go:build hosts

package hosts

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
)

// agent is a command-line host, wired by init and talking to the scripted model.
type agent struct {
	*user
	name string
	// converse starts a conversation, or goes on with the last, and waits for the turn to end.
	converse func(prompt string, resume bool) error
	// hooksFile is where init put the hooks, if they are JSON.
	hooksFile string
	// The host's own tools.
	writeFile func(path, line string) reply
	shell     func(command string) reply
	// background are the arguments that make a shell command a background task. A host without such tasks has none.
	background object
	// delegate gives a subagent a task and waits for it. It is nil for a host that is not tried so.
	delegate func(task string) reply
	// callTool calls one of mindlog's.
	callTool func(name string, input object) reply
}

func prefixed(prefix string) func(string, object) reply {
	return func(name string, input object) reply { return reply{tool: prefix + name, input: input} }
}

func (a *agent) inBackground(command string) reply {
	run := a.shell(command)
	maps.Copy(run.input.(object), a.background)
	return run
}

func (a *agent) ask(prompt string, replies ...reply) []string {
	return a.model.play(func() { a.must(a.converse(prompt, false)) }, replies...)
}

func (a *agent) goOn(prompt string, replies ...reply) []string {
	return a.model.play(func() { a.must(a.converse(prompt, true)) }, replies...)
}

func (u *user) claudeProgram() string {
	return u.native("claude-code", "@anthropic-ai", "claude-code-linux-*", "claude")
}

func (u *user) claudeCode() *agent {
	u.env = append(u.env, "CLAUDE_CONFIG_DIR="+u.home+"/claude config", "ANTHROPIC_API_KEY=made-up", "ANTHROPIC_BASE_URL="+u.model.url,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
	u.write(u.home+"/claude config/settings.json", `{"permissions": {"allow": ["Agent", "Bash", "Write", "mcp__mindlog"]}}`)
	// The answers to the questions of a first start in a terminal.
	u.write(u.home+"/claude config/.claude.json", toJSON(object{
		"hasCompletedOnboarding": true, "theme": "dark", "customApiKeyResponses": object{"approved": []string{"made-up"}},
		"projects": object{u.project: object{"hasTrustDialogAccepted": true}},
	}))
	u.mindlog("init", "--host", "claude-code", "--yes")
	return &agent{
		user: u, name: "claude-code", hooksFile: u.home + "/claude config/settings.json", callTool: prefixed("mcp__mindlog__"),
		background: object{"run_in_background": true},
		converse: func(prompt string, resume bool) error {
			// Headless runs ignore the setting that init makes for the terminal.
			args := []string{"-p", prompt, "--thinking-display", "summarized"}
			if resume {
				args = append(args, "--continue")
			}
			return u.try(u.claudeProgram(), args...)
		},
		writeFile: func(path, line string) reply {
			return reply{tool: "Write", input: object{"file_path": filepath.Join(u.project, path), "content": line + "\n"}}
		},
		shell: func(command string) reply { return reply{tool: "Bash", input: object{"command": command}} },
		delegate: func(task string) reply {
			return reply{tool: "Agent", input: object{"description": "Discount", "prompt": task, "run_in_background": false}}
		},
	}
}

const codexConfig = `model = "gpt-6.1-sol"
model_provider = "scripted"
model_auto_compact_token_limit = 100000
approval_policy = "never"
sandbox_mode = "workspace-write"
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false, daemon_auto_start = false }

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`

func (u *user) codexConfigPath() string { return u.home + "/.codex/config.toml" }

func (u *user) untrustedCodex() *agent {
	u.env = append(u.env, "SCRIPTED_KEY=made-up")
	u.write(u.codexConfigPath(), fmt.Sprintf(codexConfig, u.model.url))
	u.mindlog("init", "--host", "codex", "--yes")
	return &agent{
		user: u, name: "codex", hooksFile: u.home + "/.codex/hooks.json", callTool: prefixed("mcp__mindlog__"),
		converse: func(prompt string, resume bool) error {
			args := []string{"exec", prompt}
			if resume {
				args = []string{"exec", "resume", "--last", prompt}
			}
			return u.try(installed("codex", ".bin", "codex"), args...)
		},
		writeFile: func(path, line string) reply {
			return reply{tool: "apply_patch", input: fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\n", path, line)}
		},
		shell: func(command string) reply {
			return reply{tool: "exec_command", input: object{"cmd": command, "login": false}}
		},
	}
}

func (u *user) codex() *agent {
	a := u.untrustedCodex()
	u.reviewCodexHooks()
	return a
}

// reviewCodexHooks does what /hooks does for a person, with the hashes that Codex itself gives.
func (u *user) reviewCodexHooks() {
	server := u.command(installed("codex", ".bin", "codex"), "app-server")
	requests, err := server.StdinPipe()
	u.must(err)
	defer requests.Close()
	stdout, err := server.StdoutPipe()
	u.must(err)
	u.start(server)
	fmt.Fprintln(requests, toJSON(object{"id": 1, "method": "initialize", "params": object{
		"clientInfo": object{"name": "test", "version": "1"}, "capabilities": object{"experimentalApi": true},
	}}))
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		var message struct {
			ID     int
			Result struct {
				Data []struct {
					Hooks            []struct{ Key, CurrentHash string }
					Warnings, Errors []any
				}
			}
		}
		u.must(json.Unmarshal(lines.Bytes(), &message))
		switch message.ID {
		case 1:
			fmt.Fprintln(requests, toJSON(object{"method": "initialized"}))
			fmt.Fprintln(requests, toJSON(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{u.project}}}))
		case 2:
			listed := message.Result.Data[0]
			if len(listed.Warnings)+len(listed.Errors) > 0 {
				u.Errorf("Codex objects to the hooks: %v %v", listed.Warnings, listed.Errors)
			}
			states := object{}
			for _, hook := range listed.Hooks {
				states[hook.Key] = object{"trusted_hash": hook.CurrentHash}
			}
			fmt.Fprintln(requests, toJSON(object{"id": 3, "method": "config/batchWrite", "params": object{
				"edits": []object{{"keyPath": "hooks.state", "mergeStrategy": "upsert", "value": states}},
			}}))
		case 3:
			return
		}
	}
	u.Fatal("Codex listed no hooks")
}

const geminiSettings = `{
  // No account, and nothing sent anywhere.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "tools": {"useRipgrep": false},
  "model": {"name": "gemini-3.1-pro-preview"}
}
`

func (u *user) gemini() *agent {
	u.env = append(u.env, "GEMINI_CLI_HOME="+u.home+"/gemini home", "GEMINI_API_KEY=made-up", "GOOGLE_GEMINI_BASE_URL="+u.model.url)
	dir := u.home + "/gemini home/.gemini"
	u.write(dir+"/settings.json", geminiSettings)
	u.mindlog("init", "--host", "gemini", "--yes")
	u.write(dir+"/trustedFolders.json", toJSON(object{u.project: "TRUST_FOLDER"}))
	return &agent{
		user: u, name: "gemini", hooksFile: dir + "/settings.json", callTool: prefixed("mcp_mindlog_"),
		converse: func(prompt string, resume bool) error {
			args := []string{"--approval-mode", "yolo", "-p", prompt}
			if resume {
				args = append(args, "--resume", "latest")
			}
			return u.try(installed("gemini", ".bin", "gemini"), args...)
		},
		writeFile: func(path, line string) reply {
			return reply{tool: "write_file", input: object{"file_path": path, "content": line + "\n"}}
		},
		shell: func(command string) reply { return reply{tool: "run_shell_command", input: object{"command": command}} },
	}
}
