package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/compaction"
)

// Generate makes sessions of so many tool runs each: test runs, searches and
// logs of 60 to 300 lines. Every output has one unique detail planted in its
// first tenth, one in its middle and one in its last tenth. The same arguments
// give the same sessions.
func Generate(seed uint64, sessions, runs int) []Session {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	all := make([]Session, sessions)
	for i := range all {
		for range runs {
			all[i] = append(all[i], g.run())
		}
	}
	return all
}

type generator struct {
	*rand.Rand
	serial int
}

func (g *generator) word() string {
	words := [...]string{"cart", "ledger", "invoice", "queue", "tariff", "parcel", "session", "stock", "refund", "coupon", "export", "cursor"}
	return words[g.IntN(len(words))]
}

// name is a word that occurs nowhere else, not even inside another.
func (g *generator) name() string {
	g.serial++
	return fmt.Sprintf("%s%05dx", g.word(), g.serial)
}

func (g *generator) run() Entry {
	var e Entry
	var filler func() string
	subject := g.name()
	isTest := false
	switch g.IntN(3) {
	case 0:
		e.Words, isTest = "go test -v ./"+subject, true
		filler = func() string {
			return fmt.Sprintf("--- PASS: Test_%s_%s_%d (0.0%ds)", g.word(), g.word(), g.IntN(100), g.IntN(10))
		}
	case 1:
		e.Words = "grep -rn " + subject + " ."
		filler = func() string {
			return fmt.Sprintf("internal/%s/%s.go:%d:\treturn %s.Load(%q)", g.word(), g.word(), 1+g.IntN(400), g.word(), g.word())
		}
	default:
		e.Words = "docker logs " + subject
		filler = func() string {
			return fmt.Sprintf("level=info msg=%q id=%d ms=%d", "saved "+g.word(), g.IntN(9999), g.IntN(90))
		}
	}
	lines := make([]string, 60+g.IntN(241))
	for i := range lines {
		lines[i] = filler()
	}
	tenth := len(lines) / 10
	for i, position := range []compaction.Position{compaction.Start, compaction.Middle, compaction.End} {
		at := i*(len(lines)-tenth)/2 + g.IntN(tenth)
		var detail compaction.Detail
		lines[at], detail = g.plant(isTest)
		detail.Position = position
		e.Details = append(e.Details, detail)
	}
	switch {
	case isTest && slices.ContainsFunc(e.Details, func(d compaction.Detail) bool { return d.Type == compaction.Error }):
		e.Failing = subject
		lines = append(lines, "FAIL", "FAIL\tshop/"+subject+"\t0.412s")
	case isTest:
		lines = append(lines, "PASS", "ok  \tshop/"+subject+"\t0.412s")
	}
	e.Output = strings.Join(lines, "\n") + "\n"
	return e
}

// plant makes a line and the detail in it.
func (g *generator) plant(inTest bool) (string, compaction.Detail) {
	d := compaction.Detail{Type: compaction.DetailTypes()[g.IntN(len(compaction.DetailTypes()))]}
	switch {
	case d.Type == compaction.Path:
		d.Text = "config/" + g.word() + "/" + g.name() + ".yaml"
		return "loaded " + d.Text, d
	case d.Type == compaction.Command:
		d.Text = "make migrate TARGET=" + g.name()
		return "to repair, run `" + d.Text + "`", d
	case d.Type == compaction.Decision:
		d.Text = "We decided to keep " + g.name() + " behind a flag."
	case inTest:
		d.Text = "--- FAIL: Test_" + g.name()
		return d.Text + " (0.02s)", d
	default:
		d.Text = "Error: " + g.name() + " refused the connection"
	}
	return d.Text, d
}
