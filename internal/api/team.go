package api

import (
	"time"

	"github.com/mindlog/mindlog/internal/render"
)

// The questions that share projects through a team's database.
const (
	// PreviewSync says what sharing the caller's project would send, and writes
	// nothing, here or there.
	PreviewSync Method[SyncArgs, SyncPreview] = "preview_sync"
	// Sync with a URL shares the caller's project, so the user must have agreed.
	Sync Stream[SyncArgs, SyncProgress, Synced] = "sync"
	// PrepareDatabase creates or upgrades the tables, and shares nothing.
	PrepareDatabase Method[SyncArgs, Prepared] = "prepare_database"
	ListShares      Method[None, Shares]       = "list_shares"
	// StopSharing answers with the share that has ended.
	StopSharing Method[None, SharedProject] = "stop_sharing"
)

// SyncArgs may hold passwords, and are never logged.
type SyncArgs struct {
	URL string `json:"url,omitzero"`
	// Env holds the caller's PG* variables, and its home folder as HOME.
	Env map[string]string `json:"env,omitempty"`
	// All stands for every shared project.
	All bool `json:"all,omitzero"`
	// OnlyForget passes erasures on, and neither pushes nor pulls events.
	OnlyForget bool `json:"only_forget,omitzero"`
}

// Amount counts events.
type Amount struct {
	Entries int `json:"entries"`
	Edits   int `json:"edits"`
}

func (a Amount) String() string {
	return render.Count(a.Entries, "entry", "entries") + " and " + render.Count(a.Edits, "edit", "edits")
}

// SyncPreview is what would leave this machine, and for where.
type SyncPreview struct {
	Project string `json:"project"`
	// Folders are the project's other checkouts, whose work leaves too.
	Folders []string `json:"folders,omitempty"`
	// Database is its address, without any password.
	Database  string `json:"database"`
	Encrypted bool   `json:"encrypted"`
	Author    string `json:"author"`
	// Agreed means that the project is shared through this database already, with
	// the remotes of all its checkouts.
	Agreed bool `json:"agreed"`
	Amount
	Sessions int       `json:"sessions"`
	Files    int       `json:"files"`
	First    time.Time `json:"first,omitzero"`
}

// Render says what leaves and what stays.
func (s SyncPreview) Render(p *render.Page) {
	p.Line("This shares ", render.Bold.On(s.Project), " through ", render.Bold.On(s.Database), ", under the name ", render.Bold.On(s.Author), ".")
	if len(s.Folders) > 0 {
		p.Line(render.Yellow.On("These folders have the same first commit, so they count as this project, and their work leaves too:"))
		for _, folder := range s.Folders {
			p.Line("  ", render.Bold.On(folder))
		}
	}
	if !s.Encrypted {
		p.Line(render.Yellow.On("The connection does not use TLS."))
	}
	p.Line()
	if s.First.IsZero() {
		p.Line("Nothing is recorded here yet. Of what will be, this leaves the machine at each sync:")
	} else {
		p.Line("Recorded since ", s.First.Local().Format(time.DateOnly), ": ", s.Amount, ", in ", render.Count(s.Sessions, "session", "sessions"),
			" and ", render.Count(s.Files, "file", "files"), ".")
		p.Line("Of these, and of later work at each sync, this leaves the machine:")
	}
	for _, line := range []string{
		"your prompts and notes, and the agent's reasoning and replies",
		"its tool calls, with their commands and output",
		"each edited file, whole, before and after, committed or not",
		"times, ids, the names of hosts and models, and hashes of the first commit and the remote's address",
	} {
		p.Hang(render.Plain.On(line), "  - ")
	}
	p.Hang(render.Plain.On("Secrets are redacted, and calls that read or write files outside the project are withheld. " +
		"Words and output otherwise go as they are, with any path or other project that they mention. " +
		"No other project's events leave. Whoever can read the database can read all of this."))
}

// SyncProgress is how far the sync of one project has got.
type SyncProgress struct {
	Pushed Amount `json:"pushed"`
	Pulled Amount `json:"pulled"`
}

// ProjectSync is what the sync of one project did.
type ProjectSync struct {
	Project  string `json:"project"`
	Database string `json:"database"`
	SyncProgress
	// From names the colleagues whose events were pulled.
	From []string `json:"from,omitempty"`
	// Withdrawn events were erased from the database, and Erased ones from here.
	Withdrawn int `json:"withdrawn,omitzero"`
	Erased    int `json:"erased,omitzero"`
	// Remaining events were forgotten here, and stay in another machine's feed.
	Remaining int `json:"remaining,omitzero"`
	// Skipped events are invalid or too large. Notices give the first reasons.
	Skipped int      `json:"skipped,omitzero"`
	Notices []string `json:"notices,omitempty"`
	// Error is why the sync stopped short. What is counted was done.
	Error string `json:"error,omitzero"`
}

