package query

import (
	"context"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/api"
)

// ViewGrowth follows a session's context, untrimmed and under each strategy. It thins
// the entries, and keeps both sides of each compaction.
func (q *Query) ViewGrowth(_ context.Context, session string) (growth api.Growth, _ error) {
	const mostPoints = 300
	points := q.recordOfSession(session).Growth(compaction.Options{KeepRecent: compaction.DefaultKeepRecent})
	step := len(points)/mostPoints + 1
	for i, point := range points {
		if i%step == 0 || i == len(points)-1 || point.Compacted || points[i+1].Compacted {
			growth.Points = append(growth.Points, api.GrowthPoint{Point: point, Entry: i + 1})
		}
	}
	return growth, nil
}
