// Package manual holds the docs to the product: it runs the commands that they show,
// and follows their links.
package manual

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
)

var update = flag.Bool("update", false, "write the commands' output into the manual and the README")

func TestMain(m *testing.M) { testbox.Main(m) }

const root = "../.."

// example matches a fenced block of one command and what it prints.
var example = regexp.MustCompile("(?ms)^```console\n\\$ ([^\n]*)\n(.*?)^```$")

// varying matches what differs from run to run: dates, times, ids, hashes, ports and sizes.
var varying = regexp.MustCompile(`(?:[A-Z][a-z]{2} )?\d{1,2} [A-Z][a-z]{2} \d{4}|\d{4}-\d\d-\d\d|\d\d:\d\d(?::\d\d)?|` +
	`\b[a-z2-7]{16}\b|\b[0-9a-f]{7,40}(?:-[0-9a-f]{4,12})*\b|127\.0\.0\.1:\d+|pid \d+|[\d.]+ ?(?:[kKM]B|m?s)\b`)

// gist is output without what varies, and without the padding that depends on it.
func gist(output string) string {
	return strings.Join(strings.Fields(varying.ReplaceAllString(output, "*")), " ")
}

// reader is someone who types the manual's commands in the shop.
type reader struct {
	box *testbox.Box
	dir string
}

func newReader(t *testing.T) reader {
	if runtime.GOOS != "linux" {
		t.Skip("the manual shows Linux's paths")
	}

	box := testbox.New(t)
	box.Data = filepath.Join(box.Home, ".local", "share", "mindlog")
	box.Env = []string{"MINDLOG_HOME=", "PATH=" + box.Bin + ":/usr/bin:/bin"}
	return reader{box: box, dir: newShop(box)}
}

// follow runs each example in text, and returns the text with the outputs as they now are.
func (r reader) follow(t *testing.T, text string) string {
	t.Helper()
	asShown := strings.NewReplacer(r.box.Home, "/home/dev", r.box.Bin, "/home/dev/.local/libexec/mindlog")

	return example.ReplaceAllStringFunc(text, func(block string) string {
		parts := example.FindStringSubmatch(block)
		command := parts[1]
		shown := parts[2]

		output := asShown.Replace(r.box.Sh(r.dir, "exec 2>&1; "+command))
		if gist(output) == gist(shown) {
			return block
		}
		if !*update {
			t.Errorf("%s prints\n%s\nbut the page shows\n%s\n\"make docs\" rewrites it", command, output, shown)
		}
		return "```console\n$ " + command + "\n" + output + "```"
	})
}

func (r reader) rewrite(t *testing.T, path, text string) {
	if !*update {
		return
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestTheManualShowsRealOutput(t *testing.T) {
	r := newReader(t)
	path := filepath.Join(root, "docs", "manual.md")

	sections := strings.Split(r.box.ReadFile(path), "\n## ")
	for i := 1; i < len(sections); i++ {
		title, body, _ := strings.Cut(sections[i], "\n\n")
		if !strings.HasPrefix(body, "```console\n$ ") {
			t.Errorf("%q does not begin with a command and its output", title)
		}

		t.Run(title, func(t *testing.T) {
			if strings.Contains(body, "$TEAM_DB") {
				r.box.Env = append(r.box.Env, "TEAM_DB="+testbox.StartPostgres(t).URL("admin", "postgres"))
			}
			sections[i] = r.follow(t, sections[i])
		})
		if i == 1 {
			workOn(r.box, r.dir) // the first section has run init
		}
	}
	r.rewrite(t, path, strings.Join(sections, "\n## "))
}

func TestTheReadmeShowsRealOutput(t *testing.T) {
	r := newReader(t)
	r.box.Run(r.dir, "import")
	workOn(r.box, r.dir)

	path := filepath.Join(root, "README.md")
	readme := r.box.ReadFile(path)
	if !example.MatchString(readme) {
		t.Fatal("the README has no example")
	}
	r.rewrite(t, path, r.follow(t, readme))
}
