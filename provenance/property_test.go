package provenance_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/provenance"
)

var seeds = flag.Uint64("seeds", 150, "how many random histories the property test plays")

// pinnedSeeds are always played. In each, a person leaves a stock line just where an
// older hunk expects one.
var pinnedSeeds = []uint64{426, 2634}

// modelLine is a line that carries its author with it, so that the model needs
// no diff to know who wrote what.
type modelLine struct {
	id                   int
	indent, text, author string
}

// world plays random changes on the model and on a story, side by side.
type world struct {
	*story
	random *rand.Rand
	model  map[string][]modelLine
	serial int
	steps  []string
	// pasts holds each file's versions, oldest first.
	pasts map[string][]version
	lines int
}

// stockLines recur throughout every file.
var stockLines = []string{"}", "", "return nil", "if err != nil {", "return err", "retries++"}

func (w *world) line(text, author string) modelLine {
	w.lines++
	return modelLine{w.lines, "\t", text, author}
}

func (w *world) fresh(author string) modelLine {
	w.serial++
	return w.line(fmt.Sprintf("result%d := computeValue(%d, options)", w.serial, w.random.IntN(1000)), author)
}

// passage begins and ends with a line of its own, and has stock lines between.
func (w *world) passage(author string) []modelLine {
	lines := []modelLine{w.fresh(author)}
	for range w.random.IntN(3) {
		for range w.random.IntN(3) {
			lines = append(lines, w.line(stockLines[w.random.IntN(len(stockLines))], author))
		}
		lines = append(lines, w.fresh(author))
	}
	return lines
}

func isStock(l modelLine) bool { return slices.Contains(stockLines, l.text) }

func (w *world) anyFile() string {
	paths := slices.Sorted(maps.Keys(w.model))
	return paths[w.random.IntN(len(paths))]
}

// block picks lines that begin and end with one of their own, at least least of them.
func (w *world) block(path string, least int) (lo, hi int, ok bool) {
	lines := w.model[path]
	lo = w.random.IntN(len(lines))
	hi = min(len(lines), lo+least+w.random.IntN(6))
	own := len(slices.DeleteFunc(slices.Clone(lines[lo:hi]), isStock))
	return lo, hi, own >= least && !isStock(lines[lo]) && !isStock(lines[hi-1]) && 3*(hi-lo) < len(lines)
}

func (w *world) set(author, what, path string, lines []modelLine) {
	w.model[path], w.pasts[path] = lines, append(w.pasts[path], version{lines, author == "-"})
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(l.indent + l.text + "\n")
	}
	w.steps = append(w.steps, fmt.Sprintf("%s: %s in %s", author, what, path))
	if author == "-" {
		w.save(path, text.String())
	} else {
		w.agentWrites(author, path, text.String())
	}
}

func (w *world) splice(author, what, path string, lo, hi int, with ...modelLine) {
	w.set(author, fmt.Sprintf("%s at %d-%d, +%d", what, lo+1, hi, len(with)), path, slices.Replace(slices.Clone(w.model[path]), lo, hi, with...))
}

func (w *world) step(n int) {
	w.newTurn()
	author, path := "-", w.anyFile()
	if w.random.IntN(3) > 0 {
		author, w.session = fmt.Sprint("e", n), fmt.Sprint("session", w.random.IntN(2))
	}
	lines := w.model[path]
	at := w.random.IntN(len(lines))
	switch kind := w.random.IntN(20); {
	case kind < 6:
		w.splice(author, "insert", path, at, at, w.passage(author)...)
	case kind < 10:
		w.splice(author, "change", path, at, at+1, w.fresh(author))
	case kind < 12:
		if lo, hi, ok := w.block(path, 1); ok {
			w.splice(author, "delete", path, lo, hi)
		}
	case kind < 17:
		w.move(author, path, w.anyFile())
	case kind < 19:
		lines = slices.Clone(lines)
		for i := at; i < min(len(lines), at+w.random.IntN(40)); i++ {
			lines[i].indent = strings.Repeat(" ", n%8)
		}
		w.set(author, "reformat", path, lines)
	default:
		to := fmt.Sprintf("renamed%d.go", n)
		w.model[to], w.steps = lines, append(w.steps, fmt.Sprintf("%s: rename %s to %s", author, path, to))
		w.pasts[to] = w.pasts[path]
		delete(w.pasts, path)
		if delete(w.model, path); author == "-" {
			w.personRenames(path, to)
		} else {
			w.agentRenames(author, path, to)
		}
	}
}

func (w *world) move(author, from, to string) {
	lo, hi, ok := w.block(from, 2)
	at := w.random.IntN(len(w.model[to]) + 1)
	if !ok || from == to && at >= lo && at <= hi {
		return
	}
	block := slices.Clone(w.model[from][lo:hi])
	shift := map[bool]int{true: len(block)}
	if w.random.IntN(2) == 0 {
		w.splice(author, "cut", from, lo, hi)
		at -= shift[from == to && at > hi]
		w.splice(secondCall(author), "paste", to, at, at, block...)
	} else {
		w.splice(author, "paste", to, at, at, block...)
		lo += shift[from == to && at < lo]
		w.splice(secondCall(author), "cut", from, lo, lo+len(block))
	}
}

func secondCall(author string) string {
	if author == "-" {
		return author
	}
	return author + "b"
}

func play(t *testing.T, detail detail, seed uint64) *world {
	w := &world{story: newStory(t, detail, nil), random: rand.New(rand.NewPCG(seed, 0)), model: map[string][]modelLine{},
		pasts: map[string][]version{}}
	for _, path := range []string{"a.go", "b.go"} {
		var lines []modelLine
		for range 8 {
			lines = append(lines, w.passage("-")...)
		}
		w.set("-", "create", path, lines)
	}
	for n := range 30 {
		w.step(n)
	}
	return w
}

// score plays every seed. It counts the lines that agents wrote and those of them
// that are credited rightly, and describes each line credited to the wrong edit.
func score(t *testing.T, detail detail) (written, credited int, wrong []string) {
	ambiguous := 0
	played := slices.Clone(pinnedSeeds)
	for seed := range *seeds {
		played = append(played, seed)
	}
	slices.Sort(played)
	for _, seed := range slices.Compact(played) {
		w := play(t, detail, seed)
		for path, lines := range w.model {
			for i, origin := range w.origins(path) {
				got, want := label(origin), lines[i].author
				if want != "-" {
					written++
				}
				switch {
				case origin.Kind != provenance.Agent:
				case got == want:
					credited++
				case w.mayBeBy(got, lines[i]):
					ambiguous++
				default:
					wrong = append(wrong, fmt.Sprintf("seed %d: %s:%d %q is credited to %s, not %s, after\n%s",
						seed, path, i+1, lines[i].text, got, want, strings.Join(w.steps, "\n")))
				}
			}
		}
	}
	t.Logf("%d of %d lines by agents are credited rightly; %d lines to one of two possible authors, and %d wrongly", credited, written, ambiguous, len(wrong))
	return written, credited, wrong
}

func TestRandomHistoriesCreditNoWrongAuthor(t *testing.T) {
	// Answering "uncertain" throughout would credit no one wrongly either.
	for detail, leastPerMille := range map[detail]int{wholeFiles: 995, numberedHunks: 970} {
		t.Run(string(detail), func(t *testing.T) {
			t.Parallel()
			written, credited, wrong := score(t, detail)
			for _, fault := range wrong {
				t.Error(fault)
			}
			if 1000*credited < leastPerMille*written {
				t.Error("too many lines by agents are credited to no one")
			}
		})
	}
}
