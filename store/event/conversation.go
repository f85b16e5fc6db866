package event

// Causes of a Heard event that did not begin a turn.
const (
	// Interjected words were typed while the agent worked, or given with the
	// rejection of a tool call.
	Interjected Cause = "mid-turn"
	// Answered words are the agent's questions, each with the person's answer.
	Answered Cause = "answer"
)

// Forked is the Cause of a Marked event that stands in a session where another
// one, with a copy of it so far, went its own way.
const Forked Cause = "fork"

// ForkID is the ID of the Forked mark from which a session goes on.
func ForkID(session string) string { return NewID("fork", session) }
