// Package spool is the inbox between hooks and the daemon: a folder with one
// file for each message. Any number of processes may put; one takes.
//
// Start with [Spool.Put] and [NewName]. The taker calls [Spool.List] and
// [Spool.Get], and [Spool.Remove] only once the message is stored elsewhere.
package spool

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/disk"
)

// ErrDamaged means that a file does not hold what was put.
var ErrDamaged = errors.New("damaged spool file")

// ErrNewer means that a later version put the message, and should take it.
var ErrNewer = errors.New("the message is from a newer version")

const (
	suffix        = ".msg"
	damagedFolder = "damaged"
	// A file's first line is the format, the length of the head, and a checksum
	// of head and body.
	firstLine = "mindlog-spool %d %d %08x\n"
	format    = 1
)

// Spool is the folder of an inbox.
type Spool string

// NewName returns a unique name for a message. Names sort by time.
func NewName(at time.Time) string {
	return fmt.Sprintf("%016x-%016x", at.UnixNano(), rand.Uint64())
}

func (s Spool) path(name string) string { return filepath.Join(string(s), name+suffix) }

// Put stores a message of two parts, and returns once it is on disk.
func (s Spool) Put(name string, head, body []byte) error {
	first := fmt.Appendf(nil, firstLine, format, len(head), checksum(head, body))
	return s.write(name, append(first, head...), body)
}

func (s Spool) write(name string, parts ...[]byte) error {
	err := disk.WriteFile(s.path(name), parts...)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(string(s), 0o700); err == nil {
			err = disk.WriteFile(s.path(name), parts...)
		}
	}
	return err
}

// TakeFrom moves another spool's messages into this one, which may be on another disk.
// A crash leaves a message in both.
func (s Spool) TakeFrom(other Spool) error {
	names, err := other.List()
	for _, name := range names {
		err = errors.Join(err, s.take(other, name))
	}
	return err
}

func (s Spool) take(other Spool, name string) error {
	if info, err := os.Lstat(other.path(name)); err != nil || !info.Mode().IsRegular() {
		return err
	}
	content, err := os.ReadFile(other.path(name))
	if err != nil {
		return err
	}
	if err := s.write(name, content); err != nil {
		return err
	}
	return other.Remove(name)
}

func checksum(head, body []byte) uint32 {
	// The length of the head is covered too, or a change of it would go unnoticed.
	return crc32.Update(crc32.ChecksumIEEE(head)+uint32(len(head)), crc32.IEEETable, body)
}

// List names the waiting messages, oldest first.
func (s Spool) List() ([]string, error) {
	entries, err := os.ReadDir(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}

// Get returns a message and leaves it in the spool.
func (s Spool) Get(name string) (head, body []byte, err error) { return read(s.path(name)) }

func read(path string) (head, body []byte, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	first, rest, _ := bytes.Cut(content, []byte("\n"))
	var written, length int
	var sum uint32
	_, err = fmt.Sscanf(string(first[:min(len(first), 64)])+"\n", firstLine, &written, &length, &sum)
	if written > format {
		return nil, nil, ErrNewer
	}
	if err != nil || length < 0 || length > len(rest) {
		return nil, nil, fmt.Errorf("%w: its first line is not a header", ErrDamaged)
	}
	if head, body = rest[:length], rest[length:]; checksum(head, body) != sum {
		return nil, nil, fmt.Errorf("%w: its checksum is wrong", ErrDamaged)
	}
	return head, body, nil
}

// Remove deletes a message that has been dealt with.
func (s Spool) Remove(name string) error { return os.Remove(s.path(name)) }

// SetAside moves a message that cannot be read out of the way of the others.
func (s Spool) SetAside(name string) error {
	aside := s.Aside()
	if err := os.MkdirAll(string(aside), 0o700); err != nil {
		return err
	}
	return disk.Rename(s.path(name), aside.path(name))
}

// Aside is the spool of the messages that were set aside.
func (s Spool) Aside() Spool { return Spool(filepath.Join(string(s), damagedFolder)) }

// Salvage puts in the spool each whole message that has had its temporary name
// since before the given time. Put does not wait for its rename to reach the
// disk, so a power cut can undo that.
func (s Spool) Salvage(before time.Time) {
	entries, _ := os.ReadDir(string(s)) // a missing folder has nothing to salvage
	for _, entry := range entries {
		name, _, temporary := strings.Cut(entry.Name(), suffix+".")
		if info, err := entry.Info(); !temporary || err != nil || !info.ModTime().Before(before) {
			continue
		}
		path := filepath.Join(string(s), entry.Name())
		if _, _, err := read(path); err == nil {
			_ = disk.Rename(path, s.path(name)) // what stays is swept later
		}
	}
}

// Sweep deletes what was set aside, or left half written by a killed hook,
// before the given time. Both hold text that has not been redacted.
func (s Spool) Sweep(before time.Time) error {
	var errs []error
	for dir, ending := range map[Spool]string{s: ".tmp", s.Aside(): suffix} {
		entries, _ := os.ReadDir(string(dir)) // a missing folder has nothing to sweep
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), ending) && info.ModTime().Before(before) {
				errs = append(errs, os.RemoveAll(filepath.Join(string(dir), entry.Name())))
			}
		}
	}
	return errors.Join(errs...)
}
