// Package shell tells from a command line what sort of output to expect of it.
// It never runs anything, and reads malformed lines as far as it can.
package shell

import "strings"

// command is one program with its arguments, unquoted and without redirections.
type command struct {
	words []string
	// piped means that it reads the output of the command before it.
	piped bool
}

// splitter breaks a script into commands. It knows quotes, comments and
// here-documents, because their text must not be mistaken for commands.
type splitter struct {
	rest       string
	commands   []command
	current    command
	delimiters []string
}

func split(script string) []command {
	s := splitter{rest: script}
	for s.rest != "" {
		s.step()
	}
	s.end(false)
	return s.commands
}

func (s *splitter) step() {
	switch c := s.rest[0]; {
	case c == ' ' || c == '\t' || c == '\r':
		s.rest = s.rest[1:]
	case s.take("\\\n"), s.take("\\\r\n"):
	case c == '#':
		s.rest = s.rest[len(firstLine(s.rest)):]
	case s.take("\n"):
		s.end(s.current.piped && len(s.current.words) == 0)
		s.skipDocuments()
	case s.take("<<<"):
		s.target()
	case s.take("<<-"), s.take("<<"):
		s.delimiters = append(s.delimiters, s.target())
	case s.take("&>"), s.take(">&"), s.take("<&"), s.take(">"), s.take("<"):
		s.target()
	case s.take("||"):
		s.end(false)
	case s.take("|&"), s.take("|"):
		s.end(true)
	case strings.IndexByte(";&()`", c) >= 0:
		s.rest = s.rest[1:]
		s.end(false)
	default:
		word := s.word()
		isDescriptor := len(word) == 1 && word[0] >= '0' && word[0] <= '9' && strings.HasPrefix(s.rest, ">")
		if !isDescriptor {
			s.current.words = append(s.current.words, word)
		}
	}
}

func (s *splitter) take(prefix string) (ok bool) {
	s.rest, ok = strings.CutPrefix(s.rest, prefix)
	return ok
}

func (s *splitter) end(piped bool) {
	if len(s.current.words) > 0 {
		s.commands = append(s.commands, s.current)
	}
	s.current = command{piped: piped}
}

// target reads the word after a redirection.
func (s *splitter) target() string {
	s.rest = strings.TrimLeft(s.rest, " \t>")
	return s.word()
}

func (s *splitter) word() string {
	var word strings.Builder
	var quote byte
	i := 0
	for ; i < len(s.rest); i++ {
		switch c := s.rest[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(s.rest) && strings.IndexByte(" \"'\\;&|()<>`$", s.rest[i+1]) >= 0:
			i++
			word.WriteByte(s.rest[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word.WriteByte(c)
		case c == '"' || c == '\'':
			quote = c
		case strings.IndexByte(" \t\r\n;&|()<>`", c) >= 0:
			s.rest = s.rest[i:]
			return word.String()
		default:
			word.WriteByte(c)
		}
	}
	s.rest = ""
	return word.String()
}

func (s *splitter) skipDocuments() {
	for _, delimiter := range s.delimiters {
		for s.rest != "" {
			var line string
			line, s.rest, _ = strings.Cut(s.rest, "\n")
			if strings.TrimSpace(line) == delimiter {
				break
			}
		}
	}
	s.delimiters = nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
