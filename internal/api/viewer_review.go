package api

import "github.com/mindlog/mindlog/store/event"

// The questions of the viewer's review page.
const (
	ViewRevisions Method[ProjectName, Revisions] = "view.revisions"
	ViewReview    Method[ReviewArgs, Review]     = "view.review"
)

// Revisions are what a project offers for review, the newest first.
type Revisions struct {
	Commits []Commit `json:"commits"`
	// Branches have commits that Trunk, the repository's main branch, lacks.
	Trunk    string   `json:"trunk"`
	Branches []string `json:"branches"`
}

// ReviewArgs select a page of a change's diff. Revision is as for why_change.
type ReviewArgs struct {
	Project  string `json:"project"`
	Revision string `json:"revision"`
	Page     int    `json:"page"`
}

// ProjectArgument implements AboutProject.
func (a ReviewArgs) ProjectArgument() string { return a.Project }

// Review is all of why_change's answer, with a page of the diff that it explains.
type Review struct {
	Explained
	Files  []DiffFile `json:"files"`
	Paging Paging     `json:"paging"`
	// TurnPages and RemovalPages give the page on which each turn and removal begins.
	TurnPages    []int `json:"turn_pages"`
	RemovalPages []int `json:"removal_pages"`
}

// DiffFile is a changed file. It has only the lines that are on the page asked for.
type DiffFile struct {
	Path    string   `json:"path"`
	OldPath string   `json:"old_path"`
	Op      event.Op `json:"op"`
	Added   int      `json:"added"`
	Removed int      `json:"removed"`
	// Edited means that the log has an edit of it.
	Edited bool `json:"edited"`
	// Page is the one on which it begins.
	Page  int        `json:"page"`
	Lines []DiffLine `json:"lines"`
}

// DiffLine has an Old number unless it was added, and a New one unless it was removed.
// One with neither stands for the unchanged lines between two hunks.
type DiffLine struct {
	Old  int    `json:"old,omitzero"`
	New  int    `json:"new,omitzero"`
	Text string `json:"text,omitzero"`
	// Origin is that of an added line.
	Origin string `json:"origin,omitzero"`
	// Turn and Removal explain the line. They count from 1 in the answer's lists.
	Turn    int `json:"turn,omitzero"`
	Removal int `json:"removal,omitzero"`
}
