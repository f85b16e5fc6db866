package withhold

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Past these limits a command is not taken apart, and is judged as a whole.
const (
	maxCommand    = 64 << 10
	maxStatements = 200
	maxDepth      = 3
)

func parse(text string, depth int) (*syntax.File, bool) {
	if len(text) > maxCommand || depth > maxDepth || strings.Count(text, "(")-strings.Count(text, ")") > maxStatements {
		return nil, false
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, false
	}
	statements := 0
	syntax.Walk(script, func(node syntax.Node) bool {
		if _, ok := node.(*syntax.Stmt); ok {
			statements++
		}
		return true
	})
	return script, statements <= maxStatements
}

// command returns a shell command without what it writes into private files,
// and whether its output may show one.
func command(text string, private func(string) bool, marker string, depth int) (kept string, shown bool) {
	if !mentions(text, private) && !strings.Contains(text, marker) {
		return text, false
	}
	script, ok := parse(text, depth)
	if !ok {
		// Also another shell's language, or a command that was cut short.
		if mayWrite(text) || strings.Contains(text, ">") || strings.Contains(text, "tee ") || strings.Contains(text, " -i") {
			return marker, true
		}
		return text, true
	}
	r := reading{text: text, private: private, marker: marker, depth: depth}
	r.statements(script.Stmts, false)
	slices.SortFunc(r.hidden, func(a, b stretch) int { return a.start - b.start })
	var result strings.Builder
	copied := 0
	for _, hidden := range r.hidden {
		if hidden.start >= copied {
			result.WriteString(text[copied:hidden.start] + marker)
		}
		copied = max(copied, hidden.end)
	}
	return result.String() + text[copied:], r.shown || r.loaded && r.printsVariables
}

// mentions is the quick test that spares nearly every command the parser.
func mentions(text string, private func(string) bool) bool {
	isSeparator := func(r rune) bool { return r <= ' ' || r < 0x7f && strings.ContainsRune("\"'`;|&<>(),=:", r) }
	var dir, previous string
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		if len(word) > maxPath {
			continue
		}
		if private(word) || strings.Contains(word, "*") && private(unglob(word)) || dir != "" && private(dir+word) {
			return true
		}
		if previous == "cd" {
			dir = word + "/"
		}
		previous = word
	}
	return quotesPath(text, private) // which may hold spaces
}

// unglob turns a pattern into one of the names that it stands for.
func unglob(word string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(word, ".*"), "*"), "*", "x")
}

// quotesPath reports whether a program's source has a private path as a string.
func quotesPath(source string, private func(string) bool) bool {
	for _, mark := range []string{`"`, `'`} {
		first := true
		for part := range strings.SplitSeq(source, mark) {
			if !first && len(part) <= maxPath && private(strings.TrimSuffix(part, `\`)) {
				return true
			}
			first = false
		}
	}
	return false
}

func mayWrite(source string) bool {
	source = strings.ToLower(source)
	return slices.ContainsFunc([]string{"write", "append", "-content", "out-file", "set_key", "file="},
		func(word string) bool { return strings.Contains(source, word) })
}

type stretch struct{ start, end int }

// A reading gathers what a script does with private files.
type reading struct {
	text    string
	private func(string) bool
	marker  string
	dir     string
	// depth counts the shells that this script is handed through.
	depth int

	hidden []stretch
	// shown means that a file may be printed, and loaded that one is read into
	// variables.
	shown, loaded, printsVariables bool
}

// statements reads a list of commands. Captured ones print into a variable or an
// argument rather than into the output.
func (r *reading) statements(list []*syntax.Stmt, captured bool) {
	for _, top := range list {
		syntax.Walk(top, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.CmdSubst:
				r.statements(node.Stmts, true)
				return false
			case *syntax.BinaryCmd:
				if node.Op == syntax.Pipe && r.writes(node.Y) {
					r.hideData(node.X)
					r.shown = true
				}
			case *syntax.Stmt:
				if r.writes(node) {
					r.hideData(node)
				}
				if r.reads(node) {
					r.shown, r.loaded = r.shown || !captured, true
				}
			}
			return true
		})
	}
}

func (r *reading) isPrivate(word string) bool {
	if word == "" || word[0] == '-' || len(word) > maxPath {
		return false
	}
	// Also the file of "git show HEAD:.env" and of "dd if=.env".
	names := []string{word, unglob(word), word[strings.LastIndexAny(word, ":=")+1:]}
	if r.dir != "" && !path.IsAbs(word) {
		names = append(names, path.Join(r.dir, word))
	}
	return slices.ContainsFunc(names, r.private)
}

// literal is a word as typed, less its quotes.
func (r *reading) literal(word *syntax.Word) string {
	typed := r.source(word)
	return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(typed, `"`, ""), "'", ""), `\ `, " ")
}

func (r *reading) span(node syntax.Node) stretch {
	start := min(int(node.Pos().Offset()), len(r.text))
	return stretch{start, max(start, min(int(node.End().Offset()), len(r.text)))}
}

func (r *reading) source(node syntax.Node) string {
	span := r.span(node)
	return r.text[span.start:span.end]
}

// hideData hides the words and here-documents of a statement, and keeps its
// programs, options and the private file's name.
func (r *reading) hideData(statement *syntax.Stmt) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			for i, word := range node.Args {
				typed := r.literal(word)
				isOption := len(typed) <= 3 && strings.HasPrefix(typed, "-")
				isFile := r.isPrivate(typed) && !strings.ContainsAny(typed, "= \n")
				if i > 0 && !isOption && !isFile {
					r.hidden = append(r.hidden, r.span(word))
				}
			}
		case *syntax.WordIter:
			for _, word := range node.Items {
				r.hidden = append(r.hidden, r.span(word))
			}
		case *syntax.Redirect:
			if node.Op == syntax.WordHdoc {
				r.hidden = append(r.hidden, r.span(node.Word))
			} else if node.Hdoc != nil {
				r.hidden = append(r.hidden, r.hereDocument(node))
			}
		}
		return true
	})
}

// hereDocument is the body alone, without the line that ends it.
func (r *reading) hereDocument(redirect *syntax.Redirect) stretch {
	span, body := r.span(redirect.Hdoc), r.source(redirect.Hdoc)
	last := strings.LastIndexByte(body, '\n')
	if rest := strings.TrimSpace(body[last+1:]); last >= 0 && (rest == "" || rest == r.literal(redirect.Word)) {
		span.end = span.start + last
	}
	return span
}
