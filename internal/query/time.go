package query

import (
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/api"
)

// ParseTime reads the value of the named argument: a time, a date or an age. A
// date stands for its first moment, or its last if endOfDay.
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

	if back, ok := map[string]int{"today": 0, "yesterday": -1}[value]; ok {
		value = now.AddDate(0, 0, back).Format(time.DateOnly)
	}
	if day, err := time.ParseInLocation(time.DateOnly, value, now.Location()); err == nil {
		if endOfDay {
			return day.AddDate(0, 0, 1).Add(-time.Millisecond), nil
		}
		return day, nil
	}

	if age, err := time.ParseDuration(value); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	days := map[byte]int{'d': 1, 'w': 7}[value[len(value)-1]]
	if n, err := strconv.ParseUint(value[:len(value)-1], 10, 16); err == nil && days > 0 {
		return now.AddDate(0, 0, -days*int(n)), nil
	}
	return time.Time{}, api.WrongArgument(name, "%.60q is not a time; give RFC 3339 (2026-03-01T09:00:00Z), a date (2026-03-01) or an age (2h, 3d)", value)
}
