package claudecode

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

func TestResultsWithoutACallAreBounded(t *testing.T) {
	for _, c := range []struct{ results, size, kept int }{{1000, 10, maxEarly}, {12, maxEarlyBytes / 4, 5}} {
		r := newReader("s.jsonl")
		for i := range c.results {
			record := `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"call%d","content":"%s"}]}}`
			if _, err := r.Read(fmt.Appendf(nil, record, i, strings.Repeat("x", c.size))); err != nil {
				t.Fatal(err)
			}
		}
		if len(r.early) != c.kept {
			t.Errorf("of %d results of %d bytes, %d are held", c.results, c.size, len(r.early))
		}

		call := `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"call%d","name":"Bash","input":{"command":"ls"}}]}}`
		seen, err := r.Read(fmt.Appendf(nil, call, c.results-1))
		if err != nil || seen[len(seen)-1].Run.Status != event.Completed {
			t.Errorf("the last result did not meet its call: %+v, %v", seen, err)
		}
	}
}
