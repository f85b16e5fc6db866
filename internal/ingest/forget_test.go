package ingest

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// A reader that stays keeps the erasure from its swap, and so stands for a long copy.
func TestRecordingGoesOnWhileAnErasureRewritesTheStore(t *testing.T) {
	f := newFixture(t)
	f.observe(event.FromHook, prompt("a", "forget me"))
	forgotten := make(chan error, 1)
	f.must(f.store.Read(func(*store.View) error {
		go func() {
			_, err := f.Forget(t.Context(), event.Forget{Session: "s1"})
			forgotten <- err
		}()
		for len(forgotten) == 0 && !paths.IsFolder(filepath.Join(f.home.Store(), "badger.next")) {
			time.Sleep(time.Millisecond)
		}
		f.observe(event.FromTranscript, prompt("b", "forget me"), event.Event{ID: "c", Kind: event.Said, Session: "s2", Text: "meanwhile"})
		return f.CatchUp(t.Context())
	}))
	f.must(<-forgotten)
	f.wantTexts("meanwhile")
}
