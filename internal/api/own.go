package api

import (
	"regexp"
	"sync"
)

// editOpening is how an Edit begins, as text or as JSON, also within a JSON string.
var editOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`edit [a-z2-7]{16}  [a-z]|edits[\\":\s]+\[\s*\{[\\"\s]+id[\\":\s]+[a-z2-7]{16}\\?"`)
})

// ShowsEdits reports whether a text holds an answer of mindlog's that lists edits.
func ShowsEdits(output string) bool { return editOpening().MatchString(output) }
