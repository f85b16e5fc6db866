package event

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/text"
)

// Blob is a text that may be kept apart from its event, under its hash. An
// event on its way into the store has Text. One read from the store has Hash
// alone, unless the text is short.
type Blob struct {
	Hash string `json:"hash,omitzero"`
	Text string `json:"text,omitzero"`
}

// Empty reports whether the blob stands for the empty text.
func (b Blob) Empty() bool { return b.Hash == "" && b.Text == "" }

// Equal reports whether two blobs stand for the same text, loaded or not.
func (b Blob) Equal(other Blob) bool {
	if b.Hash == "" && other.Hash == "" {
		return b.Text == other.Text
	}
	return b.Address() == other.Address()
}

// Address is the hash under which the text is, or would be, stored.
func (b Blob) Address() string {
	if b.Hash != "" {
		return b.Hash
	}

	// In pieces, which spares a copy of the whole.
	var piece [4 << 10]byte
	hash := sha256.New()
	for rest := b.Text; rest != ""; {
		n := copy(piece[:], rest)
		hash.Write(piece[:n])
		rest = rest[n:]
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// NewID derives an event's id, 16 lower-case letters and digits, from the
// parts that identify it at its source.
func NewID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:10]))
}

// MaxFileSize is the largest file, in bytes, whose content is recorded.
const MaxFileSize = 4 << 20

// FileText turns a file's bytes into the UTF-8 text that the log keeps, or says
// why it keeps none. UTF-16 is decoded, a byte order mark is dropped, and bytes
// that are not UTF-8 are read as Latin-1, so that different lines stay different.
func FileText(content []byte) (string, Omission) {
	if len(content) > MaxFileSize {
		return "", Oversized
	}
	decoded := string(text.Decode(content))
	if strings.IndexByte(decoded, 0) >= 0 {
		return "", Binary
	}
	return ValidText(decoded), ""
}

// ValidText reads whatever is not UTF-8 in text as Latin-1.
func ValidText(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var valid strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			r = rune(text[0])
		}
		valid.WriteRune(r)
		text = text[size:]
	}
	return valid.String()
}
