package claudedesktop_test

import (
	"fmt"
	"path/filepath"

	"github.com/mindlog/mindlog/capture/claudedesktop"
	"github.com/mindlog/mindlog/capture/wiring"
)

func ExampleApp_Wiring() {
	setup := claudedesktop.App{}.Wiring(wiring.Machine{OS: "darwin", UserHome: "/Users/dev"})
	fmt.Println(filepath.ToSlash(setup.Files[0].Path))
	// Output:
	// /Users/dev/Library/Application Support/Claude/claude_desktop_config.json
}
