package git

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Commit is what a commit says of itself.
type Commit struct {
	ID      string
	Parents []string
	Author  string
	// Authored is when its change was written, and Committed when it was last rebased or amended.
	Authored, Committed time.Time
	Subject             string
}

// ReadCommit reads the commit that a revision names. A revision is never taken for an option.
func (o *Objects) ReadCommit(revision string) (commit Commit, ok bool) {
	// A suffix would become part of a search such as ":/words", so the name is resolved first.
	object := o.get(revision, "commit")
	if object.ID == "" {
		object = o.get(revision+"^{commit}", "commit")
	}

	header, message, _ := strings.Cut(string(object.Content), "\n\n")
	commit.ID = object.ID
	commit.Subject, _, _ = strings.Cut(strings.TrimSpace(message), "\n")
	for line := range strings.Lines(header) {
		field, value, _ := strings.Cut(strings.TrimRight(line, "\n"), " ")
		switch field {
		case "parent":
			commit.Parents = append(commit.Parents, value)
		case "author":
			commit.Author, commit.Authored = parseSignature(value)
		case "committer":
			_, commit.Committed = parseSignature(value)
		}
	}
	return commit, commit.ID != ""
}

// parseSignature reads "Name <address> seconds zone".
func parseSignature(signature string) (name string, at time.Time) {
	name, rest, _ := strings.Cut(signature, " <")
	_, rest, _ = strings.Cut(rest, "> ")
	digits, _, _ := strings.Cut(rest, " ")
	seconds, _ := strconv.ParseInt(digits, 10, 64) // git itself takes a damaged time for 0
	return name, time.Unix(seconds, 0).UTC()
}

// Branch is the branch that the checkout at root is on, if any. It starts no process.
func Branch(root string) string {
	gitDir := Dir(root)
	if gitDir == "" {
		return ""
	}
	head, _ := os.ReadFile(filepath.Join(gitDir, "HEAD")) // an unreadable one names no branch
	branch, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	if !ok || branch == ".invalid" { // a reftable keeps the name elsewhere
		return ""
	}
	return branch
}
