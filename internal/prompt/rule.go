package prompt

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/internal/text"
)

// The vocabulary of rules, as wordsOf spells it. A bar separates phrases.
const (
	// softeners may come before an order.
	softeners = hesitations + "no also just then now oh btw important note rule remember you we let s lets can could that per favore por favor bitte "
	// lastingOrders open a clause that holds beyond the request in hand.
	lastingOrders = "never|always|must|should never|should always|whenever|every time|each time|any time|anytime|before every|before each|after every|after each|" +
		"before committing|before pushing|before you commit|before you push|when you commit|keep each|keep every|keep in mind|bear in mind|i prefer|i d prefer|prefer|" +
		"mai|sempre|ricorda|ricordati|nunca|siempre|jamás|jamais|toujours|niemals|nie|immer|никогда|всегда"
	// lastingMarks make a rule wherever they stand.
	lastingMarks = "from now on|from here on|going forward|in future|the rest of this|the rest of the session|for this session|for this whole|at all times|as a rule|under no circumstances|" +
		"off limits|not allowed to|must never|must always|must not|mustn t|don t ever|do not ever|without asking|without my|ask me before|ask me first|ask before|unless i|until i say|until i tell|" +
		"you to never|you to always|d ora in poi|da ora in poi|a partir de ahora|de ahora en adelante|désormais|à partir de maintenant|ab jetzt|ab sofort|von nun an|впредь|отныне"
	// orders open a clause that limits how the work is done.
	orders = "do not|don t|dont|should not|shouldn t|not|avoid|stop|no more|only|use only|make sure|be sure|be careful|remember to|stick to|stick with|stay|leave|keep|use|" +
		"i don t want|i do not want|i want no|non|evita|no uses|no toques|ne|nicht|не"
	// descriptions follow an order's opening where it is none: "don't know", "never mind".
	descriptions = " mind know think see understand get remember worry care seem seems believe recall have sure going working on up it a an the time seen heard saw had got been" +
		" is are was were does has fails works returns happens shows gets "
)

// lastingWithoutSpaces are lastingMarks in scripts that wordsOf cannot split.
var lastingWithoutSpaces = []string{"以后", "从现在", "永远不", "始终", "不要", "禁止", "今後", "これからは", "必ず", "絶対に", "ないで", "앞으로", "항상", "절대"}

// Rule is a sentence in which a person limits how the agent works.
type Rule struct {
	Text string
	// Lasting means that it says so itself that it outlives its request: "never push to main".
	Lasting bool
}

// Rules finds them in a prompt. Code, quotations and a plan's words are not the person's own.
func Rules(prompt string) (rules []Rule) {
	if _, isPlan := Plan(prompt); isPlan {
		return nil
	}

	if name := commandName(prompt); name != "" {
		_, prompt, _ = strings.Cut(prompt, name)
	}

	const longest = 400
	listed := false // under a line such as "Rules:"
	for _, line := range ownLines(prompt) {
		item := strings.TrimLeft(line, "-*•0123456789.) ")
		words := wordsOf(text.Head(item, longest))
		if strings.HasSuffix(strings.TrimRight(line, "*"), ":") || line[0] == '#' {
			listed = len(words) <= stockWords && (hasPhrase(words, "rules|constraints|conventions|guidelines") || hasPhrase(words, lastingMarks))
			continue
		}
		listed = listed && item != line
		if listed && len(words) > 1 {
			rules = append(rules, Rule{item, true})
			continue
		}

		for sentence := range text.Sentences(item) {
			if len(sentence) > 2*longest {
				continue
			}
			if isRule, lasting := ruleIn(sentence); isRule {
				rules = append(rules, Rule{sentence, lasting})
			}
		}
	}
	return rules
}

// ownLines gives the lines of a prompt that are not blank, fenced, quoted or a comment in
// code. Those that were only wrapped are one.
func ownLines(prompt string) (lines []string) {
	const narrowest, widest, longest = 55, 100, 1000
	var fenced, wraps bool
	for line := range strings.Lines(prompt) {
		line = strings.TrimSpace(line)
		isFence := strings.HasPrefix(line, "```")
		fenced = fenced != isFence
		if line == "" || fenced || isFence || strings.IndexAny(line, ">|{+") == 0 || strings.HasPrefix(line, "//") {
			wraps = false
			continue
		}

		if wraps && line[0] >= 'a' && line[0] <= 'z' {
			lines[len(lines)-1] += " " + line
		} else {
			lines = append(lines, line)
		}
		wraps = len(line) >= narrowest && len(line) <= widest && len(lines[len(lines)-1]) < longest
	}
	return lines
}

