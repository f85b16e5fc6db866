package query

import (
	"testing"
	"time"
)

func TestTimesAsPeopleTypeThem(t *testing.T) {
	wednesday := time.Date(2026, 3, 11, 15, 0, 0, 0, time.UTC)
	for typed, want := range map[string]string{
		"2026-03-01": "2026-03-01 00:00", "2026-03-01 09:30": "2026-03-01 09:30", "Yesterday": "2026-03-10 00:00",
		"monday": "2026-03-09 00:00", "Fri": "2026-03-06 00:00", "wednesday": "2026-03-11 00:00", "last wednesday": "2026-03-04 00:00",
		"1h30m": "2026-03-11 13:30", "3d": "2026-03-08 15:00", "3 days ago": "2026-03-08 15:00", "2.weeks.ago": "2026-02-25 15:00",
		"an hour ago": "2026-03-11 14:00", "last month": "2026-02-11 15:00", "1 year": "2025-03-11 15:00",
		"-2h": "", "3": "", "days ago": "", "1.5 days": "", "99999999d": "", "soon": "",
	} {
		got := ""
		if at, err := ParseTime("since", typed, wednesday, false); err == nil {
			got = at.Format("2006-01-02 15:04")
		}
		if got != want {
			t.Errorf("%q is %q, want %q", typed, got, want)
		}
	}
	if until, _ := ParseTime("until", "monday", wednesday, true); until.Format(time.DateTime) != "2026-03-09 23:59:59" {
		t.Errorf("until monday is %s", until)
	}
}
