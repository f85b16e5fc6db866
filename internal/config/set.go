package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Set changes one setting, such as "follow_through.enabled", and leaves the rest
// of the file as it is, comments and mistakes included.
func Set(home, key string, value any) error {
	encoded, err := toml.Marshal(map[string]any{"v": value})
	if err != nil {
		return fmt.Errorf("set %s: %w", key, err)
	}
	literal := strings.TrimSpace(strings.TrimPrefix(string(encoded), "v ="))
	if _, mistakes := parse(key + " = " + literal); len(mistakes) > 0 {
		var mistake Mistake
		errors.As(mistakes[0], &mistake)
		return errors.New(mistake.Problem)
	}
	path := Path(home)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	before, err := readText(path)
	if err != nil {
		return err
	}
	after, err := assign(unixLines(before), key, literal)
	if err != nil {
		return err
	}
	if strings.Contains(before, "\r\n") {
		after = strings.ReplaceAll(after, "\n", "\r\n")
	}
	return replaceFile(path, after)
}

func assign(text, key, literal string) (string, error) {
	table, name, nested := strings.Cut(key, ".")
	statements := split(text)
	for _, s := range slices.Backward(statements) {
		if s.key == key {
			end := s.start + len(strings.TrimRight(text[s.start:s.end], " \t\n"))
			return text[:s.value] + " " + literal + text[end:], nil
		}
	}
	if !nested {
		return key + " = " + literal + "\n" + text, nil
	}
	for _, s := range statements {
		end := lineEnd(text, s.end)
		switch {
		case s.key == table:
			return "", fmt.Errorf("%s holds %s as an inline table: set %s = %s there by hand", FileName, table, name, literal)
		case s.header && s.table == table:
			return text[:end] + "\n" + name + " = " + literal + text[end:], nil
		case s.table == "" && strings.HasPrefix(s.key, table+"."):
			return text[:end] + "\n" + key + " = " + literal + text[end:], nil
		}
	}
	if text != "" {
		text = strings.TrimRight(text, "\n") + "\n\n"
	}
	return fmt.Sprintf("%s[%s]\n%s = %s\n", text, table, name, literal), nil
}

// replaceFile never lets a hook read half a file, which would lack exclusions.
func replaceFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".settings-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
