package integration

import (
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
)

func TestAUsageErrorShowsNoPassword(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	for url, want := range map[string]string{
		"postgres://ana:tulip@db.invalid/shop":           "://ana:…@db.invalid/shop",
		"postgres://ana:tulip@tulip/tulip@db.invalid":    "://ana:…@db.invalid",
		"postgres://ana:tulip tulip@db.invalid":          "://ana:…@db.invalid",
		"postgres://db.invalid:5432/shop?password=tulip": "://db.invalid:5432/shop?password=…",
	} {
		for _, args := range [][]string{{"sync", "-url=" + url}, {"forget", "--dry-run=" + url}, {url}} {
			if r := b.Try(b.Home, "", args...); r.Code == 0 || strings.Contains(r.Stdout+r.Stderr, "tulip") || !strings.Contains(r.Stderr, want) {
				t.Errorf("%q: %+v", args, r)
			}
		}
	}
}
