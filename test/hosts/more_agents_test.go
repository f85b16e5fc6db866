//go:build hosts

package hosts

import (
	"os"
	"path/filepath"
	"slices"
)

// The hosts in this file talk to the model's chat completions, and are told that it has this window.
const window = 200_000

// native finds the build of a program that npm installed for this machine.
func (u *user) native(set string, pattern ...string) string {
	programs, _ := filepath.Glob(installed(set, pattern...))
	if len(programs) == 0 {
		u.Fatalf("npm installed no %s for this machine", set)
	}
	return programs[0]
}

// headless runs a program whose last argument is the prompt.
func (u *user) headless(program string, resume []string, args ...string) func(string, bool) error {
	return func(prompt string, goOn bool) error {
		all := append(slices.Clone(args), prompt)
		if goOn {
			all = append(all, resume...)
		}
		return u.try(program, all...)
	}
}

func shellTool(name string) func(string) reply {
	return func(command string) reply {
		return reply{tool: name, input: object{"command": command, "description": "Run a command"}}
	}
}

func (u *user) writeTool(name, pathField, contentField string) func(path, line string) reply {
	return func(path, line string) reply {
		return reply{tool: name, input: object{pathField: filepath.Join(u.project, path), contentField: line + "\n"}}
	}
}

func (u *user) openCode() *agent {
	u.env = append(u.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "PWD="+u.project)
	dir := u.home + "/.config/opencode"
	u.write(dir+"/opencode.json", toJSON(object{
		"model": "local/scripted", "autoupdate": false, "share": "disabled", "enabled_providers": []string{"local"},
		"provider": object{"local": object{
			"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": u.model.url + "/v1", "apiKey": "made-up"},
			"models": object{"scripted": object{"reasoning": true, "limit": object{"context": window, "output": 32000}}},
		}},
	}))
	// OpenCode would fetch its plug-in types into this folder. These make that look done.
	dependencies := object{"dependencies": object{"@opencode-ai/plugin": "*"}}
	u.write(dir+"/package.json", toJSON(dependencies))
	u.write(dir+"/package-lock.json", toJSON(object{"packages": object{"": dependencies}}))
	u.must(os.Mkdir(dir+"/node_modules", 0o755))
	u.mindlog("init", "--host", "opencode", "--yes")

	program := u.native("opencode", "opencode-linux-*", "bin", "opencode")
	return &agent{
		user: u, name: "opencode", callTool: prefixed("mindlog_"), shell: shellTool("bash"), writeFile: u.writeTool("write", "filePath", "content"),
		// As an argument, the prompt would be stored in quotes.
		converse: func(prompt string, resume bool) error {
			if resume {
				return u.try("sh", "-c", `printf %s "$1" | "$0" run --continue`, program, prompt)
			}
			return u.try("sh", "-c", `printf %s "$1" | "$0" run`, program, prompt)
		},
		delegate: func(task string) reply {
			return reply{tool: "task", input: object{"description": "Discount", "prompt": task, "subagent_type": "general"}}
		},
	}
}

func (u *user) pi() *agent {
	dir := u.home + "/pi home"
	u.env = append(u.env, "PI_OFFLINE=1", "PI_CODING_AGENT_DIR="+dir)
	u.write(dir+"/models.json", toJSON(object{"providers": object{"local": object{
		"baseUrl": u.model.url + "/v1", "api": "openai-completions", "apiKey": "made-up",
		"models": []object{{"id": "scripted", "reasoning": true, "contextWindow": window}},
	}}}))
	u.write(dir+"/settings.json", toJSON(object{"defaultProvider": "local", "defaultModel": "scripted", "compaction": object{"keepRecentTokens": 20}}))
	u.mindlog("init", "--host", "pi", "--yes")
	return &agent{
		user: u, name: "pi", callTool: prefixed("mcp__mindlog__"), shell: shellTool("bash"), writeFile: u.writeTool("write", "path", "content"),
		converse: u.headless(installed("pi", ".bin", "pi"), []string{"--continue"}, "-p"),
	}
}

func (u *user) copilot() *agent {
	dir := u.home + "/copilot home"
	u.env = append(u.env, "COPILOT_HOME="+dir, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_ALLOW_ALL=true", "COPILOT_MODEL=scripted",
		"COPILOT_PROVIDER_BASE_URL="+u.model.url+"/v1", "COPILOT_PROVIDER_API_KEY=made-up", "COPILOT_PROVIDER_MAX_PROMPT_TOKENS=195000",
		"COPILOT_CACHE_HOME="+installed("copilot", ".unpacked")) // it unpacks itself, which once is enough
	u.mindlog("init", "--host", "copilot", "--yes")
	return &agent{
		user: u, name: "copilot", hooksFile: dir + "/hooks/mindlog.json", background: object{"mode": "async"},
		callTool: prefixed("mindlog-"), shell: shellTool("bash"), writeFile: u.writeTool("create", "path", "file_text"),
		converse: u.headless(u.native("copilot", "@github", "copilot-linux-*", "copilot"), []string{"--continue"}, "-p"),
		delegate: func(task string) reply {
			return reply{tool: "task", input: object{"name": "discount", "description": "Discount", "prompt": task, "agent_type": "general-purpose", "mode": "sync"}}
		},
	}
}

func (u *user) qwen() *agent {
	dir := u.home + "/qwen home"
	u.env = append(u.env, "QWEN_HOME="+dir, "OPENAI_BASE_URL="+u.model.url+"/v1", "OPENAI_API_KEY=made-up", "OPENAI_MODEL=scripted")
	u.write(dir+"/settings.json", toJSON(object{
		"general": object{"enableAutoUpdate": false}, "privacy": object{"usageStatisticsEnabled": false}, "memory": object{"enableManagedAutoMemory": false},
		"security": object{"auth": object{"selectedType": "openai"}}, "model": object{"name": "scripted", "generationConfig": object{"contextWindowSize": window}},
	}))
	u.mindlog("init", "--host", "qwen", "--yes")
	return &agent{
		user: u, name: "qwen", hooksFile: dir + "/settings.json", background: object{"is_background": true},
		callTool: prefixed("mcp__mindlog__"), shell: shellTool("run_shell_command"), writeFile: u.writeTool("write_file", "file_path", "content"),
		converse: u.headless(installed("qwen", ".bin", "qwen"), []string{"--continue"}, "--approval-mode", "yolo", "-p"),
		delegate: func(task string) reply {
			return reply{tool: "agent", input: object{"description": "Discount", "prompt": task, "subagent_type": "general-purpose", "run_in_background": false}}
		},
	}
}
