package search

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/italian"
)

// stem turns a folded token into the term under which it is indexed.
func stem(folded string) string {
	if base, ok := irregular()[folded]; ok {
		folded = base
	}
	switch {
	case len(folded) < 4:
		return folded
	case folded[0] >= utf8.RuneSelf:
		return stemByScript(folded)
	case !isPlainWord(folded):
		return folded
	}
	return stemmer(english.Stem).apply(folded)
}

func stemItalian(folded string) string { return stemmer(italian.Stem).apply(folded) }

func isPlainWord(folded string) bool {
	for i := range len(folded) {
		if asciiClass[folded[i]] != lower {
			return false
		}
	}
	return true
}

// irregular maps the English forms that the stemmer misses to their base.
// Forms that are also common words of their own, such as "left" and "bit", stay.
var irregular = sync.OnceValue(func() map[string]string {
	bases := map[string]string{}
	for forms := range strings.FieldsSeq(`
		add,added,adding become,became begin,began,begun break,broke,broken bring,brought build,built buy,bought
		catch,caught child,children choose,chose,chosen come,came deal,dealt dig,dug draw,drew,drawn
		drink,drank,drunk drive,drove,driven eat,ate,eaten fall,fell,fallen feel,felt fight,fought
		find,found fly,flew,flown foot,feet forget,forgot,forgotten freeze,froze,frozen get,got,gotten
		give,gave,given go,went,gone,goes grow,grew,grown hang,hung hear,heard hide,hid,hidden hold,held
		index,indices keep,kept know,knew,known lead,led learn,learnt lose,lost make,made man,men
		matrix,matrices mean,meant meet,met mouse,mice override,overrode,overridden
		overwrite,overwrote,overwritten pay,paid person,people rebuild,rebuilt rerun,reran
		rewrite,rewrote,rewritten ride,rode,ridden run,ran say,said see,saw,seen seek,sought sell,sold
		send,sent shoot,shot show,shown sing,sang,sung sit,sat sleep,slept speak,spoke,spoken spend,spent
		stand,stood steal,stole,stolen stick,stuck swim,swam take,took,taken teach,taught tell,told
		think,thought throw,threw,thrown understand,understood undo,undid,undone vertex,vertices
		wake,woke,woken wear,wore,worn woman,women write,wrote,written`) {
		base, others, _ := strings.Cut(forms, ",")
		for form := range strings.SplitSeq(others, ",") {
			bases[form] = base
		}
	}
	return bases
})

// irregularTerms maps each irregular form to its term.
var irregularTerms = sync.OnceValue(func() map[string]string {
	terms := map[string]string{}
	for form := range irregular() {
		terms[form] = stem(form)
	}
	return terms
})

// Stop words are indexed like any other, and left out of a query that has
// better words. The fragments are what an apostrophe leaves.
var englishStopWords = wordSet(`
	a about after again all also am an and any are aren as at be because been before being both but by
	can could couldn d did didn do does doesn doing don during each ever for from had hadn has hasn have
	haven having he her here hers herself him himself his how i if in into is isn it its itself just ll m
	many me might much must my myself no nor not of on or other our ours please re s shall she should
	shouldn so some such t than that the their theirs them themselves then there these they this those
	to too us ve very was wasn we were weren what when where which while who whom whose why will with
	would wouldn you your yours yourself`)

var russianStopWords = wordSet(`
	а бы был была были было в вы где для до же за зачем и из или к как когда ли мы на не но о об он она они от по почему
	при с так то у уже что эта это этот я`)

// questionWords open a query that asks, and so quotes nothing. "Is" and "does" are not
// among them, since errors are quoted from there: "is not a function".
var questionWords = wordSet(`how what when where which who why`)

// italianMarkers are the Italian stop words that are rare in English and in
// code. One of them makes a query Italian.
var italianMarkers = wordSet(`
	abbiamo agli alla alle anche avevamo che chi cosa dalla degli dei della delle dello gli hai hanno il
	nei nel nella nelle perche quale quali quando quella quello questa questo siamo sono sul sulla una uno`)

var italianStopWords = wordSet(`
	a ad ai al c ci come con da dal del dell di dove e ed era ha ho i in l la le lo ma mi ne nell non o
	per piu se si stata stato su ti tra un`)

func wordSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}
