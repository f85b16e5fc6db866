package conf

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// savedAs is how a file's text was saved, and so how it is written back.
type savedAs struct {
	charset encoding.Encoding
	bom     bool
}

const bom = "\ufeff"

func charsetOf(data []byte) encoding.Encoding {
	switch {
	case len(data) < 2:
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

func decode(data []byte) (source, error) {
	s := source{encoding: savedAs{charset: charsetOf(data)}}
	decoded, _ := s.encoding.charset.NewDecoder().Bytes(data) // what it replaces fails the comparison below
	s.text, s.encoding.bom = strings.CutPrefix(string(decoded), bom)

	if !bytes.Equal(s.encoding.encode(s.text), data) {
		return s, errors.New("it is neither UTF-8 nor sound UTF-16")
	}
	return s, nil
}

func (e savedAs) encode(text string) []byte {
	if e.bom {
		text = bom + text
	}
	data, _ := e.charset.NewEncoder().String(text) // both charsets can spell any text
	return []byte(data)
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
