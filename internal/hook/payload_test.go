package hook

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAWholePayloadIsReadThoughInputStaysOpen(t *testing.T) {
	large := `{"a":"` + strings.Repeat("}", 300_000) + `"}`
	for name, c := range map[string]struct {
		parts []string
		want  string
	}{
		"at once":           {[]string{`{"a":1}`}, `{"a":1}`},
		"with a line end":   {[]string{"{\"a\":1}\r\n"}, "{\"a\":1}\r\n"},
		"paused at a brace": {[]string{`{"a":{"b":"}`, `"}`, `}`}, `{"a":{"b":"}"}}`},
		"large":             {[]string{large[:100_000], large[100_000:]}, large},
		"UTF-16":            {[]string{"\xFF\xFE{\x00}\x00"}, "{}"},
		"never whole":       {[]string{`{"a":{}`}, ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			stdin, host := io.Pipe()
			defer host.Close()
			go func() {
				for _, part := range c.parts {
					_, _ = io.WriteString(host, part)
					time.Sleep(time.Second)
				}
			}()

			payload, err := readPayload(stdin, time.Minute)
			if string(payload) != c.want || (err != nil) != (c.want == "") {
				t.Errorf("%s: got %.40q, %v", name, payload, err)
			}
			time.Sleep(time.Minute) // the host ends
		})
	}
}
