package redact

import (
	"hash/maphash"
	"sync/atomic"
)

// cleared remembers recent long texts that held no secret, since a file's content after
// one edit is its content before the next. It knows a text by a 64-bit hash alone, whose
// seed is random, so no text can be made to pass for another.
type cleared [256]atomic.Uint64

var clearedSeed = maphash.MakeSeed()

// unlessCleared redacts a text that is not known to be clear.
func (c *cleared) unlessCleared(text string, redact func(string) string) string {
	const shortest = 512
	if len(text) < shortest {
		return redact(text)
	}

	hash := max(maphash.String(clearedSeed, text), 1)
	slot := &c[hash%uint64(len(c))]
	if slot.Load() == hash {
		return text
	}

	redacted := redact(text)
	if redacted == text {
		slot.Store(hash)
	}
	return redacted
}
