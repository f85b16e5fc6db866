package runner

import "strings"

// total reads a closing count that opens with a word: "Tests: 1 failed, 2 passed".
func total(word, rest string) Reading {
	switch word {
	case "Test":
		var ok bool
		if rest, ok = cutPrefix(rest, "Suites:", "Files"); !ok {
			return Reading{}
		}
	case "Tests":
		if hasPrefix(rest, "run: ") {
			return labelledTotal(rest)
		}
	case "Summary": // nextest
		_, rest, _ = strings.Cut(rest, " run: ")
	}
	rest = strings.TrimSpace(rest)
	if rest == "" || !isDigit(rest[0]) {
		return Reading{}
	}
	c := count(rest)
	switch {
	case word == "Found": // tsc, Ruff, mypy, Biome, oxlint
		if !c.ofErrors {
			return Reading{}
		}
		if c.bad && !hasSuffix(rest, " 0 remaining).") {
			return loose(Failed)
		}
		return loose(Passed)
	case c.bad:
		return sure(Failed)
	case c.good, word == "DONE" && strings.Contains(rest, " test"):
		return sure(Passed)
	default:
		return Reading{}
	}
}

// labelledTotal reads JUnit's "Tests run: 4, Failures: 1, Errors: 0".
func labelledTotal(line string) Reading {
	for _, label := range [...]string{"Failures: ", "Errors: "} {
		_, rest, _ := strings.Cut(line, label)
		if positive, _, _ := number(rest); positive {
			return sure(Failed)
		}
	}
	return sure(Passed)
}

// tally reads a line that opens with a number: "1 failed, 2 passed in 0.1s".
func tally(line string) Reading {
	positive, rest, _ := number(line)
	switch {
	case hasPrefix(rest, "% tests passed, "): // CTest
		if strings.Contains(rest, ", 0 tests failed") {
			return sure(Passed)
		}
		return sure(Failed)
	case hasPrefix(rest, ":"): // ESLint's "3:7  error  message  rule"
		if _, rest, ok := number(rest[1:]); ok && hasPrefix(rest, "  ") && hasPrefix(strings.TrimLeft(rest, " "), "error  ") {
			return sure(Diagnostic)
		}
		return Reading{}
	case rest == " issues." && !positive: // golangci-lint
		return sure(Passed)
	case rest == " issues:":
		return sure(Failed)
	case !hasPrefix(rest, " "):
		return Reading{}
	}
	c := count(line)
	// Alone, "3 errors" could be any program's count. With a time, it is a runner's.
	certain := c.ofTests && (c.timed || c.parts > 1) || hasSuffix(line, " generated.")
	switch {
	case c.prose:
		return Reading{}
	case c.bad:
		return Reading{Kind: Failed, Loose: !certain}
	case c.good, c.ofErrors && c.parts > 1:
		return Reading{Kind: Passed, Loose: !certain}
	default:
		return Reading{}
	}
}

// counts is what the numbers in a line add up to.
type counts struct {
	good, bad         bool
	ofTests, ofErrors bool
	parts             int
	timed             bool
	// prose means that the line has words that no runner's total has.
	prose bool
}

func count(line string) counts {
	var c counts
	var positive, counted bool
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" ,|()", r) }) {
		if nonZero, rest, ok := number(word); ok {
			c.timed = c.timed || rest != ""
			positive, counted = nonZero, rest == ""
			continue
		}
		switch strings.TrimSuffix(word, ".") {
		case "failed", "failing", "fail", "failure", "failures":
			c.bad, c.ofTests = c.bad || counted && positive, true
			c.good = c.good || counted && !positive && c.parts > 0
		case "error", "errors":
			c.bad, c.ofErrors = c.bad || counted && positive, true
		case "passed", "passing", "pass":
			c.good, c.ofTests = c.good || counted && positive, true
		case "test", "tests", "example", "examples", "runs", "assertions", "skipped", "skips", "warning", "warnings", "xfailed", "xpassed",
			"deselected", "rerun", "pending", "todo", "total", "completed", "informations", "notes", "subtests", "flaky":
		case "in", "and", "generated", "seconds":
			continue
		default:
			c.prose = true
		}
		c.parts++
		counted = counted && hasPrefix(word, "test", "subtests")
	}
	return c
}
