package query

import (
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/api"
)

// ParseTime reads the value of the named argument: a time, a day or an age. A
// day stands for its first moment, or its last if endOfDay.
func ParseTime(name, value string, now time.Time, endOfDay bool) (time.Time, error) {
	value = strings.TrimSpace(value)
	if value == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04"} {
		if at, err := time.ParseInLocation(layout, value, now.Location()); err == nil {
			return at, nil
		}
	}

	words := strings.ToLower(value)
	if day, ok := parseDay(words, now); ok {
		if endOfDay {
			return day.AddDate(0, 0, 1).Add(-time.Millisecond), nil
		}
		return day, nil
	}
	if at, ok := parseAge(words, now); ok {
		return at, nil
	}
	return time.Time{}, api.WrongArgument(name,
		`%.60q is not a time; give RFC 3339 (2026-03-01T09:00:00Z), a day (2026-03-01, yesterday, monday) or an age (2h, 3d, "3 days ago")`, value)
}

// parseDay reads a date or a day's name. A weekday is the latest such day, which may
// be today unless it is called "last".
func parseDay(words string, now time.Time) (time.Time, bool) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	switch words {
	case "today":
		return today, true
	case "yesterday":
		return today.AddDate(0, 0, -1), true
	}

	name, last := strings.CutPrefix(words, "last ")
	if last {
		today = today.AddDate(0, 0, -1)
	}
	for back := range 7 {
		day := today.AddDate(0, 0, -back)
		if weekday := strings.ToLower(day.Weekday().String()); name == weekday || name == weekday[:3] {
			return day, true
		}
	}

	day, err := time.ParseInLocation(time.DateOnly, words, now.Location())
	return day, err == nil
}

// parseAge reads "90m", "3d", "3 days ago", "last week" and git's "2.weeks.ago".
func parseAge(words string, now time.Time) (time.Time, bool) {
	if age, err := time.ParseDuration(words); err == nil {
		return now.Add(-age), age >= 0
	}

	words = strings.TrimSuffix(strings.ReplaceAll(words, ".", " "), " ago")
	for _, one := range []string{"a ", "an ", "last "} {
		if unit, ok := strings.CutPrefix(words, one); ok {
			words = "1" + unit
		}
	}
	unit := strings.TrimLeft(words, "0123456789")
	count, err := strconv.ParseUint(strings.TrimSuffix(words, unit), 10, 16)
	if err != nil {
		return time.Time{}, false
	}

	n := int(count)
	switch strings.TrimSuffix(strings.TrimSpace(unit), "s") {
	case "second":
		return now.Add(-time.Duration(n) * time.Second), true
	case "m", "min", "minute":
		return now.Add(-time.Duration(n) * time.Minute), true
	case "h", "hour":
		return now.Add(-time.Duration(n) * time.Hour), true
	case "d", "day":
		return now.AddDate(0, 0, -n), true
	case "w", "week":
		return now.AddDate(0, 0, -7*n), true
	case "month":
		return now.AddDate(0, -n, 0), true
	case "y", "year":
		return now.AddDate(-n, 0, 0), true
	}
	return time.Time{}, false
}
