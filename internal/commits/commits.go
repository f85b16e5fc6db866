// Package commits reads from a shell run which git commits it made, and their messages.
package commits

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Commit is one that a run made. Hash and Branch are empty if git did not print them.
type Commit struct {
	Hash, Branch string
	// Message is verbatim. It is the subject alone if the command does not hold it.
	Message string
}

// Subject is the first line of a message.
func Subject(message string) string {
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSpace(subject)
}

// announcement is git's "[main (root-commit) 1a2b3c4] Subject".
var announcement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\[(?:detached HEAD|(\S+))(?: \([^)\n]+\))? ([0-9a-f]{7,64})\] (.*\S)`)
})

// Of lists the commits that a run made: those that git announced or, if it
// announced none, those that a successful command asked for.
func Of(command, output string, status event.Status) (made []Commit) {
	messages := Messages(command)
	if len(messages) == 0 {
		return nil
	}

	for _, match := range announcement().FindAllStringSubmatch(output, -1) {
		commit := Commit{Branch: match[1], Hash: match[2], Message: match[3]}
		for _, message := range messages {
			if message != "" && strings.HasPrefix(match[3], Subject(message)) {
				commit.Message = message
			}
		}
		made = append(made, commit)
	}
	if made != nil || status != event.Completed || text.ContainsAny(output, "nothing to commit", "no changes added to commit", "nothing added to commit", "fatal: ") {
		return made
	}

	for _, message := range messages {
		if message != "" {
			made = append(made, Commit{Message: message})
		}
	}
	return made
}

// Messages has the message of each "git commit" in a command, whether or not it
// succeeded. One that the command does not spell out is empty.
func Messages(command string) (messages []string) {
	if !strings.Contains(command, "commit") {
		return nil
	}
	for step := range shell.Steps(command) {
		subcommand, arguments := step.Call.Git()
		if subcommand == "commit" && !slices.Contains(arguments, "--dry-run") {
			messages = append(messages, messageOf(step.Within[0], arguments))
		}
	}
	return messages
}

// messageOption is -m, alone or after flags that take no value, or its long form.
var messageOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:-[aenqsv]*m|--message=?)(.*)`)
})

func messageOf(command *shell.Command, arguments []string) string {
	var paragraphs []string
	for i := 0; i < len(arguments); i++ {
		match := messageOption().FindStringSubmatch(arguments[i])
		if match == nil {
			continue
		}
		value := match[1]
		if value == "" && i+1 < len(arguments) {
			i++
			value = arguments[i]
		}
		if !strings.HasPrefix(value, "$") {
			paragraphs = append(paragraphs, value)
		}
	}

	// Both -F - and -m "$(cat <<END …)" take a here-document.
	for inner := range shell.All(command) {
		paragraphs = append(paragraphs, shell.Texts(inner.Redirected(shell.FromText))...)
	}
	return strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
}
