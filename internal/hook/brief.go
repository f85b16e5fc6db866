package hook

import (
	"context"
	"fmt"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
)

// briefPatience is longer than for other answers: the daemon may first have a
// long transcript to read, and the agent has just waited far longer for its summary.
const briefPatience = 3 * patience

// brief returns what the agent should be given back, or nothing.
func (c *call) brief(ctx context.Context) (string, error) {
	need := c.delivery.Signal.Brief
	if need == capture.BriefIfWanted && !c.settings.Brief.OnEveryStart {
		return "", nil
	}
	if need == capture.BriefNow {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), briefPatience)
		defer cancel()
	}
	brief, err := api.GetBrief.Call(ctx, c.client, api.BriefArgs{Need: string(need), Delivery: c.delivery.ID})
	if err != nil {
		return "", fmt.Errorf("no brief was given: %w", err)
	}
	return brief, nil
}
