package team

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/ingest"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/internal/withhold"
	"github.com/mindlog/mindlog/store/event"
)

const outsideMarker = "[outside the project]"

// outgoing decides what of the log leaves the machine, and in what form.
type outgoing struct {
	catalog *project.Catalog
	policy  *ingest.Policy
	scope   project.Scope
	// roots holds the folder from which each identity's paths start.
	roots map[string]string
	// inside caches the path from the root of each absolute one, or "".
	inside map[string]string
}

func (r *run) newOutgoing() *outgoing {
	o := &outgoing{catalog: r.ingest.Catalog(), policy: r.ingest.Policy(), scope: r.scope, roots: map[string]string{}, inside: map[string]string{}}
	// Before it was a repository, its files may have been edited from a folder above.
	if ofFiles := o.catalog.ScopeOfFile(filepath.Join(r.scope.Root, "file")); ofFiles.Project == r.scope.Project {
		for _, member := range ofFiles.Members {
			o.roots[member.ID] = member.Root
		}
	}
	for _, member := range r.scope.Members {
		o.roots[member.ID] = member.Root
	}
	return o
}

// selects reports whether an event leaves. If so, an edit's paths now start from
// the repository's root.
func (o *outgoing) selects(e *event.Event) bool {
	root, member := o.roots[e.Project]
	// A notice may quote what is not shared.
	if !member || e.Author != "" || !travels(e) || e.Cause == event.Noticed {
		return false
	}
	edit := e.Edit
	if edit == nil {
		return paths.Holds(o.scope.Root, root) && !o.policy.Settings.Excludes(e, root)
	}
	if o.policy.Settings.Excludes(e, root) {
		return false
	}
	if root == o.scope.Root {
		return isLocal(edit.Path) && (edit.From == "" || isLocal(edit.From))
	}
	edit.Path = o.within(filepath.Join(root, edit.Path))
	if edit.From != "" {
		if edit.From = o.within(filepath.Join(root, edit.From)); edit.From == "" {
			edit.Op = event.Create // as ingest records a move from another project
		}
	}
	return edit.Path != ""
}

// within gives an absolute path from the root of whichever checkout of the project
// holds it, or "" if none does. A repository nested in one is another project.
func (o *outgoing) within(absolute string) string {
	relative, known := o.inside[absolute]
	if !known {
		if scope := o.catalog.Scope(absolute); slices.Contains(scope.IDs(), o.scope.ID) {
			relative, _ = scope.Rel(paths.Real(absolute))
		} else if slices.Contains(o.scope.IDs(), scope.ID) {
			relative, _ = o.scope.Rel(paths.Real(absolute))
		}
		o.inside[absolute] = relative
	}
	return relative
}

// prepare gives a selected and loaded event the form in which it leaves. It applies
// the settings again, since they may be stricter than when it was recorded.
func (o *outgoing) prepare(e *event.Event) {
	strip(e)
	if e.Run != nil {
		o.confine(e)
	}
	if settings := o.policy.Settings; !settings.Exclude.Empty() {
		withhold.Run(e, func(file string) bool { return settings.ExcludesPath(file, o.scope.Root) }, "[excluded]")
	}
	o.policy.Redactor.Event(e)
}

// confine takes out of a tool run what it shows of files outside the project.
func (o *outgoing) confine(e *event.Event) {
	run, files := e.Run, e.Run.Paths
	run.Paths = nil
	for _, file := range files {
		if filepath.IsAbs(file) || paths.Foreign(file) {
			file = o.within(file)
		} else if o.leadsOutside(file) {
			file = ""
		}
		if !isLocal(file) {
			e.Text, run.Paths, run.Input, run.Output = outsideMarker, nil, event.Blob{Text: outsideMarker}, event.Blob{}
			return
		}
		run.Paths = append(run.Paths, file)
	}
	withhold.Run(e, o.leadsOutside, outsideMarker)
}

// leadsOutside reports whether a word of a command or of a tool's input names a file
// outside the project. Not every word that begins with a slash is a file.
func (o *outgoing) leadsOutside(word string) bool {
	for _, home := range []string{"~/", "$HOME/", "${HOME}/"} {
		if rest, found := strings.CutPrefix(word, home); found {
			dir, err := os.UserHomeDir()
			return err != nil || o.within(filepath.Join(dir, rest)) == ""
		}
	}
	switch {
	case paths.Foreign(word):
	case !filepath.IsAbs(word):
		// What is there may be a nested repository, or a link that leads out.
		top, _, _ := strings.Cut(filepath.ToSlash(filepath.Clean(word)), "/")
		if _, err := os.Lstat(filepath.Join(o.scope.Root, top)); err != nil || top == "." {
			return false
		}
		word = filepath.Join(o.scope.Root, word)
		return o.within(word) == "" && !isSystemFile(paths.Real(word))
	case isSystemFile(word):
		return false
	default:
		volume := filepath.VolumeName(word)
		top, _, _ := strings.Cut(strings.TrimPrefix(filepath.ToSlash(word[len(volume):]), "/"), "/")
		if top == "" || !paths.IsFolder(volume+"/"+top) {
			return false
		}
	}
	return o.within(word) == ""
}

// isSystemFile reports whether a path is that of a device or an installed program.
func isSystemFile(path string) bool {
	return slices.ContainsFunc([]string{"/dev", "/bin", "/usr/bin", "/usr/local/bin"}, func(dir string) bool { return paths.Holds(dir, path) })
}
