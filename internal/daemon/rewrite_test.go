package daemon

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/config"
	"github.com/mindlog/mindlog/internal/ingest"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/rpc"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rewrites are the ways in which the store comes to be rewritten. Each is given an old event.
var rewrites = map[string]func(context.Context, *daemon, capture.Observation) error{
	"forget": func(ctx context.Context, d *daemon, old capture.Observation) error {
		recordErr := d.ingest.Record(old)
		_, err := d.forget(ctx, api.Caller{Dir: old.Dir}, api.ForgetArgs{Session: old.Session})
		return errors.Join(recordErr, err)
	},
	"rebuild": func(ctx context.Context, d *daemon, _ capture.Observation) error {
		_, err := d.verify(ctx, api.Caller{}, api.VerifyArgs{Rebuild: true})
		return err
	},
	"retention": func(ctx context.Context, d *daemon, old capture.Observation) error {
		settings := config.Path(string(d.home))
		return errors.Join(d.ingest.Record(old), os.WriteFile(settings, []byte(`retention = "30d"`), 0o600),
			os.Chtimes(settings, old.At, old.At), d.ingest.ApplyRetention(ctx))
	},
	"a colleague's deletion": func(ctx context.Context, d *daemon, old capture.Observation) error {
		parcel := ingest.Parcel{Machine: "other", Author: "ann", Scope: d.ingest.Catalog().Scope(old.Dir), State: map[string][]byte{}}
		parcel.Events = []event.Event{old.Event}
		_, sharedErr := d.ingest.Receive(parcel)

		parcel.Events = nil
		parcel.Forgotten = []string{old.ID}
		_, forgottenErr := d.ingest.Receive(parcel)
		return errors.Join(sharedErr, forgottenErr, d.ingest.FinishErasing(ctx))
	},
}

// A reader that stays keeps a rewrite from its swap, and so stands for a long copy.
func TestAnAgentIsServedDuringEveryKindOfRewrite(t *testing.T) {
	for name, rewrite := range rewrites {
		t.Run(name, func(t *testing.T) {
			d, client := start(t, map[string]handler{})
			client.Caller.Session = "live"
			old := event.Event{ID: event.NewID("old"), Kind: event.Heard, Session: "old-session", Text: "Old.", At: time.Now().AddDate(0, -6, 0)}

			done := make(chan error, 1)
			must(t, d.store.Read(func(*store.View) error {
				go func() { done <- rewrite(t.Context(), d, capture.Observation{Event: old, Dir: client.Caller.Dir}) }()
				for len(done) == 0 && !paths.IsFolder(filepath.Join(d.home.Store(), "badger.next")) {
					time.Sleep(time.Millisecond)
				}
				work(t, client)
				if len(done) > 0 {
					t.Error("the store was not being rewritten")
				}
				return nil
			}))
			must(t, <-done)

			read, err := api.Read.Call(t.Context(), client, api.ReadArgs{Filter: api.Filter{Project: "all"}})
			if err != nil || len(read.Entries) != 2 || read.Entries[0].Text != "Add the rate." {
				t.Errorf("afterwards the log has %+v, %v", read.Entries, err)
			}
		})
	}
}

// work delivers a prompt, stops on a promise, asks a question and runs a shell command.
func work(t *testing.T, client rpc.Client) {
	dir := client.Caller.Dir
	payload := []byte(`{"session_id":"live","kind":"heard","text":"Add the rate."}`)
	must(t, capture.NewDelivery("generic", capture.Signal{Session: "live", Dir: dir}, payload, time.Now()).Save(client.Home.Spool()))

	held, err := api.JudgeStop.Call(t.Context(), client, api.StopArgs{Delivery: "d1", Began: time.Now(), Answer: "I'll run the tests now."})
	if err != nil || held.Nudge == "" {
		t.Errorf("the stop gave %+v, %v", held, err)
	}

	found, err := api.Search.Call(t.Context(), client, api.SearchArgs{Query: "rate"})
	if err != nil || len(found.Entries) != 1 {
		t.Errorf("the search gave %+v, %v", found, err)
	}

	shell := api.ShellArgs{Session: "live", Call: "c1", Dir: dir, Command: "echo 800 > rate.txt"}
	_, err = api.ShellStarting.Call(t.Context(), client, shell)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "rate.txt"), []byte("800\n"), 0o600))
	changes, err := api.ShellEnded.Call(t.Context(), client, shell)
	if err != nil || len(changes.Edits) != 1 {
		t.Errorf("the command changed %+v, %v", changes, err)
	}
}
