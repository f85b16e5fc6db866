package blame

import (
	"slices"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// orderAcrossClocks corrects the order of one file's edits, given by their times, where
// machines' clocks disagree: an edit goes behind the other machine's edit that
// made the version from which it started.
func orderAcrossClocks(edits []event.Event) []event.Event {
	const maxSkew = 48 * time.Hour
	if !slices.ContainsFunc(edits, func(e event.Event) bool { return e.Machine != edits[0].Machine }) {
		return edits
	}
	firstMade := map[string]int{}
	for i, e := range slices.Backward(edits) {
		firstMade[versionName(e.Edit.After)] = i
	}
	for i := 0; i < len(edits); i++ {
		start := versionName(edits[i].Edit.Before)
		maker := firstMade[start]
		if start != "" && maker > i && edits[maker].Machine != edits[i].Machine && edits[maker].At.Sub(edits[i].At) < maxSkew &&
			putOthersFirst(edits[i:maker+1]) {
			i = maker
		}
	}
	return edits
}

// putOthersFirst moves the edits of the first one's machine behind the rest, unless
// one of the rest builds on them, as a revert does.
func putOthersFirst(edits []event.Event) bool {
	var own, others []event.Event
	made := map[string]bool{}
	for _, e := range edits {
		if e.Machine == edits[0].Machine {
			own = append(own, e)
			made[versionName(e.Edit.After)] = true
			continue
		}
		start := versionName(e.Edit.Before)
		if start != "" && made[start] {
			return false
		}
		others = append(others, e)
	}
	copy(edits, append(others, own...))
	return true
}

// versionName is empty for a content that is unknown or empty.
func versionName(content *event.Blob) string {
	if content == nil || content.Empty() {
		return ""
	}
	return content.Address()
}
