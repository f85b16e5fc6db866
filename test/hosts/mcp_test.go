//go:build hosts

package hosts

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

const token = "made-up-token-for-the-tests-0000"

// serveHTTP starts mcp-server and returns its URL.
func (u *user) serveHTTP() string {
	server := u.ownProgram("mcp-server", "--http", "127.0.0.1:0")
	server.Env = append(server.Env, "MINDLOG_TOKEN="+token)
	stderr, err := server.StderrPipe()
	u.must(err)
	u.start(server)
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+/mcp`)
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if found := address.FindString(lines.Text()); found != "" {
			go func() { _, _ = io.Copy(io.Discard, stderr) }() // ends with the server
			return found
		}
	}
	u.Fatal("mcp-server printed no URL")
	return ""
}

func TestTheOfficialClientCallsEveryTool(t *testing.T) {
	u := newUser(t)
	u.claudeCode().addDiscount()
	u.write(u.home+"/client.mjs", u.read("testdata/client.mjs"))
	u.must(os.Symlink(installed("mcp"), u.home+"/node_modules"))
	calls, want := map[string]object{}, map[string]string{}
	for _, c := range []struct {
		tool  string
		input object
		want  string
	}{
		{"mindlog_read", object{}, request},
		{"mindlog_search", object{"query": "loyalty"}, reasoning},
		{"mindlog_append", object{"text": "A note."}, `"id"`},
		{"why_line", object{"path": "discount.py", "line": 1}, reasoning},
		{"file_history", object{"path": "discount.py"}, request},
		{"follow_through", object{"quote": "I'll run the tests now and report back."}, `"promise":true`},
		{"mindlog_sessions", object{}, request},
		{"why_change", object{}, request},
		{"compaction_preview", object{}, `"tokens_before"`},
	} {
		calls[c.tool], want[c.tool] = c.input, c.want
	}
	for _, server := range []string{filepath.Join(os.Getenv(binVariable), "mcp-server"), u.serveHTTP()} {
		client := u.command("node", u.home+"/client.mjs", toJSON(calls), server)
		client.Env = append(client.Env, u.dataVariable(), "MINDLOG_TOKEN="+token)
		var got struct {
			Tools map[string]struct {
				IsError           bool
				Content           []struct{ Text string }
				StructuredContent json.RawMessage
			}
			Resources, Prompts []any
		}
		u.must(json.Unmarshal([]byte(u.output(client)), &got))
		if len(got.Tools) != len(want) || len(got.Prompts) == 0 {
			t.Errorf("%s lists %d tools and %d prompts, want %d and some", server, len(got.Tools), len(got.Prompts), len(want))
		}
		for name, words := range want {
			result := got.Tools[name]
			if result.IsError || len(result.Content) == 0 || result.Content[0].Text == "" {
				t.Errorf("%s over %s: %+v", name, server, result.Content)
			}
			u.expectIn(name+" over "+server, string(result.StructuredContent), words)
		}
		u.expectIn("the resources over "+server, toJSON(got.Resources), request)
	}
}

// The suite's other scenarios need tools and resources with its own names, or
// capabilities that the server does not declare.
var genericScenarios = []string{
	"server-initialize", "ping", "logging-set-level", "completion-complete", "tools-list", "resources-list", "prompts-list",
	"server-sse-multiple-streams", "dns-rebinding-protection",
}

func TestTheConformanceSuitesGenericScenarios(t *testing.T) {
	u := newUser(t)
	server, err := url.Parse(u.serveHTTP())
	u.must(err)
	// The suite cannot send a token. The proxy adds that, and passes Host and Origin on as they are.
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme, r.Out.URL.Host = server.Scheme, server.Host
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}})
	defer proxy.Close()
	for _, scenario := range genericScenarios {
		out := u.run(installed("mcp", ".bin", "conformance"), "server", "--url", proxy.URL+server.Path, "--scenario", scenario)
		u.expectIn(scenario, out, " 0 failed")
		t.Log(scenario, regexp.MustCompile(`Passed.*`).FindString(out))
	}
}
