// Package web is the viewer: read-only pages, rendered on the server from the
// daemon's answers.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/rpc"
)

// Options are those of "mindlog ui".
type Options struct {
	Home             home.Home
	Address, Project string
	NoOpen           bool
}

type viewer struct {
	client rpc.Client
	token  string
	// project is the one shown when a URL names none.
	project string
	// ticket can be traded once for the token; see admit.
	ticket atomic.Pointer[string]
}

// Serve prints the viewer's URL to out, and serves it until ctx ends.
func Serve(ctx context.Context, options Options, out, notices io.Writer) error {
	v := &viewer{client: rpc.Client{Home: options.Home}}
	v.client.Caller.Dir, _ = os.Getwd() // in a deleted folder, --project still works
	projects, err := api.ViewProjects.Call(ctx, v.client, api.ProjectName(options.Project))
	if err != nil {
		return err
	}
	listener, token, err := listen(ctx, options.Home, options.Address)
	if err != nil {
		return err
	}
	v.project = projects.Root
	v.token = token
	server := &http.Server{Handler: v.guard(v.routes()), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()

	origin := "http://" + listener.Addr().String()
	fmt.Fprintln(out, origin+"/?token="+token)
	if !options.NoOpen {
		ticket := rand.Text()
		v.ticket.Store(&ticket)
		go func() {
			if err := browser(origin + "/?ticket=" + ticket).Run(); err != nil {
				fmt.Fprintf(notices, "No browser opened (%v). Open the URL above yourself; Ctrl-C ends the viewer.\n", err)
			}
		}()
	}
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func browser(url string) *exec.Cmd {
	switch runtime.GOOS {
	case "darwin":
		return exec.Command("open", url)
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	return exec.Command("xdg-open", url)
}

func (v *viewer) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", v.page("timeline", v.timeline))
	mux.Handle("GET /entry", v.page("timeline", v.entry))
	mux.Handle("GET /files", v.page("files", v.files))
	mux.Handle("GET /file", v.page("files", v.file))
	mux.Handle("GET /share", v.page("files", v.share))
	mux.Handle("GET /sessions", v.page("sessions", v.sessions))
	mux.Handle("GET /session", v.page("sessions", v.session))
	mux.Handle("GET /growth", v.page("sessions", v.growth))
	mux.Handle("GET /compactions", v.page("sessions", v.compactions))
	mux.Handle("GET /review", v.page("review", v.review))
	mux.HandleFunc("GET /head", v.head)
	mux.Handle("GET /static/{name}", http.FileServerFS(static))
	mux.Handle("GET /", v.page("", func(context.Context, *page) error {
		return api.Errorf(api.NotFound, "there is no such page")
	}))
	return mux
}

// head tells the script, cheaply, whether the log has changed.
func (v *viewer) head(w http.ResponseWriter, r *http.Request) {
	head, err := api.ViewHead.Call(r.Context(), v.client, api.None{})
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	fmt.Fprint(w, head)
}
