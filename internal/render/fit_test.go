package render

import (
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/text"
)

type lines []string

func (l lines) Render(p *Page) {
	for _, line := range l {
		p.Line(line)
	}
}

func TestFitShortensTextsBeforeItDropsItems(t *testing.T) {
	const count, length, shortest = 10, 100, 20
	build := func(n, textLimit int) (answer lines) {
		for range n {
			line := strings.Repeat("é", length)
			if textLimit > 0 {
				line = text.Head(line, textLimit)
			}
			answer = append(answer, line)
		}
		return answer
	}
	for _, c := range []struct {
		budget, items int
		whole         bool
	}{{0, count, true}, {2000, count, true}, {500, count, false}, {100, 4, false}, {5, 1, false}} {
		got := Fit(c.budget, count, shortest, build)
		if whole := len([]rune(got[0])) == length; len(got) != c.items || whole != c.whole || c.items > 1 && !Fits(got, c.budget) {
			t.Errorf("a budget of %d gives %d items of %d characters", c.budget, len(got), len([]rune(got[0])))
		}
	}
}
