package text

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoder drops a byte order mark, and reads UTF-16 where the mark says so. Any
// other bytes pass as they are.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Decode turns the bytes of a file or a payload into text.
func Decode[T string | []byte](content T) T {
	if s, ok := any(content).(string); ok {
		decoded, _, _ := transform.String(decoder(), s) // it copies nothing that needs no change
		return T(decoded)
	}
	decoded, _, _ := transform.Bytes(decoder(), []byte(content)) // it replaces what it cannot read
	return T(decoded)
}

// NewReader is Decode for a stream.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }
