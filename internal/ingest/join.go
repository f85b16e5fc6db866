package ingest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// How much of a folder's history is compared with the checkouts here, from its end.
const (
	sampledEdits = 1500
	sampledFiles = 40 // of one session
	// maxNeighbours bounds the folders beside a missing one that are looked into.
	maxNeighbours = 200
)

// comparedState names each repository that the folders from elsewhere have been compared with.
const comparedState = "compared/"

// Join has what was recorded under one real path count as recorded under another.
func (in *Ingester) Join(from, to string) error {
	in.committing.Lock()
	defer in.committing.Unlock()
	records := in.Catalog().Join(from, to)
	err := in.store.Read(func(v *store.View) error {
		records = slices.DeleteFunc(records, func(record event.Event) bool {
			_, logged := v.Event(record.ID)
			return logged
		})
		return nil
	})
	if err == nil && len(records) > 0 {
		err = in.store.Append(records, nil)
	}
	if err != nil {
		return fmt.Errorf("join %s to %s: %w", from, to, err)
	}
	return nil
}

// JoinProved joins each recorded folder that does not exist here to the checkout that
// its sessions prove it to be. Dir is a folder in which to look, besides those known.
func (in *Ingester) JoinProved(ctx context.Context, dir string) (joined, apart []api.Folder, err error) {
	strays := in.Catalog().Strays()
	if len(strays) == 0 {
		return nil, nil, nil
	}
	return in.joinProved(ctx, strays, slices.Concat([]string{dir}, in.Catalog().Repositories(), likelyPlaces(strays, dir)))
}

// JoinToNewRepositories is JoinProved for those among some checkouts that have not been tried.
func (in *Ingester) JoinToNewRepositories(ctx context.Context, roots []string) error {
	strays := in.Catalog().Strays()
	if len(strays) == 0 {
		return nil
	}

	var compared []string
	err := in.store.Read(func(v *store.View) error {
		compared = v.StateNames(comparedState)
		return nil
	})
	fresh := slices.DeleteFunc(in.checkoutsAt(roots), func(root string) bool { return slices.Contains(compared, in.Catalog().Scope(root).ID) })
	if err != nil || len(fresh) == 0 {
		return err
	}
	_, _, err = in.joinProved(ctx, strays, fresh)
	return err
}

// markCompared notes repositories that have been tried, unless that was cut short.
func (in *Ingester) markCompared(ctx context.Context, roots []string) error {
	if ctx.Err() != nil || len(roots) == 0 {
		return nil
	}
	state := map[string][]byte{}
	for _, root := range roots {
		state[comparedState+in.Catalog().Scope(root).ID] = []byte{1}
	}
	return in.commit(nil, state)
}

func (in *Ingester) joinProved(ctx context.Context, strays []project.Project, places []string) (joined, apart []api.Folder, err error) {
	roots := in.checkoutsAt(places)
	prover := project.NewProver(ctx, roots)
	defer prover.Close()

	var folders []api.Folder
	var matches []project.Match
	err = in.store.Read(func(v *store.View) error {
		sessions := map[string]int{}
		for _, session := range v.BareSessions() {
			sessions[session.Project]++
		}
		for _, stray := range strays {
			folder := api.Folder{Path: stray.Root, Sessions: sessions[stray.ID]}
			if ctx.Err() == nil && len(roots) > 0 {
				proved, likely := prover.Prove(workIn(v, stray.ID))
				if proved.To != "" {
					matches = append(matches, proved)
				}
				folder.Map = api.Mapping(likely)
			}
			folders = append(folders, folder)
		}
		return nil
	})
	for _, match := range matches {
		err = cmp.Or(err, in.Join(match.From, match.To))
	}
	if err == nil {
		err = in.markCompared(ctx, roots)
	}

	// A parent's entry stands for the folders below it.
	slices.SortFunc(folders, func(a, b api.Folder) int { return strings.Compare(a.Path, b.Path) })
	for _, folder := range folders {
		i := slices.IndexFunc(matches, func(match project.Match) bool { return paths.Holds(match.From, folder.Path) })
		if i >= 0 {
			folder.Path = matches[i].From
			folder.Map = api.Mapping(matches[i])
			joined = addFolder(joined, folder)
		} else if folder.Sessions > 0 {
			apart = addFolder(apart, folder)
		}
	}
	slices.SortStableFunc(apart, func(a, b api.Folder) int { return b.Sessions - a.Sessions })
	return joined, apart, err
}

