package cli

import (
	"testing"

	"github.com/mindlog/mindlog/internal/api"
)

func TestTheTableNamesRealCommands(t *testing.T) {
	root := newApp().rootCommand()
	for _, name := range api.OwnCommands() {
		if command, _, err := root.Find([]string{name}); err != nil || command.Name() != name {
			t.Errorf("there is no command %q: %v", name, err)
		}
	}
}
