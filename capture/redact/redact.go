// Package redact takes secrets out of events before they are stored.
//
// Start with [New], then pass each event to [Redactor.Event]. [Redactor.Text] does
// the same for any text, and [Redactor.File] for a file on disk that is to be
// compared with what was stored.
//
// It knows the providers' tokens from the betterleaks rule set, and has rules of
// its own for passwords, headers and private keys. Nothing is sent anywhere.
//
// A secret becomes a marker such as [redacted:9c]. No line is added or removed,
// and redacting twice changes nothing more. Outside key blocks, tables and Kubernetes
// Secrets, a line's fate depends on that line and its nearest neighbours, so that it
// reads the same in a file, in a hunk and on disk.
package redact

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/withhold"
	"github.com/mindlog/mindlog/store/event"
)

// withheld is one shell word, so that a command reads the same a second time.
const withheld = "[secret-file]"

// A Redactor replaces secrets with markers. It is safe for concurrent use.
type Redactor struct {
	extra   []*regexp.Regexp
	cleared cleared
}

// New returns a Redactor that also removes what the given regular expressions
// match within a line: the first group that took part, or else the whole match.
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

// Event redacts every text of an event in place, and drops the content of .env
// and key files. A run must have its Class, Paths and Input along with its
// Output, which is withheld if they name such a file, and dropped if it may be
// an answer of mindlog's own.
func (r *Redactor) Event(e *event.Event) {
	// The answer may be about any project, and would pass for this one's, verdict and all.
	if e.Run != nil && adapt.HoldsAnswer(e.Run) {
		e.Run.Output = event.Blob{}
		e.Run.Verdict = ""
	}
	withhold.Run(e, isSecretFile, withheld)
	if e.Edit != nil {
		r.edit(e.Edit)
	}
	if e.Run != nil {
		e.Text = r.target(e.Text, e.Run.Input.Text)
	}
	e.Text = r.Text(withhold.Diffs(e.Text, isSecretFile, withheld))
	for _, blob := range e.Blobs() {
		text := r.Text(blob.Text)
		if text != blob.Text {
			*blob = event.Blob{Text: text}
		}
	}
	if e.Work != nil {
		work := *e.Work
		work.Started = slices.Clone(work.Started)
		for i := range work.Started {
			work.Started[i].Description = r.Text(work.Started[i].Description)
		}
		e.Work = &work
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
func (r *Redactor) Text(text string) string { return r.cleared.unlessCleared(text, r.withoutSecrets) }

func (r *Redactor) withoutSecrets(text string) string {
	// Taking one secret out can bring another within reach of a rule.
	for {
		secrets := r.find(text)
		if len(secrets) == 0 {
			return text
		}
		text = replace(text, secrets)
	}
}

func (r *Redactor) find(text string) []span {
	return throughColours(text, func(plain string) []span {
		s := scan{text: plain}
		s.builtIn()
		for _, pattern := range r.extra {
			s.eachLine(pattern)
		}
		return s.secrets()
	})
}

func (r *Redactor) edit(edit *event.Edit) {
	if isSecretFile(edit.Path) || isSecretFile(edit.From) || isSecretFile(edit.RealPath) {
		edit.Before = nil
		edit.After = nil
		edit.Hunks = nil
		edit.Omitted = event.Secret
		return
	}
	// The hunks may be shared with a clone of the event.
	edit.Hunks = slices.Clone(edit.Hunks)
	for i, hunk := range edit.Hunks {
		edit.Hunks[i].Lines = r.diffLines(hunk.Lines)
	}
}

// diffLines redacts a hunk's old text and its new one, each as it reads in its file.
func (r *Redactor) diffLines(lines []string) []string {
	return r.diffSide(r.diffSide(lines, "+"), "-")
}

// strayValue is a field whose name may be just above the hunk, with a value that looks random.
var strayValue = lazyRegexp(`^\s*"?value"?: +["']?[\w+/=-]{16,}`)

// diffSide redacts as one text, without their signs, the lines that are not of the other side.
func (r *Redactor) diffSide(lines []string, other string) []string {
	var joined strings.Builder
	for _, line := range lines {
		if !strings.HasPrefix(line, other) {
			joined.WriteString(line[min(1, len(line)):])
			joined.WriteByte('\n')
		}
	}
	above := ""
	if isScrambled(strayValue().FindString(joined.String())) {
		above = "name: password\n"
	}
	text := strings.TrimPrefix(r.Text(above+joined.String()), above)
	if text == joined.String() {
		return lines
	}

	redacted := slices.Clone(lines)
	rest := strings.Split(text, "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, other) {
			sign := line[:min(1, len(line))]
			count := 1 + strings.Count(line[len(sign):], "\n")
			redacted[i] = sign + strings.Join(rest[:count], "\n")
			rest = rest[count:]
		}
	}
	return redacted
}

// target handles a run's short target, which may have been cut off in the middle
// of a secret that only the whole input gives away.
func (r *Redactor) target(target, input string) string {
	const reach, shortest = 4 << 10, 3
	kept := strings.TrimRight(target, ".… ")
	if kept == "" || len(input) <= len(kept) {
		return target
	}
	input = input[:min(len(input), reach)]
	for _, found := range r.find(input) {
		secret := input[found.start:found.end]
		for length := min(len(secret), len(kept)); length >= shortest; length-- {
			// The character before it tells the secret from a word that begins alike.
			if strings.HasSuffix(kept, input[max(0, found.start-1):found.start+length]) {
				return kept[:len(kept)-length] + marker(secret) + target[len(kept):]
			}
		}
	}
	return target
}
