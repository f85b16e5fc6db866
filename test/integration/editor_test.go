package integration

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
)

// hoverScript starts the server as docs/reference/editors.md does, types above the agent's line
// without saving, and prints the hovers of that line and of a typed one.
const hoverScript = `
local config = { name = "mindlog", cmd = { vim.env.MINDLOG_PROGRAM, "lsp" } }
local id = vim.lsp.start and vim.lsp.start(config) or vim.lsp.start_client(config)
vim.lsp.buf_attach_client(0, id)
assert(vim.wait(30000, function() return (vim.lsp.get_client_by_id(id) or {}).initialized end))

vim.api.nvim_buf_set_lines(0, 0, 0, false, { "// Typed 😀", "// Typed too" })
vim.api.nvim_buf_set_text(0, 0, #"// Typed 😀", 0, #"// Typed 😀", { "", "// And more" })
for _, line in ipairs({ 8, 5, 1 }) do
  local params = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = line, character = 0 } }
  local result = vim.lsp.buf_request_sync(0, "textDocument/hover", params, 30000)[id].result
  io.stdout:write(result and result.contents.value or "nothing", "\n=====\n")
end
`

func TestNeovimShowsWhyALineOfItsBufferIsThere(t *testing.T) {
	if _, err := exec.LookPath("nvim"); err != nil {
		t.Skip("needs Neovim")
	}
	s := newStory(t)
	s.agent.Say("The taxRate is 19 because <b>Germany</b> charges that: see [law](x).")
	s.addsTax()
	s.agent.Bash(`go() { printf 'ok  \tshop\t0.01s\n'; }; go test ./...`)
	s.agent.Stop("Done.")
	s.why("taxRate") // the daemon has caught up, so no hover runs out of patience

	script := filepath.Join(s.Home, "hover.lua")
	s.WriteFile(script, hoverScript)
	program := s.Command(s.dir, "mindlog").Path
	hovers := strings.Split(s.Sh(s.dir, "MINDLOG_PROGRAM="+program+" nvim --clean --headless -n cart.go -c 'luafile "+script+"' -c 'qa!' </dev/null"), "\n=====\n")

	if len(hovers) != 4 || hovers[1] != "nothing" || hovers[2] != "nothing" {
		t.Fatalf("the hovers are %q", hovers)
	}
	whyHolds(t, hovers[0], `because \<b>Germany\</b> charges that: see \[law\](x)`, "**request** Add sales tax.", "check passed", "`mindlog show ")
}

func TestCommandsTakeWhatGitUsersType(t *testing.T) {
	s := newStory(t)
	s.editsCart("tax", "const decimals = 2\n", "const decimals = 2\n\nfunc Tax() int {\n\treturn 19\n}\n")
	s.agent.Stop("Done.")

	for _, place := range []string{"cart.go#L8", "cart.go#L7-L9", "cart.go:8:2", "cart.go:Tax"} {
		whyHolds(t, s.Run(s.dir, "why", place), "Add sales tax.")
	}
	for _, lines := range []string{"7,8", "7,+2"} {
		blame := s.Run(s.dir, "blame", "-L", lines, "cart.go")
		if whyHolds(t, blame, "return 19", "2 lines: 2 by agents, 0 outside"); strings.Contains(blame, "decimals") {
			t.Errorf("-L %s shows\n%s", lines, blame)
		}
	}
	whyHolds(t, s.Try(s.dir, "", "blame", "-L", "70,80", "cart.go").Stderr, "has 9 lines")

	whyHolds(t, s.Run(s.dir, "show", s.why("return 19").ID), "+\treturn 19")
	whyHolds(t, s.Run(s.dir, "show", s.agent.ID[:8]), "Add sales tax.", "Done.")
	whyHolds(t, s.Try(s.dir, "", "show", "nosuch").Stderr, `has the id "nosuch"`)
}

func TestLongAnswersArePagedOnATerminal(t *testing.T) {
	if _, err := exec.LookPath("script"); err != nil {
		t.Skip("needs script, for a terminal")
	}
	s := newStory(t)
	s.agent.Stop("Done.")
	onTerminal := func(rows, command string) testbox.Result {
		return s.TrySh(s.dir, `script -qec "stty rows `+rows+` cols 80; `+strings.Replace(command, "mindlog", s.Command(s.dir, "mindlog").Path, 1)+`" /dev/null </dev/null`)
	}

	const marking = "PAGER='sed s/^/paged:/' "
	for _, c := range []struct {
		rows, command string
		paged         bool
	}{
		{"2", marking + "mindlog log", true},
		{"50", marking + "mindlog log", false},
		{"2", marking + "mindlog log --no-pager", false},
		{"2", marking + "MINDLOG_PAGER= mindlog log", false},
		{"2", "PAGER=no-such-pager mindlog log", false},
	} {
		if shown := onTerminal(c.rows, c.command).Stdout; !strings.Contains(shown, "Done.") || strings.Contains(shown, "paged:") != c.paged {
			t.Errorf("%s rows, %s:\n%s", c.rows, c.command, shown)
		}
	}
}
