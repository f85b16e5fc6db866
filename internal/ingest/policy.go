package ingest

import (
	"os"
	"sync"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/capture/redact"
	"github.com/mindlog/mindlog/internal/config"
	"github.com/mindlog/mindlog/internal/home"
)

// Policy is the settings file, ready for use.
type Policy struct {
	Settings config.Settings
	Mistakes []error
	Redactor *redact.Redactor
	// refused counts an event that passes a limit, for "mindlog doctor".
	refused func(host, why string)
}

// policies reads the settings file again whenever it has changed.
type policies struct {
	home home.Home
	log  zerolog.Logger

	mu     sync.Mutex
	policy *Policy
	// source is the text that policy was made from. Comparing it costs little
	// more than a stat, and misses no change within one tick of the clock.
	source string
}

func (p *policies) current() *Policy {
	content, _ := os.ReadFile(config.Path(string(p.home))) // Load reports what matters
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.policy != nil && p.source == string(content) {
		return p.policy
	}
	policy := &Policy{refused: p.home.NoteFailure}
	policy.Settings, policy.Mistakes = config.Load(string(p.home))
	var err error
	if policy.Redactor, err = redact.New(policy.Settings.Redact.Patterns); err != nil {
		policy.Mistakes = append(policy.Mistakes, err)
		policy.Redactor, _ = redact.New(nil) // only a user's pattern can be wrong
	}
	for _, mistake := range policy.Mistakes {
		p.log.Warn().Msg(policy.Redactor.Text(mistake.Error()))
	}
	p.policy, p.source = policy, string(content)
	return policy
}
