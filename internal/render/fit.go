package render

import (
	"sort"
	"unicode/utf8"
)

// Fits reports whether an answer is within a budget of characters in both its
// forms. A budget of 0 is no limit.
func Fits(answer Answer, budget int) bool {
	if budget == 0 {
		return true
	}
	encoded, err := JSON(answer)
	return err == nil && utf8.RuneCount(encoded) <= budget && utf8.RuneCountInString(Text(answer, Style{ForAgent: true})) <= budget
}

// Size is the characters of the longer of an answer's two forms.
func Size(answer Answer) int {
	encoded, _ := JSON(answer) // an answer that has no JSON form fails where it is sent
	return max(utf8.RuneCount(encoded), utf8.RuneCountInString(Text(answer, Style{ForAgent: true})))
}

// Most builds the answer with as many of count items as fit the budget. It keeps
// one in any case, or a cursor would never move.
func Most[R Answer](budget, count int, build func(n int) R) R {
	if whole := build(count); Fits(whole, budget) {
		return whole
	}
	n := sort.Search(count, func(n int) bool { return !Fits(build(n+1), budget) })
	return build(max(n, min(count, 1)))
}

// Fit is Most for items that hold texts. It shortens the longest texts, down to
// shortest characters, before it gives up any item. A textLimit of 0 means none.
func Fit[R Answer](budget, count, shortest int, build func(n, textLimit int) R) R {
	if budget == 0 {
		return build(count, 0)
	}
	for textLimit := budget; textLimit > shortest; textLimit = textLimit * 2 / 3 {
		if answer := build(count, textLimit); Fits(answer, budget) {
			return answer
		}
	}
	return Most(budget, count, func(n int) R { return build(n, shortest) })
}
