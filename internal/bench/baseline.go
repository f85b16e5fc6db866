package bench

import "strconv"

const cutNotice = "[This tool result was shortened when the context was compacted. Run the tool again to see all of it.]\n\n"

// recap is the baseline. It keeps the head of a result in its serialised form
// and adds a notice. That is longer than the limit, so the next round cuts it
// again, and spends more of the limit on notices and on escaped escapes.
func recap(output string, maxChars int) string {
	serialised := []rune(`{"type":"text","value":` + strconv.Quote(output) + "}")
	if len(serialised) <= maxChars {
		return output
	}
	return cutNotice + string(serialised[:maxChars])
}
