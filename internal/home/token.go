package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/internal/text"
)

// TokenFile holds the bearer token for HTTP, unless MINDLOG_TOKEN is set.
const TokenFile = "token"

// Token returns MINDLOG_TOKEN, or else the kept token. If there is none yet it
// keeps fresh, which must be random.
func (h Home) Token(fresh string) (string, error) {
	if token := strings.TrimSpace(os.Getenv("MINDLOG_TOKEN")); token != "" {
		return token, nil
	}
	path := h.File(TokenFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		// A link, unlike a rename, fails if another server has got there first.
		draft := fmt.Sprintf("%s.%d", path, os.Getpid())
		if err := errors.Join(h.Create(), disk.WriteFile(draft, []byte(fresh+"\n"))); err != nil {
			return "", err
		}
		defer os.Remove(draft)
		if err := os.Link(draft, path); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	content, err := os.ReadFile(path)
	token := strings.TrimSpace(text.Decode(string(content)))
	if err == nil && token == "" {
		err = fmt.Errorf("%s is empty; delete it to get a new token", path)
	}
	return token, err
}
