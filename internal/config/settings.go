// Package config reads and changes the one settings file.
//
// A mistake in the file costs only the setting that it is in: capture goes on,
// and every other setting, above all an exclusion, still applies.
package config

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/mindlog/mindlog/internal/conf"
	"github.com/mindlog/mindlog/store/event"
)

// FileName is the name of the settings file in the data folder.
const FileName = "settings.toml"

const maxFileSize = 256 << 10

// Settings are the user's choices, with a default for each one not made.
type Settings struct {
	// Retention is how long events are kept. Zero means for ever.
	Retention     time.Duration
	Exclude       Exclude
	Redact        Redact
	FollowThrough FollowThrough
	Brief         Brief
	Recall        Recall
	Sync          Sync
}

// Exclude lists what is not recorded, as patterns with forward slashes.
type Exclude struct {
	Projects []string
	Paths    []string
}

// Redact holds the user's own regular expressions for secrets.
type Redact struct {
	Patterns []string
}

// FollowThrough says when the end of a turn is held.
type FollowThrough struct {
	Enabled            bool
	MaxNudges          int
	HoldUnbackedClaims bool
}

// Brief says when the agent is reminded of earlier work.
type Brief struct {
	OnEveryStart bool
}

// Recall says at which moments the agent is given a notice.
type Recall struct {
	Failures bool
	Edits    bool
	Start    bool
}

// Sync says how shared projects reach the team.
type Sync struct {
	Background bool
	Interval   time.Duration
	Author     string
}

// Defaults returns the settings of an empty file.
func Defaults() Settings {
	return Settings{
		FollowThrough: FollowThrough{Enabled: true, MaxNudges: 2},
		Recall:        Recall{Failures: true, Edits: true, Start: true},
		Sync:          Sync{Interval: 5 * time.Minute},
	}
}

// Path returns where the settings of a data folder are.
func Path(home string) string { return filepath.Join(home, FileName) }

// Mistake is something wrong on one line of the file.
type Mistake struct {
	Line    int
	Problem string
}

func (m Mistake) Error() string { return fmt.Sprintf("%s line %d: %s", FileName, m.Line, m.Problem) }

// Load reads the settings of a data folder. They are usable whatever the errors.
func Load(home string) (Settings, []error) {
	content, err := readFile(Path(home))
	if err != nil {
		return Defaults(), []error{err}
	}

	text, omitted := event.FileText(content)
	if omitted != "" {
		return Defaults(), []error{fmt.Errorf("%s is not text: save it as UTF-8", Path(home))}
	}
	return parse(text)
}

func readFile(path string) ([]byte, error) {
	content, err := conf.ReadFile(path, maxFileSize)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return content, nil
}
