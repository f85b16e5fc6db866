package conf

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
)

func parse(t *testing.T, syntax, text string) Document {
	t.Helper()
	d, err := tryParse(syntax, []byte(text))
	if err != nil {
		t.Fatalf("parse %q: %v", text, err)
	}
	return d
}

func tryParse(syntax string, data []byte) (Document, error) {
	if syntax == "toml" {
		return ParseTOML(data)
	}
	return ParseJSON(data)
}

func textOf(t *testing.T, d Document) string {
	t.Helper()
	data, err := d.Bytes()
	if err != nil {
		t.Fatalf("%v in %q", err, data)
	}
	return string(data)
}

func TestAnAdditionFollowsTheFileAndCanBeTakenBack(t *testing.T) {
	server := Object{M("command", `C:\a b`)}
	for _, c := range []struct {
		name, syntax, before, path string
		value                      any
		after, remove              string
	}{
		{"tabs", "json", "{\n\t\"a\": 1\n}\n", "s.m", true, "{\n\t\"a\": 1,\n\t\"s\": {\n\t\t\"m\": true\n\t}\n}\n", "s"},
		{"one line", "json", `{"a": 1}`, "s.-", 2, `{"a": 1, "s": [2]}`, "s"},
		{"empty", "json", "{}", "a", 1, "{\n  \"a\": 1\n}", "a"},
		{"CRLF and a comment", "json", "{\r\n  \"a\": 1 // one\r\n}", "b", 2, "{\r\n  \"a\": 1, // one\r\n  \"b\": 2\r\n}", "b"},
		{"trailing comma", "json", "{\n  \"a\": 1,\n  // end\n}", "b", 2, "{\n  \"a\": 1,\n  // end\n  \"b\": 2,\n}", "b"},
		{"only a comment", "json", "{\n  \"a\": [ // none\n  ]\n}", "a.-", 2, "{\n  \"a\": [ // none\n    2\n  ]\n}", "a.0"},
		{"Latin-1 comment", "json", "{\"a\": 1} // caf\xe9", "b", 2, "{\"a\": 1, \"b\": 2} // caf\xe9", "b"},
		{"twice the name", "json", `{"a": {}, "a": {}}`, "a.b", 2, `{"a": {}, "a": {"b": 2}}`, "a.b"},
		{"table", "toml", "a = 1 # one\n", "s.m", server, "a = 1 # one\n\n[s.m]\ncommand = \"C:\\\\a b\"\n", "s.m"},
		{"no final break", "toml", "a = 1\r\nb = 2", "s.m", Object{M("c", 1)}, "a = 1\r\nb = 2\r\n\r\n[s.m]\r\nc = 1", "s.m"},
		{"top key", "toml", "a = [\n1] # x\n\n# t\n[t]\nb = 2\n", "k", "v", "a = [\n1] # x\nk = \"v\"\n\n# t\n[t]\nb = 2\n", "k"},
		{"first top key", "toml", "[t]\nb = 2\n", "k", "v", "k = \"v\"\n[t]\nb = 2\n", "k"},
		{"directive", "toml", "#:schema x\n[t]\n", "k", 1, "#:schema x\nk = 1\n[t]\n", "k"},
		{"inline", "toml", "s = { o = { c = 1 } }\n", "s.m", Object{M("c", 2)}, "s = { o = { c = 1 }, m = { c = 2 } }\n", "s.m"},
		{"dotted", "toml", "[s]\nm.c = 1\no.c = 1\n", "s.m.d", 2, "[s]\nm.c = 1\nm.d = 2\no.c = 1\n", "s.m.d"},
		{"header in a string", "toml", "a = '''\n[s.m]\n'''\n", "s.m", Object{M("c", 1)}, "a = '''\n[s.m]\n'''\n\n[s.m]\nc = 1\n", "s.m"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, saved := range []savedAs{{encoding.Nop, false}, {encoding.Nop, true}, {charsetOf([]byte("\xff\xfe")), true}, {charsetOf([]byte("\xfe\xff")), true}} {
				d := parse(t, c.syntax, string(saved.encode(c.before)))
				d.Set(c.value, strings.Split(c.path, ".")...)
				if got, want := textOf(t, d), string(saved.encode(c.after)); got != want {
					t.Fatalf("after Set:\n%q, want\n%q", got, want)
				}
				d.Delete(strings.Split(c.remove, ".")...)
				if got, want := textOf(t, d), string(saved.encode(c.before)); got != want {
					t.Fatalf("after Delete:\n%q, want\n%q", got, want)
				}
			}
		})
	}
}

