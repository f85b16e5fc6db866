package shell

import (
	"slices"
	"strings"
)

// isPowerShell tells the language from a text and from what it gave when read as
// a POSIX shell's. Hosts do not say: on Windows a tool named Bash may run either.
func isPowerShell(text string, commands []*Command) bool {
	for c := range All(commands...) {
		if len(c.Words) == 0 {
			continue
		}
		first := text[c.Words[0].Start:c.Words[0].End]
		isVariable := strings.HasPrefix(first, "$") && !strings.Contains(first, "{")
		switch {
		case isCmdlet(strings.TrimPrefix(first, "{")), strings.HasPrefix(first, "@'"), strings.HasPrefix(first, `@"`), strings.Contains(first, "]::"):
			return true
		case isVariable && (strings.Contains(first, "=") || len(c.Words) > 1 && among("= +=", c.Words[1].Text)):
			return true
		case len(c.Words) == 1 && strings.IndexAny(first, `'"`) == 0 && (strings.Contains(first, "=") || !strings.ContainsAny(first, "/$")):
			return true // a bare string is printed
		case slices.ContainsFunc(slices.Concat(c.Words, c.Redirected(ToFile)), usesPowerShellVariable) && !c.Call().Has(Shell):
			return true
		}
	}
	return false
}

func usesPowerShellVariable(word Word) bool {
	return word.Dynamic && (word.Text == "$null" || strings.Contains(strings.ToLower(word.Text), "$env:"))
}

// statements is list, for PowerShell.
func (p *parser) statements(closer string) []*Command {
	defer p.descend()()

	var list []*Command
	last := &Command{}
	for {
		p.skipSpace()
		switch {
		case p.done():
			p.broken = p.broken || closer != ""
			return list
		case closer != "" && p.take(closer):
			return list
		case p.takeAny("\n", ";") != "":
		case p.takeAny(")", "}") != "":
			p.broken = true
		case p.startsWith("|", "&&"):
			last.Then = p.takeAny("&&", "||", "|")
		default:
			last = p.statement(last.Then == "|")
			list = append(list, last)
		}
	}
}

func (p *parser) statement(piped bool) *Command {
	c := &Command{Piped: piped, PowerShell: true}
	if p.assignment(c) {
		return c
	}
	// An expression prints its value.
	if p.takeAny("&", ". ") == "" && !p.done() && strings.IndexByte(`'"$@([-!0123456789`, p.text[p.at]) >= 0 {
		c.Words = []Word{{Text: "write-output", Span: Span{p.at, p.at}}}
	}

	for p.skipSpace(); !p.endsStatement(); p.skipSpace() {
		if p.output(c) {
			continue
		}
		word := p.argument(c)
		if len(c.Words) == 0 {
			word.Text = cmdletOf(word.Text)
		}
		c.Words = append(c.Words, word)
	}
	return c
}

// assignment reads "$name = PIPELINE", if one begins here.
func (p *parser) assignment(c *Command) bool {
	if !p.startsWith("$") {
		return false
	}
	rest := strings.TrimLeftFunc(p.text[p.at+1:], func(r rune) bool { return r == ':' || r < 0x80 && isInName(byte(r)) })
	value, found := strings.CutPrefix(strings.TrimLeft(rest, " +"), "=")
	if !found {
		return false
	}
	defer p.descend()()

	name := p.text[min(p.at+1, len(p.text)-len(rest)) : len(p.text)-len(rest)]
	p.at = max(p.at, len(p.text)-len(value))
	p.skipSpace()
	start := p.at
	pipeline := []*Command{p.statement(false)}
	for !p.startsWith("||") && p.take("|") {
		p.skipSpace()
		pipeline = append(pipeline, p.statement(true))
	}

	typed := strings.TrimSpace(p.text[start:p.at])
	c.Assignments = []Word{{Text: name + "=" + strings.Trim(typed, `'"`), Span: Span{start, start + len(typed)}}}
	c.Substitutions = []*Command{{Body: pipeline}}
	return true
}

