package hook

import (
	"context"
	"fmt"

	"github.com/mindlog/mindlog/followthrough"
	"github.com/mindlog/mindlog/internal/api"
)

// hold returns the nudge that keeps a turn from ending, or nothing. Nearly every
// answer is let through here, without a word to the daemon.
func (c *call) hold(ctx context.Context) (string, error) {
	rule, d := c.settings.FollowThrough, c.delivery
	if !rule.Enabled || rule.MaxNudges == 0 {
		return "", nil
	}
	// A host that does not repeat the answer at the stop has put it in the log.
	if d.Signal.Answer != "" {
		reading := followthrough.Read(d.Signal.Answer)
		if reading.Promise == "" && (!rule.HoldUnbackedClaims || len(reading.Claims) == 0) {
			return "", nil
		}
	}
	held, err := api.JudgeStop.Call(ctx, c.client, api.StopArgs{Delivery: d.ID, Began: d.At, Unheld: d.Signal.Unheld, Answer: d.Signal.Answer})
	if err != nil {
		return "", fmt.Errorf("an answer was let through unchecked: %w", err)
	}
	return held.Nudge, nil
}
