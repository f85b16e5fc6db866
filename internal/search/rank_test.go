package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

func (c *corpus) ran(session string, use Use, command, output string) {
	c.add(Document{Session: session, Kind: event.Did, Use: use, Texts: []string{command, output}})
}

func TestTheExactTextOfAnErrorRanksFirst(t *testing.T) {
	const message = "open rates.csv: no such file or directory"
	c := newCorpus(t)
	c.ran("a", Failure, "./load", "each file has a directory\n"+strings.Repeat("starting up\n", 3000)+message)
	c.ran("b", Dump, "cat notes", message)
	c.say("b", "It said: "+message)
	for n := range 300 {
		c.say("b", fmt.Sprintf("Open the rates.csv file in directory %d, file by file.", n))
	}
	for _, query := range []string{"no such file or directory", message} {
		if got, want := c.texts(Request{Query: query, Limit: 3}), []string{"./load", "It said: " + message, "cat notes"}; !slices.Equal(got, want) {
			t.Errorf("%q found %q", query, got)
		}
	}
}

func TestAnErrorQuotedFromItsVerbRanksFirst(t *testing.T) {
	c := newCorpus(t)
	c.ran("a", Failure, "./load", strings.Repeat("starting up\n", 3000)+"TypeError: total is not a function")
	for n := range 100 {
		c.say("b", fmt.Sprintf("Function %d calls a function.", n))
	}
	if got := c.texts(Request{Query: "is not a function", Limit: 1}); !slices.Equal(got, []string{"./load"}) {
		t.Errorf("found %q", got)
	}
}

func TestADumpRanksBelowWordsThatMatchLess(t *testing.T) {
	c := newCorpus(t)
	c.say("talk", "We keep the ledger in cents from here on, as the accountant asked on Monday.")
	for range 5 {
		c.ran("reading", Dump, "ledger.go", "ledger ledger ledger")
	}
	if got := c.firstSession("ledger"); got != "talk" {
		t.Errorf("the first hit is in %q", got)
	}
}

func TestLikeHitsFoldAndUnlikeFailuresDoNot(t *testing.T) {
	c := newCorpus(t)
	c.ran("s", Failure, "go test ./...", "--- FAIL: TestTax (0.00s)\nFAIL\n")
	for n := range 150 {
		c.ran("s", Failure, "go test ./...", fmt.Sprintf("--- FAIL: TestRefund (0.%02ds)\nFAIL\n", n))
	}
	c.say("s", "Run go test 1 time.", "Run go test 2 times.")

	var repeats []int
	for _, hit := range c.search(Request{Query: "go test", Limit: 5, Fold: true}).Hits {
		repeats = append(repeats, len(hit.Like))
	}
	if slices.Sort(repeats); !slices.Equal(repeats, []int{0, 0, 0, 149}) {
		t.Errorf("the hits have %v repeats", repeats)
	}
}

func TestWordsThatNothingHasAreNamed(t *testing.T) {
	c := newCorpus(t)
	c.say("s", "Configure the linter with max_depth.")
	for query, want := range map[string]string{
		"how did we configure Kafka": "[Kafka] [configure]",
		"max_depth and max_width":    "[max_width] [max_depth]",
		"the linter on 3 May":        "[] [linter]",
	} {
		if got := c.search(Request{Query: query}); fmt.Sprint(got.Missing, got.Known) != want {
			t.Errorf("%q: missing %q, known %q", query, got.Missing, got.Known)
		}
	}
}

func TestInflectedWordsMatch(t *testing.T) {
	for query, texts := range map[string][]string{
		"ошибка":     {"Сервис падает с ошибками", "Эта ошибка известна", "Разберись с ошибкой"},
		"новый":      {"Сделай новую ветку", "В новой версии"},
		"كتاب":       {"أين الكتاب", "هذا كتاب"},
		"Verbindung": {"Die Verbindungen brechen ab", "Eine Verbindung fehlt"},
		"supprimer":  {"Les lignes sont supprimées", "Il faut supprimer le cache"},
		"configurar": {"Ya está configurado el servidor", "Hay que configurar el proxy"},
		"tabella":    {"Svuota tutte le tabelle", "La tabella è vuota"},
		"bestand":    {"De bestanden zijn weg", "Het bestand is leeg"},
		"tiedosto":   {"Miksi tiedostossa ei ole rivejä", "Tämä tiedosto"},
		"dosya":      {"Bu dosyaları sil", "Bir dosya ekle"},
	} {
		c := newCorpus(t)
		c.say("s", texts...)
		c.flush()
		hits := c.search(Request{Query: query}).Hits
		if len(hits) != len(texts) || slices.ContainsFunc(hits, func(hit Hit) bool { return len(hit.Snippet.Marks) == 0 }) {
			t.Errorf("%q found %+v", query, hits)
		}
	}
}

func TestEnglishIsNotStemmedAsAnotherLanguage(t *testing.T) {
	c := newCorpus(t)
	c.say("s", "Le port est fermé", "Make the tool portable.")
	if got := c.texts(Request{Query: "port"}); len(got) != 1 {
		t.Errorf("found %q", got)
	}
}

func TestBySessionGivesOneHitOfEachThatHasMostWords(t *testing.T) {
	c := newCorpus(t)
	c.say("both", "Sell gift wrap.", "Take cards.", "Gift it.")
	c.say("one", "Shuffle the cards.")
	hits := c.search(Request{Query: "gift cards", BySession: true}).Hits
	if len(hits) != 1 || c.log[hits[0].Position-1].Session != "both" {
		t.Errorf("found %+v", hits)
	}
}

func TestOfAProjectAboveOnlySessionsThatWorkedHereCount(t *testing.T) {
	c := newCorpus(t)
	c.add(Document{Project: "above", Session: "worked", Texts: []string{"levy here"}})
	c.add(Document{Project: "api", Session: "worked", Kind: event.Edited, Texts: []string{"cart.go"}})
	c.add(Document{Project: "sibling", Session: "worked", Texts: []string{"levy next door"}})
	c.add(Document{Project: "above", Session: "stayed", Texts: []string{"levy elsewhere"}})
	if got := c.texts(Request{Query: "levy", Projects: []string{"api"}, Above: []string{"above"}}); !slices.Equal(got, []string{"levy here"}) {
		t.Errorf("found %q", got)
	}
}
