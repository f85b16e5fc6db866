// Package capture turns what agent hosts report, to hooks and in transcripts,
// into events. All that knows one host lives in that host's own subpackage,
// behind the Host interface.
//
// Start at [Host]: the hook calls Inspect and saves a [Delivery], and the daemon
// gives that to the host's [Decoder]. The optional [Archive], [Client] and
// [Installer] add transcripts, the origin of MCP calls, and wiring. Package hosts
// lists the hosts.
package capture

import (
	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/store/event"
)

// Marker begins every text that mindlog gives to an agent, so that the text is
// recognised, and skipped, when a host reports it back.
const Marker = "[mindlog]"

// Host is one agent harness.
type Host interface {
	// Name is the HOST of "mindlog hook HOST".
	Name() string
	// Inspect reads from a hook's payload the little that the hook process
	// needs. It runs while the agent waits.
	Inspect(payload []byte) (Signal, error)
	// Respond renders a reply in the host's own form. Nil means no output.
	Respond(Signal, Reply) []byte
	// NewDecoder returns a decoder for the deliveries of one session.
	NewDecoder() Decoder
}

// Phase is the part of a hook's meaning that calls for action in the hook.
type Phase string

// The phases. Any other payload that is worth recording has none.
const (
	// Ignored is a payload that records nothing, such as an unknown event.
	Ignored Phase = "ignored"
	// ShellStarting and ShellEnded surround a command that may change any file.
	ShellStarting Phase = "shell-starting"
	ShellEnded    Phase = "shell-ended"
	// Stopping is the end of the main agent's turn, on a host that can hold it.
	Stopping Phase = "stopping"
)

// BriefNeed says whether a hook is the moment to give back what a compaction took.
type BriefNeed string

// When a brief is due. The zero value is never.
const (
	// BriefNow means that the host has just compacted.
	BriefNow BriefNeed = "now"
	// BriefIfCompacted is for hosts that announce no compaction: the hook can
	// carry a brief, and the log must tell whether one is owed.
	BriefIfCompacted BriefNeed = "if-compacted"
	// BriefIfWanted is the start of a session that was not compacted.
	BriefIfWanted BriefNeed = "if-wanted"
)

// Moment says whether a hook's reply can carry a notice, and of what.
type Moment string

// The moments. The zero value is a hook that carries none.
const (
	// AtStart is a hook that may be the first of a new session to reach the agent.
	AtStart Moment = "start"
	// AfterCall is the end of a tool call.
	AfterCall Moment = "call"
)

// Signal is what the hook process knows about a payload.
type Signal struct {
	// Event is the host's own name for the hook.
	Event   string    `json:"event,omitzero"`
	Phase   Phase     `json:"phase,omitzero"`
	Brief   BriefNeed `json:"brief,omitzero"`
	Session string    `json:"session,omitzero"`
	// Dir is the agent's working directory. Empty means the hook's own.
	Dir string `json:"dir,omitzero"`
	// Roots are the folders of a workspace that has several. The conversation may be about any.
	Roots []string `json:"roots,omitempty"`
	// Transcripts are the files in which the session goes on.
	Transcripts []string `json:"transcripts,omitempty"`
	// Call is the same for the two hooks around one tool call.
	Call string `json:"call,omitzero"`
	// Paths are the files that the call edits. The hook notes which project each
	// is in and, if Snapshot is set, reads it.
	Paths    []string `json:"paths,omitempty"`
	Snapshot bool     `json:"-"`
	// Command is the shell command of ShellStarting and ShellEnded.
	Command string `json:"-"`
	// Task is set at ShellEnded if the command goes on in the background. It is
	// the ID under which the host reports that work's end.
	Task string `json:"-"`
	// Notice is set if the host gives the agent the context in this hook's reply.
	Notice Moment `json:"notice,omitzero"`
	// Answer is the final answer of Stopping.
	Answer string `json:"-"`
	// Unheld means that the host says no hook has held this turn's end yet.
	Unheld bool `json:"-"`
}

// CommandCall is the [Signal.Call] of a shell command whose hooks have no id for it.
func CommandCall(session, command string) string { return event.NewID(session, command) }

// Reply is what mindlog has to say to the agent. At most one field is set.
type Reply struct {
	// Hold keeps the turn from ending, with these words.
	Hold string
	// Context is added to the agent's context.
	Context string
}

// Observation is one view of an event, or of a part of it. Ingest merges the
// observations that share an ID or an Echo, in whichever order they come: a
// tool's call may bring Text and Run.Input, and its result only Run.Status and
// Run.Output. Ingest fills in Host, View and Project, and redacts.
type Observation struct {
	event.Event
	// Dir is the agent's working directory, which selects the project.
	Dir string
	// Workspace is set if the agent works in several folders. Ingest drops the observation if any is excluded.
	Workspace *Workspace
	// Late marks one that its transcript tells long after its time.
	Late bool
	// Fallback marks one from a poor copy of a session, such as a copy without times.
	// Ingest drops it if hooks have recorded that session.
	Fallback bool
}

// Workspace is what an editor has open.
type Workspace struct{ Roots []string }

// Decoder turns the deliveries of one session into observations.
type Decoder interface {
	Decode(*Delivery) ([]Observation, error)
	// Pending reports whether the decoder holds something that a later delivery
	// needs, such as a file's content before a patch. While it does, the session's
	// deliveries stay in the spool, and a new decoder gets them again after a crash.
	Pending() bool
}

// Archive is a Host whose transcripts can be read.
type Archive interface {
	Host
	// Folders lists where the host keeps transcripts, given the user's home
	// folder and environment.
	Folders(home string, getenv func(string) string) []string
	// Recognize reports whether a JSON record can only be from this host's transcripts.
	Recognize(record []byte) bool
	// NewReader returns a reader for the transcript at path.
	NewReader(path string) Reader
}

// Reader turns the records of one transcript, given in order from the first,
// into observations. It must not keep the record. An error skips that record alone.
type Reader interface {
	Read(record []byte) ([]Observation, error)
}

// Guest is a Host that may run the hooks which were wired for another. Its calls
// are recorded under its own name all the same.
type Guest interface {
	Host
	// Owns reports whether a transcript that a hook names is this host's.
	Owns(transcript string) bool
}

// Client is a Host that tells an MCP server something about who is calling.
type Client interface {
	Host
	// Identify reads a tool call's origin from the MCP client's name, the call's
	// _meta and the server's environment. It reports false for another host's call.
	// For a command run in the agent's shell, only the environment is given.
	Identify(client string, meta map[string]any, getenv func(string) string) (Origin, bool)
}

// Origin is what a host lets on about the session that calls a tool.
type Origin struct {
	// Session is certain. Call is the id under which the call itself is recorded.
	Session, Call string
	// Likely is a session id that may be stale.
	Likely string
}

// Installer is a host that "mindlog init" can wire. It need not be a [Host]: a
// program without hooks only gets the MCP server.
type Installer interface {
	// Name is the HOST of "mindlog init --host HOST".
	Name() string
	// Wiring describes the host's settings on a machine. It changes nothing.
	Wiring(wiring.Machine) wiring.Setup
}
