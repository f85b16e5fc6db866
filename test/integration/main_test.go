// Package integration tests the built programs through their commands, their
// hooks and the MCP protocol.
package integration

import (
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
)

func TestMain(m *testing.M) { testbox.Main(m) }
