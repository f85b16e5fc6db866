package runner

import "strings"

// tally gives the kind and the traits of a line of counts, such as "1 failed, 2 passed in 0.1s".
func tally(line string) Kind {
	var c counts
	count := ""
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" ,;|()=", r) }) {
		if unit := strings.TrimLeft(word, "0123456789"); unit != word {
			count = word
			c.timed = c.timed || unit != ""
			continue
		}
		if !c.add(strings.ToLower(strings.TrimSuffix(word, ".")), strings.Trim(count, "0") != "") {
			return Plain
		}
		if !strings.HasPrefix(word, "test") && word != "subtests" { // as in "2 tests passed"
			count = ""
		}
	}
	return c.kind(strings.HasSuffix(line, " generated."))
}

// counts is what the numbers in a line add up to.
type counts struct {
	// ran counts the tests without their outcome: "12 examples, 0 failures".
	passed, failed, ran bool
	ofTests, ofErrors   bool
	parts               int
	timed               bool
}

// add takes one word, and whether a number above zero came before it. It reports
// whether a runner's total has such words.
func (c *counts) add(word string, some bool) bool {
	switch word {
	case "failed", "failing", "fail", "failure", "failures":
		c.ofTests = true
		c.failed = c.failed || some
		c.passed = c.passed || c.ran
	case "error", "errors":
		c.ofErrors = true
		c.failed = c.failed || some
	case "passed", "passing", "pass":
		c.ofTests = true
		c.passed = c.passed || some
	case "test", "tests", "doctest", "doctests", "example", "examples", "spec", "specs", "runs":
		c.ran = c.ran || some
	case "skipped", "deselected", "xfailed":
		c.ofTests = c.ofTests || c.parts == 0
	case "assertions", "skips", "warning", "warnings", "xpassed", "excluded", "rerun", "pending", "todo", "total", "completed",
		"informations", "notes", "subtests", "flaky", "ignored", "filtered", "out", "steps", "step":
	case "in", "and", "generated", "seconds":
		return true
	default:
		return false
	}
	c.parts++
	return true
}

func (c *counts) kind(byCompiler bool) Kind {
	// Alone, "3 errors" could be any program's count. With a time, it is a runner's.
	traits := Loose
	if c.ofTests && (c.timed || c.parts > 1) || byCompiler {
		traits = 0
	}
	if c.ofTests {
		traits |= OfTests
	}

	switch {
	case c.failed:
		return Failed | traits
	case c.passed, !c.ofTests && c.ofErrors && c.parts > 1:
		return Passed | traits
	case c.ofTests:
		return Empty | Loose
	default:
		return Plain
	}
}
