// Package bench measures the built programs on generated logs of two sizes.
// Each figure is a ratio to a floor measured in the same run.
package bench

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

var smaller = flag.Int("entries", 100_000, "the size of the smaller log; the larger is ten times that")

func TestMain(m *testing.M) {
	if flag.Parse(); flag.Lookup("test.bench").Value.String() != "" {
		testbox.Main(m)
	}
}

// figure is a measurement and the floor that it is held against.
type figure struct {
	name, unit   string
	value, floor float64
}

func BenchmarkScale(b *testing.B) {
	printTable("entries", *smaller, measure(b, *smaller), measure(b, 10**smaller))
}

func printTable(unit string, size int, small, large []figure) {
	fmt.Printf("\n| | %d %s | over the floor | %d %[2]s | over the floor | growth |\n|---|--:|--:|--:|--:|--:|\n", size, unit, 10*size)
	for i := range small {
		growth := ""
		if small[i].value > 0 {
			growth = fmt.Sprintf("%.2f", large[i].value/small[i].value)
		}
		fmt.Printf("| %s | %s | %s | %s |\n", small[i].name, small[i].cells(), large[i].cells(), growth)
	}
}

func (f figure) cells() string {
	if f.floor == 0 {
		return fmt.Sprintf("%.3g %s | ", f.value, f.unit)
	}
	return fmt.Sprintf("%.3g %s | %.2g", f.value, f.unit, f.value/f.floor)
}

