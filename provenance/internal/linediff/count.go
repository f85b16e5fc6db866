package linediff

import "sort"

// Counts says how often each key of the old text occurs on both sides.
type Counts map[uint64]Count

// Count is the occurrences of one key. LastOld is the index of its last old line.
type Count struct {
	Old, New, LastOld int
}

// Unique reports whether the key occurs exactly once on each side.
func (c Count) Unique() bool { return c.Old == 1 && c.New == 1 }

// Count counts the keys of a range.
func (a *Alignment) Count(r Range) Counts {
	counts := make(Counts, r.OldLen())
	for o := r.OldLo; o < r.OldHi; o++ {
		key := a.Old.Keys[o]
		counts[key] = Count{Old: counts[key].Old + 1, LastOld: o}
	}
	for _, key := range a.New.Keys[r.NewLo:r.NewHi] {
		if count, ok := counts[key]; ok {
			count.New++
			counts[key] = count
		}
	}
	return counts
}

// shared lists the lines that occur on both sides. No other can have a partner.
func (c Counts) shared(keys []uint64, lo, hi int) []int {
	var lines []int
	for i := lo; i < hi; i++ {
		if c[keys[i]].New > 0 {
			lines = append(lines, i)
		}
	}
	return lines
}

// Anchors returns the longest series of unique lines that are in the same order on
// both sides, as a patience diff finds it.
func (a *Alignment) Anchors(counts Counts, r Range) []Pair {
	var unique []Pair
	var previous, ends []int // ends[k] is the best end of a series of k+1
	for n := r.NewLo; n < r.NewHi; n++ {
		count := counts[a.New.Keys[n]]
		if !count.Unique() {
			continue
		}
		k := sort.Search(len(ends), func(k int) bool { return unique[ends[k]].Old > count.LastOld })
		if k == len(ends) {
			ends = append(ends, 0)
		}
		ends[k] = len(unique)
		unique = append(unique, Pair{count.LastOld, n})
		previous = append(previous, ends[max(k-1, 0)])
	}
	if len(ends) == 0 {
		return nil
	}

	series := make([]Pair, len(ends))
	at := ends[len(ends)-1]
	for k := len(ends) - 1; k >= 0; k-- {
		series[k] = unique[at]
		at = previous[at]
	}
	return series
}
