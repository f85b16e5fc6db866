package ingest

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mindlog/mindlog/internal/forget"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// A session that is named by a UUID is the same one on every machine. Any other
// name, such as "s1", may be given out anywhere, and so may its events' ids.
var uuid = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)
})

// A standing says under which names the sender's events of a session are logged.
type standing int

const (
	asNamed standing = iota + 1
	// A commonName is qualified from the start, since this machine may use it later.
	commonName
	// heldByAnother is qualified, so that nobody speaks in another's session.
	heldByAnother
)

// qualified makes a name that only the sender's events have.
func (p *Parcel) qualified(name string) string {
	if name == "" {
		return ""
	}
	suffix := "@" + event.NewID(p.Machine, p.Identity)[:12]
	if len(name)+len(suffix) > maxName {
		name = event.NewID(name)
	}
	return name + suffix
}

func (p *Parcel) qualify(e *event.Event) {
	e.ID, e.Alias, e.Session = p.qualified(e.ID), p.qualified(e.Alias), p.qualified(e.Session)
	if e.Edit != nil {
		e.Edit.Did = p.qualified(e.Edit.Did)
	}
}

func (p *Parcel) standingOf(v *store.View, session string) standing {
	if session == "" {
		return asNamed
	}
	if !uuid().MatchString(session) || strings.Contains(session, "@") {
		return commonName
	}
	if _, apart := v.BareSession(p.qualified(session)); apart {
		return heldByAnother
	}
	for first := range v.Events(store.Range{Lines: store.SessionLines(session)}) {
		if first.Author != "" && (first.Machine == p.Machine || slices.Contains(p.Copies, first.Machine)) {
			break
		}
		return heldByAnother
	}
	return asNamed
}

// owns reports whether a stored event, found under an id, is the sender's to change.
func (p *Parcel) owns(stored *event.Event, id string) bool {
	return stored.ID == id && stored.Author != "" && stored.Machine == p.Machine && slices.Contains(p.Scope.IDs(), stored.Project)
}

// repeats reports whether the log has an event from another machine already, as
// after a backup was imported or a data folder copied.
func (p *Parcel) repeats(v *store.View, e *event.Event, s standing) bool {
	stored, found := v.Event(e.ID)
	if !found || p.owns(&stored.Event, e.ID) || stored.Session != e.Session || stored.Kind != e.Kind {
		return false
	}
	// A call's target may have been withheld as it left.
	sameText := stored.Text == e.Text || stored.Author == "" && e.Kind == event.Did
	return sameText && (s != commonName || stored.At.Equal(e.At))
}

var errTaken = errors.New("another event has its id")

// admit keeps the events that are new, or later records of the sender's own, under
// the names that they have here.
func (p *Parcel) admit(v *store.View, events []event.Event, erased *forget.Set, result *Received) (admitted []event.Event) {
	taken, standings := map[string]bool{}, map[string]standing{}
	for _, e := range events {
		id, session := e.ID, e.Session
		if standings[session] == 0 {
			standings[session] = p.standingOf(v, session)
		}
		s := standings[session]
		// To forget one's own "s1" is not to forget a colleague's.
		if (s != commonName || p.Mine) && erased.Covers(&e) || p.repeats(v, &e, s) {
			continue
		}
		if s != asNamed {
			p.qualify(&e)
			if erased.Covers(&e) {
				continue
			}
		}
		stored, found := v.Event(e.ID)
		if taken[e.ID] || found && !p.owns(&stored.Event, e.ID) {
			result.Refused = append(result.Refused, Refusal{id, errTaken})
			continue
		}
		if found && e.Seq <= stored.Seq {
			continue
		}
		if s == heldByAnother && !slices.Contains(result.Apart, session) {
			result.Apart = append(result.Apart, session)
		}
		if e.Alias != "" {
			if other, found := v.Event(e.Alias); taken[e.Alias] || found && other.ID != e.ID {
				e.Alias = ""
			}
		}
		taken[e.ID] = true
		taken[e.Alias] = true
		switch {
		case !found && e.Kind == event.Edited:
			result.Edits++
		case !found && e.Kind.IsEntry():
			result.Entries++
		}
		admitted = append(admitted, e)
	}
	return admitted
}
