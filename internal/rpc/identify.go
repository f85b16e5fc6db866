package rpc

import (
	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
)

// Identify asks each host whether the caller is its own, and notes what that
// host can tell about the session.
func (c *Client) Identify(client string, meta map[string]any, getenv func(string) string) {
	for _, host := range hosts.All() {
		if identifier, ok := host.(capture.Client); ok {
			if origin, ok := identifier.Identify(client, meta, getenv); ok {
				c.Caller.Host = host.Name()
				c.Caller.Session = origin.Session
				c.Caller.Call = origin.Call
				c.Caller.LikelySession = origin.Likely
				return
			}
		}
	}
}
