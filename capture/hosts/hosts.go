// Package hosts is the registry of agent hosts. [Named] finds the one behind a hook,
// and [With] those that can do more, such as being wired or having a history.
package hosts

import (
	"slices"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/claudecode"
	"github.com/mindlog/mindlog/capture/claudedesktop"
	"github.com/mindlog/mindlog/capture/codex"
	"github.com/mindlog/mindlog/capture/copilot"
	"github.com/mindlog/mindlog/capture/cursor"
	"github.com/mindlog/mindlog/capture/eve"
	"github.com/mindlog/mindlog/capture/gemini"
	"github.com/mindlog/mindlog/capture/generic"
	"github.com/mindlog/mindlog/capture/opencode"
	"github.com/mindlog/mindlog/capture/pi"
	"github.com/mindlog/mindlog/capture/qwen"
	"github.com/mindlog/mindlog/capture/vscode"
)

var registry = []any{
	claudecode.Host{},
	codex.Host{},
	gemini.Host{},
	cursor.Host{},
	opencode.Host{},
	pi.Host{},
	copilot.Host{},
	qwen.Host{},
	vscode.Host{},
	eve.Host{},
	generic.Host{},
	claudedesktop.App{},
}

// With returns the hosts that implement an interface, such as [capture.Installer].
func With[T any]() []T {
	var found []T
	for _, host := range registry {
		if able, ok := host.(T); ok {
			found = append(found, able)
		}
	}
	return found
}

// All returns every host that has hooks.
func All() []capture.Host { return With[capture.Host]() }

// Named returns the host that "mindlog hook NAME" stands for.
func Named(name string) (capture.Host, bool) {
	for _, host := range All() {
		if host.Name() == name {
			return host, true
		}
	}
	return nil, false
}

// Sender returns the host that ran a hook, which need not be the one it was wired for.
func Sender(wired capture.Host, signal capture.Signal) capture.Host {
	for _, guest := range With[capture.Guest]() {
		if slices.ContainsFunc(signal.Transcripts, guest.Owns) {
			return guest
		}
	}
	return wired
}
