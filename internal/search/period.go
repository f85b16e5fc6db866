package search

import (
	"strings"
	"time"
	"unicode"
)

// A period is the span of Unix milliseconds that a question asks about.
type period struct{ from, until int64 }

// lateMention is how long after a date people still talk about it.
const lateMention = 7 * 24 * time.Hour

// nearness is 1 within the period, a half just after it, and otherwise 0.
func (p period) nearness(at int64) float32 {
	switch {
	case at < p.from:
		return 0
	case at < p.until:
		return 1
	case at < p.until+lateMention.Milliseconds():
		return 0.5
	default:
		return 0
	}
}

// dateForms are tried in order, each on every run of as many words as it has.
var dateForms = []struct {
	layout       string
	months, days int
}{
	{"2006-01-02", 0, 1},
	{"2 January 2006", 0, 1}, {"January 2 2006", 0, 1}, {"2 Jan 2006", 0, 1}, {"Jan 2 2006", 0, 1},
	{"January 2006", 1, 0}, {"Jan 2006", 1, 0},
	{"2 January", 0, 1}, {"January 2", 0, 1}, {"2 Jan", 0, 1}, {"Jan 2", 0, 1},
	{"in January", 1, 0}, {"in 2006", 12, 0},
}

// periodIn finds a date in a question. One without a year is the latest such date.
func periodIn(question string, now time.Time) period {
	words := dateWords(question)
	for _, form := range dateForms {
		length := strings.Count(form.layout, " ") + 1
		for i := 0; i+length <= len(words); i++ {
			from, err := time.ParseInLocation(form.layout, strings.Join(words[i:i+length], " "), now.Location())
			if err != nil {
				continue
			}
			if from.Year() == 0 {
				from = time.Date(now.Year(), from.Month(), from.Day(), 0, 0, 0, 0, now.Location())
				if from.After(now) {
					from = from.AddDate(-1, 0, 0)
				}
			}
			return period{from.UnixMilli(), from.AddDate(0, form.months, form.days).UnixMilli()}
		}
	}
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	for _, word := range words {
		switch word {
		case "today", "oggi":
			return period{today.UnixMilli(), today.AddDate(0, 0, 1).UnixMilli()}
		case "yesterday", "ieri":
			return period{today.AddDate(0, 0, -1).UnixMilli(), today.UnixMilli()}
		}
	}
	return period{}
}

// dateWords reduces "the 3rd of May, 2023" to the, 3, may, 2023.
func dateWords(question string) []string {
	var words []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(question), func(r rune) bool {
		return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		if asciiClass[word[0]] == digit {
			for _, ordinal := range []string{"st", "nd", "rd", "th"} {
				word = strings.TrimSuffix(word, ordinal)
			}
		}
		if word != "of" && len(words) < maxClauses {
			words = append(words, word)
		}
	}
	return words
}

// namesTime reports whether a word may be a part of a date.
func namesTime(word string) bool {
	return asciiClass[word[0]] == digit || periodIn("1 "+word, time.Time{}) != period{}
}
