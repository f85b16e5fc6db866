package cursor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// textFile is an agent transcript of an older version: plain text, with a line that
// opens each message, thought, call and result. Nothing marks where an argument ends, so
// it gives calls but no edits.
type textFile string

func isTextFile(path string) bool {
	return filepath.Ext(path) == ".txt" && strings.Contains(filepath.ToSlash(path), "/agent-transcripts/")
}

// The openings of blocks.
const (
	userOpening      = "user:"
	assistantOpening = "assistant:"
	thoughtOpening   = "[Thinking]"
	callOpening      = "[Tool call]"
	resultOpening    = "[Tool result]"
)

type block struct {
	opening string
	lines   []string
}

func (path textFile) Read(_ context.Context, _ capture.Cursor, emit func(capture.Record) error) ([]byte, error) {
	r := newReader(string(path))
	stem := strings.TrimSuffix(string(path), ".txt")
	if r.superseded || wiring.Exists(stem+".jsonl") || wiring.Exists(filepath.Join(stem, filepath.Base(stem)+".jsonl")) {
		return nil, nil
	}
	content, err := os.ReadFile(string(path))
	if err != nil {
		return nil, err
	}

	transcript := text.Decode(string(content))
	blocks := blocksOf(transcript)
	if blocks == nil && strings.TrimSpace(transcript) != "" {
		return nil, errors.New("not a transcript of Cursor")
	}
	for _, b := range blocks {
		r.block(b)
		if err := emit(capture.Record{Observations: untimed(r.Take())}); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func blocksOf(transcript string) (blocks []block) {
	quoting := false // a person may paste anything
	for line := range strings.Lines(transcript) {
		line = strings.TrimRight(line, "\r\n")
		if opening := openingOf(line); opening != "" && !quoting {
			blocks = append(blocks, block{opening: opening})
			line = strings.TrimPrefix(line, opening)
		}
		if blocks == nil {
			continue
		}

		last := &blocks[len(blocks)-1]
		last.lines = append(last.lines, line)
		opens := last.opening == userOpening && strings.HasPrefix(line, "<user_query>")
		quoting = (quoting || opens) && !strings.HasSuffix(line, "</user_query>")
	}
	return blocks
}

func openingOf(line string) string {
	if line == userOpening || line == assistantOpening {
		return line
	}
	for _, opening := range []string{thoughtOpening, callOpening, resultOpening} {
		if strings.HasPrefix(line, opening) {
			return opening
		}
	}
	return ""
}

func (r *reader) block(b block) {
	body := strings.Join(b.lines, "\n")
	switch b.opening {
	case userOpening:
		if strings.Contains(body, "<user_query>") { // a file that a tool printed may have a line "user:" too
			r.words(event.Heard, body)
		}
	case assistantOpening:
		r.words(event.Said, body)
	case thoughtOpening: // the reply follows it unmarked
		r.words(event.Thought, b.lines[0])
		r.words(event.Said, strings.Join(b.lines[1:], "\n"))
	case callOpening:
		call := r.newCall("", strings.TrimSpace(b.lines[0]), subjectOf(b.lines[1:]))
		r.Start(call.Call)
		r.Finish(call.Call, event.Completed, "")
	}
}

// subjectOf reads the argument that says what a call is about.
func subjectOf(lines []string) adapt.Object {
	for _, line := range lines {
		name, value, _ := strings.Cut(strings.TrimPrefix(line, "  "), ": ")
		if name == "path" || name == "command" || name == "pattern" {
			return adapt.Object{{Name: name, Value: adapt.Marshal(value)}}
		}
	}
	return nil
}
