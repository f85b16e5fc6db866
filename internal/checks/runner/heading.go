package runner

import (
	"strconv"
	"strings"
)

// headings follows the runners whose lines name a failed test only by where they stand.
type headings struct {
	mocha   mochaList
	jasmine jasmineList
	catch2  catch2Header
}

// name gives the next line its test, if it has one.
func (h *headings) name(line *Line) {
	bare := strings.TrimRight(line.Bare, " ")
	at := Span{line.Start, line.End}
	line.fails("js", h.mocha.read(bare, at, line.Kind))
	line.fails("js", title{text: h.jasmine.read(bare)})
	line.fails("c", h.catch2.read(bare, at))
}

func (l *Line) fails(language string, test title) {
	if test.text != "" {
		l.Reading = Reading{Kind: FailedTest, Language: language, Test: test.text}
		l.Heading = test.Span
	}
}

// title is a name that runs over several lines.
type title struct {
	text string
	Span
}

func (t *title) add(part string, at Span) {
	if t.text == "" {
		t.Start = at.Start
	}
	t.text = strings.TrimSpace(t.text + " " + strings.TrimSpace(part))
	t.End = at.End
}

// numbering is the number of a list's next entry, or zero outside a list.
type numbering int

// entry gives what follows the number, if a line has the next one after its indent.
func (n *numbering) entry(line, indent string) (rest string, found bool) {
	if *n == 0 {
		return "", false
	}
	rest, found = strings.CutPrefix(line, indent+strconv.Itoa(int(*n))+") ")
	if !found {
		return "", false
	}
	*n++
	return rest, true
}

// mochaList is the list under "2 failing". An entry has a line for each suite, and
// ends in the test's title and a colon.
type mochaList struct {
	next  numbering
	entry title
}

func (m *mochaList) read(line string, at Span, kind Kind) (test title) {
	if kind == Failed && strings.HasSuffix(line, " failing") {
		*m = mochaList{next: 1}
		return title{}
	}

	first, opens := m.next.entry(line, "  ")
	switch {
	case opens:
		m.entry = title{first, at}
	case m.entry.text != "" && len(m.entry.text) < longestLine && strings.HasPrefix(line, "       "):
		m.entry.add(line, at)
	default:
		m.entry = title{}
	}

	name, ends := strings.CutSuffix(m.entry.text, ":")
	if !ends {
		return title{}
	}
	test = title{name, m.entry.Span}
	m.entry = title{}
	return test
}

// jasmineList is the list under "Failures:". RSpec's and Hspec's are indented.
type jasmineList struct{ next numbering }

func (j *jasmineList) read(line string) (test string) {
	switch line {
	case "Failures:":
		j.next = 1
	case "Pending:":
		j.next = 0
	}
	test, _ = j.next.entry(line, "")
	return test
}

// catch2Header is a test's name between two rules, wrapped, with its sections indented
// below. The assertions that follow may have passed.
type catch2Header struct {
	name title
	// rules counts those that the header has had, and inSections is set past the name.
	rules      int
	inSections bool
}

func (c *catch2Header) read(line string, at Span) (test title) {
	const shortestRule = 60
	isRuleOf := func(mark string) bool { return len(line) >= shortestRule && strings.Trim(line, mark) == "" }

	switch {
	case isRuleOf("-") && c.rules == 1:
		c.rules++
	case isRuleOf("-"):
		*c = catch2Header{rules: 1}
	case c.rules == 0:
	case isRuleOf("="), len(c.name.text) > longestLine:
		*c = catch2Header{}
	case c.rules == 1 && (c.inSections || c.opensSection(line)):
		c.inSections = true
	case c.rules == 1:
		c.name.add(line, at)
	case c.rules == 2 && isRuleOf("."):
		c.rules++
	case c.rules == 3 && strings.HasSuffix(line, ": FAILED:"):
		return c.name
	}
	return title{}
}

// opensSection tells a section from the rest of a name, which hangs under what follows
// a prefix such as "Scenario: ".
func (c *catch2Header) opensSection(line string) bool {
	indent := len(line) - len(strings.TrimLeft(line, " "))
	prefix, _, hangs := strings.Cut(c.name.text, ": ")
	return indent > 0 && (!hangs || indent != len(prefix+": "))
}
