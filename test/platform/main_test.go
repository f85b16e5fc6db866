// Package platform is the smoke test of the built programs on any system. It needs
// neither a shell nor git, so "make test-wine" can run it under Wine.
package platform

import (
	"crypto/rand"
	"os"
	"path/filepath"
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
	dir := filepath.Join(box.Home, "My Shop")
	if disk := os.Getenv("MINDLOG_TEST_DISK"); disk != "" { // a folder on a disk with other rules for names
		dir = filepath.Join(disk, "Shop "+rand.Text())
		t.Cleanup(func() { os.RemoveAll(dir) })
	}
	box.WriteFile(filepath.Join(dir, "go.mod"), "module shop\n")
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
