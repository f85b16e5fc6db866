package text

import (
	"io"
	"strings"
	"testing"
)

func TestCutsKeepWholeCharacters(t *testing.T) {
	for _, c := range []struct{ name, got, want string }{
		{"Head", Head("héllo", 2), "hé"},
		{"Head of a short text", Head("hé", 2), "hé"},
		{"Tail", Tail("caffè", 2), "fè"},
		{"HeadBytes", HeadBytes("aé", 2), "a"},
		{"Shorten", Shorten("héllo", 4), "hél…"},
		{"Shorten what fits", Shorten("héllo", 5), "héllo"},
		{"FirstWords", FirstWords("one two three", 9), "one two"},
		{"FirstWords without spaces", FirstWords("一二三四", 2), "一二"},
		{"LastWords", LastWords("one two three", 7), "three"},
		{"OneLine", OneLine(" a\n\tb  c "), "a b c"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, c.got, c.want)
		}
	}
}

func TestEveryMarkedEncodingReadsAlike(t *testing.T) {
	for _, saved := range []string{"hé", "\ufeffhé", "\xff\xfeh\x00\xe9\x00", "\xfe\xff\x00h\x00\xe9"} {
		streamed, err := io.ReadAll(NewReader(strings.NewReader(saved)))
		if got := Decode(saved); got != "hé" || string(streamed) != "hé" || err != nil {
			t.Errorf("%q reads as %q, and as a stream %q, %v", saved, got, streamed, err)
		}
	}
}

func TestTextCannotDriveATerminal(t *testing.T) {
	if got := StripEscapes("\x1b[1;31mFAIL\x1b[0m \x1b]0;title\aok\x1b[3"); got != "FAIL ok" {
		t.Errorf("stripped to %q", got)
	}
	if got := Visible("a\x1b[2J\tb\u009b\u202e"); got != "a␛[2J\tb\ufffd\ufffd" {
		t.Errorf("shown as %q", got)
	}
}

func TestRecordedTextStaysTextInMarkdown(t *testing.T) {
	for recorded, want := range map[string]string{
		"# Title\n\n- **bold** _it_ snake_case": `\# Title - \*\*bold\*\* \_it\_ snake_case`,
		"![x](http://a.test/x.png) <img src=x>": "!\\[x\\](http:\u2060//a.test/x.png) \\<img src=x>",
		"ask @octocat about #12 at www.a.test":  "ask @\u2060octocat about #\u206012 at www\u2060.a.test",
		"12. `a|b` &amp; \x1b[31mred":           "12\\. \\`a\\|b\\` \\&amp; red",
	} {
		if got := Markdown(recorded); got != want {
			t.Errorf("%q became %q, want %q", recorded, got, want)
		}
	}
}
