package query

import (
	"slices"
	"strings"
	"unicode"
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
	// housekeeping are the slash commands that set no task.
	housekeeping = "clear compact model cost context status config login resume exit help mcp usage effort permissions"
)

const (
	// fewWords is the longest prompt that may lean on the conversation whatever its words.
	fewWords = 4
	// stockWords is the longest that may consist of stock words alone.
	stockWords = 12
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

func isShort(prompt string) bool {
	return len(prompt) <= 20*stockWords && len(wordsOf(prompt)) <= stockWords
}

// isGoAhead reports whether a short prompt takes its meaning from the answer
// before it: "yes", "do it", "option 2", or a few words in reply to a question.
func isGoAhead(prompt, answer string) bool {
	if strings.HasPrefix(prompt, "/") {
		return false
	}
	words := wordsOf(prompt)
	among := func(list string) func(string) bool {
		return func(word string) bool { return strings.Contains(list, " "+word+" ") }
	}
	points := func(word string) bool { return among(pointers)(word) || len(word) == 1 && word != "a" && word != "i" }
	substantial := func(word string) bool { return !among(assents+fillers)(word) && !points(word) }
	switch {
	case len(words) <= 1 || !slices.ContainsFunc(words, substantial):
		return true
	case len(words) > fewWords:
		return false
	case among(assents)(words[0]) || among(" it that this them these those both option ")(words[len(words)-1]) || among(" option ")(words[0]):
		return true
	case unicode.In([]rune(words[0])[0], unicode.Han, unicode.Hiragana, unicode.Hangul) && len(words) < fewWords:
		return true
	}
	const closing = 300
	return strings.ContainsAny(answer[max(0, len(answer)-closing):], "?？")
}

func isHousekeeping(prompt string) bool {
	name, isCommand := strings.CutPrefix(strings.TrimSpace(prompt), "/")
	name, _, _ = strings.Cut(name, " ")
	return isCommand && slices.Contains(strings.Fields(housekeeping), name)
}
