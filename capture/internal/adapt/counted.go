package adapt

import (
	"strconv"

	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Counter names events by what they say, the prompt that they follow, and how often
// both came before. Copies of a session that share no ids then give the same events.
type Counter struct {
	prompt string
	counts map[string]int
}

// ID names the next event that has these words.
func (c *Counter) ID(b *Batch, kind event.Kind, words string) string {
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	key := event.NewID(b.Session, b.Agent, c.prompt, string(kind), text.Squeeze(words))
	c.counts[key]++
	if kind == event.Heard && words != "" {
		c.prompt = event.NewID(text.Squeeze(words))
	}
	return event.NewID(key, strconv.Itoa(c.counts[key]))
}

// Words adds a prompt, a thought or a reply.
func (c *Counter) Words(b *Batch, kind event.Kind, text string) {
	if kind == event.Heard {
		b.Prompt(c.ID(b, kind, text), text)
	} else {
		b.Words(kind, c.ID(b, kind, text), text)
	}
}
