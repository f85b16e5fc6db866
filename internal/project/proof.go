package project

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Work is what one session from elsewhere did to one file.
type Work struct {
	// Path is where the file was, as a real path.
	Path string
	// Edits returns them with their contents, oldest first.
	Edits func() []*event.Edit
}

// Match says that a folder from elsewhere is a checkout here.
type Match struct{ From, To string }

// Prover looks for the checkout that sessions from elsewhere worked on. Close it.
type Prover struct{ candidates []*candidate }

type candidate struct {
	root    string
	top     map[string]bool // the names in root
	objects *git.Objects
	first   func() string // its first commit
}

// NewProver returns a prover for checkouts of different projects.
func NewProver(ctx context.Context, roots []string) *Prover {
	p := &Prover{}
	for _, root := range roots {
		c := &candidate{root: root, top: map[string]bool{}, objects: git.NewObjects(ctx, root)}
		c.first = sync.OnceValue(func() string { return rootCommit(ctx, git.CommonDir(git.Dir(root))) })
		entries, _ := os.ReadDir(root) // without any, nothing matches
		for _, entry := range entries {
			c.top[entry.Name()] = true
		}
		p.candidates = append(p.candidates, c)
	}
	return p
}

// Close ends the prover's git processes.
func (p *Prover) Close() {
	for _, c := range p.candidates {
		c.objects.Close()
	}
}

// Prove finds the one checkout that some of a folder's sessions are proved to have
// worked on. A container may have every project at /workspace, so such a short path
// is not placed if as many sessions plainly worked on something else. Likely is the
// best guess, for a person to confirm.
func (p *Prover) Prove(sessions [][]Work) (proved, likely Match) {
	proofs := map[Match]int{}
	hints := map[Match]int{}
	for _, c := range p.candidates {
		for _, session := range sessions {
			for from, found := range c.weigh(session) {
				match := Match{from, c.root}
				hints[match] += found.continued + found.created + found.started
				if path.Base(filepath.ToSlash(from)) == filepath.Base(c.root) {
					hints[match]++
				}
				if hints[match] > hints[likely] {
					likely = match
				}
				if found.proves(session, match) {
					proofs[match]++
				}
			}
		}
	}

	for match, count := range proofs {
		if proved.To != "" && proved.To != match.To {
			return Match{}, likely
		}
		if count > proofs[proved] || count == proofs[proved] && len(match.From) < len(proved.From) {
			proved = match
		}
	}
	strangers := 0
	for _, session := range sessions {
		if proved.To != "" && strings.Count(proved.From, "/") <= 2 && isStranger(session, proved) {
			strangers++
		}
	}
	if strangers >= proofs[proved] {
		return Match{}, likely
	}

	if top, checkout := git.AgentWorktree(proved.From); top == proved.From {
		proved.From = checkout
	}
	return proved, likely
}

// isStranger reports whether a session changed several files, and the checkout has none of them.
func isStranger(session []Work, match Match) bool {
	changed := 0
	for _, work := range session {
		rel, inside := paths.Rel(match.From, work.Path)
		if !inside || isCommon(rel) {
			continue
		}
		if _, err := os.Lstat(filepath.Join(match.To, rel)); err == nil {
			return false
		}
		if work.Edits()[0].Op != event.Create {
			changed++
		}
	}
	return changed > 1
}

// evidence counts a session's files by what a checkout has of them.
type evidence struct {
	// continued files have both the lines that the session found and those that it wrote.
	continued int
	// created files are the session's own, and are there.
	created int
	// started files were committed just as the session found them, and started later
	// ones not in the first commit, which may be a template's.
	started, startedLater int
}

func (e evidence) proves(session []Work, match Match) bool {
	files := 0
	for _, work := range session {
		if rel, inside := paths.Rel(match.From, work.Path); inside && !isCommon(rel) {
			files++
		}
	}
	sameName := strings.Contains(strings.ToLower(match.From), strings.ToLower(filepath.Base(match.To)))

	agreeing := e.continued + e.created
	return e.continued > 0 && 3*agreeing >= files ||
		2*agreeing > files ||
		2*(agreeing+e.started) >= files && (e.started > 0 && sameName || e.startedLater > 1)
}

