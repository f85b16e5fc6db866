//go:build hosts

package hosts

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/mindlog/mindlog/capture/wiring"
)

// A host that cannot read its settings runs no hook, and may not say so.
func TestDoctorKnowsWhichSettingsAHostCanRead(t *testing.T) {
	eachHost(t, func(a *agent) {
		if a.hooksFile == "" {
			a.Skip("its hooks are a plug-in")
		}
		plain := a.read(a.hooksFile)
		wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+plain)))
		a.must(err)
		for form, content := range map[string]string{
			"CRLF":             strings.ReplaceAll(plain, "\n", "\r\n"),
			"a comment":        "// mine\n" + plain,
			"a trailing comma": strings.TrimSuffix(strings.TrimSpace(plain), "}") + ",}",
			"a BOM":            "\ufeff" + plain,
			"UTF-16":           string(wide),
		} {
			a.write(a.hooksFile, content)
			warned := slices.ContainsFunc(a.doctor(a.name).Findings, func(f wiring.Finding) bool { return f.Check == "settings" })
			prompt := "Settings with " + form
			_ = a.converse(prompt, false) // a host may refuse to start
			if recorded := strings.Contains(a.mindlog("log"), prompt); recorded == warned {
				a.Errorf("with %s: recorded %v, and doctor warned %v", form, recorded, warned)
			}
		}
	})
}
