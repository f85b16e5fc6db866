package shell

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// outline shows each command's words, with its redirections after a sign for their stream.
func outline(commands []*Command) string {
	var lines []string
	for c := range All(commands...) {
		words := Texts(c.Words)
		for _, redirect := range c.Redirects {
			words = append(words, [...]string{FromFile: "<", ToFile: ">", FromText: "="}[redirect.Stream]+redirect.Text)
		}
		if len(words) > 0 {
			lines = append(lines, strings.Join(words, ","))
		}
	}
	return strings.Join(lines, " ")
}

var wholeLines = map[string]string{
	`a 'b c' "d \"e\"" f\ g h\i`:                        `a,b c,d "e",f g,h\i`,
	"a && b || c | d |& e; f & g # h; i\nj \\\n k":      "a b c d e f g j,k",
	"B=(x y) C=(); A=1 a D=2":                           "a,D=2",
	"a 2>&1 >b 2>>c &>d <e <<<f >&-":                    "a,>b,>c,>d,<e,=f",
	"a <<'E' | b\n$(no)\nE\nc":                          "a,=$(no) b c",
	"a <<-E\n\t$(b) it's\n\tE":                          "b a,=\t$(b) it's",
	"a \"$(b <<'E'\n) \"\nE\n)\"":                       "b,=) \" a,$(b <<'E'\n) \"\nE\n)",
	"a `b c` ${d:-$(e)} $((1 + (2))) <(f)":              "b,c e f a,`b c`,${d:-$(e)},$((1 + (2))),<(f)",
	"if ! a; then b; elif c; then d; else e; fi >f":     ">f a b c d e",
	"for x in $(a) b; do c; done; while d; do e; done":  "a c d e",
	"for ((i=0; i<3; i++)); do a; done; ((i > 1)) && b": "a b",
	"case $x in\n a|b) c;;\n (*) d ;;\nesac; e":         "c d e",
	"f() { a; }; function g { b; }; (c; d) >e":          "a b >e c d",
	"a done fi } $'it\\'s' '#' b#c !(d|e)":              "a,done,fi,},it's,#,b#c,!(d|e)",
}

func TestParse(t *testing.T) {
	for text, want := range wholeLines {
		commands, whole := Parse(text)
		if got := outline(commands); got != want || !whole {
			t.Errorf("%q: got %q, whole %v; want %q", text, got, whole, want)
		}
	}
}

func TestParsePowerShell(t *testing.T) {
	for text, want := range map[string]string{
		"Get-A 'it''s' \"b`\"c\" d\\e 2>$null # f":    `Get-A,it's,b"c,d\e`,
		"@'\nit's\n'@ | sc a `\n -Force *>> b":        "write-output,it's set-content,a,-Force,>b",
		"$a = gc b | sort; & 'c d' <# e #> 2>&1 && f": "get-content,b sort-object c d f",
		"if(Test-Path a){ rm b } else { c }":          "if,(Test-Path a){ rm b },else,{ c } Test-Path,a remove-item,b c",
	} {
		commands, whole := Parse(text)
		if got := outline(commands); got != want || !whole {
			t.Errorf("%q: got %q, whole %v; want %q", text, got, whole, want)
		}
	}
}

func TestAMalformedLineIsReadAsFarAsItGoes(t *testing.T) {
	for text, want := range map[string]string{
		"a 'b":                            "a,b",
		`a; b "c`:                         "a b,c",
		"a <<E\nb":                        "a,=b",
		"a <<E":                           "a,=E",
		"a $(b":                           "b a,$(b",
		"if a; then b":                    "a b",
		"a ) b":                           "a b",
		"a >":                             "a,>",
		strings.Repeat("(", 1e6) + "a":    "",
		strings.Repeat("{ ", 1e6) + "a }": "",
	} {
		commands, whole := Parse(text)
		if got := outline(commands); got != want || whole {
			t.Errorf("%.40q: got %q, whole %v; want %q", text, got, whole, want)
		}
	}
}

func TestWordsBeginWhereAFullParserFindsThem(t *testing.T) {
	for text := range wholeLines {
		file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}

		var got, want []int
		for node := range syntax.Preorder(file) {
			if call, ok := node.(*syntax.CallExpr); ok {
				for _, word := range call.Args {
					want = append(want, int(word.Pos().Offset()))
				}
			}
		}
		commands, _ := Parse(text)
		for c := range All(commands...) {
			for _, word := range c.Words {
				got = append(got, word.Start)
			}
		}

		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("%q: words at %v, want %v", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range wholeLines {
		f.Add(text)
	}
	pieces := strings.Split("a| |\n|\\|'|\"|`|$|(|)|{|}|<|>|<<|;|&|=|#|@|if |for |case |in |do |esac|[[ |sh -c |gc |$a=|,|@'", "|")
	pieces = append(pieces, "|")
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var text strings.Builder
		for range 1 + random.IntN(20) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		f.Add(text.String())
	}

	f.Fuzz(func(t *testing.T, text string) {
		commands, _ := Parse(text)
		for c := range All(commands...) {
			for _, word := range slices.Concat(c.Assignments, c.Words, c.Items, c.Redirected(FromText)) {
				if word.Start > word.End || word.End > len(text) {
					t.Errorf("%q has a word at %v", text, word.Span)
				}
			}
		}
		PurposeOf(text)
	})
}
