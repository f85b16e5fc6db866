package shelledit

import (
	"slices"

	"github.com/mindlog/mindlog/internal/shelledit/snapshot"
	"github.com/mindlog/mindlog/store/event"
)

// at returns a file as it is at one end of a step.
func (g *gitWork) at(rev, path string, c *change) side {
	if rev == onDisk {
		return c.before
	}
	switch object := g.blob(rev, path); {
	case object.ID == "":
		return absent()
	case object.Content == nil:
		return side{snapshot.Content{Omitted: event.Oversized, Sum: snapshot.ContentOf([]byte(object.ID)).Sum}, true}
	default:
		return side{snapshot.ContentOf(object.Content), true}
	}
}

// broughtWhole reports whether one step explains a change from end to end. It
// keeps the thousands of files of a branch switch out of the limits.
func (g *gitWork) broughtWhole(c *change) bool {
	if !c.after.exists {
		return false // it may be half of a rename
	}
	return slices.ContainsFunc(g.steps, func(s step) bool {
		// An index that the command has added to shows a moved file at its new path.
		if s.from == onDisk && !c.before.exists {
			return false
		}
		return g.at(s.to, c.path, c).same(c.after) && g.at(s.from, c.path, c).same(c.before)
	})
}

// discount takes what git did out of a change.
func (g *gitWork) discount(c *change) {
	for _, s := range g.steps {
		from, to := g.at(s.from, c.path, c), g.at(s.to, c.path, c)
		if c.from != "" {
			switch wasThere, stillThere := g.at(s.from, c.from, c), g.at(s.to, c.from, c); {
			case stillThere.exists: // git changed it, and the command moved it
				from, to = wasThere, stillThere
			case !to.exists || s.to == staged && !g.indexIsGits:
				continue
			case s.from == onDisk && s.to != staged || s.from != onDisk && !from.exists && !s.unproven:
				from, c.from = wasThere, "" // git moved it
			}
		}
		if s.from == onDisk && !to.exists && !s.removes {
			continue // an untracked file is in no revision
		}
		if !s.unproven || c.hasGainedAll(from, to) {
			c.discount(from, to)
		}
	}
}

func (c *change) hasGainedAll(from, to side) bool {
	if !c.before.Known() || !c.after.Known() || !to.Known() {
		return to.same(c.after)
	}
	return to.exists && additions(c.before.Text, c.after.Text).covers(additions(from.Text, to.Text))
}
