package shell

import (
	"slices"
	"strings"
)

const (
	// maxDepth bounds brackets and substitutions within each other.
	maxDepth = 64
	// MaxNesting is how far to follow a shell that starts a shell.
	MaxNesting = 4
)

// closers are the words that end each compound command.
var closers = [...][2]string{
	{"{", "}"}, {"if", "fi"}, {"while", "done"}, {"until", "done"}, {"for", "done"}, {"select", "done"}, {"case", "esac"},
}

// Parse reads a command line of a POSIX shell or of PowerShell. One that is cut
// short or malformed is read as far as it can be, and is not whole.
//
// The parser is our own because the log is full of such lines, and because the
// hook links it.
func Parse(text string) (commands []*Command, whole bool) {
	p := parser{text: text}
	commands = p.list("")
	if isPowerShell(text, commands) {
		p = parser{text: text}
		commands = p.statements("")
	}
	return commands, !p.broken && len(p.documents) == 0
}

type parser struct {
	text   string
	at     int
	depth  int
	broken bool
	// inBackticks means that the next backtick ends a substitution.
	inBackticks bool
	// documents are the here-documents whose bodies follow the current line.
	documents []document
}

// list reads commands up to and including the closer.
func (p *parser) list(closer string) []*Command {
	defer p.descend()()

	var list []*Command
	last := &Command{}
	for {
		p.skipBlanks()
		switch {
		case p.done():
			p.broken = p.broken || closer != ""
			return list
		case closer == ")" && p.take(")"), closer == "`" && p.take("`"), closer != "" && p.keyword(closer):
			return list
		case p.take("\n"):
			p.readDocuments()
		case closer == "esac" && p.takeAny(";;&", ";;", ";&") != "":
			p.skipPattern()
		case p.take(";"):
		case p.take(")"), p.inBackticks && p.take("`"):
			p.broken = true
		case p.keyword("then", "elif", "else", "do", "!"):
		case p.startsWith("|", "&") && !p.startsWith("&>"):
			last.Then = strings.Replace(p.takeAny("&&", "||", "|&", "|", "&"), "|&", "|", 1)
		default:
			last = p.command(last.Then == "|")
			list = append(list, last)
		}
	}
}

// descend counts a level until its result is called, and gives up past maxDepth.
func (p *parser) descend() func() {
	p.depth++
	if p.depth > maxDepth {
		p.broken = true
		p.at = len(p.text)
	}
	return func() { p.depth-- }
}

func (p *parser) command(piped bool) *Command {
	c := &Command{Piped: piped}
	p.compound(c)

	for {
		p.skipBlanks()
		if p.redirect(c) {
			continue
		}
		if p.endsCommand() || len(c.Body) > 0 {
			return c
		}

		word := p.word(c)
		switch {
		case len(c.Words) == 0 && isAssignment(p.text[word.Start:word.End]):
			word.Start += strings.IndexByte(p.text[word.Start:], '=') + 1
			c.Assignments = append(c.Assignments, word)
		case len(c.Words) == 0 && p.takeAny("()", " ()") != "":
			return c // a function's body follows as a command of its own
		default:
			c.Words = append(c.Words, word)
		}
	}
}

// compound reads a group, a condition, a loop or a test, if one begins here.
func (p *parser) compound(c *Command) {
	if p.startsWith("time (", "time {", "time for ") {
		p.take("time ")
	}
	if p.keyword("function") {
		p.skipBlanks()
		p.word(c)
		p.takeAny("()", " ()")
		p.skipBlanks()
	}

	switch {
	case p.startsWith("(("):
		p.take("(")
		p.interpolate(c, &Word{}, "()")
		return
	case p.take("("):
		c.Subshell = true
		c.Body = p.list(")")
		return
	case p.keyword("[["):
		c.Words = append([]Word{{Text: "[["}}, p.wordsUntil(c, "]]")...)
		return
	}

	i := slices.IndexFunc(closers[:], func(pair [2]string) bool { return p.keyword(pair[0]) })
	if i < 0 {
		return
	}
	switch closers[i][0] {
	case "for", "select":
		header := p.wordsUntil(c, "do")
		c.Items = header[min(len(header), 2):] // after the variable and "in"
	case "case":
		p.wordsUntil(c, "in")
		p.skipPattern()
	}
	c.Body = p.list(closers[i][1])
}

// wordsUntil reads words up to and including the closer, and passes over operators.
func (p *parser) wordsUntil(c *Command, closer string) []Word {
	defer p.descend()()

	var words []Word
	for p.skipBlanks(); !p.done(); p.skipBlanks() {
		switch {
		case closer == ")" && p.take(")"), p.keyword(closer):
			return words
		case p.endsCommand(), p.startsWith("(", "<", ">"):
			p.at++
		default:
			words = append(words, p.word(c))
		}
	}
	p.broken = true
	return words
}

// skipPattern passes over the "a|b)" that opens an arm of a case.
func (p *parser) skipPattern() {
	for p.skipBlanks(); p.take("\n"); p.skipBlanks() {
		p.readDocuments()
	}
	if !p.startsWith("esac") {
		p.wordsUntil(&Command{}, ")")
	}
}

// redirect reads a redirection, if one begins here.
func (p *parser) redirect(c *Command) bool {
	start := p.at
	if !p.done() && isDigit(p.text[p.at]) {
		p.at++
	}
	operator := p.takeAny("<<<", "<<-", "<<", "<&", "<>", "<(", "<", "&>>", "&>", ">>", ">&", ">|", ">(", ">")
	if operator == "" || strings.HasSuffix(operator, "(") {
		p.at = start
		return false
	}

	p.skipBlanks()
	p.broken = p.broken || p.endsCommand()
	redirect := &Redirect{Stream: ToFile, Word: p.word(c)}
	switch operator {
	case "<&", ">&":
		if strings.Trim(redirect.Text, "0123456789-") == "" {
			return true
		}
	case "<":
		redirect.Stream = FromFile
	case "<<<":
		redirect.Stream = FromText
	case "<<", "<<-":
		redirect.Stream = FromText
		p.documents = append(p.documents, document{c, redirect, operator == "<<-"})
	}
	c.Redirects = append(c.Redirects, redirect)
	return true
}

// document is a here-document. Its redirection holds the delimiter until the body is read.
type document struct {
	command  *Command
	redirect *Redirect
	indented bool
}

func (p *parser) readDocuments() {
	for _, d := range p.documents {
		delimiter := p.text[d.redirect.Start:d.redirect.End]
		body := p.documentBody(strings.TrimPrefix(d.redirect.Text, `\`), d.indented)
		if !strings.ContainsAny(delimiter, `'"\`) {
			inner := parser{text: p.text[:body.End], at: body.Start, depth: p.depth}
			inner.interpolate(d.command, &body, "")
		}
		d.redirect.Word = body
	}
	p.documents = nil
}

func (p *parser) documentBody(delimiter string, indented bool) Word {
	body := Span{p.at, p.at}
	ended := false
	for line := range strings.Lines(p.text[p.at:]) {
		start := p.at
		p.at += len(line)
		line = strings.TrimRight(line, "\r\n")
		ended = line == delimiter || indented && strings.TrimLeft(line, "\t") == delimiter
		if ended {
			break
		}
		body.End = start + len(line)
	}
	p.broken = p.broken || !ended
	return Word{Text: p.text[body.Start:body.End], Span: body}
}