// weigh compares a session's files with the checkout's, for each folder that may have been its root.
func (c *candidate) weigh(session []Work) map[string]evidence {
	found := map[string]evidence{}
	for _, work := range session {
		parts := strings.Split(filepath.ToSlash(work.Path), "/")
		for i := 2; i < len(parts); i++ {
			rel := path.Join(parts[i:]...)
			if !c.top[parts[i]] || isCommon(rel) {
				continue
			}
			info, err := os.Lstat(filepath.Join(c.root, rel))
			if err == nil && info.Mode().IsRegular() && info.Size() <= event.MaxFileSize {
				from := work.Path[:len(work.Path)-len(rel)-1]
				found[from] = c.compare(found[from], rel, work.Edits())
			}
		}
	}
	return found
}

// How many telling lines it takes: of a file as it was found, of a change, and of a new file.
const (
	fewestFound   = 3
	fewestChanged = 2
	fewestCreated = 8
)

func (c *candidate) compare(e evidence, rel string, edits []*event.Edit) evidence {
	content, _ := os.ReadFile(filepath.Join(c.root, rel)) // an unreadable file proves nothing
	today := tellingLines(string(text.Decode(content)))
	found, written := linesOf(edits)
	first := edits[0]
	last := edits[len(edits)-1]

	committed := c.blobOf(first.Before)
	enough := len(found) >= fewestFound || len(found) > 0 && len(found)+len(written) >= fewestFound+fewestChanged // a hunk shows few
	hasFound := enough && (committed != "" || mostlyIn(found, today))
	hasWritten := len(written) >= fewestChanged && (c.blobOf(last.After) != "" || mostlyIn(written, today))
	switch {
	case hasFound && hasWritten:
		e.continued++
	case hasWritten && first.Op == event.Create && len(written) >= fewestCreated:
		e.created++
	case len(found) >= fewestFound && committed != "":
		e.started++
		if c.objects.Blob(c.first()+":"+rel).ID != committed {
			e.startedLater++
		}
	}
	return e
}

// blobOf returns the id under which the repository has a content, if it does.
func (c *candidate) blobOf(content *event.Blob) string {
	if content == nil || content.Text == "" {
		return ""
	}
	for _, id := range git.BlobIDs(content.Text) {
		if c.objects.Blob(id).ID != "" {
			return id
		}
	}
	return ""
}

// linesOf returns the telling lines that edits found in their file, and those that they left in it.
func linesOf(edits []*event.Edit) (found, written map[string]bool) {
	found = map[string]bool{}
	written = map[string]bool{}
	if edits[0].Before != nil {
		found = tellingLines(edits[0].Before.Text)
	}
	for _, edit := range edits {
		if len(edit.Hunks) == 0 && edit.After != nil && (edit.Op == event.Create || edit.Before != nil && edit.Before.Text == "") {
			maps.Copy(written, tellingLines(edit.After.Text))
		}
		for _, hunk := range edit.Hunks {
			for _, marked := range hunk.Lines {
				line := strings.TrimSpace(marked[min(1, len(marked)):])
				switch {
				case !isTelling(line):
				case marked[0] == '+' && !found[line]:
					written[line] = true
				case marked[0] == '-':
					delete(written, line)
				case !written[line]:
					found[line] = true
				}
			}
		}
	}
	return found, written
}

func tellingLines(content string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		if isTelling(line) {
			lines[line] = true
		}
	}
	return lines
}

func isTelling(line string) bool {
	const shortest = 16
	return len(line) >= shortest && !strings.HasPrefix(line, "import ")
}

func mostlyIn(some, all map[string]bool) bool {
	shared := 0
	for line := range some {
		if all[line] {
			shared++
		}
	}
	return 3*shared >= 2*len(some)
}

// isCommon reports whether a file is of a sort that unrelated projects have alike.
func isCommon(rel string) bool {
	parts := strings.Split(strings.ToLower(rel), "/")
	isShared := func(part string) bool {
		return strings.HasPrefix(part, ".") || slices.Contains([]string{"node_modules", "third_party", "vendor"}, part)
	}
	return slices.ContainsFunc(parts, isShared) || text.ContainsAny(parts[len(parts)-1],
		"licen", "copying", "code_of_conduct", "agents.md", "claude.md", "-lock.", ".lock", "go.sum", "tsconfig", ".config.", "gradlew", "mvnw")
}
