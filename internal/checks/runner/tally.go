package runner

import "strings"

// tally reads a line of counts, such as "1 failed, 2 passed in 0.1s".
func tally(line string) Reading {
	var good, bad, ofTests, ofErrors, isTimed, counted, positive bool
	parts := 0
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" ,|()", r) }) {
		if unit := strings.TrimLeft(word, "0123456789"); unit != word {
			counted = unit == ""
			positive = counted && strings.Trim(word, "0") != ""
			isTimed = isTimed || !counted
			continue
		}

		switch strings.TrimSuffix(word, ".") {
		case "failed", "failing", "fail", "failure", "failures":
			ofTests = true
			bad = bad || counted && positive
			good = good || counted && !positive && parts > 0
		case "error", "errors":
			ofErrors = true
			bad = bad || counted && positive
		case "passed", "passing", "pass":
			ofTests = true
			good = good || counted && positive
		case "test", "tests", "example", "examples", "runs", "assertions", "skipped", "skips", "warning", "warnings", "xfailed", "xpassed",
			"deselected", "rerun", "pending", "todo", "total", "completed", "informations", "notes", "subtests", "flaky":
		case "in", "and", "generated", "seconds":
			continue
		default: // no runner's total has this word
			return Reading{}
		}
		parts++
		counted = counted && (strings.HasPrefix(word, "test") || word == "subtests")
	}

	// Alone, "3 errors" could be any program's count. With a time, it is a runner's.
	certain := ofTests && (isTimed || parts > 1) || strings.HasSuffix(line, " generated.")
	switch {
	case bad:
		return Reading{Kind: Failed, Loose: !certain}
	case good, ofErrors && parts > 1:
		return Reading{Kind: Passed, Loose: !certain}
	default:
		return Reading{}
	}
}
