package hook

import "context"

// brief returns what the agent should be given back, or nothing.
func (c *call) brief(context.Context) (string, error) { return "", nil }
