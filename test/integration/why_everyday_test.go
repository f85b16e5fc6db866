package integration

import (
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

const levy = "func Levy(amount int, region Region) int {\n\trate := region.RateInBasisPoints()\n\treturn amount * rate / 10000\n}\n"

// Each case starts after the edit "levy" has appended that function to cart.go.
// A step is a label and a command: "-" is the person, and a label that begins
// with "+" runs in a new session. Every step is a turn of its own.
func TestEverydaySituations(t *testing.T) {
	t.Parallel()
	const (
		cut    = "sed -i '/^func Levy/,$d' cart.go"
		paste  = "sed -n '/^func Levy/,$p' cart.go > levy.go"
		commit = "git add -A && git commit -qm Work"
	)
	for _, c := range []struct {
		name  string
		steps [][2]string
		// want is the authors of the lines that hold "Levy(", "rate :=" and "10000".
		file, want string
	}{
		{"split off by one command", [][2]string{{"split", paste + " && " + cut}}, "levy.go", "levy levy levy"},
		{"split off by two sessions", [][2]string{{"+paste", paste}, {"+cut", cut}}, "levy.go", "levy levy levy"},
		{"pasted by the person, cut by the agent", [][2]string{{"-", paste}, {"cut", cut}}, "levy.go", "levy levy levy"},
		{"moved through a file outside the project", [][2]string{{"cut", "tail -4 cart.go > ../held && " + cut}, {"paste", "cat ../held > levy.go"}}, "levy.go", "levy levy levy"},
		{"two files joined", [][2]string{{"join", "(echo '// All of it.'; cat cart.go) > all.go && rm cart.go"}}, "all.go", "levy levy levy"},
		{"folder renamed twice", [][2]string{{"in", "mkdir a && mv cart.go a"}, {"-", "mv a b"}, {"up", "sed -i s/10000/100000/ b/cart.go"}, {"-", "mv b c"}}, "c/cart.go", "levy levy up"},
		{"renamed in case alone", [][2]string{{"-", "git mv cart.go Cart.go"}}, "Cart.go", "levy levy levy"},
		{"renamed and converted by the person", [][2]string{{"-", `sed 's/\t/  /; s/$/\r/' cart.go > 'le panier.go' && rm cart.go`}}, "le panier.go", "levy levy levy"},
		{"byte order mark and CRLF", [][2]string{{"dos", `sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' cart.go`}}, "cart.go", "levy levy levy"},
		{"indented into a block", [][2]string{{"wrap", `sed -i '/^func Levy/,$s/^/\t/; /func Levy/i namespace tax {' cart.go && echo '}' >> cart.go`}}, "cart.go", "levy levy levy"},
		{"commented out and in by the person", [][2]string{{"-", "sed -i '6,$s|^|// |' cart.go"}, {"usd", "sed -i s/EUR/USD/ cart.go"}, {"-", "sed -i 's|^// ||' cart.go"}}, "cart.go", "levy levy levy"},
		{"deleted and restored by git", [][2]string{{"-", commit}, {"rm", "rm cart.go"}, {"restore", "git checkout cart.go"}}, "cart.go", "levy levy levy"},
		{"restored by git show", [][2]string{{"-", commit}, {"cut", cut}, {"restore", "git show HEAD:cart.go > cart.go"}}, "cart.go", "levy levy levy"},
		{"stashed and popped on another branch", [][2]string{{"stash", "git stash && git checkout -qb other"}, {"-", "sed -i s/shop/store/ cart.go && " + commit}, {"+pop", "git stash pop"}}, "cart.go", "levy levy levy"},
		{"rebased onto a rename", [][2]string{{"-", commit + " && git checkout -qb moved HEAD~ && git mv cart.go basket.go && git commit -qm Move && git checkout -q main"}, {"rebase", "git rebase -q moved"}}, "basket.go", "levy levy levy"},
		{"a change reverted by git", [][2]string{{"-", commit}, {"+up", "sed -i s/10000/100/ cart.go && " + commit}, {"revert", "git revert --no-edit HEAD"}}, "cart.go", "levy levy levy"},
		{"changed within a line by each", [][2]string{{"-", "sed -i s/InBasisPoints/Now/ cart.go"}, {"+up", "sed -i s/10000/100000/ cart.go"}}, "cart.go", "levy - up"},
		{"rewritten whole by another session", [][2]string{{"+again", "sed s/10000/100000/ cart.go > next && mv next cart.go"}}, "cart.go", "levy levy again"},
		{"edited through a link to the file", [][2]string{{"-", "ln -s cart.go link.go"}, {"up", "sed -i --follow-symlinks s/10000/100000/ link.go"}}, "cart.go", "levy levy up"},
		{"a person's backup deleted", [][2]string{{"-", "cp cart.go cart.orig"}, {"tidy", "rm cart.orig"}}, "cart.go", "levy levy levy"},
		{"the agent's backup deleted by another session", [][2]string{{"save", "cp cart.go cart.orig"}, {"+tidy", "rm cart.orig"}}, "cart.go", "levy levy levy"},
		{"a backup by sed deleted", [][2]string{{"up", "sed -i.bak s/10000/100000/ cart.go"}, {"tidy", "rm cart.go.bak"}}, "cart.go", "levy levy up"},
		{"a copy emptied by another session", [][2]string{{"-", "cp cart.go bill.go"}, {"+trim", "sed -i '6,$d' bill.go"}}, "cart.go", "levy levy levy"},
		{"a copy trimmed by the same session", [][2]string{{"-", "cp cart.go bill.go"}, {"trim", "sed -i '6,$d' bill.go"}}, "cart.go", "levy levy levy"},
		{"a person's backup put back", [][2]string{{"-", "cp cart.go ../kept"}, {"up", "sed -i s/10000/1/ cart.go"}, {"-", "cp ../kept cart.go"}}, "cart.go", "levy levy levy"},
		{"copied, and the original deleted by the person", [][2]string{{"copy", "cp cart.go basket.go"}, {"-", "rm cart.go"}}, "basket.go", "levy levy levy"},
		{"copied, and the original deleted by another session", [][2]string{{"copy", "cp cart.go basket.go"}, {"+rm", "rm cart.go"}}, "basket.go", "levy levy levy"},
		{"renamed over another file", [][2]string{{"other", "echo 'type Bill struct{ Cents int }' > bill.go"}, {"-", "mv cart.go bill.go"}}, "bill.go", "levy levy levy"},
		{"moved to the top by another session", [][2]string{{"+top", "(tail -4 cart.go; head -5 cart.go) > ../next && cat ../next > cart.go"}}, "cart.go", "levy levy levy"},
		{"joined into one line and broken again", [][2]string{{"-", `sed -i '7{N;s/\n/ /}' cart.go`}, {"break", `sed -i 's/) *\treturn/)\n\treturn/' cart.go`}}, "cart.go", "levy levy levy"},
		{"out of the project and back", [][2]string{{"out", "mv cart.go .."}, {"in", "mv ../cart.go ."}}, "cart.go", "levy levy levy"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStory(t)
			s.editsCart("levy", "const decimals = 2\n", "const decimals = 2\n"+levy)
			for _, step := range c.steps {
				s.agent.Stop("Done.")
				label, isNew := strings.CutPrefix(step[0], "+")
				if isNew {
					s.workIn(s.dir)
				}
				if label == "-" {
					s.person(step[1])
				} else {
					s.agent.Prompt("Take the next step of the work.")
					s.runs(label, step[1])
				}
			}
			client := s.MCP(s.dir)
			var authors []string
			for _, text := range []string{"Levy(", "rate :=", "10000"} {
				answer := testbox.Call[api.Why](client, "why_line", testbox.Object{"path": c.file, "text": text})
				if len(answer.Spans) != 1 || answer.Spans[0].StartLine == 0 {
					t.Fatalf("%q gives %+v", text, answer)
				}
				author := map[string]string{api.OriginOutside: "-", api.OriginUncertain: "?"}[answer.Spans[0].Origin]
				if author == "" {
					author = s.labels[answer.Edits[0].ToolCallID]
				}
				authors = append(authors, author)
			}
			whyEqual(t, "the list of authors", strings.Join(authors, " "), c.want)
		})
	}
}
