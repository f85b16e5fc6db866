package api

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/shell"
)

// The questions about the daemon and its store.
const (
	Wake      Method[None, None]                     = "wake"
	Shutdown  Method[None, None]                     = "shutdown"
	GetStatus Method[None, Status]                   = "status"
	Verify    Method[VerifyArgs, Verified]           = "verify"
	Import    Stream[ImportArgs, Progress, Imported] = "import"
)

// Status describes the daemon and its store.
type Status struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
	Home    string `json:"home"`
	Entries int    `json:"entries"`
	Edits   int    `json:"edits"`
	// Notices counts those that agents have been given.
	Notices int `json:"notices"`
	// Spooled counts the deliveries that are not recorded yet, and Damaged those
	// that were set aside.
	Spooled int   `json:"spooled"`
	Damaged int   `json:"damaged,omitzero"`
	Bytes   int64 `json:"bytes"`
	// Aside lists the folders of damaged files that a rebuild has kept.
	Aside []string `json:"aside,omitempty"`
	// PausedSince is set while "mindlog pause" is in force.
	PausedSince time.Time `json:"paused_since,omitzero"`
	// Problems are what keeps events from being recorded as the user wants.
	Problems []string `json:"problems,omitempty"`
}

// Render writes the status for a person.
func (s Status) Render(p *render.Page) {
	p.Line(render.Dim.On("daemon   "), "pid ", s.PID, ", version ", s.Version)
	p.Line(render.Dim.On("home     "), s.Home)
	p.Line(render.Dim.On("log      "), render.Count(s.Entries, "entry", "entries"), ", ", render.Count(s.Edits, "edit", "edits"), ", ", render.Megabytes(s.Bytes))
	p.Line(render.Dim.On("notices  "), s.Notices, " given")
	p.Line(render.Dim.On("spool    "), s.Spooled, " waiting")
	if !s.PausedSince.IsZero() {
		p.Line(render.Yellow.On("paused   "), "since ", s.PausedSince.Local().Format(time.DateTime), `; "mindlog resume" records again`)
	}
	if s.Damaged > 0 {
		p.Line(render.Yellow.On("damaged  "), render.Count(s.Damaged, "spool file", "spool files"), " set aside in spool/damaged")
	}
	renderAside(p, s.Aside)
	for _, problem := range s.Problems {
		p.Hang(render.Plain.On(problem), render.Red.On("problem  "))
	}
}

func renderAside(p *render.Page, folders []string) {
	for _, folder := range folders {
		p.Hang(render.Plain.On(folder+` holds the damaged files. Delete it when you like; "mindlog forget" does.`), render.Yellow.On("aside    "))
	}
}

// renderFaults lists the first of some faults.
func renderFaults(p *render.Page, label string, faults []string) {
	const shown = 20
	for _, fault := range faults[:min(len(faults), shown)] {
		p.Hang(render.Plain.On(fault), render.Red.On(label))
	}
}

// VerifyArgs are the arguments of "mindlog verify".
type VerifyArgs struct {
	Rebuild bool `json:"rebuild,omitzero"`
}

// Verified is the outcome of "mindlog verify".
type Verified struct {
	OK      bool `json:"ok"`
	Records int  `json:"records"`
	Blobs   int  `json:"blobs"`
	// Damage is what the log has lost; IndexFaults are what a rebuild mends.
	Damage      []string `json:"damage,omitempty"`
	IndexFaults []string `json:"index_faults,omitempty"`
	Rebuilt     bool     `json:"rebuilt,omitzero"`
	// Cause is what had kept the store from opening before the rebuild.
	Cause string `json:"cause,omitzero"`
	// Dropped counts the damaged parts that a rebuild left out, and Lost lists them.
	Dropped int      `json:"dropped,omitzero"`
	Lost    []string `json:"lost,omitempty"`
	// Uncounted means that the log's own counts were gone, so more may be lost.
	Uncounted bool `json:"uncounted,omitzero"`
	// Aside lists the folders of damaged files that rebuilds have kept.
	Aside []string `json:"aside,omitempty"`
}

