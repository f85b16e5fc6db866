package compaction

import (
	"strings"

	"github.com/mindlog/mindlog/internal/text"
)

// decisionsIn finds the sentences of a line that state a choice.
func decisionsIn(line string) []string {
	if !statesChoice(line) {
		return nil
	}
	var decisions []string
	for sentence := range text.Sentences(line) {
		sentence = strings.TrimLeft(sentence, "-*#/> ")
		if statesChoice(sentence) && !strings.HasSuffix(sentence, "?") && strings.Count(sentence, " ") >= 3 {
			decisions = append(decisions, opening(sentence))
		}
	}
	return decisions
}

func statesChoice(line string) bool {
	// Most lines are ruled out by a few searches, without being copied.
	if !text.ContainsAny(line, "ecid", "ecis", "ECIS", " with ", " use ", "Use ", " keep ", "hose", "nstead", "ather than", "pted ", "ettled", "greed") {
		return false
	}
	line = " " + strings.ToLower(strings.ReplaceAll(line, "’", "'"))
	if text.ContainsAny(line, "decision:", "decision**", " decided to ", " decided on ", " decided against ", " decided not ", "decided:",
		" going with ", "'ll go with ", " will go with ", "let's go with ", " went with ", " chose ", " opted ", " settled on ", " agreed to ", " agreed on ",
		"we'll use ", " we will use ", "let's use ", "let's keep ", "'ll stick with ", "let's stick with ") {
		return true
	}
	return text.ContainsAny(line, " instead", " rather than ") &&
		(text.ContainsAny(line, " i'll ", " i will ", " we'll ", " let's ", " we should ") || strings.HasPrefix(line, " use "))
}
