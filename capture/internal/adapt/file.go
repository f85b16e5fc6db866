package adapt

import (
	"io"
	"os"
)

// ReadPart reads at most size bytes of a regular file, from its start or, if size
// is negative, up to its end. A file that cannot be read holds nothing.
func ReadPart(path string, size int64) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()

	section := io.NewSectionReader(file, 0, size)
	if size < 0 {
		section = io.NewSectionReader(file, max(info.Size()+size, 0), -size)
	}
	content, _ := io.ReadAll(section) // a part serves too
	return content
}
