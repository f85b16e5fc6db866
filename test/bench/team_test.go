package bench

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/testbox"
)

var sessions = flag.Int("sessions", 250, "the sessions of the smaller team history; the larger has ten times as many")

// The team's code is the Go distribution's own, which is real and repeats itself as real
// code does. A larger history has more copies of it, each with names of its own.
var packages = []string{"database/sql", "go/printer", "log/slog", "net", "net/http", "os"}

// ownName is a name that a copy changes. Short and lower-case ones, and so most stock
// lines, stay the same throughout the project.
var ownName = regexp.MustCompile(`\b[a-zA-Z][a-z0-9]*[A-Z]\w*|\b[a-z]{7,}\b`)

// block is a top-level declaration, with what is known of how it was written.
type block struct {
	text string
	// call is the tool call that wrote it, if any.
	call             string
	present, dropped bool
}

// sourceFile grows, in no order, to have all its blocks.
type sourceFile struct {
	path, finalPath string
	blocks          []block
}

func (f *sourceFile) text() string {
	var text strings.Builder
	for _, b := range f.blocks {
		if b.present {
			text.WriteString(b.text)
		}
	}
	return text.String()
}

// trueLine is a line and its author. It is ambiguous if an agent's dropped work had it too.
type trueLine struct {
	text, call string
	ambiguous  bool
}

func (f *sourceFile) truth() (lines []trueLine) {
	for _, b := range f.blocks {
		for text := range strings.Lines(b.text) {
			if b.present {
				lines = append(lines, trueLine{text, b.call, b.dropped})
			}
		}
	}
	return lines
}

// team plays sessions whose edits are known only from transcripts, with the gaps,
// drafts, dropped branches, moves and renames that real ones have.
type team struct {
	box    *testbox.Box
	random *rand.Rand
	repo   string
	files  []*sourceFile
}

func playTeam(box *testbox.Box, size int) *team {
	t := &team{box: box, random: rand.New(rand.NewPCG(1, 1))}
	root := strings.TrimSpace(box.Sh(box.Home, "go env GOROOT"))
	for part := range size {
		for _, name := range packages {
			paths, _ := filepath.Glob(filepath.Join(root, "src", name, "*.go")) // the pattern is well formed
			for _, path := range paths {
				t.addFile(fmt.Sprintf("part%d/%s/%s", part, name, filepath.Base(path)), box.ReadFile(path), part)
			}
		}
	}

	start := map[string]string{}
	for _, file := range t.files {
		start[file.path] = file.text()
	}
	t.repo = box.Repo("shop", start)
	for n := range size * *sessions {
		t.playSession(n)
	}
	return t
}

func (t *team) addFile(path, source string, part int) {
	if part > 0 {
		source = ownName.ReplaceAllString(source, fmt.Sprint("${0}", part))
	}
	texts := strings.SplitAfter(source, "\n}\n\n")
	if len(texts) < 10 || len(texts) > 200 {
		return
	}

	file := &sourceFile{path: path, finalPath: path}
	if t.random.IntN(10) == 0 {
		file.path = strings.TrimSuffix(path, ".go") + "_before.go"
	}
	for i, text := range texts {
		file.blocks = append(file.blocks, block{text: text, present: i == 0 || t.random.IntN(5) == 0})
	}
	t.files = append(t.files, file)
}

// pickFile favours the files that lack the most.
func (t *team) pickFile() *sourceFile {
	const mostBlocks = 200
	for {
		file := t.files[t.random.IntN(len(t.files))]
		at := t.random.IntN(mostBlocks)
		if at == 0 || at < len(file.blocks) && !file.blocks[at].present {
			return file
		}
	}
}

func (t *team) playSession(n int) {
	s := t.box.PastSession(t.repo).Prompt(fmt.Sprintf("Do task %d.", n))
	files := []*sourceFile{t.pickFile(), t.pickFile(), t.pickFile()}
	for range 14 {
		t.playStep(s, files[t.random.IntN(len(files))], files[t.random.IntN(len(files))])
	}
	s.Stop("Done.")

	for _, file := range files {
		if file.path != file.finalPath && t.random.IntN(2) == 0 {
			t.remove(file.path)
			file.path = file.finalPath
			t.save(file)
		}
	}
	t.box.Sh(t.repo, "git add -A && git -c gc.autoDetach=false commit -q --allow-empty -m Work")
}

func (t *team) playStep(s *testbox.Session, file, other *sourceFile) {
	var at int
	for _, at = range t.random.Perm(len(file.blocks)) {
		if !file.blocks[at].present {
			break
		}
	}
	b := &file.blocks[at]
	if b.present {
		return
	}
	s.Read(file.path)
	s.Think("Next comes " + b.text[:min(len(b.text), 600)])

	chance := t.random.IntN(20)
	b.present = true
	switch {
	case chance < 4: // a person writes it, or a session that was not kept
	case chance < 5 && other != file: // a person moves it here
		b.call = t.edit(s, other, other.text()+b.text)
		t.save(other)
	case chance < 16:
		b.call = t.edit(s, file, file.text())
		if chance < 10 { // a remark that it takes back
			t.edit(s, file, strings.Replace(file.text(), b.text, b.text+"// TODO: "+b.call+"\n", 1))
			t.edit(s, file, file.text())
		}
	default: // on a branch that is dropped, in this file or in a new one
		if chance < 19 {
			t.edit(s, file, file.text())
		} else {
			draft := strings.TrimSuffix(file.path, ".go") + fmt.Sprintf("_%d.go", at)
			s.Write(draft, b.text)
			t.remove(draft)
		}
		b.present = false
		b.dropped = true
	}
	t.save(file)
}

func (t *team) edit(s *testbox.Session, file *sourceFile, text string) (call string) {
	before := t.box.ReadFile(filepath.Join(t.repo, file.path))
	same := 0
	for same < min(len(before), len(text)) && before[same] == text[same] {
		same++
	}
	end := 0
	for same+end < min(len(before), len(text)) && before[len(before)-1-end] == text[len(text)-1-end] {
		end++
	}

	// The replaced string grows until it occurs just once.
	for margin := 40; ; margin *= 2 {
		lo := max(0, same-margin)
		rest := max(0, end-margin)
		old := before[lo : len(before)-rest]
		if utf8.ValidString(old) && strings.Index(before, old) == lo && strings.Count(before, old) == 1 {
			return s.Edit(file.path, old, text[lo:len(text)-rest])
		}
	}
}

func (t *team) save(file *sourceFile) { t.box.WriteFile(filepath.Join(t.repo, file.path), file.text()) }

func (t *team) remove(path string) {
	if err := os.Remove(filepath.Join(t.repo, path)); err != nil {
		t.box.T.Fatal(err)
	}
}
