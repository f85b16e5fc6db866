package setup

import (
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/wiring"
)

const (
	eveHook         = "shop/agent/hooks/mindlog.ts"
	eveInstructions = "shop/agent/instructions/mindlog.ts"
	installedEve    = "shop/node_modules/eve/package.json"
)

func TestEveGetsTheFilesOfItsVersion(t *testing.T) {
	for name, c := range map[string]struct {
		files  map[string]string
		former bool
	}{
		"unknown":              {nil, false},
		"installed":            {map[string]string{installedEve: `{"version":"0.83.2"}`}, true},
		"the first renamed":    {map[string]string{installedEve: `{"version":"0.84.0"}`}, false},
		"hoisted":              {map[string]string{"node_modules/eve/package.json": `{"version":"0.80.1"}`}, true},
		"only declared":        {map[string]string{"shop/package.json": `{"devDependencies":{"eve":"^0.80.1"}}`}, true},
		"declared as latest":   {map[string]string{"shop/package.json": `{"dependencies":{"eve":"latest"}}`}, false},
		"newer than its range": {map[string]string{"shop/package.json": `{"dependencies":{"eve":">=0.80.1"}}`, installedEve: `{"version":"1.9.0"}`}, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.files)
			r.init("eve")
			if strings.Contains(r.read(eveHook), "message.received") != c.former || wiring.Exists(r.path(eveInstructions)) == c.former {
				t.Errorf("the hook is\n%s", r.read(eveHook))
			}
		})
	}
}

func TestAChangeOfEvesVersionIsSeenAndFollowed(t *testing.T) {
	r := newRig(t, map[string]string{installedEve: `{"version":"0.80.1"}`})
	before := r.tree()
	expectAmiss := func(want int) {
		t.Helper()
		if amiss := r.problems("eve"); len(amiss) != want {
			t.Errorf("want %d problems, got %+v", want, amiss)
		}
	}

	r.init("eve")
	expectAmiss(0)
	r.write(installedEve, `{"version":"1.9.0"}`)
	expectAmiss(2)
	r.init("eve")
	expectAmiss(0)

	r.write(installedEve, before[installedEve])
	expectAmiss(3)
	r.uninstall()
	r.expectTree(before)
}
