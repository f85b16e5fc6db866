//go:build hosts

package hosts

import (
	"bufio"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"
)

// The namespace has no other user of this port.
const eveAPI = "http://127.0.0.1:2100/eve/v1"

func (u *user) eveProject() {
	u.must(os.CopyFS(u.project, os.DirFS("testdata/eve")))
	u.must(os.Symlink(installed("eve"), u.project+"/node_modules"))
	u.mindlog("init", "--host", "eve", "--yes")
}

func (u *user) startEve() *agent {
	server := u.command(installed("eve", ".bin", "eve"), "dev", "--no-ui", "--no-default-extensions", "--host", "127.0.0.1", "--port", "2100")
	server.Env = append(server.Env, "EVE_TELEMETRY_DISABLED=1", "ANTHROPIC_API_KEY=made-up", "ANTHROPIC_BASE_URL="+u.model.url+"/v1")
	log, err := os.Create(u.home + "/eve.log")
	u.must(err)
	defer log.Close()
	server.Stdout, server.Stderr = log, log
	u.start(server)
	for deadline := time.Now().Add(3 * time.Minute); !eveIsUp(); time.Sleep(250 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.Fatal("eve did not start:\n", u.read(log.Name()))
		}
	}
	return &agent{
		user: u, name: "eve", converse: func(prompt string, _ bool) error { return u.talkToEve(prompt) },
		writeFile: func(path, line string) reply {
			return reply{tool: "write_file", input: object{"filePath": "/workspace/" + path, "content": line + "\n"}}
		},
		callTool: func(name string, input object) reply {
			return reply{tool: "eve__tool", input: object{"name": "mindlog__" + name, "input": input}}
		},
	}
}

func eveIsUp() bool {
	response, err := http.Get(eveAPI + "/health")
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// talkToEve starts a session and follows it until it waits for more.
func (u *user) talkToEve(prompt string) error {
	client := http.Client{Timeout: 3 * time.Minute}
	created, err := client.Post(eveAPI+"/session", "application/json", strings.NewReader(toJSON(object{"message": prompt})))
	u.must(err)
	defer created.Body.Close()
	var session struct{ SessionID string }
	u.must(json.NewDecoder(created.Body).Decode(&session))
	stream, err := client.Get(eveAPI + "/session/" + session.SessionID + "/stream")
	u.must(err)
	defer stream.Body.Close()
	events := bufio.NewScanner(stream.Body)
	for events.Buffer(nil, 1<<20); events.Scan(); {
		if strings.Contains(events.Text(), `"session.waiting"`) {
			return nil
		}
		if strings.Contains(events.Text(), `.failed"`) {
			return errors.New(events.Text())
		}
	}
	return errors.Join(errors.New("eve's stream ended early"), events.Err())
}

func TestEvesFilesPassItsOwnTypes(t *testing.T) {
	u := newUser(t)
	u.eveProject()
	u.expectIn("tsc's list of files", u.run(installed("eve", ".bin", "tsc"), "--listFiles"), "hooks/mindlog.ts", "connections/mindlog.ts")
}

func TestEvesEditIsExplainedToEveAndToGemini(t *testing.T) {
	u := newUser(t)
	u.eveProject()
	eve := u.startEve()
	eve.addDiscount()
	eve.expectDiscountLog()
	eve.expectWhy()
	eve.expectOwnSession()
	u.expectHealthy("eve")
	u.gemini().expectWhy()
}

func TestEveWorksWhereMindlogIsNotInstalled(t *testing.T) {
	u := newUser(t)
	u.eveProject()
	for _, file := range []string{"/agent/hooks/mindlog.ts", "/agent/connections/mindlog.ts"} {
		u.write(u.project+file, strings.ReplaceAll(u.read(u.project+file), os.Getenv(binVariable), "/gone"))
	}
	if requests := u.startEve().ask("Hello.", reply{say: "Good morning."}); len(requests) != 1 || strings.Contains(requests[0], "mindlog") {
		t.Error("eve did not make one request without mindlog's connection")
	}
	u.expectLog()
}
