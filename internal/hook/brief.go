package hook

import (
	"context"
	"fmt"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
)

// brief returns what the agent should be given back, or nothing.
func (c *call) brief(ctx context.Context) (string, error) {
	need := c.delivery.Signal.Brief
	if need == capture.BriefIfWanted && !c.settings.Brief.OnEveryStart {
		return "", nil
	}
	brief, err := api.GetBrief.Call(ctx, c.client, api.BriefArgs{Need: need, Delivery: c.delivery.ID})
	if err != nil {
		return "", fmt.Errorf("no brief was given: %w", err)
	}
	return brief, nil
}
