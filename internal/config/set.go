package config

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mindlog/mindlog/internal/conf"
	"github.com/mindlog/mindlog/internal/disk"
)

// Set changes one setting, such as "follow_through.enabled", and leaves the rest
// of the file as it is, comments and mistakes included.
func Set(home, key string, value any) error {
	encoded, err := toml.Marshal(map[string]any{"v": value})
	if err != nil {
		return fmt.Errorf("set %s: %w", key, err)
	}
	literal := strings.TrimSpace(strings.TrimPrefix(string(encoded), "v ="))
	_, mistakes := parse(key + " = " + literal)
	if mistake, ok := errors.AsType[Mistake](errors.Join(mistakes...)); ok {
		return errors.New(mistake.Problem)
	}

	before, err := readFile(Path(home))
	if err != nil {
		return err
	}
	after, err := assign(before, key, literal)
	if err != nil {
		return fmt.Errorf("set %s in %s: %w", key, FileName, err)
	}

	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	// A hook must never read half a file, which would lack exclusions.
	return disk.Replace(Path(home), before, after)
}

func assign(content []byte, key, literal string) ([]byte, error) {
	doc, err := conf.ParseTOMLLeniently(content)
	if err != nil {
		return nil, err
	}
	doc.Set(conf.Raw(literal), strings.Split(key, ".")...)
	return doc.Bytes()
}
