package integration

import (
	"bufio"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
)

func serveHTTP(t *testing.T, box *testbox.Box, dir string) (url string) {
	t.Helper()
	server := box.Command(dir, "mcp-server", "--http", "0", "--until-stdin-closes")
	stdin, _ := server.StdinPipe()
	stderr, _ := server.StderrPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = stdin.Close()
		if err := server.Wait(); err != nil {
			t.Error(err)
		}
	})
	url, _ = bufio.NewReader(stderr).ReadString('\n')
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("a bare port should mean loopback, and the server said %q", url)
	}
	return strings.TrimSpace(url)
}

func TestHTTPAnswersOnlyItsOwner(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	mine := box.Session(repo).Prompt("Over HTTP.")
	box.Session(repo).Prompt("A later session.")
	url := serveHTTP(t, box, repo)
	bearer := "Bearer " + strings.TrimSpace(box.ReadFile(filepath.Join(box.Data, "token")))
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"mindlog_read","arguments":{"session_id":"current"},"_meta":{` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientInfo":{"name":"test","version":"1"},` +
		`"io.modelcontextprotocol/clientCapabilities":{}}}}`

	for _, c := range []struct {
		name, authorization, origin, body string
		status                            int
	}{
		{"the token", bearer, "", call, http.StatusOK},
		{"a local page", bearer, "http://localhost:6274", call, http.StatusOK},
		{"no token", "", "", call, http.StatusUnauthorized},
		{"a wrong token", bearer + "x", "", call, http.StatusUnauthorized},
		{"a foreign origin", bearer, "https://localhost.example.com", call, http.StatusForbidden},
		{"an opaque origin", bearer, "null", call, http.StatusForbidden},
		{"a huge body", bearer, "", strings.Repeat(" ", 33<<20), http.StatusRequestEntityTooLarge},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(c.body))
		for name, value := range map[string]string{"Authorization": c.authorization, "Origin": c.origin, "Content-Type": "application/json",
			"Accept": "application/json, text/event-stream", "Expect": "100-continue", "Mcp-Protocol-Version": testbox.Stateless,
			"Mcp-Method": "tools/call", "Mcp-Name": "mindlog_read", "Mindlog-Session": mine.ID} {
			if value != "" {
				request.Header.Set(name, value)
			}
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if response.StatusCode != c.status || strings.Contains(string(body), "Over HTTP.") != (c.status == http.StatusOK) {
			t.Errorf("%s: status %d, want %d: %s", c.name, response.StatusCode, c.status, body)
		}
	}
}
