package ingest

import (
	"context"
	"os"
	"time"

	"github.com/mindlog/mindlog/internal/config"
	"github.com/mindlog/mindlog/internal/forget"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

const (
	retentionState = "retention-applied"
	// retentionGrace is how long the settings must have stood, so that a slip of
	// the finger can be mended before it erases anything.
	retentionGrace = 10 * time.Minute
)

// hasExpired keeps an import from bringing back what retention has erased. No
// deletion record does that: a longer retention must let old events in again,
// and what one machine keeps is no business of the team's.
func (p *Policy) hasExpired(e *event.Event) bool {
	return p.Settings.Retention > 0 && forget.Predates(e, time.Now().Add(-p.Settings.Retention))
}

// ApplyRetention erases the events that are older than the settings allow, unless
// it has done so within a day.
func (in *Ingester) ApplyRetention(ctx context.Context) error {
	policy := in.Policy()
	if policy.Settings.Retention == 0 {
		return nil
	}
	if info, err := os.Stat(config.Path(string(in.home))); err != nil || time.Since(info.ModTime()) < retentionGrace {
		return err
	}
	var applied time.Time
	err := in.store.Read(func(v *store.View) error {
		_ = applied.UnmarshalText(v.State(retentionState)) // never applied, if there is none
		return nil
	})
	if err != nil || time.Since(applied).Abs() < 24*time.Hour {
		return err
	}
	in.erasing.Lock()
	defer in.erasing.Unlock()
	if err := in.purge(ctx, policy.hasExpired, false); err != nil {
		return err
	}
	return in.store.Append(nil, map[string][]byte{retentionState: time.Now().AppendFormat(nil, time.RFC3339)})
}
