package conf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// encoding is how a file's text was saved.
type encoding struct {
	bom bool
	// utf16 is nil for UTF-8.
	utf16 byteOrder
}

const bom = "\ufeff"

func decode(data []byte) (source, error) {
	var s source
	switch {
	case len(data) < 2:
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), data[0] != 0 && data[1] == 0:
		s.encoding.utf16 = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), data[0] == 0 && data[1] != 0:
		s.encoding.utf16 = binary.BigEndian
	}
	s.text = string(data)
	if order := s.encoding.utf16; order != nil {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		s.text = string(utf16.Decode(units))
	}
	s.text, s.encoding.bom = strings.CutPrefix(s.text, bom)
	if !bytes.Equal(s.encoding.encode(s.text), data) {
		return s, errors.New("it is neither UTF-8 nor sound UTF-16")
	}
	return s, nil
}

func (e encoding) encode(text string) []byte {
	if e.bom {
		text = bom + text
	}
	if e.utf16 == nil {
		return []byte(text)
	}
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = e.utf16.AppendUint16(data, unit)
	}
	return data
}

// Text is a file's text in UTF-8, however it was saved.
func Text(data []byte) string {
	s, _ := decode(data) // what cannot be decoded is still worth showing
	return s.text
}

// parsable is the text with the same offsets but without what strict parsers
// refuse: bytes of legacy code pages, lone carriage returns, no final line end.
func (s *source) parsable() []byte {
	text := append([]byte(s.text), '\n')
	for i := 0; i < len(s.text); {
		r, size := utf8.DecodeRune(text[i:])
		if r == utf8.RuneError && size == 1 {
			text[i] = '?'
		} else if r == '\r' && !strings.HasPrefix(s.text[i:], "\r\n") {
			text[i] = '\n'
		}
		i += size
	}
	return text
}
