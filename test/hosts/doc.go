// Package hosts tests mindlog against the real agent hosts and MCP clients, with
// scripted models and no network. Run it with "make test-hosts".
package hosts
