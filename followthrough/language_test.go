package followthrough

import (
	"strings"
	"testing"
)

// Most of a pattern is parsed on first use, so a mistake would otherwise show
// only when an answer reached it.
func TestEveryPatternParses(t *testing.T) {
	for _, l := range languages() {
		g := l.grammar()
		for i := range g.patterns {
			if _, err := g.parseSteps(g.patterns[i].source); err != nil {
				t.Error(err)
			}
		}
		if len(l.common) == 0 || g.joiners == 0 || g.openers == 0 {
			t.Error("a language lacks <common>, <joiner> or <opener>")
		}
	}
}

func TestEveryRoleHasAName(t *testing.T) {
	if last, _ := roleNamed("idiom"); last != idiom {
		t.Errorf("roleNames is out of step with the roles: idiom is %b, want %b", last, idiom)
	}
}

func TestAThirdLanguageNeedsOnlyData(t *testing.T) {
	spanish := newLanguage("es.txt", `# Spanish
<common> el la los las a si

<joiner> y
<infinitive> *ar *er *ir

[future]
voy a <infinitive>

[negation]
no

[condition]
si quieres
`)
	for text, want := range map[string]bool{
		"Ahora voy a ejecutar las pruebas.":       true,
		"No voy a ejecutar las pruebas.":          false,
		"Si quieres, voy a ejecutar las pruebas.": false,
		"Voy a ejecutar las pruebas. ¿Te parece?": false,
	} {
		a := answer(splitSentences(text))
		a.mark([]language{spanish})
		if got := a.promise(); (got != "") != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestMistakesInALanguageNameTheLine(t *testing.T) {
	for source, want := range map[string]string{
		"uno dos":            "line 1: words come before any <class>",
		"<a> x\n<a> y":       "line 2: class <a> is defined twice",
		"\n[futuro]":         `line 2: no role is called "futuro"`,
		"[future]\n<verb> x": "line 2: no class is called <verb>",
		"[future]\nyo? voy":  "line 2: a pattern must begin with a word or class",
		"[future]\na||b":     "line 2: \"a||b\" has an empty alternative",
	} {
		if _, err := parseGrammar(source); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", source, err, want)
		}
	}
}

func FuzzParseGrammar(f *testing.F) {
	f.Add("<v> *ar !*mar !par\n[future]\n^ voy a? <v>* .. =x|$ ... !y $")
	f.Fuzz(func(t *testing.T, source string) {
		g, err := parseGrammar(source)
		if err != nil {
			return
		}
		for i := range g.patterns {
			if _, err := g.parseSteps(g.patterns[i].source); err != nil {
				return
			}
		}
		words := []string{"voy", "a", "cantar", ",", "x"}
		for _, m := range g.appendMarks(nil, words) {
			if m.start >= m.end || m.end > len(words) {
				t.Errorf("mark %+v is outside the sentence", m)
			}
		}
	})
}

// BenchmarkLoadLanguage is what a hook process pays before its first sentence.
func BenchmarkLoadLanguage(b *testing.B) {
	source, err := languageFiles.ReadFile("lang/en.txt")
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		newLanguage("en.txt", string(source)).grammar()
	}
}
