package testbox

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
)

// Viewer is a running "mindlog ui".
type Viewer struct {
	box *Box
	// URL is what it printed.
	URL *url.URL
	// Stop kills it, as the end of the test does.
	Stop func()
}

// Viewer starts the viewer in dir.
func (b *Box) Viewer(dir string, args ...string) *Viewer {
	b.T.Helper()
	command := b.Command(dir, "mindlog", append([]string{"ui"}, args...)...)
	command.Stderr = os.Stderr
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		b.T.Fatal(err)
	}
	v := &Viewer{box: b, Stop: func() {
		_ = command.Process.Kill() // it may have been stopped already
		_ = command.Wait()
	}}
	b.T.Cleanup(v.Stop)
	line, err := bufio.NewReader(out).ReadString('\n')
	if err == nil {
		v.URL, err = url.Parse(strings.TrimSpace(line))
	}
	if err != nil {
		b.T.Fatalf("the viewer printed no URL: %v", err)
	}
	return v
}

// Address makes a path and its query absolute, with the token.
func (v *Viewer) Address(link string) string {
	v.box.T.Helper()
	address, err := v.URL.Parse(link)
	if err != nil {
		v.box.T.Fatal(err)
	}
	query := address.Query()
	query.Set("token", v.URL.Query().Get("token"))
	address.RawQuery = query.Encode()
	return address.String()
}

// Get returns the status and the body of a page.
func (v *Viewer) Get(link string) (int, string) {
	v.box.T.Helper()
	response, err := http.Get(v.Address(link))
	if err != nil {
		v.box.T.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		v.box.T.Fatal(err)
	}
	return response.StatusCode, string(body)
}
