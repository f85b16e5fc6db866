package compaction

import "strings"

// decisionsIn finds the sentences of a line that state a choice.
func decisionsIn(line string) []string {
	if !statesChoice(line) {
		return nil
	}
	var decisions []string
	for line != "" {
		end := sentenceEnd(line)
		sentence := strings.TrimLeft(strings.TrimSpace(line[:end]), "-*#/> ")
		if statesChoice(sentence) && !strings.HasSuffix(sentence, "?") && strings.Count(sentence, " ") >= 3 {
			decisions = append(decisions, opening(sentence))
		}
		line = line[end:]
	}
	return decisions
}

func sentenceEnd(line string) int {
	for i := 1; i+2 < len(line); i++ {
		if strings.IndexByte(".!?", line[i]) >= 0 && line[i+1] == ' ' && (line[i+2] < 'a' || line[i+2] > 'z') {
			return i + 1
		}
	}
	return len(line)
}

func statesChoice(text string) bool {
	// Most lines are ruled out by a few searches, without being copied.
	if !containsAny(text, "ecid", "ecis", "ECIS", " with ", " use ", "Use ", " keep ", "hose", "nstead", "ather than", "pted ", "ettled", "greed") {
		return false
	}
	text = " " + strings.ToLower(strings.ReplaceAll(text, "’", "'"))
	if containsAny(text, "decision:", "decision**", " decided to ", " decided on ", " decided against ", " decided not ", "decided:",
		" going with ", "'ll go with ", " will go with ", "let's go with ", " went with ", " chose ", " opted ", " settled on ", " agreed to ", " agreed on ",
		"we'll use ", " we will use ", "let's use ", "let's keep ", "'ll stick with ", "let's stick with ") {
		return true
	}
	return containsAny(text, " instead", " rather than ") &&
		(containsAny(text, " i'll ", " i will ", " we'll ", " let's ", " we should ") || strings.HasPrefix(text, " use "))
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
