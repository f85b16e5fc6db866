// Package shell says what a shell command does. It never runs anything.
//
// Parse takes a command line apart, CallOf finds the program behind its wrappers,
// and programs.go says what each program does. PurposeOf joins the three to tell
// what sort of output to expect.
package shell

import "iter"

// Span is a range of bytes of the text that was parsed.
type Span struct{ Start, End int }

// Word is a word of a command, or the body of a here-document.
type Word struct {
	// Text has no quotes. Variables and substitutions stand as they were typed.
	Text string
	// Dynamic means that only the shell knows its value.
	Dynamic bool
	Span
}

// Stream is the direction of a redirection.
type Stream int

// The redirections. Those between descriptors are left out.
const (
	FromFile Stream = iota
	ToFile
	FromText // a here-document or here-string
)

// Redirect is a redirection with its file or text.
type Redirect struct {
	Stream Stream
	Word
}

// Command is a simple command, which has Words, or a compound one, which has a Body.
// In PowerShell it may have both: the body is what stands in its arguments' brackets.
type Command struct {
	PowerShell bool
	// Assignments read NAME=VALUE. The span is the value's.
	Assignments []Word
	Words       []Word
	Redirects   []*Redirect
	// Substitutions run first, each a subshell that prints into a word.
	Substitutions []*Command

	Body []*Command
	// Items are what a for loop runs over.
	Items []Word
	// Subshell means that a change of folder in the body ends with it.
	Subshell bool

	// Piped means that it reads the output of the command before it.
	Piped bool
	// Then is the operator after it: "|", "&&", "||", "&", or "" for any other end.
	Then string
}

// Call returns the program that a simple command runs.
func (c *Command) Call() Call { return CallOf(Texts(c.Words)) }

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// Redirected returns the files or texts of one kind of redirection.
func (c *Command) Redirected(stream Stream) []Word {
	var words []Word
	for _, redirect := range c.Redirects {
		if redirect.Stream == stream {
			words = append(words, redirect.Word)
		}
	}
	return words
}

// All yields the commands and all those within them, in the order in which they start.
func All(commands ...*Command) iter.Seq[*Command] {
	return func(yield func(*Command) bool) { walk(commands, yield) }
}

func walk(commands []*Command, yield func(*Command) bool) bool {
	for _, c := range commands {
		if !walk(c.Substitutions, yield) || !yield(c) || !walk(c.Body, yield) {
			return false
		}
	}
	return true
}
