package web

import (
	"net"
	"strings"
	"testing"
)

func TestParseAddress(t *testing.T) {
	for address, want := range map[string]string{
		"": "127.0.0.1:0", "7777": "127.0.0.1:7777", ":7777": "127.0.0.1:7777", "localhost": "127.0.0.1:0",
		"localhost:080": "127.0.0.1:80", "[::1]:7777": "[::1]:7777", "::1": "[::1]:0",
		"0.0.0.0:7777": "refused", "example.com:80": "refused", "70000": "refused", "soon": "refused",
	} {
		got := "refused"
		if host, port, err := parseAddress(address); err == nil {
			got = net.JoinHostPort(host, port)
		}
		if got != want {
			t.Errorf("parseAddress(%q) = %s, want %s", address, got, want)
		}
	}
}

func FuzzParsers(f *testing.F) {
	f.Add("[::1]:80")
	f.Add("\uFEFF7777 ABCDEFGHIJKLMNOPQRSTUVWXYZ\r\n7778 \n")
	f.Add("@@ -1 +1 @@\n-a\n+b\n\n")
	f.Fuzz(func(t *testing.T, text string) {
		if host, _, err := parseAddress(text); err == nil && !net.ParseIP(host).IsLoopback() {
			t.Errorf("would bind %q", host)
		}
		for _, d := range parseDoors(text) {
			if len(d.token) < 26 {
				t.Errorf("would accept the token %q", d.token)
			}
		}
		for _, line := range diffLines(text, "b") {
			if strings.ContainsAny(line.Text, "\n\x1b\u202e") {
				t.Errorf("would show %q", line.Text)
			}
		}
	})
}

func TestSplitMarksWordsButNotTheirInsides(t *testing.T) {
	pieces := split("go: the algorithm. Go test runGo", []string{"go", "test", "("})
	markBest(pieces)
	var shown strings.Builder
	for _, p := range pieces {
		switch {
		case p.Best:
			shown.WriteString("{" + p.Text + "}")
		case p.Match:
			shown.WriteString("[" + p.Text + "]")
		default:
			shown.WriteString(p.Text)
		}
	}
	if want := "{go}: the algorithm. [Go] [test] run[Go]"; shown.String() != want {
		t.Errorf("got %s, want %s", &shown, want)
	}
}

func TestVisible(t *testing.T) {
	if got, want := visible("\x1b[31mred\x1b[0m\r\n10%\r20%\a\n"), "red\n10%\n20%␇"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFigures(t *testing.T) {
	for _, c := range [][2]any{
		{percent(1, 1000), 1}, {percent(999, 1000), 99}, {percent(2, 3), 67}, {percent(0, 3), 0}, {percent(3, 3), 100},
		{letter(1), "A"}, {letter(26), "Z"}, {letter(27), "AA"},
		{thousands(999), "999"}, {thousands(1234567), "1,234,567"},
		{tickStep(5), 1}, {tickStep(82_092), 20_000}, {abbreviate(1500), "1.5k"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}
