package prompt

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// The vocabulary of corrections, as wordsOf spells it. A bar separates phrases.
const (
	// hesitations may come before an objection.
	hesitations = " ok okay oh ah uh um hm hmm hmmm well sorry please pls and but so yes yeah "
	// objections open a correction.
	objections = "nope|nah|wrong|stop|wait|hold on|actually|instead|rather|not|never|do not|don t|dont|let s not|lets not|revert|undo|roll back|" +
		"that s not|that is not|that isn t|this is not|this isn t|it s not|i don t want|i do not want|i didn t|i did not|i meant|i mean|" +
		"we don t need|we shouldn t|we should not|no need|no just|no no|why did you|why are you|why do you|why would you|" +
		"non|sbagliato|aspetta|fermati|invece|annulla|nein|nicht|falsch|stopp|pas|arrête|espera|não|нет|не надо|не нужно|не так|стоп|отмени|верни"
	// complaints make a correction wherever they stand near its start.
	complaints = "not correct|not right|incorrect|that s wrong|that is wrong|this is wrong|you re wrong|you are wrong|" +
		"not what i|not sound|doesn t sound|not look right|doesn t look right|i told you|i said|i asked|i already|" +
		"you forgot|you missed|you broke|you removed|you deleted|you ignored|you didn t|you did not|you haven t|you should have|you shouldn t|you should not|you were supposed|" +
		"still fails|still failing|still broken|still wrong|still not|still doesn t|still does not|still get|didn t work|did not work|didn t fix it|did not fix it|" +
		"change of plan|change in plan|from now on|ti ho detto|non è corretto|hai sbagliato|hai dimenticato|я же сказал|я просил|неправильно"
)

// openingLength is the characters of a prompt in which a correction shows.
const openingLength = 240

// objectionsWithoutSpaces are objections in scripts that wordsOf cannot split.
var objectionsWithoutSpaces = []string{"不对", "不是", "不要", "错了", "違います", "違う", "ちがう", "そうではなく", "아니"}

// Precedes reports whether an event shows what the agent was doing when a prompt came.
func Precedes(e *event.Event) bool {
	return e.Agent == "" && (e.Kind == event.Thought || e.Kind == event.Said || e.Kind == event.Did ||
		e.Cause == event.TurnEnded || e.Cause == event.BrokenOff || e.Cause == event.SessionEnded || e.Cause == event.Resumed)
}

// IsCorrection reports whether a person said these words in rejecting, interrupting or
// correcting the agent. Before is the session's last event that Precedes them, or nil.
func IsCorrection(heard, before *event.Event) bool {
	_, isPlan := Plan(heard.Text)
	if heard.Kind != event.Heard || before == nil || heard.Cause == event.Answered || IsCommand(heard.Text) || isPlan {
		return false
	}
	words := wordsOf(text.Head(heard.Text, openingLength))
	if !slices.ContainsFunc(words, func(word string) bool { return isSubstantial(word) && !among(" no nope nah ", word) }) {
		return false // "sorry, continue" and a bare "no" tell nothing
	}

	if before.Cause == event.BrokenOff {
		return true
	}

	// An agent that is left alone ends its turn with words.
	interrupted := before.Kind == event.Did || before.Kind == event.Thought
	return interrupted || heard.Cause == event.Interjected || Objects(heard.Text)
}

// Insists reports whether a correction objects, or says how something must be.
func Insists(correction string) bool {
	return Objects(correction) ||
		slices.ContainsFunc(wordsOf(correction), func(word string) bool { return among(" not never always must instead rather don dont ", word) })
}

// Undoes reports whether a correction only asks for work to be taken back.
func Undoes(correction string) bool {
	words := wordsOf(correction)
	return len(words) > 0 && among(" revert undo ", words[0]) && !slices.Contains(words, "and")
}

// Objects reports whether a prompt's own words say that the agent is wrong.
func Objects(prompt string) bool {
	prompt = text.Head(prompt, openingLength)
	words := wordsOf(prompt)
	if len(words) == 0 {
		return false
	}
	for len(words) > 1 && among(hesitations, words[0]) {
		words = words[1:]
	}
	// Without a pause after it, "no" may begin a report: "No tests ran".
	if words[0] == "no" && text.ContainsAny(strings.ToLower(prompt), "no,", "no.", "no!", "no -", "no —") {
		return true
	}

	spaced := " " + strings.Join(words, " ") + " "
	for phrase := range strings.SplitSeq(objections, "|") {
		if strings.HasPrefix(spaced, " "+phrase+" ") {
			return !strings.HasPrefix(spaced, " wait for ") && !strings.HasPrefix(spaced, " wait until ") && !strings.HasPrefix(spaced, " stop the ")
		}
	}
	return hasPhrase(words, complaints) || slices.ContainsFunc(objectionsWithoutSpaces, func(opening string) bool { return strings.HasPrefix(prompt, opening) })
}
