// Package hosts lists the agent hosts that mindlog can record.
package hosts

import (
	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/claudecode"
	"github.com/mindlog/mindlog/capture/codex"
	"github.com/mindlog/mindlog/capture/cursor"
	"github.com/mindlog/mindlog/capture/eve"
	"github.com/mindlog/mindlog/capture/gemini"
	"github.com/mindlog/mindlog/capture/generic"
)

// All returns every host. Those whose transcripts can be read are also a
// [capture.Archive].
func All() []capture.Host {
	return []capture.Host{claudecode.Host{}, codex.Host{}, gemini.Host{}, cursor.Host{}, eve.Host{}, generic.Host{}}
}

// Named returns the host that "mindlog hook NAME" stands for.
func Named(name string) (capture.Host, bool) {
	for _, host := range All() {
		if host.Name() == name {
			return host, true
		}
	}
	return nil, false
}
