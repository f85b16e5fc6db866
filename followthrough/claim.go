package followthrough

import (
	"cmp"
	"slices"
)

// Subject is what a check looks at.
type Subject string

// The subjects of a claim.
const (
	Tests Subject = "tests"
	Build Subject = "build"
	Lint  Subject = "lint"
	// Everything is the subject of "all green".
	Everything Subject = "everything"
)

var subjects = map[role]Subject{testsPass: Tests, buildPasses: Build, lintPasses: Lint, allPasses: Everything}

// Claim is a statement that a check succeeds.
type Claim struct {
	// Sentence is the statement as written.
	Sentence string
	Subject  Subject
}

// claims returns the plain statements of success. An answer that admits to a
// failure hides nothing, and so has none.
func (a answer) claims() []Claim {
	var claims []Claim
	statements := slices.Concat(a, a.scoreboard())
	for i := range statements {
		s := &statements[i]
		for _, m := range s.marks {
			if m.role == admission && !s.begins(negation, s.clauseStart(m.start), m.end) {
				return nil
			}
			if m.role&success == 0 || !s.states(m) {
				continue
			}
			subject := subjects[m.role]
			if !slices.ContainsFunc(claims, func(c Claim) bool { return c.Subject == subject }) {
				claims = append(claims, Claim{s.text, subject})
			}
		}
	}
	return claims
}

// scoreboard says again, as the grammar can read it, what is given as a table or by
// a command: "| Tests | 41 passed |" is "tests: 41 passed", and "`go vet` ✅" is "lint ✓".
func (a answer) scoreboard() (lines answer) {
	for i := range a {
		s := &a[i]
		words := slices.Clone(s.words)
		for at, job := range s.commands {
			words[at] = job
		}

		last := len(lines) - 1
		switch {
		case s.row != "" && last >= 0 && lines[last].row == s.row && len(lines[last].words) < maxWords:
			lines[last].words = slices.Concat(lines[last].words, []string{":"}, words)
		case s.row != "" || len(s.commands) > 0:
			lines = append(lines, sentence{text: cmp.Or(s.row, s.text), row: s.row, words: words, stop: s.stop})
		}
	}
	lines.mark(languages())
	return lines
}

// states reports whether a sentence gives a success as a fact.
func (s *sentence) states(m mark) bool {
	return s.stop != '?' && !s.begins(negation, s.clauseStart(m.start), m.start) && !s.begins(hedge|hypothesis, s.clauseStart(m.start), m.end)
}