// output reads a redirection, if one begins here.
func (p *parser) output(c *Command) bool {
	start := p.at
	p.takeAny("*", "1", "2", "3", "4", "5", "6")
	switch p.takeAny(">&1", ">>", ">") {
	case "":
		p.at = start
		return false
	case ">&1":
		return true
	}

	p.skipSpace()
	p.broken = p.broken || p.endsStatement()
	file := p.argument(c)
	if file.Text != "$null" {
		c.Redirects = append(c.Redirects, &Redirect{ToFile, file})
	}
	return true
}

// argument is word, for PowerShell. The commands in its brackets join the body of c.
func (p *parser) argument(c *Command) Word {
	word := Word{Span: Span{Start: p.at}}
	var text strings.Builder
	for !p.endsStatement() && !p.startsWith(" ", "\t", "\r", ">") {
		start := p.at
		switch {
		case p.take("@'"):
			text.WriteString(strings.TrimSpace(p.until("\n'@")))
		case p.take(`@"`):
			text.WriteString(strings.TrimSpace(p.until("\n\"@")))
			word.Dynamic = word.Dynamic || strings.Contains(p.text[start:p.at], "$")
		case p.take("'"):
			text.WriteString(p.until("'"))
			if p.startsWith("'") {
				text.WriteByte('\'')
			}
		case p.take(`"`):
			text.WriteString(p.expandable(c, &word))
		case p.take(","):
			text.WriteByte(',')
			p.skipSpace()
		case p.startsWith("(", "{") && p.at > word.Start && isInName(p.text[p.at-1]):
			// Unless it follows a keyword, it calls a method, which may do anything.
			p.broken = p.broken || strings.ContainsAny(text.String(), ".:")
			return p.endWord(word, &text)
		case p.nested(c):
			word.Dynamic = true
			text.WriteString(p.text[start:p.at])
		default:
			p.broken = p.broken || p.startsWith("<")
			word.Dynamic = word.Dynamic || p.startsWith("$") || p.startsWith("@") && p.at == word.Start
			text.WriteString(p.character())
		}
	}
	return p.endWord(word, &text)
}

// nested reads what is in brackets.
func (p *parser) nested(c *Command) bool {
	switch p.takeAny("${", "$(", "@(", "(", "@{", "{") {
	case "":
		return false
	case "${":
		p.until("}")
	case "@{", "{":
		c.Body = append(c.Body, p.statements("}")...)
	default:
		c.Body = append(c.Body, p.statements(")")...)
	}
	return true
}

// expandable reads the rest of a string in double quotes.
func (p *parser) expandable(c *Command, word *Word) string {
	var text strings.Builder
	for !p.done() {
		start := p.at
		word.Dynamic = word.Dynamic || p.startsWith("$")
		switch {
		case p.take(`""`):
			text.WriteByte('"')
		case p.take(`"`):
			return text.String()
		case p.startsWith("$(") && p.nested(c):
			text.WriteString(p.text[start:p.at])
		default:
			text.WriteString(p.character())
		}
	}
	p.broken = true
	return text.String()
}

// character takes one byte, and any backtick that escapes it.
func (p *parser) character() string {
	if p.startsWith("`") && p.at+1 < len(p.text) {
		p.at++
	}
	p.at++
	return p.text[p.at-1 : p.at]
}

// skipSpace is skipBlanks, for PowerShell.
func (p *parser) skipSpace() {
	for {
		switch p.takeAny(" ", "\t", "\r", "`\n", "`\r\n", "<#", "#") {
		case "":
			return
		case "<#":
			p.until("#>")
		case "#":
			comment, _, _ := strings.Cut(p.text[p.at:], "\n")
			p.at += len(comment)
		}
	}
}

func (p *parser) endsStatement() bool {
	return p.done() || strings.IndexByte("\n;|)}", p.text[p.at]) >= 0 || p.startsWith("&&")
}