func milliseconds(action func()) float64 {
	began := time.Now()
	action()
	return time.Since(began).Seconds() * 1000
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func medianOf(runs int, action func()) float64 {
	took := make([]float64, runs)
	for i := range took {
		took[i] = milliseconds(action)
	}
	return median(took)
}

// program runs a floor as the box runs a hook. Its exit code does not matter.
func program(box *testbox.Box, dir string, argv ...string) func() {
	return func() {
		command := exec.Command(argv[0], argv[1:]...)
		command.Dir, command.Env, command.Stdin = dir, box.Environ(), strings.NewReader("{}")
		if _, err := command.CombinedOutput(); command.ProcessState == nil {
			box.T.Fatal(err)
		}
	}
}

func measure(b *testing.B, entries int) []figure {
	box := testbox.New(b)
	files := map[string]string{"check.mk": "all:\n"}
	for n := range 5000 {
		files[fmt.Sprintf("pkg%d/f%d.go", n%100, n)] = fmt.Sprintf("package p // %d\n", n)
	}
	for n := range 2000 {
		files["big.go"] += fmt.Sprintf("var value%d = compute(%d)\n", n, n)
	}
	repo, transcripts := box.Repo("shop", files), box.Folder("transcripts", nil)
	writeHistory(b, transcripts, repo, entries)
	figures := slices.Concat(measureImport(box, transcripts, entries), measureHooks(box, repo), measureQuestions(box, repo, transcripts))
	box.Run(repo, "stop")
	return figures
}

func measureImport(box *testbox.Box, transcripts string, entries int) []figure {
	paths, _ := filepath.Glob(filepath.Join(transcripts, "*"))
	raw := 0
	floor := milliseconds(func() {
		for _, path := range paths {
			for line := range strings.Lines(box.ReadFile(path)) {
				if raw += len(line); json.Unmarshal([]byte(line), new(any)) != nil {
					box.T.Fatal("a generated line is no JSON")
				}
			}
		}
	})
	took := milliseconds(func() {
		box.Run(box.Home, "import", transcripts)
		box.Run(box.Home, "search", word(0), "--project", "all") // the index too has caught up
	})
	peak := daemonMemory(box, "VmHWM")
	box.Run(box.Home, "stop")
	status := testbox.JSON[api.Status](box, box.Home, "status")
	if status.Entries != entries {
		box.T.Fatalf("%d of %d entries were imported", status.Entries, entries)
	}
	return []figure{
		{"Import, over `encoding/json` parsing the same", "s", took / 1000, floor / 1000},
		{"Disk, over the raw transcripts", "MB", float64(status.Bytes) / (1 << 20), float64(raw) / (1 << 20)},
		{"Peak memory on import, mapped files included", "MB", peak, 0},
	}
}

func measureHooks(box *testbox.Box, repo string) []figure {
	empty := filepath.Join(box.Home, "empty")
	box.WriteFile(empty+".go", "package main\n\nfunc main() {}\n")
	if output, err := exec.Command("go", "build", "-o", empty, empty+".go").CombinedOutput(); err != nil {
		box.T.Fatalf("%v: %s", err, output)
	}
	s, took := box.Session(repo), map[string][]float64{}
	s.Timed = func(event, tool string, d time.Duration) {
		took[event+tool] = append(took[event+tool], d.Seconds()*1000)
	}
	for n := range 200 {
		s.Prompt(fmt.Sprintf("Change value %d.", n))
		s.Edit("big.go", fmt.Sprintf("compute(%d)\n", n*10), fmt.Sprintf("cached(%d)\n", n*10))
		s.Bash("make -sf check.mk") // it could write anything, so the whole tree is walked
		s.Stop("I changed the value, and the check ran without complaint.")
		box.Sh(repo, "git commit -qm Change big.go")
		took["empty"] = append(took["empty"], milliseconds(program(box, repo, empty)))
		took["status"] = append(took["status"], milliseconds(program(box, repo, "git", "status", "--porcelain")))
	}
	floor := median(took["empty"])
	return []figure{
		{"Prompt hook, over an empty Go program", "ms", median(took["UserPromptSubmit"]), floor},
		{"Edit hook, over the same", "ms", median(took["PostToolUseEdit"]), floor},
		{"Stop hook, over the same", "ms", median(took["Stop"]), floor},
		{"Both hooks of a shell command, over `git status`", "ms", median(took["PreToolUseBash"]) + median(took["PostToolUseBash"]), median(took["status"])},
	}
}

func measureQuestions(box *testbox.Box, repo, transcripts string) []figure {
	box.Run(repo, "stop")
	client := box.MCP(repo)
	call := func(tool string, arguments testbox.Object) func() {
		return func() {
			if result := client.Raw(tool, arguments); result.IsError || len(result.Text) < 100 {
				box.T.Fatalf("%s gave %s", tool, result.Text)
			}
		}
	}
	read, line := medianOf(30, call("mindlog_read", nil)), 1
	why := func() { line += 10; call("why_line", testbox.Object{"path": "big.go", "line": line})() }
	why() // BenchmarkBlame measures the first
	later := medianOf(30, why)
	blame := medianOf(10, program(box, repo, "git", "blame", "-L11,11", "big.go"))
	grep := medianOf(3, program(box, repo, "grep", "-rFc", "quarantine", transcripts))
	question := strings.Join([]string{word(3), word(40), word(300), word(2000), word(9000)}, " ")
	figures := []figure{
		{"`mindlog_read`", "ms", read, 0},
		{"Later `why_line`, over `git blame`", "ms", later, blame},
		{"`why_change` of a commit, over `git blame` of its file", "ms", medianOf(30, call("why_change", testbox.Object{"revision": "HEAD"})), medianOf(10, program(box, repo, "git", "blame", "big.go"))},
		{"Search for a word, over `grep`", "ms", medianOf(30, call("mindlog_search", testbox.Object{"query": word(2000)})), grep},
		{"Search for five words, over the same", "ms", medianOf(30, call("mindlog_search", testbox.Object{"query": question})), grep},
	}
	pid := testbox.JSON[api.Status](box, box.Home, "status").PID
	time.Sleep(30 * time.Second)
	return append(figures, figure{"Daemon's own memory at rest", "MB", memory(pid, "RssAnon"), 0})
}

func daemonMemory(box *testbox.Box, field string) float64 {
	return memory(testbox.JSON[api.Status](box, box.Home, "status").PID, field)
}

// memory is in MB, and 0 where there is no /proc.
func memory(pid int, field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := regexp.MustCompile(field + `:\s+(\d+)`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	kilobytes, _ := strconv.ParseFloat(string(match[1]), 64)
	return kilobytes / 1024
}
