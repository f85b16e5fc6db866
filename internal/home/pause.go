package home

import (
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

// pausesFile has a line for each pause: its start and, once it is over, its end.
// It is kept apart from the store, so that hooks can read it and no rebuild loses it.
const pausesFile = "pauses"

// Pause is a time in which nothing is to be recorded. Until is zero while it lasts.
type Pause struct{ From, Until time.Time }

// Pauses are all that there have been, oldest first.
type Pauses []Pause

// Since is when the pause that still lasts began, or the zero time.
func (ps Pauses) Since() time.Time {
	if len(ps) == 0 || !ps[len(ps)-1].Until.IsZero() {
		return time.Time{}
	}
	return ps[len(ps)-1].From
}

// Overlap reports whether any moment from one time to another was paused.
func (ps Pauses) Overlap(from, to time.Time) bool {
	return slices.ContainsFunc(ps, func(p Pause) bool { return !to.Before(p.From) && (p.Until.IsZero() || from.Before(p.Until)) })
}

// Pauses reads the pauses. A line that cannot be read is an error, and costs no other.
func (h Home) Pauses() (Pauses, error) {
	content, err := os.ReadFile(h.File(pausesFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}

	var pauses Pauses
	for i, line := range strings.Split(text.Decode(string(content)), "\n") {
		from, until, ended := strings.Cut(text.OneLine(line), " ")
		var p Pause
		switch {
		case from == "":
		case p.From.UnmarshalText([]byte(from)) != nil, ended && p.Until.UnmarshalText([]byte(until)) != nil:
			err = fmt.Errorf("line %d of %s is not a pause's start and end; mend or delete it", i+1, h.File(pausesFile))
		default:
			pauses = append(pauses, p)
		}
	}
	return pauses, err
}

// SetPaused begins or ends a pause now, and reports whether that changed anything.
func (h Home) SetPaused(paused bool, now time.Time) (bool, error) {
	pauses, err := h.Pauses()
	if err != nil || paused != pauses.Since().IsZero() {
		return false, err
	}

	now = now.UTC().Truncate(time.Millisecond) // as events' times are
	if paused {
		pauses = append(pauses, Pause{From: now})
	} else {
		pauses[len(pauses)-1].Until = now
	}

	var content []byte
	for _, p := range pauses {
		content = p.From.AppendFormat(content, time.RFC3339Nano)
		if !p.Until.IsZero() {
			content = p.Until.AppendFormat(append(content, ' '), time.RFC3339Nano)
		}
		content = append(content, '\n')
	}
	if err := h.Create(); err != nil {
		return false, err
	}
	return true, disk.WriteFile(h.File(pausesFile), content)
}
