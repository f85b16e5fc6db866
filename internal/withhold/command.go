package withhold

import (
	"path"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/shell"
)

// maxCommand bounds a command that is taken apart. A longer one is judged as a whole.
const maxCommand = 64 << 10

// judgement is what a shell command does with private files.
type judgement struct {
	// kept is the command without what it writes into them.
	kept string
	// shows means that its output may show one.
	writes, shows bool
}

func command(text string, private func(string) bool, marker string, depth int) judgement {
	if !mentions(text, private) && !strings.Contains(text, marker) {
		return judgement{kept: text}
	}
	commands, whole := shell.Parse(text)
	if !whole || len(text) > maxCommand || depth > shell.MaxNesting {
		// Also another shell's language, or a command that was cut short.
		if mayWrite(text) || mayRedirect(text) {
			return judgement{kept: marker, writes: true, shows: true}
		}
		return judgement{kept: text, shows: true}
	}

	r := reading{text: text, private: private, marker: marker, depth: depth}
	r.noteDrafts(commands)
	r.commands(commands, false)
	if r.writesVariables {
		r.hidden = append(r.hidden, r.values...)
	}

	slices.SortFunc(r.hidden, func(a, b shell.Span) int { return a.Start - b.Start })
	var result strings.Builder
	copied := 0
	for _, hidden := range r.hidden {
		if hidden.Start >= copied {
			result.WriteString(text[copied:hidden.Start] + marker)
		}
		copied = max(copied, hidden.End)
	}
	return judgement{kept: result.String() + text[copied:], writes: r.wrote, shows: r.shown || r.loaded && r.printsVariables}
}

// mentions is the quick test that spares nearly every command the parser.
func mentions(text string, private func(string) bool) bool {
	isSeparator := func(r rune) bool { return r <= ' ' || r < 0x7f && strings.ContainsRune("\"'`;|&<>(){},=:", r) }
	var dir, previous string
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		if len(word) > maxPath {
			continue
		}
		if private(word) || strings.Contains(word, "*") && private(unglob(word)) || dir != "" && private(dir+word) {
			return true
		}
		if previous == "cd" || previous == "pushd" || strings.EqualFold(previous, "set-location") {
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
	return slices.ContainsFunc([]string{"write", "append", "-content", "out-file", "new-item", "tee-object", "| sc ", "| ac ", "set_key", "file="},
		func(word string) bool { return strings.Contains(source, word) })
}

func mayRedirect(script string) bool {
	return strings.Contains(script, ">") || strings.Contains(script, "tee ") || strings.Contains(script, " -i")
}

// A reading gathers what a script does with private files.
type reading struct {
	text    string
	private func(string) bool
	marker  string
	dir     string
	// depth counts the shells that this script is handed through.
	depth int

	hidden []shell.Span
	// shown means that a file may be printed, and loaded that one is read into
	// variables.
	shown, loaded, printsVariables, wrote bool
	// fed are the words that the command being read may get through its pipe.
	fed []shell.Word

	// names are the variables that hold a private file's path, and the files that become
	// one. values are what other variables are given, which writesVariables may put there.
	names           []string
	values          []shell.Span
	writesVariables bool
}

// commands reads a list of commands. Captured ones print into a variable or an
// argument rather than into the output.
func (r *reading) commands(list []*shell.Command, captured bool) {
	unhidden := 0 // where the part of the pipeline begins that is not hidden yet
	for i, c := range list {
		if !c.Piped {
			unhidden = i
		}
		r.commands(c.Substitutions, true)
		r.assign(c)
		r.fed = nil
		if c.Piped && i > 0 {
			r.fed = slices.Concat(list[i-1].Words, list[i-1].Redirected(shell.FromText))
		}

		if r.writes(c) {
			r.wrote = true
			r.hideData(list[unhidden : i+1])
			r.shown = r.shown || c.Piped
			unhidden = i + 1
		}
		if r.reads(c) {
			r.shown = r.shown || !captured
			r.loaded = true
		}
		r.commands(c.Body, captured)
	}
}

// noteDrafts takes for private the files that a script copies or moves to a private name.
func (r *reading) noteDrafts(commands []*shell.Command) {
	for c := range shell.All(commands...) {
		r.names = append(r.names, r.copiedIn(c.Call())...)
	}
}

// copiedIn lists the files that a call copies or moves to a private name.
func (r *reading) copiedIn(call shell.Call) []string {
	files := call.Files()
	if !slices.Contains(copiers, call.Name) || len(files) < 2 || !r.isPrivate(files[len(files)-1]) {
		return nil
	}
	return files[len(files)-2 : len(files)-1]
}

// assign notes the variables that a command sets.
func (r *reading) assign(c *shell.Command) {
	assignments := c.Assignments
	if slices.Contains([]string{"declare", "export", "local", "readonly"}, c.Call().Name) {
		assignments = c.Words[1:]
	}
	for _, word := range assignments {
		name, value, _ := strings.Cut(word.Text, "=")
		isPipeline := c.PowerShell && strings.Contains(value, " ") && !strings.ContainsAny(r.text[word.Start:word.Start+1], `"'`)
		switch {
		case !isPipeline && r.isPrivate(value) || c.PowerShell && strings.HasPrefix(strings.ToLower(value), "join-path") && mentions(value, r.private):
			r.names = append(r.names, "$"+name, "${"+name+"}")
		case value != "" && (!isPipeline || !r.isPrivate(value)):
			r.values = append(r.values, word.Span)
		}
	}
}

func (r *reading) isPrivate(word string) bool {
	if slices.Contains(r.names, word) {
		return true
	}
	if word == "" || word[0] == '-' || len(word) > maxPath {
		return false
	}
	// A process substitution and a list in braces stand for the files that they name.
	if strings.HasPrefix(word, "<(") || strings.Contains(word, "{") && strings.Contains(word, ",") && !strings.ContainsAny(word, " :") {
		return mentions(word, r.private)
	}

	// Also the file of "git show HEAD:.env" and of "dd if=.env".
	names := []string{word, unglob(word), word[strings.LastIndexAny(word, ":=")+1:]}
	if r.dir != "" && !paths.IsAbs(word) {
		names = append(names, path.Join(r.dir, word))
	}
	return slices.ContainsFunc(names, r.private)
}

// hideData hides the words and here-documents of commands, and keeps their
// programs, options and the private file's name.
func (r *reading) hideData(commands []*shell.Command) {
	for c := range shell.All(commands...) {
		program := len(c.Call().Wrapping)
		for _, assignment := range c.Assignments {
			r.hidden = append(r.hidden, assignment.Span)
		}
		for i, word := range c.Words {
			isProgram := i <= program && !strings.ContainsAny(word.Text, "= ")
			isOption := strings.HasPrefix(word.Text, "-") && (len(word.Text) <= 3 || c.PowerShell && !strings.ContainsAny(word.Text, ": "))
			isFile := r.isPrivate(word.Text) && !strings.ContainsAny(word.Text, "= \n")
			r.writesVariables = r.writesVariables || word.Dynamic && !isFile
			if !isProgram && !isOption && !isFile {
				r.hidden = append(r.hidden, word.Span)
			}
		}
		for _, word := range slices.Concat(c.Items, c.Redirected(shell.FromText)) {
			r.writesVariables = r.writesVariables || word.Dynamic
			if word.End > word.Start {
				r.hidden = append(r.hidden, word.Span)
			}
		}
	}
}
