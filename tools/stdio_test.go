package tools

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/home"
)

// pendingCall starts a call, and returns the daemon's end of it once it has arrived.
func pendingCall(t *testing.T) (client io.WriteCloser, replies *bufio.Reader, daemon net.Conn) {
	t.Helper()
	h := home.Home(t.TempDir())
	socket, direct := h.Socket()
	if !direct {
		t.Skip("the temporary folder's path is too long for a socket")
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()

	stdin, client := io.Pipe()
	output, stdout := io.Pipe()
	t.Cleanup(func() {
		_ = client.Close()
		_ = output.Close()
	})
	go func() { _ = NewServer(Options{Home: string(h)}).ServeStdio(t.Context(), stdin, stdout) }()
	fmt.Fprintln(client, `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"mindlog_read"}}`)

	if daemon, err = listener.Accept(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = daemon.Close() })
	if _, err := bufio.NewReader(daemon).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return client, bufio.NewReader(output), daemon
}

func TestACancelledRequestHangsUpOnTheDaemon(t *testing.T) {
	client, _, daemon := pendingCall(t)
	fmt.Fprintln(client, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`)

	// Sooner than a call's own timeout, which would hang up too.
	_ = daemon.SetReadDeadline(time.Now().Add(callTimeout / 4))
	if _, err := io.ReadAll(daemon); err != nil {
		t.Errorf("the call goes on: %v", err)
	}
}

func TestACallOutlivesTheEndOfAPipedInput(t *testing.T) {
	client, replies, daemon := pendingCall(t)
	_ = client.Close()
	time.Sleep(50 * time.Millisecond) // lets the server see the end first

	fmt.Fprintln(daemon, `{"answer":{"notice":"still answered"}}`)
	if reply, err := replies.ReadString('\n'); !strings.Contains(reply, "still answered") {
		t.Errorf("got %s, %v", reply, err)
	}
}
