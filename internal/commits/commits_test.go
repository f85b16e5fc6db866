package commits

import (
	"slices"
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

func TestOf(t *testing.T) {
	const announced = "hook ran\n[tax 1a2b3c4] Add tax\n 1 file changed\n"
	whole := []Commit{{"1a2b3c4", "tax", "Add tax\n\nIt's rounded (once)."}}
	for name, c := range map[string]struct {
		command, output string
		status          event.Status
		want            []Commit
	}{
		"two paragraphs":     {`git add . && git commit -am "Add tax" --message="It's rounded (once)."`, announced, event.Completed, whole},
		"cat of a document":  {"git commit -m \"$(cat <<'END'\nAdd tax\n\nIt's rounded (once).\nEND\n)\"", announced, event.Completed, whole},
		"standard input":     {"git -C api -c a=b commit -F - <<END\nAdd tax\n\nIt's rounded (once).\nEND", announced, event.Completed, whole},
		"the push failed":    {"git commit -m'Add tax' && git push", announced, event.Failed, []Commit{{"1a2b3c4", "tax", "Add tax"}}},
		"only in the output": {"git commit --no-edit", "[detached HEAD 1a2b3c4] Merge\n", event.Completed, []Commit{{"1a2b3c4", "", "Merge"}}},
		"the first":          {`git commit -m "$MSG"`, "[main (root-commit) 1a2b3c4] Begin\r\n", event.Completed, []Commit{{"1a2b3c4", "main", "Begin"}}},
		"quiet":              {`bash -lc "git commit -qm 'Add tax'"`, "", event.Completed, []Commit{{Message: "Add tax"}}},
		"refused by a hook":  {"git commit -m 'Add tax'", "lint failed", event.Failed, nil},
		"nothing to commit":  {"git commit -m 'Add tax' || true", "nothing to commit, working tree clean", event.Completed, nil},
		"only mentioned":     {"echo git commit -m x; cat commit.log", announced, event.Completed, nil},
	} {
		if got := Of(c.command, c.output, c.status); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
