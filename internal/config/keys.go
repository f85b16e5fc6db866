package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// A setting ties a key of the file to its field. One that holds a list has add
// in place of set, so that a bad item costs only itself.
type setting struct {
	key string
	set func(value any) error
	add func(item string) error
}

func (s *Settings) keys() []setting {
	return []setting{
		{key: "retention", set: s.setRetention},
		{key: "exclude.projects", add: addTo(&s.Exclude.Projects, cleanGlob)},
		{key: "exclude.paths", add: addTo(&s.Exclude.Paths, cleanGlob)},
		{key: "redact.patterns", add: addTo(&s.Redact.Patterns, checkRegexp)},
		{key: "follow_through.enabled", set: setBool(&s.FollowThrough.Enabled)},
		{key: "follow_through.max_nudges", set: s.setMaxNudges},
		{key: "follow_through.hold_unbacked_claims", set: setBool(&s.FollowThrough.HoldUnbackedClaims)},
		{key: "brief.on_every_start", set: setBool(&s.Brief.OnEveryStart)},
		{key: "recall.failures", set: setBool(&s.Recall.Failures)},
		{key: "recall.edits", set: setBool(&s.Recall.Edits)},
		{key: "recall.start", set: setBool(&s.Recall.Start)},
		{key: "sync.background", set: setBool(&s.Sync.Background)},
		{key: "sync.interval", set: s.setInterval},
		{key: "sync.author", set: s.setAuthor},
	}
}

func (s *Settings) lookup(key string) (setting, error) {
	var similar, all []string
	for _, known := range s.keys() {
		if known.key == key {
			return known, nil
		}
		all = append(all, known.key)
		if resembles(known.key, key) {
			similar = append(similar, known.key)
		}
	}
	if len(similar) > 0 {
		return setting{}, fmt.Errorf("unknown setting %q: did you mean %s?", key, strings.Join(similar, " or "))
	}
	return setting{}, fmt.Errorf("unknown setting %q: the settings are %s", key, strings.Join(all, ", "))
}

// resembles reports whether two keys share their table or their last part.
func resembles(a, b string) bool {
	partsA, partsB := strings.Split(a, "."), strings.Split(strings.ToLower(b), ".")
	return partsA[0] == partsB[0] || partsA[len(partsA)-1] == partsB[len(partsB)-1]
}

func setBool(field *bool) func(any) error {
	return func(value any) error {
		on, ok := value.(bool)
		if !ok {
			return errors.New("must be true or false, without quotes")
		}
		*field = on
		return nil
	}
}

func addTo(list *[]string, check func(string) (string, error)) func(string) error {
	return func(item string) error {
		item, err := check(item)
		if err == nil {
			*list = append(*list, item)
		}
		return err
	}
}

func checkRegexp(pattern string) (string, error) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return "", err
	}
	if compiled.MatchString("") {
		return "", fmt.Errorf("the pattern %q matches the empty text", pattern)
	}
	return pattern, nil
}

// setRetention takes whole days at least, so that "6m", meant as months, cannot
// erase all but the last six minutes.
func (s *Settings) setRetention(value any) error {
	text, _ := value.(string)
	period := parseDays(text)
	if period == 0 && text != "keep" {
		return errors.New(`must be "keep" or a number of days, weeks or years such as "90d", "12w" or "1y"`)
	}
	s.Retention = period
	return nil
}

// parseDays returns 0 for anything but a number of days, weeks or years.
func parseDays(text string) time.Duration {
	number := strings.TrimRight(text, "dwy")
	unit := map[string]time.Duration{"d": day, "w": 7 * day, "y": 365 * day}[text[len(number):]]
	count, err := strconv.ParseInt(number, 10, 64)
	if unit == 0 || err != nil || count < 1 || count > math.MaxInt64/int64(unit) {
		return 0
	}
	return time.Duration(count) * unit
}

func (s *Settings) setInterval(value any) error {
	text, _ := value.(string)
	interval, _ := time.ParseDuration(text) // 0 if it is none
	interval = cmp.Or(interval, parseDays(text))
	if interval < time.Second {
		return errors.New(`must be a duration of a second or more, such as "30s", "5m" or "1h"`)
	}
	s.Sync.Interval = interval
	return nil
}

func (s *Settings) setMaxNudges(value any) error {
	count, ok := value.(int64)
	if !ok || count < 0 || count > 100 {
		return errors.New("must be a whole number from 0 to 100, without quotes")
	}
	s.FollowThrough.MaxNudges = int(count)
	return nil
}

func (s *Settings) setAuthor(value any) error {
	name, ok := value.(string)
	if !ok {
		return errors.New("must be a name in quotes")
	}
	s.Sync.Author = strings.TrimSpace(name)
	return nil
}
