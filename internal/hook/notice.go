package hook

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/rpc"
)

const (
	// noticePatience is shorter than for other answers, since the agent can do without.
	noticePatience = time.Second
	// largestForNotice is the most bytes of a delivery that are worth sending twice.
	largestForNotice = 4 << 20
)

// askForNotice puts the question, and returns a function that waits for its answer.
// The daemon reads the delivery from the question, while the hook writes it to the spool.
func (c *call) askForNotice(ctx context.Context) (answer func() (string, error)) {
	if !c.mayGetNotice() {
		return func() (string, error) { return "", nil }
	}
	answer = sync.OnceValues(func() (string, error) { return c.notice(ctx) })
	go func() { _, _ = answer() }() // the caller gets both again
	return answer
}

func (c *call) mayGetNotice() bool {
	signal, recall := c.delivery.Signal, c.settings.Recall
	switch signal.Notice {
	case capture.AtStart:
		isBriefed := signal.Brief == capture.BriefIfWanted && c.settings.Brief.OnEveryStart
		return recall.Start && !isBriefed
	case capture.AfterCall:
		return recall.Failures && signal.Command != "" || recall.Edits && len(signal.Paths)+len(c.delivery.Changes) > 0
	default:
		return false
	}
}

func (c *call) notice(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, noticePatience)
	defer cancel()
	notice, err := c.fetchNotice(ctx)
	// A daemon that is busy, or out of a sandbox's reach, is no fault for doctor to show.
	if err != nil && !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, rpc.ErrSandboxed) {
		return "", fmt.Errorf("no notice was looked for: %w", err)
	}
	return notice, nil
}

func (c *call) fetchNotice(ctx context.Context) (string, error) {
	d := c.delivery
	if d.Signal.Notice == capture.AfterCall && d.Signal.Command == "" && len(d.Changes) == 0 {
		files := make([]string, len(d.Signal.Paths))
		for i, file := range d.Signal.Paths {
			files[i] = paths.Join(d.Signal.Dir, file)
		}
		may, err := api.MayNotice.Call(ctx, c.client, files)
		if err != nil || !may {
			return "", err
		}
	}

	head, err := d.Head()
	if err != nil || len(head)+len(d.Payload) > largestForNotice {
		return "", err
	}
	return api.GetNotice.Call(ctx, c.client, api.NoticeArgs{Head: head, Payload: d.Payload})
}
