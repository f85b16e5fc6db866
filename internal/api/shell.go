package api

import "github.com/mindlog/mindlog/store/event"

// The two hooks around a shell command.
const (
	ShellStarting Method[ShellArgs, None]         = "shell-starting"
	ShellEnded    Method[ShellArgs, ShellChanges] = "shell-ended"
)

// ShellArgs name a shell command.
type ShellArgs struct {
	Session string `json:"session"`
	Call    string `json:"call"`
	Dir     string `json:"dir,omitzero"`
	Command string `json:"command,omitzero"`
	// Task is set if the command goes on in the background after ShellEnded.
	Task string `json:"task,omitzero"`
	// Delivery is the ID of the hook's own delivery.
	Delivery string `json:"delivery,omitzero"`
}

// ShellChanges is what a command did to files. The hook spools it, so that it
// is as safe as the rest of the delivery.
type ShellChanges struct {
	Edits []event.Edit `json:"edits,omitempty"`
}
