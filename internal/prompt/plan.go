package prompt

import "strings"

// Plan gives the plan that a prompt holds: one that a person approved, or that the
// host hands to a fresh context.
func Plan(text string) (plan string, ok bool) {
	for _, opening := range [...]string{ApprovedPlan, "Implement the following plan:"} {
		if plan, ok = strings.CutPrefix(text, opening); ok {
			// The host adds where the earlier transcript is.
			plan, _, _ = strings.Cut(plan, "\n\nIf you need specific details from before exiting plan mode")
			return strings.TrimSpace(plan), true
		}
	}
	return "", false
}
