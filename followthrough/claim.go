package followthrough

import "slices"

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
	for i := range a {
		s := &a[i]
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

// states reports whether a sentence gives a success as a fact.
func (s *sentence) states(m mark) bool {
	return s.stop != '?' && !s.begins(negation, s.clauseStart(m.start), m.start) && !s.begins(hedge|hypothesis, s.clauseStart(m.start), m.end)
}
