package jsonl

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func scanAll(text string, at Cursor) (found []string, end Cursor) {
	scanner := NewScanner(strings.NewReader(text), at, int64(len(text)))
	for record := range scanner.Records {
		if record.Damage != nil {
			found = append(found, fmt.Sprintf("%d: %v", record.Line, record.Damage))
		} else {
			found = append(found, fmt.Sprintf("%d: %s", record.Line, record.JSON))
		}
	}
	return found, scanner.Cursor()
}

func TestScanner(t *testing.T) {
	long := `{"a":"` + strings.Repeat("x", 600<<10) + `"}`
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"braces and quotes in strings": {`{"a":"}\"{\\"}` + "\n", []string{`1: {"a":"}\"{\\"}`}},
		"two on a line":                {"\uFEFF{} {\"b\":1}\r\n\r\n{}", []string{"1: {}", `1: {"b":1}`, "3: {}"}},
		"one over many lines":          {"{\n\"a\": [\n{}\n]\n}\n{}", []string{"1: {\n\"a\": [\n{}\n]\n}", "6: {}"}},
		"longer than the buffer":       {long + "\n{}", []string{"1: " + long, "2: {}"}},
		"UTF-16 without a mark":        {"{\x00}\x00\n\x00", []string{"1: {}"}},
		"UTF-16 with a mark":           {"\xFE\xFF\x00{\x00}", []string{"1: {}"}},
		"junk":                         {"oops\n{}", []string{"1: not a JSON object", "2: {}"}},
		"torn in a string":             {"{\"a\":\"x\n{}", []string{"1: the record is cut short", "2: {}"}},
		"torn between values":          {"{\"a\":1,\n{}", []string{"1: the record is cut short", "2: {}"}},
		"torn and written on":          {"{\"a\":\"x{\"b\":2}\n", []string{"1: the record is cut short", `1: {"b":2}`}},
		"torn after its brace":         {"{\n{\"b\":2}\n{}", []string{"1: the record is cut short", `2: {"b":2}`, "3: {}"}},
		"written on after a comma":     {"{\"a\":1,{\"b\":2}\n{}\n{}", []string{"1: the record is cut short", `1: {"b":2}`, "2: {}", "3: {}"}},
		"the same at the end":          {"{\"a\":1,{\"b\":2}\n", []string{"1: the record is cut short", `1: {"b":2}`}},
		"unfinished":                   {"{}\n{\"a\":", []string{"1: {}", "2: the last record is cut short"}},
	} {
		if got, _ := scanAll(c.text, Cursor{}); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %.200q", name, got)
		}
	}
}

func TestAGrowingFileGivesEachRecordOnce(t *testing.T) {
	const text = "{\"a\":\"}\"}\r\n{\"b\":{}}{\"c\":3}\n\n{\n\"d\":4\n}\n"
	want, _ := scanAll(text, Cursor{})
	for cut := range len(text) {
		first, cursor := scanAll(text[:cut], Cursor{})
		first = slices.DeleteFunc(first, func(found string) bool { return strings.HasSuffix(found, ErrUnfinished.Error()) })
		if rest, _ := scanAll(text, cursor); !slices.Equal(append(first, rest...), want) {
			t.Errorf("cut at %d: got %q and then %q", cut, first, rest)
		}
	}
}

func TestAnEncodedFileIsReadAgainFromItsStart(t *testing.T) {
	for _, text := range []string{"\uFEFF{}\n", "\xFF\xFE{\x00}\x00\n\x00"} {
		if _, cursor := scanAll(text, Cursor{}); cursor != (Cursor{}) {
			t.Errorf("%q ends at %+v", text, cursor)
		}
	}
}

// Whatever comes before it, a valid record on a line of its own is found.
func FuzzScanner(f *testing.F) {
	f.Add("{\"torn\":\"x", "text with \" and }")
	f.Add("junk {\"a\":1}\x00", "")
	f.Fuzz(func(t *testing.T, before, value string) {
		record, _ := json.Marshal(map[string]string{"key": value})
		found, _ := scanAll("\n\n"+before+"\n"+string(record)+"\n", Cursor{})
		if !strings.HasSuffix(found[len(found)-1], ": "+string(record)) {
			t.Errorf("got %q", found)
		}
	})
}