func ruleIn(sentence string) (isRule, lasting bool) {
	words := wordsOf(sentence)
	asks := strings.HasSuffix(sentence, "?") && !hasPhrase(words[:min(len(words), 3)], "can you|could you|can we|please")
	if asks || len(words) < 3 {
		return false, false
	}
	if hasPhrase(words, lastingMarks) || text.ContainsAny(sentence, lastingWithoutSpaces...) {
		return true, true
	}

	for clause := range strings.FieldsFuncSeq(strings.NewReplacer(" - ", ",", ": ", ",", " but ", ",", " and ", ",").Replace(sentence), isPause) {
		clause := wordsOf(clause)
		if opensWith(clause, lastingOrders) {
			return true, true
		}
		isRule = isRule || opensWith(clause, orders) && isLimit(clause, words)
	}
	return isRule || forbidsThing(sentence, words) || hasPhrase(words, "should|must|has to|have to") && hasPhrase(words, "only|all|every"), false
}

// forbidsThing knows "No emojis in commits", which has no verb as "No tests ran" has.
func forbidsThing(sentence string, words []string) bool {
	const verbs = "is|are|was|were|has|have|ran|found|idea|luck|problem|worries|thanks|need|i|it|that|just"
	return strings.HasPrefix(strings.ToLower(sentence), "no ") && len(words) <= stockWords && !hasPhrase(words, verbs) &&
		!slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, "ed") })
}

func isPause(r rune) bool {
	return r == ',' || r == ';' || r == '(' || r != '-' && unicode.Is(unicode.Dash, r)
}

// isLimit tells "use pnpm, not npm" from "use the logs to find it", and "leave it alone" from "leave a comment".
func isLimit(clause, sentence []string) bool {
	verb := clause[slices.IndexFunc(clause, func(word string) bool { return !among(softeners, word) })]
	switch verb {
	case "use", "leave", "keep", "stay":
		return hasPhrase(sentence, "not|instead|rather|only|alone|untouched|unchanged|as is|as it is|as they are|out of|away|all|every|everything|under|short|small")
	case "stop":
		return slices.ContainsFunc(clause, func(word string) bool { return strings.HasSuffix(word, "ing") })
	case "not":
		return clause[0] == "let" || clause[0] == "lets" || hasPhrase(clause, "you not|we not|let s not")
	default:
		return true
	}
}

// opensWith reports whether a clause gives one of the orders, and goes on to say of what.
func opensWith(clause []string, phrases string) bool {
	subject := false
	for len(clause) > 0 && among(softeners, clause[0]) && !slices.Equal(clause[:min(len(clause), 2)], []string{"remember", "to"}) &&
		!slices.Equal(clause[:min(len(clause), 2)], []string{"no", "more"}) {
		subject = clause[0] == "we" || clause[0] == "you" || subject && clause[0] != "please"
		clause = clause[1:]
	}

	spaced := strings.Join(clause, " ")
	for phrase := range strings.SplitSeq(phrases, "|") {
		rest, found := strings.CutPrefix(spaced, phrase+" ")
		if !found {
			continue
		}
		next, _, _ := strings.Cut(rest, " ")
		if phrase == "non" { // Italian forbids with an infinitive, and English has "non-ASCII"
			return strings.HasSuffix(next, "re")
		}
		takesObject := text.ContainsAny(phrase, "keep", "leave", "use", "avoid", "sure", "prefer", "want", "stick", "stay", "no ", "nunca", "siempre", "jam", "toujours", "whenever", "time", "before", "after")
		return takesObject && next != "going" || !among(descriptions, next) && !isInflected(next) && (!subject || next != "need")
	}
	return false
}

// isInflected knows the "closes" of "never closes it", which describes and does not order.
func isInflected(verb string) bool {
	return strings.HasSuffix(verb, "ed") && !strings.HasSuffix(verb, "eed") && verb != "embed" ||
		strings.HasSuffix(verb, "s") && !strings.HasSuffix(verb, "ss") && !strings.HasSuffix(verb, "us")
}

func hasPhrase(words []string, phrases string) bool {
	spaced := " " + strings.Join(words, " ") + " "
	for phrase := range strings.SplitSeq(phrases, "|") {
		if among(spaced, phrase) {
			return true
		}
	}
	return false
}