// Synced is what a sync did.
type Synced struct {
	Projects []ProjectSync `json:"projects"`
}

// Render leaves errors to the caller.
func (s Synced) Render(p *render.Page) {
	if len(s.Projects) == 0 {
		Shares{}.Render(p)
	}
	for _, project := range s.Projects {
		project.render(p)
	}
}

func (s ProjectSync) render(p *render.Page) {
	switch idle := s.SyncProgress == (SyncProgress{}) && s.Withdrawn+s.Erased+s.Skipped == 0; {
	case s.Error != "" && idle:
	case s.Error != "":
		p.Line("Partly synced ", s.Project, " with ", s.Database, ".")
	case idle:
		p.Line(s.Project, " is up to date with ", s.Database, ".")
	default:
		p.Line("Synced ", s.Project, " with ", s.Database, ".")
	}
	if s.Pushed != (Amount{}) {
		p.Line("  Pushed ", s.Pushed, ".")
	}
	if s.Pulled != (Amount{}) {
		p.Line("  Pulled ", s.Pulled, " from ", someNames(s.From), ".")
	}
	if s.Withdrawn > 0 {
		p.Line("  Erased ", render.Count(s.Withdrawn, "forgotten event", "forgotten events"), " from the database.")
	}
	if s.Remaining > 0 {
		p.Hang(render.Yellow.On(s.Remains()), "  ")
	}
	if s.Erased > 0 {
		p.Line("  Erased ", render.Count(s.Erased, "event", "events"), " that colleagues have forgotten.")
	}
	if s.Skipped > 0 {
		p.Line("  Skipped ", render.Count(s.Skipped, "event", "events"), ".")
	}
	for _, notice := range s.Notices {
		p.Hang(render.Yellow.On(notice), "  ")
	}
}

// Remains says that forgotten events are still in the database.
func (s ProjectSync) Remains() string {
	return render.Count(s.Remaining, "forgotten event remains", "forgotten events remain") + " in " + s.Database +
		", and with colleagues, as pushed by another machine. Only \"mindlog forget\" on that machine erases them for all."
}

func someNames(names []string) string {
	switch len(names) {
	case 1:
		return names[0]
	case 2:
		return names[0] + " and " + names[1]
	}
	return render.Count(len(names), "colleague", "colleagues")
}

// Prepared is a database that is ready for use.
type Prepared struct {
	Database string `json:"database"`
	Schema   int    `json:"schema"`
}

// Render says how to let people in.
func (d Prepared) Render(p *render.Page) {
	p.Line(d.Database, " has version ", d.Schema, " of the schema. To let a role in:")
	p.Line("  GRANT USAGE ON SCHEMA mindlog TO role;")
}

// SharedProject is a project that the user has opted in.
type SharedProject struct {
	Project  string    `json:"project"`
	Database string    `json:"database"`
	Synced   time.Time `json:"synced,omitzero"`
	// Error is why this daemon's last try failed.
	Error string `json:"error,omitzero"`
}

// Render is for a share that has ended.
func (s SharedProject) Render(p *render.Page) {
	p.Line(s.Project, " is no longer shared through ", s.Database, ".")
	p.Line(render.Dim.On("What was pushed or pulled stays where it is, and \"mindlog forget\" no longer reaches the database."))
}

// Shares are all the shared projects.
type Shares struct {
	Shares []SharedProject `json:"shares"`
	// Background is the interval at which the daemon syncs them, if it does.
	Background string `json:"background,omitzero"`
}

// Render lists them.
func (s Shares) Render(p *render.Page) {
	if len(s.Shares) == 0 {
		p.Line("No project is shared. \"mindlog sync --url postgres://…\" shares the current one.")
		return
	}
	for _, share := range s.Shares {
		when := "never synced to the end"
		if !share.Synced.IsZero() {
			when = "synced " + share.Synced.Local().Format("2006-01-02 15:04")
		}
		p.Line(render.Bold.On(share.Project), "  ", share.Database, "  ", render.Dim.On(when))
		if share.Error != "" {
			p.Hang(render.Red.On(share.Error), "  last try: ")
		}
	}
	if s.Background == "" {
		p.Line(render.Dim.On("Background sync is off; the setting is sync.background."))
	} else {
		p.Line(render.Dim.On("The daemon syncs every " + s.Background + " while it runs."))
	}
}
