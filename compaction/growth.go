package compaction

import "time"

// Point is a session's context just after one of its entries.
type Point struct {
	ID string
	At time.Time
	// Compacted marks a real compaction, where the context starts again.
	Compacted bool
	// Whole is the context with nothing trimmed, and Trimmed what each strategy
	// would leave of it.
	Whole   Level
	Trimmed map[Strategy]Level
}

// Level is the size of a context and the number of distinct details in it.
type Level struct{ Tokens, Details int }

// Growth follows the main agent's context through the session, one point an
// entry. Of the options it uses MaxChars and KeepRecent.
func (s Session) Growth(o Options) []Point {
	o = o.withDefaults()
	var points []Point
	for _, context := range s.contexts() {
		messages := s.messages(context)
		whole, trimmed := gauge{}, map[Strategy]*gauge{}
		for _, strategy := range Strategies() {
			trimmed[strategy] = &gauge{}
		}
		for i, m := range messages {
			whole.add(m.tokens(m.output), m.details, +1)
			point := Point{ID: m.ID, At: m.At, Compacted: isCompaction(m.Event), Whole: whole.level(), Trimmed: map[Strategy]Level{}}
			for strategy, g := range trimmed {
				g.add(m.tokens(m.output), m.details, +1)
				if i >= o.KeepRecent {
					old := messages[i-o.KeepRecent]
					kept := Cap(old.output, strategy, o.MaxChars)
					g.add(old.tokens(old.output), old.details, -1)
					g.add(old.tokens(kept), old.survivors(kept), +1)
				}
				point.Trimmed[strategy] = g.level()
			}
			points = append(points, point)
		}
	}
	return points
}

// gauge measures a context as messages enter and leave it.
type gauge struct {
	tokens   int
	mentions map[detailKey]int
}

func (g *gauge) add(tokens int, details []Detail, sign int) {
	if g.mentions == nil {
		g.mentions = map[detailKey]int{}
	}
	g.tokens += sign * tokens
	for _, d := range details {
		if g.mentions[d.key()] += sign; g.mentions[d.key()] == 0 {
			delete(g.mentions, d.key())
		}
	}
}

func (g *gauge) level() Level { return Level{g.tokens, len(g.mentions)} }
