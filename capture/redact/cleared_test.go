package redact_test

import (
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/redact"
)

func TestALongTextReadsTheSameEachTime(t *testing.T) {
	plain, plainErr := redact.New(nil)
	strict, strictErr := redact.New([]string{`ACME-\d+`})
	if plainErr != nil || strictErr != nil {
		t.Fatal(plainErr, strictErr)
	}

	long := strings.Repeat("An ordinary line.\n", 100) + "ACME-7\n"
	for range 2 {
		if plain.Text(long) != long {
			t.Error("a text without a secret was changed")
		}
		if strings.Contains(plain.Text(long+"DB_PASSWORD=Zq8kV3mTx9Lw2Rb7"), "Zq8k") || strings.Contains(strict.Text(long), "ACME") {
			t.Error("a secret was kept")
		}
	}
}
