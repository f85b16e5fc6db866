package api

import (
	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
)

// Check is how the test, build and lint runs stand.
type Check = checks.Check

// BriefCheck keeps the start of a check's command, and its first failing tests.
func BriefCheck(c Check) Check {
	const longestCommand, mostTests = 80, 3
	c.Command = text.Shorten(c.Command, longestCommand)
	c.FailingTests = c.FailingTests[:min(len(c.FailingTests), mostTests)]
	return c
}

func renderCheck(p *render.Page, c Check) {
	line := c.String()
	if p.ForAgent && c.ID != "" {
		line += " [" + c.ID + "]"
	}
	field(p, "checks", map[checks.State]render.Ink{checks.Passed: render.Green, checks.Failed: render.Red, checks.Stale: render.Yellow}[c.State], line)
}
