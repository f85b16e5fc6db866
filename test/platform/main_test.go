// Package platform is the smoke test of the built programs on any system. It needs
// neither a shell nor git, so "make test-wine" can run it under Wine.
package platform

import (
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
)

func TestMain(m *testing.M) { testbox.Main(m) }

const request = "Add the levy."

// shop is a project in which an agent has been asked for something.
type shop struct {
	*testbox.Box
	dir   string
	agent *testbox.Session
}

func newShop(t *testing.T) *shop {
	box := testbox.New(t)
	dir := box.Folder("My Shop", map[string]string{"go.mod": "module shop\n"})
	box.Run(dir, "status") // so that no hook waits for a slow start
	return &shop{box, dir, box.Session(dir).Prompt(request)}
}

// runs has the agent run a command, whose effect the test supplies.
func (s *shop) runs(tool, command string, effect func()) {
	s.T.Helper()
	input := testbox.Object{"command": command}
	call := s.agent.Begin(tool, input)
	effect()
	s.agent.Finish(call, tool, input, testbox.Object{"stdout": ""}, "", false)
}

func (s *shop) expectExplained(place string) {
	s.T.Helper()
	why := s.Try(s.dir, "", "why", place, "--json")
	if !strings.Contains(why.Stdout, `"origin":"agent"`) || !strings.Contains(why.Stdout, request) {
		s.T.Errorf("why %s gave %+v", place, why)
	}
}
