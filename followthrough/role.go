package followthrough

// role is what a phrase does in a sentence, whatever the language. Roles are
// bits, so a value is also a set of them.
type role uint64

const (
	// Undertakings. The last word of such a phrase is its verb.
	future   role = 1 << iota // I'll run
	elided                    // Will run: a future that leaves its subject out
	letMe                     // let me run
	leadIn                    // let's run; now for
	progress                  // I'm running
	fragment                  // Running the tests
	launch                    // I've started
	begun                     // I started; it is copying: a promise only with a sign that it goes on
	underway                  // is running in the background
	report                    // you'll hear from me
	outlook                   // the patch will be ready: a promise only with a time that it is due
	preface                   // I need to see the logs: a promise only if the answer breaks off there

	// What takes an undertaking back within its sentence.
	idle      // I'll *be honest*: a verb that is no work
	errand    // I'll *use it to find* the leak: what makes an idle verb work after all
	embedding // *I said* I'll; *what* I'm doing
	denial    // not; nothing
	contrast  // but: a denial reaches no further
	condition // once you confirm
	supposing // if, before the undertaking
	request   // *send me* the log and I'll
	habit     // from now on
	heeding   // *Noted*, I'll: the person has stated a preference
	generic   // I'll write *dates in* ISO form: a habit, if it heeds a preference
	elsewhere // is running *on your side*; *they say* a fix is coming
	speaker   // *I* fixed it and will run
	finite    // Running it *is* slow
	assent    // *Oops*, wrong file, fixing it
	noun      // Running *the tests* again: not a finite verb, though it looks like one
	aside     // Checking *whether* it is slow: what follows is another clause

	// What tells how an undertaking stands to the rest of the answer.
	immediate  // right now
	regardless // in the meantime
	due        // shortly; when it finishes
	followUp   // and let you know
	examining  // let me *look*: work that the answer itself can do
	probing    // let me *open* it: work that yields a fact
	anaphor    // *It* is empty: a sentence about what was just named
	reckoning  // let me *total* them: work that is done by stating its result
	figure     // that *makes 240*: such a result
	lack       // *I need the* account number
	sequel     // *Then* I'll: what waits for the thing that is lacking
	labour     // let me *rebuild*: work that takes a tool
	mending    // I'll *fix* it: what follows a colon is the fault, not the cure
	approval   // reply "go" to approve
	courtesy   // anything else?
	draft      // here is a reply that you could send
	done       // that's done
	result     // I found; 12 passed
	narrative  // a past tense or a figure: weaker than a result
	duration   // it should take ten minutes; as we speak
	pending    // it will take a while

	// Claims of success, and what takes them back.
	testsPass
	buildPasses
	lintPasses
	allPasses
	hedge     // should; make sure
	admission // two still fail

	// idiom hides the phrases that begin inside it: "no problem" denies nothing.
	idiom

	// outright undertakings need no other phrase to make them one.
	outright    = future | elided | letMe | leadIn | progress | fragment | launch | underway | report
	undertaking = outright | begun | outlook | preface
	deferred    = due | followUp
	started     = launch | begun
	success     = testsPass | buildPasses | lintPasses | allPasses
)

// roleNames are the section names of a language's file, in the order of the roles.
var roleNames = [...]string{
	"future", "elided", "let-me", "lead-in", "progress", "fragment", "launch", "begun", "underway", "report", "outlook", "preface",
	"idle", "errand", "embedding", "denial", "contrast", "condition", "supposing", "request", "habit", "heeding", "generic", "elsewhere", "speaker", "finite", "assent", "noun", "aside",
	"immediate", "regardless", "due", "follow-up", "examining", "probing", "anaphor", "reckoning", "figure", "lack", "sequel", "labour", "mending", "approval", "courtesy", "draft", "done", "result", "narrative", "duration", "pending",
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
	if !s.has(roles) {
		return false
	}
	for _, m := range s.marks {
		if m.role&roles != 0 && test(m) {
			return true
		}
	}
	return false
}
