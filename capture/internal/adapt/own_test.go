package adapt

import (
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

func TestOwnCallsAndNobodyElses(t *testing.T) {
	for _, c := range []struct {
		name, args string
		own        bool
	}{
		{"mcp__mindlog__file_history", `{}`, true},
		{"mcp__plugin_mindlog_mindlog__why_line", `{}`, true},
		{"mindlog-mindlog_read", `{}`, true},
		{"mcp__my_memory__why_line", `{}`, true},
		{"mcp_memory_why_line", `{}`, true},
		{"MCP:why_line", `{}`, true},
		{"memory_follow_through", `{}`, true},
		{"ReadMcpResourceTool", `{"server":"memory","uri":"mindlog://recent"}`, true},
		{"tool_call", `{"name":"mcp__mindlog__why_line","arguments":{}}`, true},
		{"CallMcpTool", `{"server":"mindlog","toolName":"file_history","arguments":{}}`, true},
		{"codemode", `{"code":"return await tools.mcp__mindlog__why_line({})"}`, true},

		{"mcp__forge__get_file_history", `{"path":"a.go"}`, false},
		{"forge_get_file_history", `{"path":"a.go"}`, false},
		{"forge-get_file_history", `{"path":"a.go"}`, false},
		{"mcp__forge__file_history", `{"repo":"shop","path":"a.go"}`, false},
		{"mcp__forge__file_history", `{"path":"a.go"}`, false},
		{"mcp__coach__plan_follow_through", `{}`, false},
		{"mcp__chat__profile_history", `{"path":"ann"}`, false},
		{"mcp__mindlog-docs__fetch_page", `{}`, false},
		{"CallMcpTool", `{"server":"forge","toolName":"get_file_history","arguments":{"path":"a.go"}}`, false},
		{"Skill", `{"name":"why_line"}`, false},
	} {
		if got := Describe(c.name, "", Value(c.args).Object(), "/shop").Class == event.Recall; got != c.own {
			t.Errorf("%s %s: own is %t", c.name, c.args, got)
		}
	}
}

func TestEveryWayToAskFromAShell(t *testing.T) {
	for command, asks := range map[string]bool{
		"mindlog follow-through status --project all":                                  true,
		"mindlog --project all log":                                                    true,
		"mindlog forget --project all --dry-run":                                       true,
		"npx -y mindlog@latest search tax":                                             true,
		"go run ./cmd/mindlog log":                                                     true,
		"MINDLOG_HOME=/x sudo -u ann mindlog.cmd log":                                  true,
		`echo '{"method":"tools/call","params":{"name":"mindlog_read"}}' | mcp-server`: true,
		`curl localhost:8080/mcp -d '{"params":{"uri":"mindlog://recent"}}'`:           true,
		"M=./mindlog; $M log":                                                          true,
		"$(which mindlog) log":                                                         true,
		"Mindlog.exe log":                                                              true,
		"go run -race ./cmd/mindlog log":                                               true,
		"strace -f mindlog log":                                                        true,
		`python3 -c "subprocess.run(['mindlog', 'log'])"`:                              true,
		"npx mcporter call mindlog.why_line path=a":                                    true,

		"timeout 5 git -C ~/mindlog log":       false,
		`notify --text "mindlog log is slow"`:  false,
		"mindlog log --help":                   false,
		"mcp-cli call forge/get_file_history":  false,
		"grep -r why_line cmd/mcp-server":      false,
		"mindlog status":                       false,
		"go test ./cmd/mindlog -run log":       false,
		`grep -r 'mindlog://' .`:               false,
		`curl localhost/mcp -d 'tools/call x'`: false,
	} {
		if mayAsk(command) != asks {
			t.Errorf("%s: asks is %t", command, !asks)
		}
	}
}
