package bench

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/testbox"
)

const (
	entriesPerTurn  = 10
	turnsPerSession = 50
)

// history writes seeded Claude Code transcripts. Words follow Zipf's law over a
// large vocabulary, as real ones do.
type history struct {
	random  *rand.Rand
	zipf    *rand.Zipf
	project string
	at      time.Time

	session string
	out     *json.Encoder
}

// word spells the word of a rank: common ones are short.
func word(rank uint64) string {
	syllables := [...]string{"ka", "lo", "mi", "ne", "tu", "ra", "so", "vi", "de", "po", "gu", "fa", "zo", "bi", "che", "wa"}
	spelt := ""
	for n := rank + 16; n > 0; n /= 16 {
		spelt += syllables[n%16]
	}
	return spelt
}

func (h *history) text(words int) string {
	var text strings.Builder
	for n := range words {
		text.WriteString(word(h.zipf.Uint64()))
		text.WriteByte(" \n"[(n%12)/11])
	}
	return text.String()
}

func (h *history) id() string {
	a, b := h.random.Uint64(), h.random.Uint64()
	return fmt.Sprintf("%08x-%04x-%04x-%04x-%012x", a>>32, a>>16&0xFFFF, a&0xFFFF, b>>48, b&(1<<48-1))
}

func (h *history) record(role string, block testbox.Object, result any) {
	h.at = h.at.Add(time.Second)
	// The file's own error is reported when it is flushed.
	_ = h.out.Encode(testbox.Object{"type": role, "uuid": h.id(), "parentUuid": h.id(), "isSidechain": false, "userType": "external",
		"sessionId": h.session, "cwd": h.project, "version": "2.1.328", "gitBranch": "main", "timestamp": h.at.Format(time.RFC3339),
		"message": testbox.Object{"role": role, "model": "test-model", "content": []testbox.Object{block}}, "toolUseResult": result})
}

func (h *history) tool(name string, input, result testbox.Object, shown string) {
	call := "toolu_" + h.id()
	h.record("assistant", testbox.Object{"type": "tool_use", "id": call, "name": name, "input": input}, nil)
	h.record("user", testbox.Object{"type": "tool_result", "tool_use_id": call, "content": shown}, result)
}

func (h *history) turn() {
	h.record("user", testbox.Object{"type": "text", "text": h.text(15)}, nil)
	for range 2 {
		h.record("assistant", testbox.Object{"type": "thinking", "thinking": h.text(40)}, nil)
		for range 2 {
			output := h.text(60)
			h.tool("Bash", testbox.Object{"command": "./run " + h.text(3)}, testbox.Object{"stdout": output, "stderr": ""}, output)
		}
		h.record("assistant", testbox.Object{"type": "text", "text": h.text(20)}, nil)
	}
	path, content := filepath.Join(h.project, "old", fmt.Sprintf("f%d.txt", h.random.IntN(2000))), h.text(100)
	h.tool("Write", testbox.Object{"file_path": path, "content": content},
		testbox.Object{"type": "create", "filePath": path, "content": content, "structuredPatch": []any{}}, "ok")
}

func writeHistory(b *testing.B, dir, project string, entries int) {
	random := rand.New(rand.NewPCG(1, 2))
	h := history{random: random, zipf: rand.NewZipf(random, 1.2, 3, 200_000), project: project, at: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)}
	for range entries / entriesPerTurn / turnsPerSession {
		h.session = h.id()
		file, err := os.Create(filepath.Join(dir, h.session+".jsonl"))
		if err != nil {
			b.Fatal(err)
		}
		buffered := bufio.NewWriter(file)
		h.out = json.NewEncoder(buffered)
		for range turnsPerSession {
			h.turn()
		}
		if err := errors.Join(buffered.Flush(), file.Close()); err != nil {
			b.Fatal(err)
		}
	}
}
