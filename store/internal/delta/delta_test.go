package delta

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestADeltaCostsAboutTheChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var parts []string
	for n := range 3000 {
		parts = append(parts, fmt.Sprintf(`"pkg%d":{"license":"MIT","dev":true,"optional":false,"integrity":"%x"},`, n, random.Uint64()))
	}
	base := strings.Join(parts, "")
	for name, target := range map[string]string{
		"nothing":     base,
		"both ends":   "new" + base[50:len(base)-50] + "new",
		"three parts": strings.NewReplacer(parts[7], "a", parts[1500], "b", parts[2900], "c").Replace(base),
		"a move":      strings.Join(slices.Concat(parts[2000:], parts[:2000]), ""),
	} {
		delta := Append(nil, base, target, len(target))
		if got, ok := Apply(nil, []byte(base), delta, len(target)); !ok || string(got) != target || len(delta) > 100 {
			t.Errorf("%s: a delta of %d bytes, which applies: %v", name, len(delta), ok && string(got) == target)
		}
	}
	if delta := Append(nil, base, strings.ToUpper(base), len(base)/2); delta != nil {
		t.Errorf("an unlike text has a delta of %d bytes", len(delta))
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add("", "")
	f.Add("", strings.Repeat("x", 100))
	f.Add(strings.Repeat("ab", 100), "b"+strings.Repeat("ab", 300))
	f.Fuzz(func(t *testing.T, base, target string) {
		Apply(nil, []byte(base), []byte(target), 1<<20) // must not panic
		delta := Append(nil, base, target, 1<<30)
		if got, ok := Apply(nil, []byte(base), delta, len(target)); !ok || string(got) != target {
			t.Errorf("got %q, %v", got, ok)
		}
	})
}
