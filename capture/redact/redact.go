// Package redact takes secrets out of events before they are stored.
package redact

import (
	"fmt"
	"regexp"

	"github.com/mindlog/mindlog/internal/withhold"
	"github.com/mindlog/mindlog/store/event"
)

const withheld = "[withheld: secret file]"

// A Redactor replaces secrets with markers. It is safe for concurrent use.
type Redactor struct {
	extra []*regexp.Regexp
}

// New returns a Redactor that also removes what the given regular expressions match.
func New(extraPatterns []string) (*Redactor, error) {
	r := &Redactor{}
	for _, pattern := range extraPatterns {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("redaction pattern: %w", err)
		}
		r.extra = append(r.extra, compiled)
	}
	return r, nil
}

// Event redacts every text of an event in place.
func (r *Redactor) Event(e *event.Event) {
	withhold.Run(e, isSecretFile, withheld)
	if edit := e.Edit; edit != nil && (isSecretFile(edit.Path) || isSecretFile(edit.From)) {
		edit.Before, edit.After, edit.Hunks, edit.Omitted = nil, nil, nil, event.Secret
	}
	e.Text = r.Text(e.Text)
	for _, blob := range e.Blobs() {
		blob.Text = r.Text(blob.Text)
	}
}

// File returns a file's text as Event would have stored it, or why it would not.
func (r *Redactor) File(path, text string) (string, event.Omission) {
	if isSecretFile(path) {
		return "", event.Secret
	}
	return r.Text(text), ""
}

// Text returns a text without its secrets.
func (r *Redactor) Text(text string) string {
	for _, pattern := range r.extra {
		text = pattern.ReplaceAllLiteralString(text, "[redacted]")
	}
	return text
}
