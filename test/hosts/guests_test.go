//go:build hosts

package hosts

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// claudeCodesHooks are settings that run mindlog as init wires Claude Code, and leave a file behind as proof.
func (u *user) claudeCodesHooks() (hooks object, proof string) {
	proof = u.home + "/claude's hooks ran"
	u.write(u.home+"/hook.sh", `touch "`+proof+`"; `+`exec "`+os.Getenv(binVariable)+`/mindlog" hook claude-code --home "`+u.home+`/my data"`)

	hooks = object{}
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"} {
		hooks[event] = []object{{"hooks": []object{{"type": "command", "command": "sh " + u.home + "/hook.sh"}}}}
	}
	return hooks, proof
}

func (a *agent) editSettings(edit func(settings object)) {
	var settings object
	a.must(json.Unmarshal([]byte(a.read(a.hooksFile)), &settings))
	edit(settings)
	a.write(a.hooksFile, toJSON(settings))
}

func TestAHostThatRunsClaudeCodesHooksIsRecordedOnceUnderItsOwnName(t *testing.T) {
	for name, adopt := range map[string]func(*agent, object){
		"copilot": func(a *agent, hooks object) {
			a.write(a.project+"/.claude/settings.json", toJSON(object{"hooks": hooks}))
			a.write(a.home+"/copilot home/config.json", toJSON(object{"trustedFolders": []string{a.project}}))
		},
		"qwen": func(a *agent, hooks object) {
			a.editSettings(func(settings object) { settings["hooks"] = hooks })
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := agents[name](newUser(t))
			hooks, proof := a.claudeCodesHooks()
			adopt(a, hooks)
			a.addDiscount()

			a.read(proof)
			a.expectDiscountLog()
			if log := a.mindlog("log", "--json"); strings.Contains(log, "claude-code") || !strings.Contains(log, `"host":"`+name+`"`) {
				t.Errorf("the log is %s", log)
			}
		})
	}
}

// Init writes this form on Windows, where Claude Code itself cannot be run by these tests.
func TestClaudeCodeStartsAHookWithArgumentsWithoutAShell(t *testing.T) {
	a := newUser(t).claudeCode()
	a.editSettings(func(settings object) {
		for _, groups := range settings["hooks"].(object) {
			handler := groups.([]any)[0].(object)["hooks"].([]any)[0].(object)
			handler["command"] = filepath.Join(os.Getenv(binVariable), "mindlog")
			handler["args"] = []string{"hook", "claude-code", "--home", a.home + "/my data"}
		}
	})

	a.addDiscount()
	a.expectDiscountLog()
	a.expectHealthy(a.name)
}
