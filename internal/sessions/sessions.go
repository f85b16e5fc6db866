// Package sessions keeps, as a projection of the log, what each session left behind:
// its title, its files, its commits and where it was rewound.
// A list of sessions then reads few records.
package sessions

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/commits"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

// Projection is to be given to store.OpenWith.
var Projection = projection.New("sessions", 2, add)

// A value is one of these letters and then its fields, separated by NULs.
const (
	titleValue  = "t" // the title
	fileValue   = "f" // the project and the path
	commitValue = "c" // the branch and each subject
)

func add(keys projection.Keys, log projection.Log, r *projection.Record) error {
	if r.Kind == event.Heard && r.Parent != "" {
		addOrigin(keys, r)
	}
	if r.Session == "" || r.Edit == nil && r.Cause != event.Titled && (r.Run == nil || r.Run.Class != event.Shell) {
		return nil
	}
	var value []string
	switch {
	case r.Edit != nil:
		value = []string{fileValue, r.Project, r.Edit.Path}
	case r.Run == nil:
		value = []string{titleValue, r.Text}
	default:
		command := log.Text(r.Run.Input)
		if len(commits.Messages(command)) == 0 {
			return nil
		}
		value = []string{commitValue, ""}
		for _, commit := range commits.Of(command, log.Text(r.Run.Output), r.Run.Status) {
			if commit.Hash == "" && text.ContainsAny(command, "git clone", "mktemp", "/tmp/") { // made quietly in a scratch repository
				continue
			}
			value[1] = cmp.Or(commit.Branch, value[1])
			value = append(value, commits.Subject(commit.Message))
		}
	}

	if r.Replaces != 0 {
		earlier, _ := log.Record(r.Replaces)
		keys.Set(keyOf(earlier), nil)
	}
	keys.Set(keyOf(*r), []byte(strings.Join(value, "\x00")))
	return nil
}

func keyOf(r projection.Record) []byte {
	line := store.SessionLine(r.Session)
	key := placeOf(&r)
	return slices.Concat(line[:], key[:])
}

func placeOf(r *projection.Record) store.Key { return store.RecordOf(r).Key() }

func addOrigin(keys projection.Keys, r *projection.Record) {
	key := originKey(&r.Event)
	at := placeOf(r)
	if known := keys.Get(key); known == nil || bytes.Compare(at[:], known) < 0 {
		keys.Set(key, at[:])
	}
}

// originKey lies outside the session's line, whose scans need not pass it.
func originKey(heard *event.Event) []byte {
	line := store.SessionLine(heard.Session + "\x00" + heard.Parent)
	return line[:]
}

// Origin is the place of the first prompt that went on from the same point of the
// conversation as this one: its own, unless the session was rewound to there.
func Origin(v *store.View, heard *store.Record) store.Key {
	value := v.Projection(Projection).Get(originKey(&heard.Event))
	if value == nil {
		return heard.Key()
	}
	return store.Key(value)
}

// Committing gives the keys of a session's runs after a key that tried to commit.
func Committing(v *store.View, session string, after store.Key) iter.Seq[store.Key] {
	return func(yield func(store.Key) bool) {
		line := store.SessionLine(session)
		for key, value := range v.Projection(Projection).Scan(line[:], slices.Concat(line[:], after[:], []byte{0})) {
			if bytes.HasPrefix(value, []byte(commitValue)) && !yield(store.Key(key[len(line):])) {
				return
			}
		}
	}
}

// File is one that a session edited.
type File struct{ Project, Path string }

// Digest is what a session left behind.
type Digest struct {
	// Title is the host's own, if it gave one.
	Title string
	// Files has the most edited first.
	Files []File
	// Commits are subjects, oldest first.
	Commits []string
	// Branch is the last that git said it had committed on, at the key BranchAt.
	Branch   string
	BranchAt store.Key
}

// DigestOf sums up a session.
func DigestOf(v *store.View, session string) (d Digest) {
	line := store.SessionLine(session)
	edits := map[File]int{}
	for key, value := range v.Projection(Projection).Scan(line[:], nil) {
		switch fields := strings.Split(string(value), "\x00"); fields[0] {
		case titleValue:
			d.Title = fields[1]
		case fileValue:
			file := File{fields[1], fields[2]}
			if edits[file] == 0 {
				d.Files = append(d.Files, file)
			}
			edits[file]++
		case commitValue:
			d.Commits = slices.Compact(append(d.Commits, fields[2:]...)) // an amended commit keeps its subject
			if fields[1] != "" {
				d.Branch = fields[1]
				d.BranchAt = store.Key(key[len(line):])
			}
		}
	}
	slices.SortStableFunc(d.Files, func(a, b File) int { return cmp.Compare(edits[b], edits[a]) })
	return d
}
