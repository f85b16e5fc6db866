package ingest

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// origin is where a run of observations came from.
type origin struct {
	host string
	view event.View
	// at stands in for a time that an observation lacks.
	at time.Time
	// places are those that a hook noted.
	places map[string]worktree.Place
}

// candidate is an event that is ready to be merged with what the log has.
type candidate struct {
	event.Event
	// root is the folder of the event's project.
	root string
	// source is the transcript that it is being imported from, if it is.
	source string
}

// noteBranch takes the checkout's branch, unless the event was too long ago to tell.
func (c *candidate) noteBranch() {
	if (c.Kind == event.Heard || c.Kind == event.Edited) && c.root != "" && time.Since(c.At) < 10*time.Second {
		c.Branch = cmp.Or(git.Branch(c.root), c.Branch)
	}
}

// prepare does the costly part of ingest, which needs no lock: it joins the
// parts of each event, finds its project, and makes it safe to keep.
func (in *Ingester) prepare(from origin, observations []capture.Observation) []candidate {
	policy := in.Policy()
	locator := locator{in: in, policy: policy, found: map[string]worktree.Place{}, projects: map[sought]project.Project{}, hooked: map[string]bool{}}
	maps.Copy(locator.found, from.places)

	var candidates []candidate
	for _, o := range joinParts(from, observations) {
		if o.Fallback && locator.isHooked(o.Session) {
			continue
		}
		for _, c := range locator.place(o) {
			if from.view == event.FromHook {
				in.watcher(c.Clone(), from.at)
			} else if c.Work != nil && c.Work.Ended != nil {
				in.watcher(c.Clone(), c.At)
			}
			if from.view != event.FromTranscript {
				c.noteBranch()
			}
			// What a result may show depends on its call, so it is cleaned once they have met.
			if c.LacksCall() || policy.clean(&c) {
				candidates = append(candidates, c)
			}
		}
	}
	return candidates
}

// joinParts stamps observations with their origin, and merges those with one ID.
func joinParts(from origin, observations []capture.Observation) []capture.Observation {
	joined := make([]capture.Observation, 0, len(observations))
	index := make(map[string]int, len(observations))
	at := from.at
	if !isPlausible(at) {
		at = time.Now()
	}
	for _, o := range observations {
		if o.ID == "" || hasNoWords(&o.Event) {
			continue
		}
		o.Event = o.Clone()
		if isPlausible(o.At) {
			at = o.At
		}
		o.At, o.View = at.UTC().Truncate(time.Millisecond), from.view
		if from.host != "" {
			o.Host = from.host
		}
		if i, seen := index[o.ID]; seen {
			merge(&joined[i].Event, &o.Event)
			continue
		}
		index[o.ID] = len(joined)
		joined = append(joined, o)
	}
	return joined
}

// isPlausible refuses a time that is missing, or so far ahead that its event
// would pass for the newest for ever.
func isPlausible(at time.Time) bool { return at.Unix() > 0 && time.Until(at) < 24*time.Hour }

func hasNoWords(e *event.Event) bool {
	switch e.Kind {
	case event.Did:
		return e.Run == nil
	case event.Edited:
		return e.Edit == nil || e.Edit.Path == ""
	default:
		return e.Kind.IsEntry() && strings.TrimSpace(e.Text) == ""
	}
}

// locator finds the projects of one run of observations.
type locator struct {
	in     *Ingester
	policy *Policy
	found  map[string]worktree.Place
	// projects spares the disk a look for each event of a folder without git.
	projects map[sought]project.Project
	// hooked says, of the sessions asked about, whether hooks have recorded them.
	hooked map[string]bool
}

func (l *locator) locate(path string) worktree.Place {
	place, ok := l.found[path]
	if !ok {
		place = worktree.Locate(path)
		l.found[path] = place
	}
	return place
}

// sought is what a project is found from.
type sought struct {
	place       worktree.Place
	isDir       bool
	sessionRoot string
}

func (l *locator) resolve(place worktree.Place, isDir bool, sessionRoot string) project.Project {
	key := sought{place, isDir, sessionRoot}
	found, ok := l.projects[key]
	if !ok {
		found = l.in.places.resolve(place, isDir, sessionRoot)
		l.projects[key] = found
	}
	return found
}

