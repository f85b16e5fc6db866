package conf

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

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
