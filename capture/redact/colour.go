package redact

import (
	"slices"
	"sort"
	"strings"
)

// escapes are the ways in which a terminal's code begins: as it is, and as JSON or a program's source spells it.
var escapes = []string{"\x1b[", `\u001b[`, `\u001B[`, `\x1b[`, `\033[`}

// colourCodes finds the codes for colours, in order.
func colourCodes(text string) (codes []span) {
	for _, escape := range escapes {
		for at := range occurrences(text, escape) {
			rest := strings.TrimLeft(text[at+len(escape):], "0123456789;")
			if hasPrefix(rest, "m", "K") {
				codes = append(codes, span{at, len(text) - len(rest) + 1})
			}
		}
	}
	slices.SortFunc(codes, func(a, b span) int { return a.start - b.start })
	return codes
}

// throughColours finds secrets in a text as a terminal would show it, since a colour
// code may stand between a name and its value.
func throughColours(text string, find func(string) []span) []span {
	codes := colourCodes(text)
	if len(codes) == 0 {
		return find(text)
	}

	// Each shift says how much was left out before an offset of the plain text.
	type shift struct{ at, by int }
	shifts := []shift{{0, 0}}
	var plain strings.Builder
	copied := 0
	for _, code := range codes {
		plain.WriteString(text[copied:code.start])
		copied = code.end
		shifts = append(shifts, shift{plain.Len(), copied - plain.Len()})
	}
	plain.WriteString(text[copied:])

	original := func(at int) int {
		return at + shifts[sort.Search(len(shifts), func(i int) bool { return shifts[i].at > at })-1].by
	}
	secrets := find(plain.String())
	for i, secret := range secrets {
		secrets[i] = span{original(secret.start), original(secret.end-1) + 1}
	}
	return secrets
}
