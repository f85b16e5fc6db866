package provenance_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

func TestDiff(t *testing.T) {
	for _, test := range []struct{ name, before, after, want string }{
		{"line endings are no change", "a\nb\n", "a\r\nb", ""},
		{"three lines of context", "1\n2\n3\n4\n5\n6\n7\n8\n9\n", "1\n2\n3\n4\nx\n6\n7\n8\n9\n", "@2,2| 2| 3| 4|-5|+x| 6| 7| 8"},
		{"an appended function is whole", "f {\n\ta\n}\n", "f {\n\ta\n}\n\ng {\n\tb\n}\n", "@1,1| f {| \ta| }|+|+g {|+\tb|+}"},
		{"an annotation goes with its method", "x\n\n@Test\nb()\n", "x\n\n@Test\na()\n\n@Test\nb()\n", "@1,1| x| |+@Test|+a()|+| @Test| b()"},
		{"repeated rows change in place", "0\n0\n0\n0\n0\n0\n", "0\n1\n0\n0\n2\n0\n", "@1,1| 0|-0|+1| 0| 0|-0|+2| 0"},
	} {
		var got []string
		for _, hunk := range provenance.Diff(test.before, test.after) {
			got = append(append(got, fmt.Sprintf("@%d,%d", hunk.OldStart, hunk.NewStart)), hunk.Lines...)
		}
		if strings.Join(got, "|") != test.want {
			t.Errorf("%s:\n got %q\nwant %q", test.name, strings.Join(got, "|"), test.want)
		}
	}
}

func TestDiffAppliesWhateverTheSize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 300 {
		size, variety := 1+random.IntN(400), 1+random.IntN(50)
		if round%30 == 0 {
			size, variety = 5000, []int{3, 100_000}[round/30%2]
		}
		var before []string
		for range size {
			before = append(before, fmt.Sprintln("line", random.IntN(variety)))
		}
		after := slices.Clone(before)
		for range random.IntN(6) {
			at := random.IntN(len(after))
			after = slices.Replace(after, at, min(len(after), at+random.IntN(4)), fmt.Sprintln("line", random.IntN(variety)))
		}
		if round%7 == 0 {
			random.Shuffle(len(after), func(i, j int) { after[i], after[j] = after[j], after[i] })
		}
		checkDiffApplies(t, strings.Join(before, ""), strings.Join(after, ""))
	}
}

func FuzzDiff(f *testing.F) {
	f.Add("a\nb\nc\n", "a\r\nc\nb")
	f.Add("a\rb\r", "")
	f.Fuzz(checkDiffApplies)
}

func checkDiffApplies(t *testing.T, before, after string) {
	if got := patched(t, provenance.Lines(before), provenance.Diff(before, after)); !slices.Equal(got, provenance.Lines(after)) {
		t.Fatalf("the diff of %q and %q gives %q", before, after, got)
	}
}

func patched(t *testing.T, lines []string, hunks []event.Hunk) []string {
	var result []string
	at := 0
	for _, hunk := range hunks {
		result, at = append(result, lines[at:hunk.OldStart-1]...), hunk.OldStart-1
		if hunk.NewStart != len(result)+1 {
			t.Fatalf("a hunk says that it starts at %d, not %d", hunk.NewStart, len(result)+1)
		}
		for _, line := range hunk.Lines {
			if line[0] != '-' {
				result = append(result, line[1:])
			}
			if line[0] != '+' {
				if lines[at] != line[1:] {
					t.Fatalf("a hunk has %q for %q", line, lines[at])
				}
				at++
			}
		}
	}
	return append(result, lines[at:]...)
}

func BenchmarkDiff(b *testing.B) {
	var lines []string
	for n := range 100_000 {
		lines = append(lines, fmt.Sprintf("var value%d = compute(%d)\n", n, n))
	}
	before := strings.Join(lines, "")
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	for name, after := range map[string]string{
		"one line": strings.Replace(before, "compute(50000)", "cached(50000)", 1),
		"rewrite":  strings.ReplaceAll(before, "compute", "cached"),
		"shuffle":  strings.Join(lines, ""),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				provenance.Diff(before, after)
			}
		})
	}
}
