package blame

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/s2"

	"github.com/mindlog/mindlog/store/event"
)

// An edit is kept as its JSON without the lines of its hunks, which would be most of
// the time to decode. Each hunk follows after a zero byte, and each line after a line feed.

// unmarked is what becomes of those two bytes, which no line of a text file has.
var unmarked = strings.NewReplacer("\x00", " ", "\n", " ")

func encodeEdit(e event.Event) ([]byte, error) {
	e = e.Clone()
	e.Edit.Hunks = slices.Clone(e.Edit.Hunks)
	var lines []byte
	for i, hunk := range e.Edit.Hunks {
		lines = append(lines, 0)
		for _, line := range hunk.Lines {
			lines = append(append(lines, '\n'), unmarked.Replace(line)...)
		}
		e.Edit.Hunks[i].Lines = nil
	}

	head, err := json.Marshal(&e, jsontext.AllowInvalidUTF8(true))
	return slices.Clone(s2.EncodeBetter(nil, append(head, lines...))), err
}

func decodeEdit(encoded []byte, e *event.Event) error {
	plain, err := s2.Decode(nil, encoded)
	if err != nil {
		return err
	}
	parts := bytes.Split(plain, []byte{0})
	if err := json.Unmarshal(parts[0], e); err != nil {
		return err
	}
	if e.Edit == nil || len(e.Edit.Hunks) != len(parts)-1 {
		return errors.New("its hunks are damaged")
	}

	for i, lines := range parts[1:] {
		e.Edit.Hunks[i].Lines = strings.Split(string(lines), "\n")[1:]
	}
	return nil
}
