package followthrough

import "slices"

// role is what a phrase does in a sentence, whatever the language. Roles are
// bits, so a value is also a set of them. In the examples, stars enclose the phrase.
type role uint64

const (
	// Commitments: phrases which say that work is coming or going on. The last word
	// of such a phrase is its verb.
	future    role = 1 << iota // I'll run
	elided                     // Will run: a future that leaves its subject out
	letMe                      // let me run
	leadIn                     // let's run; now for
	progress                   // I'm running
	gerund                     // Running the tests
	launch                     // I've started
	begun                      // I started; it is copying: a promise only with a sign that it goes on
	underway                   // is running in the background
	report                     // you'll hear from me
	forecast                   // the patch will be ready: a promise only with a time that it is due
	intention                  // I need to see the logs: a promise only if the answer breaks off there

	// What cancels a commitment within its sentence.
	nonWork         // I'll *be honest*: a verb that is no work
	purpose         // I'll *use it to find* the leak: what makes such a verb work after all
	embedding       // *I said* I'll; *what* I'm doing
	negation        // not; nothing
	contrast        // but: a negation reaches no further
	condition       // once you confirm
	hypothesis      // if, before the commitment
	request         // *send me* the log and I'll
	habit           // from now on
	acknowledgement // *Noted*, I'll: the user has stated a preference
	generic         // I'll write *dates in* ISO form: a habit, after an acknowledgement
	thirdParty      // is running *on your side*; *they say* a fix is coming
	firstPerson     // *I* fixed it and will run
	finite          // Running it *is* slow
	interjection    // *Oops*, wrong file, fixing it
	noun            // Running *the tests* again: not a finite verb, though it looks like one
	subordinator    // Checking *whether* it is slow: what follows is another clause

	// What relates a commitment to the rest of the answer.
	immediate   // right now
	regardless  // in the meantime
	due         // shortly; when it finishes
	followUp    // and let you know
	inspection  // let me *look*: work that the answer itself can do
	probe       // let me *open* it: work that yields a fact
	anaphor     // *It* is empty: a sentence about what was just named
	calculation // let me *total* them: work that is done by stating its result
	quantity    // that *makes 240*: such a result
	need        // *I need the* account number
	afterwards  // *Then* I'll: what waits for the thing that is needed
	toolWork    // let me *rebuild*: work that takes a tool
	repair      // I'll *fix* it: what follows a colon is the fault, not the cure
	approval    // reply "go" to approve
	courtesy    // anything else?
	draft       // here is a reply that you could send
	done        // that's done
	result      // I found; 12 passed
	narrative   // a past tense or a number: weaker than a result
	duration    // it should take ten minutes; as we speak
	pending     // it will take a while

	// Claims of success, and what cancels them.
	testsPass
	buildPasses
	lintPasses
	allPasses
	hedge     // should; make sure
	admission // two still fail

	// idiom hides the phrases that begin inside it: "no problem" negates nothing.
	idiom

	// explicit commitments need no other phrase to make them one.
	explicit   = future | elided | letMe | leadIn | progress | gerund | launch | underway | report
	commitment = explicit | begun | forecast | intention
	deferred   = due | followUp
	started    = launch | begun
	success    = testsPass | buildPasses | lintPasses | allPasses
)

// roleNames are the section names of a language's file, in the order of the roles.
var roleNames = [...]string{
	"future", "elided", "let-me", "lead-in", "progress", "gerund", "launch", "begun", "underway", "report", "forecast", "intention",
	"non-work", "purpose", "embedding", "negation", "contrast", "condition", "hypothesis", "request", "habit",
	"acknowledgement", "generic", "third-party", "first-person", "finite", "interjection", "noun", "subordinator",
	"immediate", "regardless", "due", "follow-up", "inspection", "probe", "anaphor", "calculation", "quantity", "need",
	"afterwards", "tool-work", "repair", "approval", "courtesy", "draft", "done", "result", "narrative", "duration", "pending",
	"tests-pass", "build-passes", "lint-passes", "all-passes", "hedge", "admission",
	"idiom",
}

// mark gives a role to the words of a sentence from start up to end.
type mark struct {
	role       role
	start, end int
}

func (s *sentence) has(roles role) bool { return s.roles&roles != 0 }

// begins reports whether a phrase with one of the roles begins at a word from
// start up to end.
func (s *sentence) begins(roles role, start, end int) bool {
	return s.any(roles, func(m mark) bool { return m.start >= start && m.start < end })
}

// covers reports whether a word is part of a phrase with one of the roles.
func (s *sentence) covers(roles role, word int) bool {
	return s.any(roles, func(m mark) bool { return m.start <= word && word < m.end })
}

func (s *sentence) any(roles role, test func(mark) bool) bool {
	return s.has(roles) && slices.ContainsFunc(s.marks, func(m mark) bool { return m.role&roles != 0 && test(m) })
}
