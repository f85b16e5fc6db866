package api

import (
	"time"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/store/event"
)

// The viewer's questions. Each answer is one page, whatever the size of the log.
const (
	ViewHead     Method[None, uint64]             = "view.head"
	ViewProjects Method[ProjectName, Projects]    = "view.projects"
	ViewTimeline Method[TimelineArgs, Timeline]   = "view.timeline"
	ViewEntry    Method[string, OpenEntry]        = "view.entry"
	ViewFiles    Method[FilesArgs, Files]         = "view.files"
	ViewShare    Method[FileArgs, Share]          = "view.share"
	ViewFile     Method[FileArgs, FileView]       = "view.file"
	ViewReason   Method[FileArgs, Why]            = "view.reason"
	ViewSession  Method[SessionArgs, SessionView] = "view.session"
	ViewGrowth   Method[string, Growth]           = "view.growth"

	ViewCompactions Method[string, Compactions] = "view.compactions"
)

// Paging places a page in a list. Pages count from 1.
type Paging struct {
	Page  int `json:"page"`
	Size  int `json:"size"`
	Total int `json:"total"`
}

// NewPaging takes the nearest page that exists.
func NewPaging(page, size, total int) Paging {
	return Paging{Page: max(1, min(page, (total+size-1)/size)), Size: size, Total: total}
}

// Start is the index of the page's first item.
func (p Paging) Start() int { return (p.Page - 1) * p.Size }

// End is the index past the page's last item.
func (p Paging) End() int { return min(p.Start()+p.Size, p.Total) }

// ProjectName is a project argument by itself.
type ProjectName string

// ProjectArgument implements AboutProject.
func (n ProjectName) ProjectArgument() string { return string(n) }

// Projects are the roots of the recorded projects, the last active first, and that of the one asked about.
type Projects struct {
	Root  string   `json:"root"`
	Roots []string `json:"roots"`
	// Repositories are those of the roots that are checkouts on this machine.
	Repositories []string `json:"repositories"`
}

// TimelineArgs select the newest entries, unless one of Before, After and At is set.
type TimelineArgs struct {
	Filter
	// Failed keeps only runs that failed or whose check did.
	Failed bool `json:"failed"`
	// Before and After are cursors. At is the id of an entry or an edit.
	Before string `json:"before"`
	After  string `json:"after"`
	At     string `json:"at"`
}

// Timeline is a stretch of entries, oldest first, with cursors to either side.
type Timeline struct {
	Entries []Entry `json:"entries"`
	Earlier string  `json:"earlier"`
	Later   string  `json:"later"`
	// Focus is the entry that At stands for.
	Focus string `json:"focus"`
	// Titles holds the title of each of the entries' sessions.
	Titles map[string]string `json:"titles"`
	// Causes says of the entries that woke an agent what they are.
	Causes map[string]event.Cause `json:"causes"`
	Head   uint64                 `json:"head"`
}

// OpenEntry is an entry whole, with the edits that its run made.
type OpenEntry struct {
	Entry
	Changes []Change `json:"changes"`
}

// Change is an edit, and where its file is. Only a run's first changes have their Diff.
type Change struct {
	ID   string `json:"id"`
	Root string `json:"root"`
	Path string `json:"path"`
	Diff string `json:"diff"`
}

// ChangesWithDiffs is how many of a run's changes have their diff.
const ChangesWithDiffs = 20

// FilesArgs select the edited files whose path contains Match.
type FilesArgs struct {
	Project string `json:"project"`
	Match   string `json:"match"`
	Page    int    `json:"page"`
}

// ProjectArgument implements AboutProject.
func (a FilesArgs) ProjectArgument() string { return a.Project }

// Files is a page of edited files, the latest edited first.
type Files struct {
	Files  []EditedFile `json:"files"`
	Paging Paging       `json:"paging"`
}

// Share counts a file's lines by origin.
type Share struct {
	Lines     int `json:"lines"`
	Agent     int `json:"agent"`
	Uncertain int `json:"uncertain"`
	// Unread says why there are no lines to count.
	Unread string `json:"unread"`
}

// FileArgs name a recorded file by its project's root and its path from there.
type FileArgs struct {
	Root string `json:"root"`
	Path string `json:"path"`
	// Line or Edit is what a reason is wanted for. A Line overrides Page.
	Line     int    `json:"line"`
	Edit     string `json:"edit"`
	Page     int    `json:"page"`
	EditPage int    `json:"edit_page"`
	// Version, if set, is that of the FileView in which Line was chosen.
	Version string `json:"version"`
}

// FileView is a page of a file's lines and a page of its edits, newest first.
type FileView struct {
	// Version differs when the lines do.
	Version string     `json:"version"`
	Lines   []FileLine `json:"lines"`
	Paging  Paging     `json:"paging"`
	// Turns wrote the lines of the whole file. They are oldest first.
	Turns      []FileTurn `json:"turns"`
	Share      Share      `json:"share"`
	Edits      []Edit     `json:"edits"`
	EditPaging Paging     `json:"edit_paging"`
	Notice     string     `json:"notice"`
}

// FileLine is a line and who wrote it. Turn counts from 1, and is 0 unless an agent did.
type FileLine struct {
	Text   string `json:"text"`
	Origin string `json:"origin"`
	Turn   int    `json:"turn"`
}

// FileTurn is a request, and the lines written for it that are still there.
type FileTurn struct {
	Request   string    `json:"request"`
	At        time.Time `json:"at"`
	Author    string    `json:"author"`
	Lines     int       `json:"lines"`
	FirstLine int       `json:"first_line"`
}

// SessionArgs select a page of a session's turns.
type SessionArgs struct {
	ID      string `json:"id"`
	Project string `json:"project"`
	Page    int    `json:"page"`
}

// ProjectArgument implements AboutProject.
func (a SessionArgs) ProjectArgument() string { return a.Project }

// SessionView is a session's turns, files and promises.
type SessionView struct {
	Session
	Turns  []Turn `json:"turns"`
	Paging Paging `json:"paging"`
	// Files are the most edited first. MoreFiles means that some are left out.
	Files     []EditedFile  `json:"files"`
	MoreFiles bool          `json:"more_files"`
	Held      []Entry       `json:"held"`
	Open      []OpenPromise `json:"open"`
	// Notices are what mindlog told the agent unasked.
	Notices     []Entry `json:"notices"`
	Compactions int     `json:"compactions"`
}

// Compactions are the host's own compactions of a session, oldest first.
type Compactions struct {
	SessionID string    `json:"session_id"`
	Summaries []Summary `json:"summaries"`
	// Given has, by a summary's id, the brief that followed it, where that is recorded.
	Given map[string]string `json:"given"`
	// Brief is what the session would be given now.
	Brief string `json:"brief"`
}

// Turn is what came of one request. Opening is that request or, before the
// session's first, its first entry.
type Turn struct {
	Opening Entry  `json:"opening"`
	Answer  string `json:"answer"`
	Runs    int    `json:"runs"`
	Edits   int    `json:"edits"`
	// Check covers the turn's own runs.
	Check Check `json:"check"`
}

// Growth is a session's context, thinned to as many points as a plot can show.
type Growth struct {
	Points []GrowthPoint `json:"points"`
}

// GrowthPoint is the context after the main agent's entry number Entry.
type GrowthPoint struct {
	compaction.Point
	Entry int `json:"entry"`
}

// LinesPerPage is the size of a page of a file.
const LinesPerPage = 1000

// PageOfLine is the page that holds a line.
func PageOfLine(line int) int { return (line-1)/LinesPerPage + 1 }
