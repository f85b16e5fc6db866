// Package layout holds the module to the rules of docs/architecture.md.
package layout

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/mindlog/mindlog/"

// layers lists the packages from the top. One may import its own layer and those
// below. A name stands for its subpackages too, unless they are listed.
var layers = [][]string{
	{"cmd", "test", "packaging", "internal/testbox"},
	{"tools", "internal/cli", "internal/web", "internal/lsp"},
	{"internal/setup", "internal/demo", "internal/hook", "internal/daemon"},
	{"internal/team", "internal/rpc"},
	{"internal/ingest", "internal/query"},
	{"internal/recall"},
	{"internal/turns", "internal/fixes", "internal/sessions", "internal/reasons", "internal/change", "internal/blame"},
	{"internal/checks/checklog", "internal/shelledit", "internal/project", "internal/bench"},
	{"capture"},
	{"internal/api"},
	{"provenance", "compaction", "followthrough"},
	{"store"},
	{"store/projection", "internal/search", "internal/config", "internal/home", "internal/backup", "internal/forget", "internal/withhold", "internal/git"},
	{"internal/checks", "internal/commits", "internal/shell", "internal/prompt"},
	{"store/spool", "store/event", "internal/conf"},
	{"internal/jsonl", "internal/disk", "internal/render", "internal/version", "internal/crashpoint"},
	{"internal/text", "internal/paths"},
}

// pure is what an analyser may import besides its own subpackages.
var pure = []string{"store/event", "internal/checks", "internal/shell", "internal/prompt", "internal/text", "internal/paths"}

// owners names the only packages that may import a library.
var owners = map[string]string{
	"github.com/dgraph-io/badger": "store",
	"github.com/mark3labs/mcp-go": "tools",
	"github.com/jackc/pgx":        "internal/team",
	"modernc.org/sqlite":          "internal/ingest",
}

func within(path, parent string) bool { return path == parent || strings.HasPrefix(path, parent+"/") }

func withinAny(path string, parents []string) bool {
	return slices.ContainsFunc(parents, func(parent string) bool { return within(path, parent) })
}

func layerOf(t *testing.T, path string) int {
	layer, longest := -1, 0
	for i, names := range layers {
		for _, name := range names {
			if within(path, name) && len(name) > longest {
				layer, longest = i, len(name)
			}
		}
	}
	if layer < 0 {
		t.Errorf("%s has no layer", path)
	}
	return layer
}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	output, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

func TestImportsPointDown(t *testing.T) {
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...") {
		fields := strings.Fields(line)
		from := strings.TrimPrefix(fields[0], module)
		top, _, _ := strings.Cut(from, "/")
		isAnalyser := slices.Contains([]string{"provenance", "compaction", "followthrough"}, top)
		for _, imported := range fields[1:] {
			to, ours := strings.CutPrefix(imported, module)
			if ours && layerOf(t, to) < layerOf(t, from) {
				t.Errorf("%s imports %s, which is above it", from, to)
			}
			if ours && isAnalyser && !withinAny(to, pure) && !within(to, top) {
				t.Errorf("the analyser %s imports %s", from, to)
			}
			for library, owner := range owners {
				if within(imported, library) && !within(from, owner) && !within(from, "test") && from != "internal/testbox" {
					t.Errorf("%s imports %s, which belongs to %s", from, imported, owner)
				}
			}
		}
	}
}

// Each of these would add to the start of every hook.
func TestTheHookLinksNothingHeavy(t *testing.T) {
	heavy := []string{"net/http", "html/template", "crypto/tls", "github.com/dgraph-io", "github.com/mark3labs", "github.com/jackc",
		"github.com/betterleaks", "github.com/sergi", "github.com/klauspost", "mvdan.cc", "modernc.org"}
	for _, linked := range goList(t, "-deps", module+"cmd/mindlog") {
		if withinAny(linked, heavy) {
			t.Errorf("mindlog links %s", linked)
		}
	}
}
