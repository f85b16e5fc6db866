package query

import "github.com/mindlog/mindlog/store/event"

// blameCache keeps what makes a later question about a file quick.
type blameCache struct{}

func (*blameCache) rest() {}

// fullDiff is the whole of an edit as a unified diff.
func (q *Query) fullDiff(*event.Event) string { return "" }
