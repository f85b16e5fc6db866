package prompt

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/internal/text"
)

// The vocabulary of prompts that ask for nothing by themselves.
const (
	// assents open a go-ahead.
	assents = " yes yeah yep yup yea y ok okay k sure agreed approved lgtm proceed continue go carry keep resume retry again try" +
		" alright fine good great perfect cool nice right correct exactly sounds looks makes" +
		" sì si va vai procedi continua prosegui certo fallo perfetto bene sí vale dale adelante hazlo continúa sim pode" +
		" oui vas allez ja weiter mach да давай продолжай "
	// pointers stand for something that was said before.
	pointers = " it that this them these those both all so one ones option options plan approach above rest first second third last" +
		" former latter next step suggestion suggestions recommendation proposal recommended suggested proposed change changes fix fixes lo tutto entrambi "
	fillers = " a an the and or then now just please pls plz sorry thanks thank you your let lets s us i we can ahead on with for to of me as" +
		" do does make apply implement add use start going works sense way is be d like would want per favore pure grazie por favor bitte "
	// replies open a prompt that answers or corrects, whatever follows.
	replies = "yes|yeah|yep|yup|sure|agreed|nope|nah|but|wait|actually|instead|hmm|oh|ah|sorry|let s not|lets not|let s go|let s do|go ahead|sounds good|looks good|lgtm"
)

const (
	// fewWords is the longest prompt that may lean on the conversation whatever its words.
	fewWords = 4
	// stockWords is the longest that may consist of stock words alone.
	stockWords = 12
	// remarkWords is the longest that may be a remark on the work in hand.
	remarkWords = 25
)

// wordsOf splits a prompt. Scripts without spaces count as a word to two characters.
func wordsOf(prompt string) (words []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(prompt), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) }) {
		if letters := []rune(word); unicode.In(letters[0], unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			for pair := range slices.Chunk(letters, 2) {
				words = append(words, string(pair))
			}
		} else {
			words = append(words, word)
		}
	}
	return words
}

// IsBrief reports whether a prompt is short enough to be only a remark.
func IsBrief(prompt string) bool {
	return len(prompt) <= 12*remarkWords && len(wordsOf(prompt)) <= remarkWords
}

// Leans reports whether a prompt takes its meaning from the agent's answer before
// it: a go-ahead, a reply to a question, or a remark that steers the work in hand.
func Leans(prompt, answer string) bool {
	if !IsBrief(prompt) || IsCommand(prompt) || strings.HasPrefix(prompt, ApprovedPlan) {
		return false
	}
	words := wordsOf(prompt)
	return len(words) <= stockWords && isGoAhead(words, answer) || opensAsReply(prompt, words) || pointsBack(words)
}

// HasSubstance reports whether a prompt says what is wanted, as a greeting or a go-ahead does not.
func HasSubstance(prompt string) bool {
	const greetings = " hi hey hello hiya there how are re doing morning afternoon evening what up test testing ciao hola hallo привет "
	words := slices.DeleteFunc(wordsOf(text.Head(prompt, 12*remarkWords)), func(word string) bool { return !isSubstantial(word) || among(greetings, word) })
	return len(words) > 0
}

func isSubstantial(word string) bool {
	isLabel := len(word) == 1 && word != "i"
	return !isLabel && !among(assents+fillers+pointers, word)
}

// isGoAhead knows "yes", "do it", "option 2", and a few words in reply to a question.
func isGoAhead(words []string, answer string) bool {
	switch {
	case len(words) <= 1 || !slices.ContainsFunc(words, isSubstantial):
		return true
	case len(words) > fewWords:
		return false
	case among(assents+"option ", words[0]) || among(" it that this them these those both option ", words[len(words)-1]):
		return true
	case unicode.In([]rune(words[0])[0], unicode.Han, unicode.Hiragana, unicode.Hangul) && len(words) < fewWords:
		return true
	}
	const closing = 300
	return strings.ContainsAny(answer[max(0, len(answer)-closing):], "?？")
}

// opensAsReply knows "yes, but don't commit" and "ok, let's not do the tests last".
func opensAsReply(prompt string, words []string) bool {
	// Without its comma, "no" may begin a report: "No tests pass".
	if len(words) > 0 && words[0] == "no" && strings.ContainsAny(prompt[:min(len(prompt), len("no -"))], ",.-!") {
		return true
	}
	for len(words) > 0 && among(" ok okay cool great good well ", words[0]) {
		words = words[1:]
	}
	opening := strings.Join(words, " ") + " "
	for reply := range strings.SplitSeq(replies, "|") {
		if strings.HasPrefix(opening, reply+" ") {
			return !strings.HasPrefix(opening, "wait for ") && !strings.HasPrefix(opening, "wait until ")
		}
	}
	return false
}

// pointsBack knows a prompt whose verb's object was named earlier: "let's draft
// these first", "put it in the handler". In "add tax and test it", it was not.
func pointsBack(words []string) bool {
	named := 0
	for i, word := range words {
		standsAlone := i+1 == len(words) || !isSubstantial(words[i+1])
		if among(" it them these those recommended suggested proposed ", word) || standsAlone && among(" this that both ", word) {
			return true
		}
		if isSubstantial(word) || among(" add implement fix change make use ", word) {
			named++
		}
		if named > 1 {
			break
		}
	}
	return false
}
