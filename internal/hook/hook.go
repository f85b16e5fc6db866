// Package hook is what a host runs at each step of an agent's work. It is never
// in the agent's way: it is quick, has a deadline, and fails open.
package hook

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/internal/config"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/rpc"
)

// patience is how long a hook waits for the daemon, and half of how long for its
// payload. Hosts are told to allow it more than both.
const patience = 2 * time.Second

// call is one run of the hook.
type call struct {
	client   rpc.Client
	settings config.Settings
	delivery *capture.Delivery
}

// Run reads one payload, records it, and writes the host's reply, if any. What
// goes wrong is noted for "mindlog doctor" and never shown to the agent.
func Run(h home.Home, hostName string, stdin io.Reader, stdout io.Writer) {
	began := time.Now()
	probing := os.Getenv("MINDLOG_PROBE") == "1"
	fail := func(err error) {
		if probing {
			fmt.Fprintln(stdout, "failed", err)
		} else if err != nil && !switchedOff(h) {
			h.NoteFailure(hostName, err.Error())
		}
	}
	defer func() {
		if cause := recover(); cause != nil {
			fail(fmt.Errorf("internal error: %T", cause))
		}
	}()

	payload, err := readPayload(stdin, 2*patience)
	host, known := hosts.Named(hostName)
	if !known {
		err = fmt.Errorf("unknown host %q", hostName)
		fmt.Fprintln(os.Stderr, "mindlog:", err)
	}
	if err != nil {
		fail(err)
		return
	}
	signal, err := host.Inspect(payload)
	sender := hosts.Sender(host, signal)
	if sender != host {
		host = sender
		signal, err = host.Inspect(payload)
	}

	var reply capture.Reply
	switch {
	case err != nil:
		fail(fmt.Errorf("unreadable payload of %d bytes: %s", len(payload), withoutQuotes(err)))
	case probing:
		if err := probe(h); err != nil {
			fail(err)
		} else {
			fmt.Fprintln(stdout, "ok", h)
		}
	case signal.Phase != capture.Ignored && !switchedOff(h):
		c := call{client: rpc.Client{Home: h, Impatient: true}, delivery: capture.NewDelivery(host.Name(), signal, payload, began)}
		reply, err = c.record()
		fail(err)
	}
	if !probing {
		_, _ = stdout.Write(host.Respond(signal, reply)) // a host that has stopped listening wants nothing
	}
}

// switchedOff reports whether this agent, or every agent, is not to be recorded now.
func switchedOff(h home.Home) bool {
	value := strings.ToLower(os.Getenv("MINDLOG_OFF"))
	pauses, _ := h.Pauses() // status reports a line that cannot be read
	return value != "" && value != "0" && value != "false" || !pauses.Since().IsZero()
}

// withoutQuotes cuts an error short of anything that it quotes from the payload.
func withoutQuotes(err error) string {
	message, _, _ := strings.Cut(err.Error(), `"`)
	return message
}

// probe shows "mindlog doctor" that a delivery could be saved, and saves none.
func probe(h home.Home) error {
	if err := os.MkdirAll(string(h.Spool()), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(string(h.Spool()), "probe.*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if _, err := file.WriteString("probe"); err != nil {
		return err
	}
	_, err = rpc.ServerProgram()
	return err
}
