package team

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// withoutVariables does what the daemon does as it starts.
func withoutVariables(t testing.TB) {
	t.Setenv("HOME", t.TempDir())
	for name := range parameters {
		t.Setenv(name, "")
		_ = os.Unsetenv(name)
	}
}

func TestAddressRanksItsSources(t *testing.T) {
	withoutVariables(t)
	home := t.TempDir()
	for name, content := range map[string]string{".pgpass": "h:5432:d:u:from file\n", ".pg_service.conf": "[team]\nhost=served\nport=7\n"} {
		if err := os.WriteFile(filepath.Join(home, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	all := map[string]string{"PGHOST": "eh", "PGPORT": "9", "PGUSER": "eu", "PGDATABASE": "ed", "PGPASSWORD": "a b&c+d@e"}
	for _, test := range []struct {
		url            string
		env            map[string]string
		name, password string
	}{
		{"postgres://u:p%40ss@h:1/d", all, "u@h:1/d", "p@ss"},
		{"postgresql://", all, "eu@eh:9/ed", "a b&c+d@e"},
		{"postgres://h?dbname=d&password=q", all, "eu@h:9/d", "q"},
		{"postgres://u@[::1]/d?", all, "u@[::1]:9/d", "a b&c+d@e"},
		{"postgres://u@h:1,other:2/d", nil, "u@h:1/d", ""},
		{"postgres://u@h/d", map[string]string{"HOME": home}, "u@h:5432/d", "from file"},
		{"postgres://u@/d", map[string]string{"HOME": home, "PGSERVICE": "team", "PGHOST": "eh"}, "u@served:7/d", ""},
	} {
		config, err := newAddress(test.url, test.env, home).config()
		if err != nil {
			t.Errorf("%s: %v", test.url, err)
		} else if nameOf(config) != test.name || config.Password != test.password {
			t.Errorf("%s gives %s with %q, want %s with %q", test.url, nameOf(config), config.Password, test.name, test.password)
		}
	}
}

// FuzzAddress holds that no piece of a password is shown, however it was typed.
func FuzzAddress(f *testing.F) {
	withoutVariables(f)
	for _, middle := range []string{"", "@", "/", "?", "#", "%", " ", ":", "&x=", "\x00", ","} {
		f.Add(middle, "h/d")
		f.Add(middle, "h:port/d?sslmode=odd")
	}
	f.Fuzz(func(t *testing.T, middle, rest string) {
		shown := ""
		if config, err := newAddress("postgres://u:SECRET"+middle+"SECRET@"+rest, nil, "").config(); err != nil {
			shown = err.Error()
		} else {
			shown = nameOf(config)
		}
		if strings.Contains(shown, "SECRET") && !strings.Contains(middle+rest, "SECRET") {
			t.Errorf("shown: %s", shown)
		}
	})
}

func TestOnlyLocalPathsPass(t *testing.T) {
	for path, want := range map[string]bool{"a/b.go": true, "a..b": true, "é/x y": true,
		"": false, "/a": false, "a/../../b": false, `..\a`: false, `\\host\a`: false, "C:a": false, "a\x00": false} {
		if isLocal(path) != want {
			t.Errorf("isLocal(%q) is %v", path, !want)
		}
	}
}

// FuzzRow holds that whatever a row is let in as can be sent on and read again.
func FuzzRow(f *testing.F) {
	f.Add([]byte(`{"kind":"note","text":"a","author":"someone","echo":"e"}`))
	f.Add([]byte(`{"kind":"did","run":{"tool":"Bash","paths":["a"],"output":{"text":"` + strings.Repeat("long ", 60) + `"}}}`))
	f.Add([]byte(`{"kind":"edit","edit":{"op":"rename","path":"a","from":"b","real_path":"/a","hunks":[{"lines":["+x"]}]}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		read := func(r row, texts map[string]string) (event.Event, error) {
			e, err := r.parse()
			if err == nil {
				err = r.load(&e, texts)
			}
			return e, err
		}
		at := time.Unix(1e9, 0)
		e, err := read(row{At: &at, ID: "id", Size: int32(len(body)), Body: body}, nil)
		if err != nil {
			return
		}
		if e.Author != "" || e.Echo != "" || e.Edit != nil && (e.Edit.RealPath != "" || !filepath.IsLocal(e.Edit.Path)) {
			t.Errorf("let in: %+v", e)
		}
		texts := map[string]string{}
		encoded, err := encode(&e, texts)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := read(encoded, texts); err != nil || again.Size() != e.Size() || again.Kind != e.Kind {
			t.Errorf("%+v came back as %+v, %v", e, again, err)
		}
	})
}
