package shell

import "strings"

// word reads one word, and adds the commands that are substituted into it to c.
// A backslash stays unless it escapes something, since it may be a Windows separator.
func (p *parser) word(c *Command) Word {
	word := Word{Span: Span{Start: p.at}}
	var text strings.Builder
	for !p.endsWord(word.Start) {
		start := p.at
		switch {
		case p.skipPlain():
			text.WriteString(p.text[start:p.at])
		case p.take("\\\n"), p.take("\\\r\n"):
		case p.escapes(" \"'\\$`()[]&;<>|*?!#"):
			text.WriteByte(p.text[p.at-1])
		case p.take("'"):
			text.WriteString(p.until("'"))
		case p.take(`"`):
			text.WriteString(p.interpolate(c, &word, `""`))
		case p.take("$'"):
			word.Dynamic = true
			text.WriteString(p.interpolate(&Command{}, &word, "''"))
		case p.expansion(c), p.brackets(c, word.Start):
			word.Dynamic = true
			text.WriteString(p.text[start:p.at])
		default:
			text.WriteByte(p.text[p.at])
			p.at++
		}
	}
	return p.endWord(word, &text)
}

func (p *parser) endWord(word Word, text *strings.Builder) Word {
	word.End = p.at
	word.Text = text.String()
	return word
}

func (p *parser) endsWord(start int) bool {
	if p.startsWith("()") { // a function's name has ended, unless this is an empty array
		return p.at > start && p.text[p.at-1] != '='
	}
	return p.endsCommand() || p.startsWith(" ", "\t", "\r", "<", ">") && !p.startsWith("<(", ">(")
}

// brackets reads a process substitution, an array or an extended glob, in the word that began at start.
func (p *parser) brackets(c *Command, start int) bool {
	switch {
	case p.takeAny("<(", ">(") != "":
		p.substitute(c, ")")
	case p.at > start && strings.IndexByte("=@!*+?", p.text[p.at-1]) >= 0 && p.take("("):
		p.wordsUntil(c, ")")
	case p.take("("):
		p.broken = true
		p.substitute(c, ")")
	default:
		return false
	}
	return true
}

// expansion reads a variable's sign, a calculation or a substituted command.
func (p *parser) expansion(c *Command) bool {
	switch {
	case p.startsWith("$(("):
		p.take("$(")
		p.interpolate(c, &Word{}, "()")
	case p.take("$("):
		p.substitute(c, ")")
	case p.take("${"):
		p.interpolate(c, &Word{}, "{}")
	case !p.inBackticks && p.take("`"):
		p.substitute(c, "`")
	case p.startsWith("$") && p.at+1 < len(p.text) && (isInName(p.text[p.at+1]) || strings.IndexByte("@*#?$!-", p.text[p.at+1]) >= 0):
		p.at += 2
	default:
		return false
	}
	return true
}

func (p *parser) substitute(c *Command, closer string) {
	outer := p.inBackticks
	p.inBackticks = closer == "`"
	c.Substitutions = append(c.Substitutions, &Command{Subshell: true, Body: p.list(closer)})
	p.inBackticks = outer
}

// interpolate reads text in which only expansions and escapes are special. It ends
// after the second of a pair of marks, or without a pair at the end of the text.
func (p *parser) interpolate(c *Command, word *Word, pair string) string {
	defer p.descend()()

	var text strings.Builder
	for open := 1; !p.done(); {
		start := p.at
		switch {
		case p.skipPlain():
			text.WriteString(p.text[start:p.at])
		case p.take("\\\n"):
		case p.escapes("\\$`" + pair):
			text.WriteByte(p.text[p.at-1])
		case pair != "''" && p.expansion(c):
			word.Dynamic = true
			text.WriteString(p.text[start:p.at])
		default:
			next := p.text[p.at]
			p.at++
			switch strings.LastIndexByte(pair, next) {
			case 0:
				open++
			case 1:
				open--
			}
			if open == 0 {
				return text.String()
			}
			text.WriteByte(next)
		}
	}
	p.broken = p.broken || pair != ""
	return text.String()
}

// escapes takes a backslash together with one of the given characters.
func (p *parser) escapes(characters string) bool {
	found := p.startsWith(`\`) && p.at+1 < len(p.text) && strings.IndexByte(characters, p.text[p.at+1]) >= 0
	if found {
		p.at += 2
	}
	return found
}

// until reads up to and including a mark, and returns what came before it.
func (p *parser) until(mark string) string {
	text, rest, found := strings.Cut(p.text[p.at:], mark)
	p.at = len(p.text) - len(rest)
	p.broken = p.broken || !found
	return text
}

// skipBlanks passes over blanks, continued lines and a comment.
func (p *parser) skipBlanks() {
	for p.takeAny(" ", "\t", "\r", "\\\n", "\\\r\n") != "" {
		continue
	}
	if p.startsWith("#") {
		comment, _, _ := strings.Cut(p.text[p.at:], "\n")
		p.at += len(comment)
	}
}

func (p *parser) done() bool { return p.at == len(p.text) }

func (p *parser) endsCommand() bool {
	return p.done() || strings.IndexByte("\n;&|)", p.text[p.at]) >= 0 || p.inBackticks && p.text[p.at] == '`'
}

func (p *parser) startsWith(prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(p.text[p.at:], prefix) {
			return true
		}
	}
	return false
}

func (p *parser) take(prefix string) bool { return p.takeAny(prefix) != "" }

// takeAny takes the first of the prefixes that the text goes on with.
func (p *parser) takeAny(prefixes ...string) string {
	for _, prefix := range prefixes {
		if p.startsWith(prefix) {
			p.at += len(prefix)
			return prefix
		}
	}
	return ""
}

// keyword takes one of the words, unless it only begins a longer one.
func (p *parser) keyword(words ...string) bool {
	start := p.at
	if p.takeAny(words...) != "" && (p.endsCommand() || p.startsWith(" ", "\t", "\r", "<", ">", "(")) {
		return true
	}
	p.at = start
	return false
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && isInName(name[0]) && !strings.ContainsAny(name, "-/ ")
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isInName(c byte) bool { return c == '_' || isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' }

// Quote spells a text as one word of a POSIX shell.
func Quote(text string) string {
	isSpecial := func(r rune) bool { return r >= 0x80 || !isInName(byte(r)) && !strings.ContainsRune("/.-=:@+,", r) }
	if text != "" && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// skipPlain passes a run of letters, which are most of a script and never syntax.
func (p *parser) skipPlain() bool {
	start := p.at
	for !p.done() && 'a' <= p.text[p.at]|0x20 && p.text[p.at]|0x20 <= 'z' {
		p.at++
	}
	return p.at > start
}