func addFolder(folders []api.Folder, folder api.Folder) []api.Folder {
	_, checkout := git.AgentWorktree(folder.Path)
	i := slices.IndexFunc(folders, func(known api.Folder) bool { return known.Path == folder.Path || known.Path == checkout })
	if i < 0 {
		return append(folders, folder)
	}
	folders[i].Sessions += folder.Sessions
	return folders
}

// checkoutsAt returns one checkout for each project among the places, unless it is excluded.
func (in *Ingester) checkoutsAt(places []string) (roots []string) {
	seen := map[string]bool{}
	for _, place := range places {
		root := worktree.Locate(place).Root
		if place == "" || root == "" || seen[root] || !paths.IsFolder(root) || in.Policy().Settings.ExcludesProject(root) {
			continue
		}
		seen[root] = true

		id := in.Catalog().Scope(root).ID
		if !seen[id] {
			roots = append(roots, root)
		}
		seen[id] = true
	}
	return roots
}

// likelyPlaces are where the checkout of a missing folder may be: beside it, as a
// removed worktree's is, at its place in this user's home, or under its name in dir.
func likelyPlaces(strays []project.Project, dir string) (places []string) {
	home, _ := os.UserHomeDir()
	listed := map[string]bool{}
	for _, stray := range strays {
		parts := strings.Split(filepath.ToSlash(stray.Root), "/")
		places = append(places, filepath.Join(dir, parts[len(parts)-1]))
		if len(parts) > 3 && (parts[1] == "home" || parts[1] == "Users") {
			places = append(places, filepath.Join(home, filepath.Join(parts[3:]...)))
		}

		parent := paths.Parent(stray.Root)
		if listed[parent] || paths.Foreign(parent) {
			continue
		}
		listed[parent] = true
		neighbours, _ := os.ReadDir(parent) // it may be gone too
		for _, neighbour := range neighbours[:min(len(neighbours), maxNeighbours)] {
			if neighbour.IsDir() {
				places = append(places, filepath.Join(parent, neighbour.Name()))
			}
		}
	}
	return places
}

// workIn gathers a project's latest edits by session and file.
func workIn(v *store.View, id string) (sessions [][]project.Work) {
	type file struct{ session, path string }
	edits := map[file][]store.Record{}
	index := map[string]int{}
	seen := 0
	for record := range v.Events(store.Range{Lines: []store.Line{store.ProjectLine(id)}, Kinds: []event.Kind{event.Edited}, Backward: true}) {
		seen++
		if seen > sampledEdits {
			break
		}
		if record.Edit == nil || record.Edit.Omitted != "" || record.Edit.RealPath == "" {
			continue
		}
		if _, known := index[record.Session]; !known {
			index[record.Session] = len(sessions)
			sessions = append(sessions, nil)
		}

		key := file{record.Session, record.Edit.RealPath}
		session := &sessions[index[record.Session]]
		if edits[key] == nil && len(*session) < sampledFiles {
			*session = append(*session, project.Work{Path: key.path, Edits: sync.OnceValue(func() []*event.Edit { return loadEdits(v, edits[key]) })})
		}
		edits[key] = append(edits[key], record)
	}
	return sessions
}

// loadEdits turns records, newest first, into edits, oldest first.
func loadEdits(v *store.View, records []store.Record) (edits []*event.Edit) {
	for i, record := range slices.Backward(records) {
		if i == 0 || i == len(records)-1 || len(record.Edit.Hunks) == 0 {
			v.Load(&record.Event)
		}
		edits = append(edits, record.Edit)
	}
	return edits
}