// place gives an observation its project. An excluded one yields nothing, and a
// rename from one project to another a deletion and a creation.
func (l *locator) place(o capture.Observation) []candidate {
	if o.Workspace != nil && slices.ContainsFunc(o.Workspace.Roots, l.isExcluded) {
		return nil
	}

	root := l.sessionRoot(o.Session)
	if o.Dir == "" {
		o.Dir = root
	}
	if o.Dir != "" && o.Project == "" {
		if l.isExcluded(o.Dir) {
			return nil
		}
		found := l.resolve(l.locate(o.Dir), true, root)
		if o.Project, root = found.ID, found.Root; o.Session != "" {
			l.in.places.roots.Store(o.Session, root)
		}
	}
	if o.Run != nil && o.Run.Class == event.Recall && o.Call != "" {
		l.in.places.roots.Store(callKey(o.Call), root)
	}
	if o.Edit == nil {
		return []candidate{{Event: o.Event, root: root}}
	}

	edit := o.Edit
	var to, from project.Project
	to, edit.Path, edit.RealPath = l.file(l.locateFile(o.Dir, edit.Path, edit.Op == event.Delete), root)
	o.Project = to.ID
	if to.Root != root {
		o.Branch = "" // the host's is that of the session's folder
	}
	if edit.From == "" {
		return []candidate{{Event: o.Event, root: to.Root}}
	}
	var formerPath string
	if from, edit.From, formerPath = l.file(l.locateFile(o.Dir, edit.From, true), root); from.ID == to.ID {
		return []candidate{{Event: o.Event, root: to.Root}}
	}
	gone := o.Clone()
	gone.ID, gone.Echo, gone.Project = event.NewID(o.ID, "from"), "", from.ID
	gone.Edit.Op, gone.Edit.Path, gone.Edit.RealPath, gone.Edit.From = event.Delete, edit.From, formerPath, ""
	gone.Edit.After, gone.Edit.Hunks = &event.Blob{}, nil
	// The content stays in Before: a move into the project wrote none of it.
	edit.Op, edit.From = event.Create, ""
	return []candidate{{Event: gone, root: from.Root}, {Event: o.Event, root: to.Root}}
}

func (l *locator) isExcluded(dir string) bool {
	return l.policy.Settings.ExcludesProject(dir) || l.policy.Settings.ExcludesProject(l.locate(dir).Path)
}

// locateFile keeps the name of a file that is gone. After a rename that changes only
// its case, a disk that ignores case would give the new name for it.
func (l *locator) locateFile(dir, path string, gone bool) worktree.Place {
	place := l.locate(paths.Join(dir, path))
	folder, found := filepath.Split(place.Path)
	if name := filepath.Base(path); gone && strings.EqualFold(found, name) {
		place.Path = folder + name
	}
	return place
}

func (l *locator) file(place worktree.Place, sessionRoot string) (in project.Project, relative, realPath string) {
	in = l.resolve(place, false, sessionRoot)
	relative, ok := in.Rel(place.Path)
	if !ok {
		relative = place.Path
	}
	return in, relative, place.Path
}

func (l *locator) sessionRoot(id string) string {
	stored, known := l.in.places.roots.Load(id)
	root, _ := stored.(string)
	if known || id == "" {
		return root
	}
	// A store that cannot be read is reported by the commit that follows.
	_ = l.in.store.Read(func(v *store.View) error {
		if session, ok := v.BareSession(id); ok {
			root = l.in.Catalog().Root(session.Project)
		}
		return nil
	})
	l.in.places.roots.Store(id, root)
	return root
}

func (l *locator) isHooked(session string) bool {
	if _, asked := l.hooked[session]; asked {
		return l.hooked[session]
	}
	l.hooked[session] = false
	// A store that cannot be read is reported by the commit that follows.
	_ = l.in.store.Read(func(v *store.View) error {
		for e := range v.Events(store.Range{Lines: store.SessionLines(session), Kinds: []event.Kind{event.Heard}}) {
			l.hooked[session] = l.hooked[session] || e.View&event.FromHook != 0
		}
		return nil
	})
	return l.hooked[session]
}
