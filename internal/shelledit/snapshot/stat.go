package snapshot

import "time"

// stat is what shows a change without reading. Times are in nanoseconds.
type stat struct {
	size, modified, changed int64
	inode                   uint64
}

// unsettled reports whether a write soon after the given moment could leave the
// stat as it is, because the file system's clock has not ticked since.
func (s stat) unsettled(at time.Time) bool {
	tick := 25 * time.Millisecond
	if s.changed%1e7 == 0 { // whole seconds, or FAT's hundredths
		tick = 2 * time.Second
	}
	age := at.Sub(time.Unix(0, s.changed))
	return age < tick && age > -time.Minute
}
