package adapt

import (
	"testing"

	"github.com/mindlog/mindlog/capture"
)

func TestOnlyAnMCPToolThatMayWriteIsWatched(t *testing.T) {
	for _, c := range []struct{ tool, args, want string }{
		{"mcp__filesystem__write_file", `{"path":"/shop/it's.go","content":"x"}`, `tee -- '/shop/it'\''s.go'`},
		{"mcp__filesystem__move_file", `{"source":"a","destination":"b"}`, "mv a b"},
		{"mcp__serena__replace_symbol_body", `{"relative_path":"src\\a.py"}`, "tee -- src/a.py"},
		{"mcp__serena__rename_symbol", `{"relative_path":"a.py"}`, "tee -- a.py; mcp-tool"},
		{"mcp__serena__execute_shell_command", `{"command":"make"}`, "make"},
		{"mcp__jetbrains__replace_text_in_file", `{"pathInProject":"a.kt","projectPath":"/shop"}`, "tee -- a.kt"},
		{"mcp_ide_applyEdits", `{"files":["a","b"]}`, "tee -- a b"},
		{"MCP:apply_patch", `{"patch":"x"}`, "mcp-tool"},
		{"mcp__tools__search_and_replace", `{"path":"a"}`, "tee -- a"},
		{"mcp__text__patch_text_file_contents", `{"file_path":"a"}`, "tee -- a"},
		{"mcp__files__text_editor", `{"command":"str_replace","path":"a"}`, "tee -- a"},
		{"mcp__jetbrains__replace_selected_text", `{"text":"a"}`, "mcp-tool"},
		{"mcp__ide__executeCode", `{"code":"a"}`, "mcp-tool"},
		{"mcp__files__text_editor", `{"command":"view","path":"a"}`, ""},
		{"mcp__forge__create_or_update_file", `{"owner":"o","repo":"r","path":"a"}`, ""},
		{"mcp__filesystem__edit_file", `{"path":"a","dryRun":true}`, ""},
		{"mcp__filesystem__read_file", `{"path":"a"}`, ""},
		{"mcp__code-edit__get_symbols_overview", `{"relative_path":"a"}`, ""},
		{"mcp__forge__create_issue", `{"title":"a"}`, ""},
		{"mcp__chat__rename_channel", `{"name":"a"}`, ""},
		{"mcp__mindlog__mindlog_append", `{"path":"a"}`, ""},
		{"write_file", `{"path":"a"}`, ""},
	} {
		var signal capture.Signal
		watched := Watch(&signal, capture.ShellStarting, c.tool, Value(c.args).Object())
		if signal.Command != c.want || watched != (c.want != "") || watched != (signal.Phase == capture.ShellStarting && signal.Call != "") {
			t.Errorf("%s: got %+v, want the command %q", c.tool, signal, c.want)
		}
	}
}
