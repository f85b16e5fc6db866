package adapt

import (
	"cmp"
	"slices"

	"github.com/mindlog/mindlog/store/event"
)

// Turns gives prompts their Parent, for a host that says only which turns it takes back.
type Turns struct {
	// start stands before the first prompt of the transcript.
	start    string
	standing []turn
}

// turn has the host's name for a turn, and its prompt's ID.
type turn struct{ name, id string }

// Follow sets the Parent of the batch's prompt, unless it joins a turn that has begun.
func (t *Turns) Follow(b *Batch, name string) {
	b.Amend(event.Heard, func(e *event.Event) {
		t.start = cmp.Or(t.start, event.NewID(e.ID, "start"))
		last := t.last()
		if e.ID != last.id && (name == "" || name != last.name) {
			e.Parent = last.id
			t.standing = append(t.standing, turn{name, e.ID})
		}
	})
}

// TakeBack takes back the last turns. It marks the place, since no prompt may follow.
func (t *Turns) TakeBack(b *Batch, count int) {
	kept := len(t.standing) - min(count, len(t.standing))
	if kept >= len(t.standing) {
		return
	}

	mark := b.Mark(event.Rewound, event.NewID(t.standing[kept].id, "rewind"))
	t.standing = t.standing[:kept]
	mark.Parent = t.last().id
}

// TakeBackFrom takes back the named turn and those after it.
func (t *Turns) TakeBackFrom(b *Batch, name string) {
	if at := slices.IndexFunc(t.standing, func(other turn) bool { return other.name == name }); at >= 0 {
		t.TakeBack(b, len(t.standing)-at)
	}
}

func (t *Turns) last() turn {
	if len(t.standing) == 0 {
		return turn{id: t.start}
	}
	return t.standing[len(t.standing)-1]
}
