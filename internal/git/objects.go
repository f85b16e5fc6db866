package git

import (
	"bufio"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

// Object is a blob or a commit. The zero value is one that does not exist.
type Object struct {
	ID   string
	Size int64
	// Content is nil past event.MaxFileSize.
	Content []byte
}

// BlobIDs returns the ids that a text would have, in each of git's object formats.
func BlobIDs(text string) []string {
	object := fmt.Appendf(nil, "blob %d\x00%s", len(text), text)
	return []string{fmt.Sprintf("%x", sha1.Sum(object)), fmt.Sprintf("%x", sha256.Sum256(object))}
}

// Objects reads objects through one git process, started at the first need.
// After a failure every object seems missing, so check Err before trusting that.
type Objects struct {
	ctx context.Context
	dir string
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	err error
}

// NewObjects reads from the checkout at dir until ctx ends. Close it.
func NewObjects(ctx context.Context, dir string) *Objects {
	return &Objects{ctx: ctx, dir: dir}
}

// Blob reads a file's content by id, or by a name such as REV:PATH.
func (o *Objects) Blob(name string) Object { return o.get(name, "blob") }

// Files lists the names in a folder, given as REV:PATH, other than those of folders.
func (o *Objects) Files(folder string) map[string]bool {
	tree := o.get(folder, "tree")
	names := map[string]bool{}
	// An entry is a mode, a space, a name, a NUL and an id in binary.
	for rest := string(tree.Content); rest != ""; {
		entry, after, _ := strings.Cut(rest, "\x00")
		mode, name, _ := strings.Cut(entry, " ")
		if mode != "40000" {
			names[name] = true
		}
		rest = after[min(len(tree.ID)/2, len(after)):]
	}
	return names
}

// Commit resolves a revision to a commit's id, or to nothing.
func (o *Objects) Commit(rev string) string { return o.get(rev+"^{commit}", "commit").ID }

// Err is the first failure, if any.
func (o *Objects) Err() error { return o.err }

func (o *Objects) get(name, kind string) Object {
	if o.err != nil || strings.ContainsAny(name, "\r\n") {
		return Object{}
	}
	object, err := o.ask(name, kind)
	if err != nil {
		o.err = fmt.Errorf("read %s from git in %s: %w", name, o.dir, errors.Join(o.ctx.Err(), err))
		return Object{}
	}
	return object
}

func (o *Objects) ask(name, kind string) (Object, error) {
	if o.cmd == nil {
		if err := o.start(); err != nil {
			return Object{}, err
		}
	}
	if _, err := io.WriteString(o.in, name+"\n"); err != nil {
		return Object{}, err
	}
	header, err := o.out.ReadString('\n')
	if err != nil {
		return Object{}, err
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return Object{}, nil
	}
	object := Object{ID: fields[0]}
	if object.Size, err = strconv.ParseInt(fields[2], 10, 64); err != nil {
		return Object{}, nil // "NAME missing", where the name has a space
	}
	skip := object.Size + 1
	if object.Size <= event.MaxFileSize {
		object.Content, skip = make([]byte, object.Size), 1
		if _, err := io.ReadFull(o.out, object.Content); err != nil {
			return Object{}, err
		}
	}
	if _, err := io.CopyN(io.Discard, o.out, skip); err != nil || fields[1] != kind {
		return Object{}, err
	}
	return object, nil
}

func (o *Objects) start() error {
	cmd := Command(o.ctx, o.dir, "cat-file", "--batch")
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	o.cmd, o.in, o.out = cmd, in, bufio.NewReader(out)
	return nil
}

// Close ends the process.
func (o *Objects) Close() {
	if o.cmd != nil {
		o.in.Close()
		_ = o.cmd.Wait() // a failure has shown in Err, if it mattered
	}
}
