//go:build hosts

package hosts

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"
)

// The namespace has no other user of this port.
const eveAPI = "http://127.0.0.1:2100/eve/v1"

const hostSandbox = `import { defineSandbox } from "eve/sandbox";
import { HostSandbox } from "eve/sandbox/host";

export const environment = HostSandbox.environment();

export default defineSandbox(() => environment.open());
`

// eve works on the project's own files.
func (u *user) eve() *agent {
	a := u.isolatedEve("eve")
	u.write(u.project+"/agent/sandbox.ts", hostSandbox)
	a.writeFile = eveWrite("")
	return a
}

// isolatedEve works in a sandbox of its own. The set of packages gives its version.
func (u *user) isolatedEve(set string) *agent {
	u.must(os.CopyFS(u.project, os.DirFS("testdata/eve")))
	u.must(os.Symlink(installed(set), u.project+"/node_modules"))
	u.mindlog("init", "--host", "eve", "--yes")

	if set == "former-eve" {
		return u.eveAgent(followFormerEve)
	}
	return u.eveAgent(followEve)
}

func (u *user) eveAgent(follow func(session, delivery string) error) *agent {
	server := &eveServer{user: u, follow: follow}
	u.Cleanup(server.stop)
	return &agent{
		user: u, name: "eve", converse: server.converse, writeFile: eveWrite("/workspace/"),
		shell:    func(command string) reply { return reply{tool: "bash", input: object{"command": command}} },
		delegate: func(task string) reply { return reply{tool: "agent", input: object{"message": task}} },
		callTool: func(name string, input object) reply {
			return reply{tool: "eve__tool", input: object{"name": "mindlog__" + name, "input": input}}
		},
	}
}

func eveWrite(dir string) func(path, line string) reply {
	return func(path, line string) reply {
		return reply{tool: "write_file", input: object{"filePath": dir + path, "content": line + "\n"}}
	}
}

// eveServer is started anew for each conversation, as the other hosts are.
type eveServer struct {
	*user
	// follow waits until a session has dealt with a message.
	follow  func(session, delivery string) error
	process *exec.Cmd
	session string
}

func (s *eveServer) converse(prompt string, resume bool) error {
	url := eveAPI + "/session/" + s.session
	if !resume {
		s.restart()
		url = eveAPI + "/session"
	}

	client := http.Client{Timeout: time.Minute}
	sent, err := client.Post(url, "application/json", strings.NewReader(toJSON(object{"message": prompt})))
	s.must(err)
	defer sent.Body.Close()
	var receipt struct{ SessionID, DeliveryID string }
	s.must(json.NewDecoder(sent.Body).Decode(&receipt))
	s.session = receipt.SessionID
	return s.follow(receipt.SessionID, receipt.DeliveryID)
}

func (s *eveServer) restart() {
	s.stop()
	log, err := os.Create(s.home + "/eve.log")
	s.must(err)
	defer log.Close()

	s.process = s.command("node_modules/.bin/eve", "dev", "--no-ui", "--no-default-extensions", "--host", "127.0.0.1", "--port", "2100")
	s.process.Env = append(s.process.Env, "EVE_TELEMETRY_DISABLED=1", "ANTHROPIC_API_KEY=made-up", "ANTHROPIC_BASE_URL="+s.model.url+"/v1")
	s.process.Stdout, s.process.Stderr = log, log
	s.must(s.process.Start())

	for deadline := time.Now().Add(time.Minute); ; time.Sleep(250 * time.Millisecond) {
		// A request that comes while eve starts may never be answered.
		if _, err := fetch(eveAPI+"/health", time.Second); err == nil {
			return
		}
		if time.Now().After(deadline) {
			s.Fatal("eve did not start:\n", s.read(log.Name()))
		}
	}
}

func (s *eveServer) stop() {
	if s.process != nil {
		_, _ = s.process.Cancel(), s.process.Wait() // it was killed
		s.process = nil
	}
}

func fetch(url string, limit time.Duration) (string, error) {
	response, err := (&http.Client{Timeout: limit}).Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, body)
	}
	return string(body), err
}

// followEve waits for quiet too. Nothing in the stream says that the hooks of a turn's end have run, and a hold begins another turn.
func followEve(session, delivery string) error {
	const quiet = 2 * time.Second
	var stream string
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(quiet) {
		earlier := stream
		stream, _ = fetch(eveAPI+"/session/"+session+"/stream?follow=false", time.Minute) // a new session may have none yet
		settled := strings.Count(stream, `"delivery.admitted"`) == strings.Count(stream, `"delivery.settled"`)
		switch {
		case strings.Contains(stream, `_FAILED"`) && !strings.Contains(stream, "ACTION_RESULT_FAILED"):
			return errors.New(stream)
		case settled && stream == earlier && strings.Contains(stream, delivery):
			return nil
		}
	}
	return errors.New("eve did not finish:\n" + stream)
}

func followFormerEve(session, _ string) error {
	stream, err := (&http.Client{Timeout: 3 * time.Minute}).Get(eveAPI + "/session/" + session + "/stream")
	if err != nil {
		return err
	}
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