// Render writes the outcome and what to do about it.
func (v Verified) Render(p *render.Page) {
	if v.Cause != "" {
		p.Line("Salvaged the log from its files (", v.Cause, ").")
	}
	if v.Rebuilt {
		p.Line("Rebuilt every index from the log.")
	}
	if v.Dropped > 0 {
		p.Line(render.Yellow.On("Left out "+render.Count(v.Dropped, "damaged part", "damaged parts")+"."), ` "mindlog import" restores what a transcript or an export still holds.`)
	}
	renderFaults(p, "lost   ", v.Lost)
	if v.Uncounted {
		p.Line(`The log's own counts were gone, so a loss could go unnoticed. "mindlog import" restores what a transcript still holds.`)
	}
	renderAside(p, v.Aside)
	if v.OK || v.Records > 0 {
		p.Line("Checked ", render.Count(v.Records, "record", "records"), " and ", render.Count(v.Blobs, "blob", "blobs"), ".")
	}
	faults := slices.Concat(v.Damage, v.IndexFaults)
	renderFaults(p, "fault  ", faults)
	if v.OK {
		p.Line(render.Green.On("The log and its indexes are sound."))
		return
	}
	p.Line(render.Count(len(faults), "fault", "faults"), `. "mindlog verify --rebuild" keeps all that is readable and makes the indexes again.`)
}

// ImportArgs name files and folders, by absolute path.
type ImportArgs struct {
	Paths []string `json:"paths"`
	// Maps are real paths. The longest From that holds a recorded path applies.
	Maps []Mapping `json:"maps,omitempty"`
}

// Mapping has paths under one folder read as under another.
type Mapping struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Folder is one that sessions ran in, and that does not exist here.
type Folder struct {
	Path     string `json:"path"`
	Sessions int    `json:"sessions"`
	// Map is where it was found or, if it was left apart, a guess from its files' names.
	Map Mapping `json:"map,omitzero"`
}

// Progress counts bytes read.
type Progress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// Imported sums up an import.
type Imported struct {
	// Files counts the files read, by host.
	Files    map[string]int `json:"files,omitempty"`
	Sessions int            `json:"sessions"`
	// Entries and Edits count what was new.
	Entries int `json:"entries"`
	Edits   int `json:"edits"`
	// Skipped counts bad records and files. Problems names the first of them.
	Skipped  int       `json:"skipped,omitzero"`
	Problems []Problem `json:"problems,omitempty"`
	// Unreadable are the paths that gave nothing readable.
	Unreadable []string `json:"unreadable,omitempty"`
	// Maps are those that were given.
	Maps []Mapping `json:"maps,omitempty"`
	// Joined are the folders from elsewhere that proved to be a checkout here, and Apart the others.
	Joined []Folder `json:"joined,omitempty"`
	Apart  []Folder `json:"apart,omitempty"`
}

// Problem is a record, or a whole file, that was skipped.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`
}

// String names the problem as compilers do.
func (p Problem) String() string {
	if p.Line == 0 {
		return fmt.Sprintf("%s: %s", p.File, p.Message)
	}
	return fmt.Sprintf("%s:%d: skipped: %s", p.File, p.Line, p.Message)
}

// Render writes the summary.
func (r Imported) Render(p *render.Page) {
	files, byHost := 0, []string{}
	for _, host := range slices.Sorted(maps.Keys(r.Files)) {
		files, byHost = files+r.Files[host], append(byHost, fmt.Sprintf("%s %d", host, r.Files[host]))
	}
	defer r.renderFolders(p)
	if files == 0 {
		if len(r.Maps) == 0 { // a map alone moves what was imported before
			p.Line("No transcripts found.")
		}
		return
	}
	p.Linef("Read %s (%s) with %s: %s and %s.", render.Count(files, "file", "files"), strings.Join(byHost, ", "),
		render.Count(r.Sessions, "session", "sessions"), render.Count(r.Entries, "new entry", "new entries"), render.Count(r.Edits, "new edit", "new edits"))
	if r.Skipped > 0 {
		p.Line("Skipped ", render.Count(r.Skipped, "record", "records"), " that could not be read.")
	}
}

func (r Imported) renderFolders(p *render.Page) {
	const most = 10
	for _, m := range r.Maps {
		p.Linef("Took %s to be %s.", m.From, m.To)
	}
	for _, folder := range r.Joined {
		p.Linef("Joined %s from %s to %s.", render.Count(folder.Sessions, "session", "sessions"), folder.Path, folder.Map.To)
	}
	if len(r.Apart) == 0 {
		return
	}

	p.Linef("Left apart %s that this machine does not have. To join one to its checkout:", render.Count(len(r.Apart), "folder", "folders"))
	for _, folder := range r.Apart[:min(len(r.Apart), most)] {
		mapping := cmp.Or(folder.Map.From, folder.Path) + "=" + cmp.Or(folder.Map.To, "CHECKOUT")
		p.Linef("  mindlog import --map %s  # %s", shell.Quote(mapping), render.Count(folder.Sessions, "session", "sessions"))
	}
	if len(r.Apart) > most {
		p.Linef("  and %d more, which --json lists", len(r.Apart)-most)
	}
}
