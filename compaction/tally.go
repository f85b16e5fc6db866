package compaction

import "slices"

// Count is how many details were kept and lost.
type Count struct {
	Kept int `json:"kept"`
	Lost int `json:"lost"`
}

func (c Count) with(kept bool) Count {
	if kept {
		c.Kept++
	} else {
		c.Lost++
	}
	return c
}

// Tally counts details in all, by type and by position.
type Tally struct {
	Count
	ByType     map[DetailType]Count `json:"by_type,omitempty"`
	ByPosition map[Position]Count   `json:"by_position,omitempty"`
}

// Add counts one detail.
func (t *Tally) Add(d Detail, kept bool) {
	if t.ByType == nil {
		t.ByType, t.ByPosition = map[DetailType]Count{}, map[Position]Count{}
	}
	t.Count = t.with(kept)
	t.ByType[d.Type] = t.ByType[d.Type].with(kept)
	t.ByPosition[d.Position] = t.ByPosition[d.Position].with(kept)
}

// tally also lists what is lost, with the types that are hardest to find again first.
func tally(details []Detail, isKept func(Detail) bool) (t Tally, lost []Detail) {
	for _, d := range details {
		kept := isKept(d)
		if t.Add(d, kept); !kept {
			lost = append(lost, d)
		}
	}
	order := []DetailType{Error, Decision, Command, Path}
	slices.SortStableFunc(lost, func(a, b Detail) int { return slices.Index(order, a.Type) - slices.Index(order, b.Type) })
	return t, lost
}
