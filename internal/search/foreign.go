package search

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
	"golang.org/x/text/unicode/norm"

	"github.com/mindlog/mindlog/internal/text"
)

type stemmer func(*snowballstem.Env) bool

func (s stemmer) apply(word string) string {
	env := snowballstem.NewEnv(word)
	s(env)
	return env.Current()
}

// shortI puts back the breve that folding takes from й, on which Russian endings depend.
var shortI = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("аи", "ай", "еи", "ей", "ии", "ий", "ои", "ой", "уи", "уй", "ыи", "ый", "юи", "юй", "яи", "яй")
})

// stemByScript stems a folded word whose letters tell its language.
func stemByScript(folded string) string {
	first, _ := utf8.DecodeRuneInString(folded)
	var stemmed string
	switch {
	case !utf8.ValidString(folded): // it was cut at maxToken
	case unicode.Is(unicode.Cyrillic, first):
		stemmed = stemmer(russian.Stem).apply(shortI().Replace(folded))
	case unicode.Is(unicode.Arabic, first):
		stemmed = stemmer(arabic.Stem).apply(norm.NFC.String(folded))
	case unicode.Is(unicode.Tamil, first):
		stemmed = stemmer(tamil.Stem).apply(norm.NFC.String(folded))
	}
	if stemmed == "" {
		return folded
	}
	return string(appendFolded(nil, stemmed))
}

// A language is one in Latin letters besides English. Words that are said in it are
// indexed a second time, under its tag and their stem.
type language struct {
	// tag is also a term of every document in the language. No token begins as it does.
	tag  string
	stem stemmer
	// functionWords are folded, and give a text away.
	functionWords string
}

const tagLength = 3

var languages = []language{
	{"\x01da", danish.Stem, "og ikke er det den til af med som pa har jeg vi der kan skal hvorfor hvordan hvad blev fra efter denne alle"},
	{"\x01de", german.Stem, "der die das den dem des und nicht ist sind ein eine einen einer mit von zu auf fur ich wir bitte warum wie wird wurde werden beim im nach auch noch alle diese dieser keine haben"},
	{"\x01es", spanish.Stem, "el la los las de del que y en un una es por para con se al como pero porque esta este estas estos hay cuando todas todos ya"},
	{"\x01fi", finnish.Stem, "ja ei etta ole oli ovat tama joka kun mutta miksi miten mika myos kanssa jos nyt vain kaikki ollut taas"},
	{"\x01fr", french.Stem, "le la les des du de un une et est sont pas ne dans pour avec sur que qui ce cette ces nous vous il je au aux pourquoi ete tous toutes"},
	{"\x01ga", irish.Stem, "agus ta nil ar na ag le sa seo nach bhfuil ach cen fath"},
	{"\x01hu", hungarian.Stem, "az es egy nem hogy ez meg vagy csak mar miert hogyan mert volt kell nincs minden"},
	{"\x01it", italian.Stem, "il lo la le gli di del della delle dei che e un una con per non sono nel nella perche questo questa ha abbiamo anche tutte tutti"},
	{"\x01nl", dutch.Stem, "de het een en van niet zijn dat voor op ik wij waarom hoe wordt werd naar deze ook nog geen alle"},
	{"\x01no", norwegian.Stem, "og ikke er det den til av med som pa har jeg vi kan skal hvorfor hvordan hva ble fra etter denne alle"},
	{"\x01pt", portuguese.Stem, "o os de da das dos que e em um uma nao para com por na nas nos esta foi sao porque todas todos"},
	{"\x01ro", romanian.Stem, "si nu este sunt cu de la pe din pentru care ce un o sa fost acest aceasta toate"},
	{"\x01sv", swedish.Stem, "och inte ar det den av med som pa har jag vi kan ska att varfor hur vad blev fran efter denna alla ett"},
	{"\x01tr", turkish.Stem, "ve bir bu icin ile degil neden nasil ama cok daha gibi olarak yok mi lutfen tum"},
}

// functionWords gives the numbers of the languages that have each.
var functionWords = sync.OnceValue(func() map[string][]int {
	numbers := map[string][]int{}
	for i, l := range languages {
		for word := range strings.FieldsSeq(l.functionWords) {
			numbers[word] = append(numbers[word], i)
		}
	}
	return numbers
})

// languagesOf lists the languages that have the most function words in the opening
// of a text, if that is at least some number and more than English has.
func languagesOf(prose string, least int) (found []language) {
	const opening = 600
	counts := make([]int, len(languages))
	english := 0
	new(tokenizer).scan(text.HeadBytes(prose, opening), func(t token) bool {
		if t.role != word || t.start > 0 && prose[t.start-1] > ' ' { // the "la" of "ls -la" is no word
			return true
		}
		if englishStopWords()[string(t.text)] && len(t.text) > 1 {
			english++
		}
		for _, i := range functionWords()[string(t.text)] {
			counts[i]++
		}
		return true
	})

	most := slices.Max(counts)
	for i, count := range counts {
		if count == most && most >= max(english+1, least) {
			found = append(found, languages[i])
		}
	}
	return found
}

// term stems a word as it was written, since the stemmers go by accents.
func (l language) term(word string) string {
	return l.tag + string(appendFolded(nil, l.stem.apply(norm.NFC.String(strings.ToLower(word)))))
}

// inflects reports whether a token may be a word with an ending.
func inflects(t token) bool {
	return t.role == word && len(t.text) >= 4 && len(t.text) < maxToken && isPlainWord(string(t.text))
}
