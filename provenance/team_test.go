package provenance_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/provenance"
)

// team plays the history of a team's repository: many files of functions that are much
// alike, and all that happens to them at once. Its lines carry their authors.
type team struct {
	*story
	random *rand.Rand
	model  map[string][]function
	serial int
}

type function []modelLine

var stockPassages = []string{
	setUp,
	"\tif err != nil {\n\t\treturn err\n\t}\n",
	"\tctx, cancel := context.WithTimeout(context.Background(), patience)\n\tdefer cancel()\n",
	"\tfor _, item := range items {\n\t\ttotal += item.Price\n\t}\n",
	"\tmu.Lock()\n\tdefer mu.Unlock()\n",
}

func (w *team) ownLine() string {
	w.serial++
	return fmt.Sprintf("\tresult%d := computeValue(%d, options)\n", w.serial, w.random.IntN(1000))
}

func (w *team) newFunction() (f function) {
	text := fmt.Sprintf("func Step%d(t *testing.T) error {\n", w.serial)
	for range 1 + w.random.IntN(3) {
		text += stockPassages[w.random.IntN(len(stockPassages))] + w.ownLine()
	}
	text += []string{"\treturn nil\n", fmt.Sprintf("\treturn finish%d()\n", w.serial)}[w.random.IntN(2)]
	for line := range strings.Lines(text + "}\n\n") {
		f = append(f, modelLine{text: line})
	}
	return f
}

// by gives an author the lines that have none.
func (f function) by(author string) function {
	f = slices.Clone(f)
	for i := range f {
		if f[i].author == "" {
			f[i].author = author
		}
	}
	return f
}

// write saves a file. The host reports an agent's edit whole or as hunks, as it pleases.
func (w *team) write(author, path string, functions []function) {
	w.model[path] = functions
	var text strings.Builder
	for _, l := range slices.Concat(functions...) {
		text.WriteString(l.text)
	}
	if author == "-" {
		w.save(path, text.String())
		return
	}
	w.detail = []detail{wholeFiles, numberedHunks, numberedHunks}[w.random.IntN(3)]
	w.agentWrites(author, path, text.String())
}

func (w *team) replace(author, path string, lo, hi int, with ...function) {
	w.write(author, path, slices.Replace(slices.Clone(w.model[path]), lo, hi, with...))
}

func (w *team) anyFile() string {
	paths := slices.Sorted(maps.Keys(w.model))
	return paths[w.random.IntN(len(paths))]
}

func (w *team) step(n int) {
	w.newTurn()
	w.session = fmt.Sprint("session", n/6)
	agent := fmt.Sprint("e", n)
	author := []string{agent, agent, "-"}[w.random.IntN(3)]
	path := w.anyFile()
	at := w.random.IntN(len(w.model[path]))
	old := w.model[path][at]
	own := slices.IndexFunc(old, func(l modelLine) bool { return strings.Contains(l.text, "result") })

	switch kind := w.random.IntN(20); {
	case kind < 5:
		w.replace(author, path, at, at, w.newFunction().by(author))
	case kind < 8: // a draft, and then the rest
		f := w.newFunction().by(agent)
		w.replace(agent, path, at, at, f)
		w.replace(agent+"b", path, at, at+1, slices.Insert(slices.Clone(f), len(f)-3, modelLine{text: w.ownLine(), author: agent + "b"}))
	case kind < 10:
		w.replace(author, path, at, at+1, slices.Replace(slices.Clone(old), own, own+1, modelLine{text: w.ownLine(), author: author}))
	case kind < 13: // on a branch that is dropped, and perhaps written again
		f := w.newFunction()
		w.replace(agent, path, at, at, f.by(agent))
		w.replace("-", path, at, at+1)
		if kind == 12 {
			w.replace(agent+"b", path, at, at, f.by(agent+"b"))
		}
	case kind < 14: // a file of drafts that is thrown away
		w.write(agent, "draft.go", []function{w.newFunction(), w.newFunction()})
		delete(w.model, "draft.go")
		delete(w.files, "draft.go")
	case len(w.model[path]) < 4:
	case kind < 15:
		w.replace(author, path, at, at+1)
	case kind < 18:
		w.replace(author, path, at, at+1)
		to := w.anyFile()
		at = w.random.IntN(len(w.model[to]))
		w.replace(secondCall(author), to, at, at, old)
	default:
		to := fmt.Sprintf("renamed%d.go", n)
		w.model[to] = w.model[path]
		delete(w.model, path)
		if author == "-" || kind == 18 {
			w.personRenames(path, to)
		} else {
			w.agentRenames(author, path, to)
		}
	}
}

func playTeam(t *testing.T, seed uint64) *team {
	w := &team{story: newStory(t, wholeFiles, nil), random: rand.New(rand.NewPCG(seed, 1)), model: map[string][]function{}}
	for n := range 8 {
		var functions []function
		for range 5 {
			functions = append(functions, w.newFunction().by("-"))
		}
		w.write("-", fmt.Sprintf("file%d.go", n), functions)
	}
	for n := range 80 {
		w.step(n)
	}
	return w
}

func TestATeamsHistories(t *testing.T) {
	t.Parallel()
	var lines, written, credited, wrong int
	for seed := range *seeds / 5 {
		w := playTeam(t, seed)
		for path, functions := range w.model {
			model := slices.Concat(functions...)
			for i, origin := range w.origins(path) {
				if len(strings.TrimSpace(model[i].text)) <= 3 {
					continue // a bracket is as much its neighbour's
				}
				lines++
				if model[i].author != "-" {
					written++
				}
				switch {
				case origin.Kind != provenance.Agent:
				case label(origin) == model[i].author:
					credited++
				default:
					wrong++
					t.Logf("seed %d: %s:%d %q is credited to %s, not %s", seed, path, i+1, model[i].text, label(origin), model[i].author)
				}
			}
		}
	}

	t.Logf("of %d lines, %d are credited wrongly; of %d by agents, %d rightly", lines, wrong, written, credited)
	if 1000*wrong > lines || 100*(written-credited) > written {
		t.Error("more than 1 line in 1,000 has a wrong author, or more than 1 in 100 of the agents' is missed")
	}
}
