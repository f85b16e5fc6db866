// Package conf edits JSON and TOML settings files in place. Every byte that an
// edit does not concern stays as it is: comments, order, spacing and encoding.
package conf

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Document is a settings file. A path names object members, and array elements
// by their index. After an edit fails the others do nothing, and Bytes says why.
type Document interface {
	// Get decodes a value into maps, slices and scalars. It is nil if absent.
	Get(path ...string) any
	// Raw is a value as it is spelled, or "" if it is absent.
	Raw(path ...string) Raw
	// Set replaces or adds a value, with any parents that it lacks. The value is a
	// string, bool, int, Raw, Object or []any.
	Set(value any, path ...string)
	// Delete removes a value, if it is there.
	Delete(path ...string)
	// Bytes is the file, in the encoding that it came in.
	Bytes() ([]byte, error)
}

// End is the path element after a JSON array's last one: setting it appends.
const End = "-"

// Raw is a value that is already spelled in the document's syntax.
type Raw string

// Object is an object or table whose members keep their order.
type Object []Member

// Member is one name of an Object.
type Member struct {
	Name  string
	Value any
}

// M makes a Member.
func M(name string, value any) Member { return Member{name, value} }

// source is the text of a document, and what edits of either syntax share.
type source struct {
	text     string
	encoding savedAs
	err      error
}

func (s *source) Bytes() ([]byte, error) { return s.encoding.encode(s.text), s.err }

func (s *source) newline() string {
	switch at := strings.IndexAny(s.text, "\r\n"); {
	case at < 0 || s.text[at] == '\n':
		return "\n"
	case strings.HasPrefix(s.text[at:], "\r\n"):
		return "\r\n"
	default:
		return "\r"
	}
}

// splice replaces text[start:end]. The new text's line ends become the file's.
func (s *source) splice(start, end int, text string) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", s.newline())
	s.text = s.text[:start] + text + s.text[end:]
}

func (s *source) lineStart(at int) int { return strings.LastIndexAny(s.text[:at], "\r\n") + 1 }

func (s *source) lineEnd(at int) int { return lineEnd(s.text, at) }

// indentAt is the indentation of the line that holds an offset.
func (s *source) indentAt(at int) string {
	line := s.text[s.lineStart(at):at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Quote spells a string in a way that JSON, TOML and JavaScript all read.
func Quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced, as any reader would
	return string(bytes.ReplaceAll(quoted, []byte{0x7f}, []byte(`\u007f`)))
}

func scalar(value any) string {
	if text, ok := value.(string); ok {
		return Quote(text)
	}
	return fmt.Sprint(value)
}

const (
	space    = " \t\r\n"
	maxDepth = 5000
)

// checkDepth keeps the recursive parsers from exhausting the stack.
func checkDepth(text []byte) error {
	depth := 0
	for _, b := range text {
		switch b {
		case '[', '{':
			if depth++; depth > maxDepth {
				return fmt.Errorf("brackets nest more than %d deep", maxDepth)
			}
		case ']', '}':
			depth = max(0, depth-1)
		}
	}
	return nil
}

// MaxSize is the largest file of another program that is read, in bytes.
const MaxSize = 128 << 20

// ReadFile returns a file's content, which is nil only if there is no file.
func ReadFile(path string, maxSize int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxSize:
		return nil, fmt.Errorf("it is larger than %d KB", maxSize>>10)
	}
	content, err := os.ReadFile(path)
	return append([]byte{}, content...), err
}

// Parse reads content as TOML if the file's name says so, and otherwise as JSON.
func Parse(name string, content []byte) (Document, error) {
	if filepath.Ext(name) == ".toml" {
		return ParseTOML(content)
	}
	return ParseJSON(content)
}

// Read parses a file for looking things up. One that cannot be read holds nothing.
func Read(path string) Document {
	content, _ := ReadFile(path, MaxSize)
	doc, err := Parse(path, content)
	if err != nil {
		doc, _ = Parse(path, nil)
	}
	return doc
}
