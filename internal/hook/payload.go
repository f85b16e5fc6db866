package hook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/text"
)

const (
	// maxPayload is the largest payload that is recorded, in bytes.
	maxPayload = 128 << 20
	// lull is how long input must be silent before it is looked at. Most hosts close
	// it sooner, and so never pay for the look.
	lull = 10 * time.Millisecond
)

// chunk is the outcome of one read.
type chunk struct {
	bytes []byte
	err   error
}

// readPayload reads until the input ends or holds a whole JSON object, since not
// every host closes it. It gives up on one that sends too much, or too slowly.
func readPayload(stdin io.Reader, limit time.Duration) ([]byte, error) {
	chunks := make(chan chunk, 1)
	go readChunks(stdin, chunks)

	var payload []byte
	var silence <-chan time.Time
	deadline := time.After(limit)
	for {
		select {
		case c := <-chunks:
			payload = append(payload, c.bytes...)
			switch {
			case len(payload) > maxPayload:
				return nil, fmt.Errorf("the payload is larger than %d MB", maxPayload>>20)
			case errors.Is(c.err, io.EOF):
				return text.Decode(payload), nil
			case c.err != nil:
				return nil, fmt.Errorf("read the payload: %w", c.err)
			}
			silence = time.After(lull)
		case <-silence:
			if isWhole(payload) {
				return text.Decode(payload), nil
			}
		case <-deadline:
			return nil, fmt.Errorf("the payload did not end within %s", limit)
		}
	}
}

func readChunks(stdin io.Reader, chunks chan<- chunk) {
	const smallest, size = 4 << 10, 64 << 10
	var buffer []byte
	for {
		if len(buffer) < smallest {
			buffer = make([]byte, size)
		}
		n, err := stdin.Read(buffer)
		chunks <- chunk{buffer[:n], err}
		if err != nil {
			return
		}
		buffer = buffer[n:]
	}
}

func isWhole(payload []byte) bool {
	// Most pauses are told by the last byte, without a pass over all before it.
	if !bytes.HasSuffix(bytes.TrimRight(payload, " \t\r\n\x00"), []byte("}")) {
		return false
	}
	return jsontext.Value(text.Decode(payload)).IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}
