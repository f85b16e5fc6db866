package rpc

import (
	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
)

// Identify asks each host whether the caller is its own, and notes what that host
// can tell about the session. A host that was started from another's shell has the
// variables of both, so the one that knows the call without any comes first.
func (c *Client) Identify(client string, meta map[string]any, getenv func(string) string) {
	for _, environment := range []func(string) string{func(string) string { return "" }, getenv} {
		for _, host := range hosts.With[capture.Client]() {
			if _, ok := host.Identify(client, meta, environment); ok {
				origin, _ := host.Identify(client, meta, getenv)
				c.Caller.Host = host.Name()
				c.Caller.Session = origin.Session
				c.Caller.Call = origin.Call
				c.Caller.LikelySession = origin.Likely
				return
			}
		}
	}
}