func TestDeleteKeepsNeighboursAndComments(t *testing.T) {
	for _, c := range []struct{ syntax, before, want string }{
		{"json", "{\n  \"x\": 1,\n  \"b\": 2\n}", "{\n  \"b\": 2\n}"},
		{"json", `{"x": 1, "b": 2}`, `{"b": 2}`},
		{"json", "{\"a\": 1, // a\n \"x\": 1, \"b\": 2}", "{\"a\": 1, // a\n \"b\": 2}"},
		{"json", "{\n  \"a\": 1,\n  // why\n  \"x\": 1\n}", "{\n  \"a\": 1\n  // why\n}"},
		{"toml", "[x]\na = 1\n\n# mine\n[y]\nb = 2\n\n[x.env]\nc = 3\n", "\n# mine\n[y]\nb = 2\n"},
	} {
		d := parse(t, c.syntax, c.before)
		d.Delete("x")
		if got := textOf(t, d); got != c.want {
			t.Errorf("%q became %q, want %q", c.before, got, c.want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range []struct{ syntax, text, want string }{
		{"json", "{\n\"a\": }", "line 2"},
		{"json", "[]", "not a JSON object"},
		{"json", `{"s": 3}`, `"s" should be an object`},
		{"json", strings.Repeat("[", 1<<20), "nest"},
		{"json", "\xff\xfe{", "UTF-16"},
		{"toml", "a = 1\nb = \n", "line 2"},
		{"toml", "[[s]]\n", `"s" should be a table`},
	} {
		d, err := tryParse(c.syntax, []byte(c.text))
		if err == nil {
			d.Set(1, "s", "m")
			_, err = d.Bytes()
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.20q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestExtras(t *testing.T) {
	for text, want := range map[string][]Extra{
		`{"a": "//" }`: nil, "{/**/}": {Comment}, `{"a": [1,]}`: {TrailingComma}, bom + "{}": {BOM},
	} {
		if got := parse(t, "json", text).(*JSON).Extras(); !slices.Equal(got, want) {
			t.Errorf("%q has %v, want %v", text, got, want)
		}
	}
}

// fuzzEdits holds that an edit changes the one value and no other.
func fuzzEdits(f *testing.F, syntax string, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed), "a")
	}
	f.Fuzz(func(t *testing.T, data []byte, victim string) {
		d, err := tryParse(syntax, data)
		if err != nil {
			return
		}
		if textOf(t, d) != string(data) {
			t.Fatal("reading alone changed the file")
		}
		others := func() string {
			values := d.Get().(map[string]any)
			if parent, ok := values["s"].(map[string]any); ok {
				if delete(parent, "m"); len(parent) == 0 {
					delete(values, "s")
				}
			}
			delete(values, victim)
			d = parse(t, syntax, textOf(t, d))
			return fmt.Sprint(values)
		}
		if _, isObject := d.Get("s").(map[string]any); !isObject && d.Raw("s") != "" || !isObject && d.Get("s") != nil || victim == "s" {
			return
		}
		want := others()
		d.Set(Object{M("c", "x")}, "s", "m")
		d.Set("y", "s", "m", "e", "k")
		if textOf(t, d); d.Get("s", "m", "c") != "x" || d.Get("s", "m", "e", "k") != "y" {
			t.Fatalf("the value is missing from %q", textOf(t, d))
		}
		d.Delete(victim)
		d.Delete("s", "m")
		if got := others(); got != want {
			t.Fatalf("other values changed from %s to %s", want, got)
		}
	})
}

func FuzzJSON(f *testing.F) {
	fuzzEdits(f, "json", "", "// c", "{\"a\":1 // x\n,\"s\":{\"o\":[],},/*y*/}", "{\r\n\t\"s\": { // z\r\n},\"a\": {\"b\": null}}")
}

func FuzzTOML(f *testing.F) {
	fuzzEdits(f, "toml", "", "a = 1 # x\n[s.o]\nc = '''\n'''\n[[t]]\nu = 1", "s = { o = 1, m.c = 2 }\r\na.b = [1]\r\n", "[s]\nm = 1\n[a]")
}
