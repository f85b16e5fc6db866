package web

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/api"
)

// The drawing area inside a chart's view box, which plot.html shares.
const plotLeft, plotRight, plotTop, plotBottom = 44, 412, 10, 170

const untrimmed = "untrimmed"

// plot shows a context's size and details, entry by entry. It has no charts if
// the session is too short for a line.
type plot struct {
	Session string
	Charts  []chart
	// Peak compares the strategies where the context was largest.
	Peak                 []outcome
	PeakEntry, Entries   int
	Compactions          []int
	MaxChars, KeepRecent int
}

type chart struct {
	Title  string
	Ticks  []tick
	Curves []curve
}

type tick struct {
	Y     int
	Label string
}

type curve struct{ Name, Points string }

type outcome struct {
	Name string
	compaction.Level
	Of compaction.Level
}

func levelAt(point api.GrowthPoint, name string) compaction.Level {
	if name == untrimmed {
		return point.Whole
	}
	return point.Trimmed[compaction.Strategy(name)]
}

func newPlot(session string, points []api.GrowthPoint) *plot {
	p := &plot{Session: session, MaxChars: compaction.DefaultMaxChars, KeepRecent: compaction.DefaultKeepRecent}
	if len(points) < 2 {
		return p
	}
	p.Entries = last(points).Entry
	x := func(point api.GrowthPoint) float64 {
		return plotLeft + float64((plotRight-plotLeft)*(point.Entry-1))/float64(p.Entries-1)
	}
	peak := points[0]
	for _, point := range points {
		if point.Whole.Tokens >= peak.Whole.Tokens {
			peak = point
		}
		if point.Compacted {
			p.Compactions = append(p.Compactions, int(x(point)))
		}
	}
	names := []string{untrimmed}
	for _, strategy := range compaction.Strategies() {
		names = append(names, string(strategy))
	}
	p.PeakEntry = peak.Entry
	for _, name := range names {
		p.Peak = append(p.Peak, outcome{name, levelAt(peak, name), peak.Whole})
	}
	draw := func(title string, measure func(compaction.Level) int) chart {
		highest := 1
		for _, point := range points {
			highest = max(highest, measure(point.Whole))
		}
		step := tickStep(highest)
		top := (highest + step - 1) / step * step
		y := func(value int) float64 { return plotBottom - (plotBottom-plotTop)*float64(value)/float64(top) }
		c := chart{Title: title}
		for value := 0; value <= top; value += step {
			c.Ticks = append(c.Ticks, tick{int(y(value)), abbreviate(value)})
		}
		for _, name := range names {
			var text strings.Builder
			for _, point := range points {
				fmt.Fprintf(&text, "%.1f,%.1f ", x(point), y(measure(levelAt(point, name))))
			}
			c.Curves = append(c.Curves, curve{name, text.String()})
		}
		return c
	}
	p.Charts = []chart{
		draw("Context size, in estimated tokens", func(level compaction.Level) int { return level.Tokens }),
		draw("Details kept", func(level compaction.Level) int { return level.Details }),
	}
	return p
}

// tickStep is the least of 1, 2, 5, 10, 20… that reaches highest in five steps.
func tickStep(highest int) int {
	for power := 1; ; power *= 10 {
		for _, digit := range [...]int{1, 2, 5} {
			if 5*digit*power >= highest {
				return digit * power
			}
		}
	}
}

func abbreviate(n int) string {
	for _, unit := range [...]struct {
		size   float64
		suffix string
	}{{1e6, "M"}, {1e3, "k"}} {
		if float64(n) >= unit.size {
			return strconv.FormatFloat(math.Round(10*float64(n)/unit.size)/10, 'f', -1, 64) + unit.suffix
		}
	}
	return strconv.Itoa(n)
}
