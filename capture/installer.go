package capture

import "github.com/mindlog/mindlog/capture/wiring"

// Installer is a host that "mindlog init" can wire. It need not be a [Host]: a
// program without hooks only gets the MCP server.
type Installer interface {
	// Name is the HOST of "mindlog init --host HOST".
	Name() string
	// Wiring describes the host's settings on a machine. It changes nothing.
	Wiring(wiring.Machine) wiring.Setup
}
