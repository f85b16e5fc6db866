package api

import (
	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
)

// Identify asks each host whether the caller is its own, and notes what that
// host can tell about the session.
func (c *Caller) Identify(client string, meta map[string]any, getenv func(string) string) {
	for _, host := range hosts.All() {
		if identifier, ok := host.(capture.Client); ok {
			if origin, ok := identifier.Identify(client, meta, getenv); ok {
				c.Host, c.Session, c.Call, c.LikelySession = host.Name(), origin.Session, origin.Call, origin.Likely
				return
			}
		}
	}
}
