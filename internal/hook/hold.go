package hook

import "context"

// hold returns the nudge that keeps a turn from ending, or nothing.
func (c *call) hold(context.Context) (string, error) { return "", nil }
