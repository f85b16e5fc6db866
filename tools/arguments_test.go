package tools

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
)

func TestArgumentsAreTakenAsModelsSendThem(t *testing.T) {
	tools := map[string]api.Tool{}
	for _, question := range api.Questions() {
		tools[question.Tool.Name] = question.Tool
	}
	check := func(tool, arguments string) (checked map[string]any, err error) {
		var given map[string]any
		if err := json.Unmarshal([]byte(arguments), &given); err != nil {
			t.Fatal(err)
		}
		encoded, err := checkArguments(inputSchema(tools[tool], api.Brief), given)
		if err == nil {
			err = json.Unmarshal(encoded, &checked)
		}
		return checked, err
	}

	for _, c := range []struct{ tool, sent, meant string }{
		{"why_line", `{"path":"a.go","line":4.0,"end_line":" 9 "}`, `{"path":"a.go","line":4,"end_line":9}`},
		{"why_line", `{"file_path":"a.go","start_line":4}`, `{"path":"a.go","line":4}`},
		{"why_line", `{"path":"a.go","text":"x","line":0,"end_line":"","detail":""}`, `{"path":"a.go","text":"x"}`},
		{"mindlog_read", `{"kinds":"[\"heard\", \"said\"]","only":null}`, `{"kinds":["heard","said"]}`},
		{"mindlog_read", `{"kinds":"Heard,said","detail":"FULL"}`, `{"kinds":["heard","said"],"detail":"full"}`},
		{"mindlog_search", `{"query":404,"cursor":20}`, `{"query":"404","cursor":"20"}`},
		{"why_change", `{"commit":12345678}`, `{"revision":"12345678"}`},
	} {
		got, err := check(c.tool, c.sent)
		want, _ := check(c.tool, c.meant)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s became %v (%v), want %v", c.sent, got, err, want)
		}
	}

	for _, c := range []struct{ tool, sent, blamed string }{
		{"why_line", `{"path":"a.go","line":4.5}`, "line"},
		{"why_line", `{"path":"a.go","file":"b.go","line":4}`, "file"},
		{"why_line", `{"path":["a.go"],"line":4}`, "path"},
		{"mindlog_read", `{"limit":0}`, "limit"},
		{"mindlog_read", `{"kinds":"heard,felt"}`, "kinds"},
		{"why_change", `{"revision":12345678901234567890}`, "revision"},
	} {
		if _, err := check(c.tool, c.sent); err == nil || !strings.HasPrefix(err.Error(), c.blamed+":") {
			t.Errorf("%s gave %v", c.sent, err)
		}
	}
}
