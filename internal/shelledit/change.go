package shelledit

import (
	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
	"github.com/mindlog/mindlog/store/event"
)

// change is a claim with its contents, on its way to becoming an edit.
type change struct {
	*claim
	path, from    string // absolute; from is set for a rename
	before, after side
	uncertain     bool
	// makesWay means that another file has taken the path that this one left.
	makesWay bool
	// settled means that all of it is another's, although it has no text to show that.
	settled bool
}

// side is a file before or after a change.
type side struct {
	snapshot.Content
	exists bool
}

func textSide(text string) side { return side{snapshot.ContentOf([]byte(text)), true} }

func absent() side { return side{Content: snapshot.ContentOf(nil)} }

// same reports whether two sides are known not to differ.
func (s side) same(other side) bool {
	if s.Known() && other.Known() {
		return s.exists == other.exists && s.Text == other.Text
	}
	return s.exists == other.exists && s.Sum == other.Sum && s.Sum != 0
}

func (s side) blob() *event.Blob {
	if !s.Known() {
		return nil
	}
	return &event.Blob{Text: s.Text}
}

// discount takes another's change of the same file out of c.
func (c *change) discount(from, to side) {
	switch {
	case from.same(to):
	case !to.exists:
		if !c.after.exists {
			c.before = to
		}
	case c.before.Known() && c.after.Known() && from.Known() && to.Known():
		text := discount(c.before.Text, c.after.Text, from.Text, to.Text)
		if !c.after.exists && c.before.same(from) {
			text = to.Text
		}
		if text != c.before.Text || text == to.Text {
			c.before = textSide(text)
		}
	case c.after.exists && (to.Sum == c.after.Sum || !c.after.Known()):
		// Without lines to tell apart, the whole change goes to the other.
		c.before, c.settled = c.after, true
	}
}
