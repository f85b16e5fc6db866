package event

// Causes of a Heard event that did not begin a turn.
const (
	// Interjected words were typed while the agent worked, or given with the
	// rejection of a tool call.
	Interjected Cause = "mid-turn"
	// Answered words are the agent's questions, each with the person's answer.
	Answered Cause = "answer"
)
