package home

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/internal/text"
)

// Failure is a hook call that recorded nothing, or not all that it should have.
type Failure struct {
	At      time.Time `json:"at"`
	Host    string    `json:"host"`
	Message string    `json:"message"`
}

const (
	failuresFile    = "hook-failures.log"
	maxFailuresSize = 256 << 10
)

// NoteFailure counts a hook's failure for "mindlog doctor". The message must not
// quote the payload, since it is not redacted. A failure to note one has nowhere
// left to go, and is dropped.
func (h Home) NoteFailure(host, message string) {
	_, _ = h.Write(func(in Home) error { return in.appendFailure(host, message) })
}

func (h Home) appendFailure(host, message string) error {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(h.File(failuresFile)); err == nil && info.Size() > maxFailuresSize {
		flags |= os.O_TRUNC
	}
	if err := h.Create(); err != nil {
		return err
	}
	file, err := os.OpenFile(h.File(failuresFile), flags, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()

	_, err = fmt.Fprintf(file, "%s\t%.40s\t%.300s\n", time.Now().UTC().Format(time.RFC3339), text.OneLine(host), text.OneLine(message))
	return err
}

// Failures lists the noted failures, oldest first.
func (h Home) Failures() []Failure {
	failures := append(h.ownFailures(), h.Outpost().ownFailures()...)
	slices.SortStableFunc(failures, func(a, b Failure) int { return a.At.Compare(b.At) })
	return failures
}

func (h Home) ownFailures() []Failure {
	content, _ := os.ReadFile(h.File(failuresFile)) // no file, no failures
	var failures []Failure
	for line := range strings.Lines(string(content)) {
		if fields := strings.SplitN(strings.TrimSpace(line), "\t", 3); len(fields) == 3 {
			at, _ := time.Parse(time.RFC3339, fields[0])
			failures = append(failures, Failure{at, fields[1], fields[2]})
		}
	}
	return failures
}

// EraseTraces removes what may quote an event outside the store: log lines, the
// details of hooks' failures, and spool files that were set aside or left half
// written. None of these says reliably whose it is, so all of them go.
func (h Home) EraseTraces() error {
	return errors.Join(h.eraseOwnTraces(), h.Outpost().eraseOwnTraces())
}

func (h Home) eraseOwnTraces() error {
	// A younger temporary file belongs to a hook that is still writing it.
	const hookLifetime = 10 * time.Second
	aside := h.Spool().Aside()
	names, err := aside.List()
	errs := []error{err, h.Spool().Sweep(time.Now().Add(-hookLifetime)), os.Truncate(h.Log(), 0), h.eraseFailureDetails(), os.RemoveAll(h.Blames())}
	for _, name := range names {
		errs = append(errs, aside.Remove(name))
	}
	return errors.Join(slices.DeleteFunc(errs, func(err error) bool { return errors.Is(err, fs.ErrNotExist) })...)
}

// eraseFailureDetails cuts each failure short at its first path or quotation. That
// hooks failed, and when, is still for "mindlog doctor" to show.
func (h Home) eraseFailureDetails() error {
	for tries := 1; ; tries++ {
		content, err := os.ReadFile(h.File(failuresFile))
		if err != nil {
			return err
		}
		var kept []byte
		for line := range bytes.Lines(content) {
			if at := bytes.IndexAny(line, `"/\`); at >= 0 {
				line = slices.Concat(line[:bytes.LastIndexAny(line[:at], " \t")+1], []byte("(details erased)\n"))
			}
			kept = append(kept, line...)
		}
		if err := disk.Replace(h.File(failuresFile), content, kept); !errors.Is(err, disk.ErrChanged) || tries == 5 {
			return err
		}
	}
}
