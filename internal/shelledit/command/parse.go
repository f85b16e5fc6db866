package command

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mindlog/mindlog/internal/paths"
)

// Past these bounds a command is not read, and may write anything.
const (
	maxLength  = 1 << 20
	maxNesting = 4
	maxOpeners = 20_000 // the parser recurses on each, without a bound of its own
	maxTargets = 500

	maxScripts    = 8
	maxScriptSize = 64 << 10
)

// unknown stands for any part of a word that only the shell can expand.
const unknown = "\x00"

type reader struct {
	*Effects
	dir     string
	nesting int
}

// Read finds the effects of a command that starts in the real folder dir.
func Read(text, dir string) *Effects {
	r := reader{Effects: &Effects{}, dir: dir}
	if r.script(text); text == "" { // the host has not said
		r.opaque()
	}
	return r.Effects
}

func (r *reader) script(text string) {
	openers := strings.Count(text, "(") + strings.Count(text, "{")
	if len(text) > maxLength || openers > maxOpeners || r.nesting > maxNesting {
		r.opaque(text)
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		r.opaque(text)
		return
	}
	syntax.Walk(file, r.visit)
}

func (r *reader) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Subshell:
		r.subshell(node.Stmts)
		return false
	case *syntax.CmdSubst:
		r.subshell(node.Stmts)
		return false
	case *syntax.Stmt:
		r.statement(node)
	}
	return true
}

func (r *reader) subshell(statements []*syntax.Stmt) {
	inner := *r
	for _, statement := range statements {
		syntax.Walk(statement, inner.visit)
	}
}

func (r *reader) statement(statement *syntax.Stmt) {
	var input string
	for _, redirect := range statement.Redirs {
		switch to := literal(redirect.Word); redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input += literal(redirect.Hdoc)
		case syntax.RdrIn, syntax.DplIn, syntax.WordHdoc:
		default:
			isDescriptor := redirect.Op == syntax.DplOut && strings.Trim(to, "0123456789-") == ""
			if !isDescriptor {
				r.write(to)
			}
		}
	}
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return
	}
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		words[i] = literal(arg)
	}
	unread := len(r.unread)
	if r.program(words); len(r.unread) > unread {
		r.unread += input
	}
}

// literal is a word without its quotes.
func literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return literalParts(word.Parts, false)
}

func literalParts(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			if part.Dollar {
				text.WriteString(unknown)
			}
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literalParts(part.Parts, true))
		default:
			text.WriteString(unknown)
		}
	}
	return text.String()
}

func unescape(text string, quoted bool) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) {
			switch next := text[i+1]; {
			case strings.IndexByte("\"\\$`", next) >= 0, !quoted && strings.IndexByte(" '()[]&;<>|*?!#", next) >= 0:
				i++
			}
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

func (r *reader) opaque(words ...string) {
	r.Reach = Anything
	r.unread += strings.Join(words, " ") + "\n"
}

// resolve turns a word into a target, unless the shell would have to expand it.
// A backslash may be a Windows separator, which this reader does not follow.
func (r *reader) resolve(word string) (Target, bool) {
	if word == "" || strings.ContainsAny(word, unknown+`{\`) || strings.Contains(word, "**") {
		return Target{}, false
	}
	if rest, ok := strings.CutPrefix(word, "~"); ok {
		home, err := os.UserHomeDir()
		if err != nil || rest != "" && rest[0] != '/' {
			return Target{}, false
		}
		word = home + rest
	}
	if filepath.IsAbs(word) {
		return Target{Path: paths.Real(word)}, true
	}
	if paths.Foreign(word) {
		return Target{}, false
	}
	tail := path.Clean(word)
	for strings.HasPrefix(tail, "../") {
		tail = tail[len("../"):]
	}
	return Target{Path: paths.Real(filepath.Join(r.dir, word)), tail: tail}, true
}

func (r *reader) write(words ...string) {
	for _, word := range words {
		if strings.HasPrefix(word, "/dev/") {
			continue
		}
		target, ok := r.resolve(word)
		if !ok || target.tail == "." || target.tail == ".." || len(r.Targets) >= maxTargets {
			r.opaque(word)
			continue
		}
		r.Targets = append(r.Targets, target)
	}
}

// enter follows a change of folder.
func (r *reader) enter(word string) {
	if target, ok := r.resolve(word); ok && word != "-" {
		r.dir = target.Path
		r.Dirs = append(r.Dirs, r.dir)
	}
}
