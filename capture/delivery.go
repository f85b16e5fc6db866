package capture

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/version"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/spool"
)

// Delivery is one hook call, with all that would be gone later.
type Delivery struct {
	// ID is unique to the call, and the same when the delivery is replayed.
	ID string `json:"id"`
	// Version is that of the hook's program.
	Version string `json:"version"`
	// At is when the hook began.
	At     time.Time `json:"at"`
	Host   string    `json:"host"`
	Signal Signal    `json:"signal"`
	// Places says where Signal.Dir and Signal.Paths were, by absolute path.
	Places map[string]worktree.Place `json:"places,omitempty"`
	// Files holds Signal.Paths as they were on disk, if Signal.Snapshot was set.
	Files []File `json:"files,omitempty"`
	// Changes are what a shell command did to files, at ShellEnded, with absolute
	// paths. The decoder reports them as edits of the command's call.
	Changes []event.Edit `json:"changes,omitempty"`
	Payload []byte       `json:"-"`
}

// File is a file as a hook found it.
type File struct {
	Path    string         `json:"path"`
	Exists  bool           `json:"exists,omitzero"`
	Text    string         `json:"text,omitzero"`
	Omitted event.Omission `json:"omitted,omitzero"`
}

// NewDelivery notes what the disk says now about an inspected payload.
func NewDelivery(host string, signal Signal, payload []byte, at time.Time) *Delivery {
	if signal.Dir == "" {
		signal.Dir, _ = os.Getwd() // without a folder the event is still worth having
	}
	d := &Delivery{ID: spool.NewName(at), Version: version.Version, At: at, Host: host, Signal: signal, Payload: payload,
		Places: map[string]worktree.Place{signal.Dir: worktree.Locate(signal.Dir)}}
	for _, path := range signal.Paths {
		absolute := path
		if !paths.IsAbs(path) {
			absolute = filepath.Join(signal.Dir, path)
		}
		d.Places[absolute] = worktree.Locate(absolute)
		if !signal.Snapshot {
			continue
		}
		// A file that cannot be read is left out: its content is unknown, not absent.
		if file, err := snapshot(paths.Here.Native(absolute)); err == nil {
			file.Path = path
			d.Files = append(d.Files, file)
		}
	}
	return d
}

func snapshot(path string) (File, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return File{}, nil
	case err != nil:
		return File{}, err
	case !info.Mode().IsRegular():
		return File{Exists: true, Omitted: event.Binary}, nil
	case info.Size() > event.MaxFileSize:
		return File{Exists: true, Omitted: event.Oversized}, nil
	}
	content, err := os.ReadFile(path)
	text, omitted := event.FileText(content)
	return File{Exists: true, Text: text, Omitted: omitted}, err
}

// Head encodes all of the delivery but its payload.
func (d *Delivery) Head() ([]byte, error) { return json.Marshal(d, jsontext.AllowInvalidUTF8(true)) }

// Save puts the delivery in a spool, and returns once it is on disk.
func (d *Delivery) Save(inbox spool.Spool) error {
	head, err := d.Head()
	if err != nil {
		return err
	}
	return inbox.Put(d.ID, head, d.Payload)
}

// Load reads the delivery that Save put in a spool under this ID.
func Load(inbox spool.Spool, id string) (*Delivery, error) {
	head, payload, err := inbox.Get(id)
	if err != nil {
		return nil, err
	}
	return Assemble(head, payload)
}

// Assemble makes a delivery of what Head returned, and its payload.
func Assemble(head, payload []byte) (*Delivery, error) {
	d := &Delivery{Payload: payload}
	err := json.Unmarshal(head, d)
	if version.Newer(d.Version) {
		return nil, spool.ErrNewer
	}
	if err != nil {
		return nil, fmt.Errorf("%w: it holds no delivery", spool.ErrDamaged)
	}
	return d, nil
}
