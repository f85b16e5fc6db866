package api

import "time"

// GetActivity asks what each host has lately delivered on this machine.
const GetActivity Method[None, Activity] = "activity"

// Activity holds each host that has a session, by name.
type Activity struct {
	Hosts map[string]HostActivity `json:"hosts,omitempty"`
}

// HostActivity tells whether a host's hooks are heard from.
type HostActivity struct {
	// LastHook is the time of the newest event that a hook delivered.
	LastHook time.Time `json:"last_hook,omitzero"`
	// LastThought is the newest reasoning in the host's latest sessions that hooks
	// recorded. Reasoning in imported history says nothing about today's settings.
	LastThought time.Time `json:"last_thought,omitzero"`
}
