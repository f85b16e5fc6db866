package withhold

import "strings"

const maxPath = 300

// sections replaces the lines that a text attributes to a private file: the body
// of a diff, and, in a program's output, a search's matches and what follows a
// heading with the file's name.
func sections(text string, private func(string) bool, marker string, isOutput bool) string {
	var (
		result strings.Builder
		copied int
		at     int
		// belongs tells the lines of the private section that is open, if one is.
		belongs func(line string) bool
	)
	for whole := range strings.Lines(text) {
		line := strings.TrimRight(whole, "\r\n")
		keep := len(line)
		path, body := heading(line)
		switch {
		case body != nil:
			if path != "/dev/null" {
				belongs = nil
			}
			if private(path) {
				belongs = body
			}
		case belongs != nil && belongs(line):
			keep = 0
		default:
			belongs = nil
			if isOutput {
				keep = matchPrefix(line, private)
				if keep == len(line) && isBarePath(line) && private(line) {
					belongs = numbered
				}
			}
		}
		if keep < len(line) {
			result.WriteString(text[copied : at+keep])
			result.WriteString(marker)
			copied = at + len(line)
		}
		at += len(whole)
	}
	if copied == 0 {
		return text
	}
	return result.String() + text[copied:]
}

// heading reads a line that announces a file, and returns what tells the lines
// of that file from those after it.
func heading(line string) (path string, body func(string) bool) {
	if len(line) < 5 || !strings.ContainsAny(line[:1], "+-*=") {
		return "", nil
	}
	for _, prefix := range []string{"+++ ", "--- ", "*** Add File: ", "*** Update File: ", "*** Delete File: "} {
		if rest, ok := strings.CutPrefix(line, prefix); ok && !strings.HasSuffix(rest, " ---") {
			path, _, _ = strings.Cut(strings.Trim(rest, `"`), "\t")
			if strings.HasPrefix(path, "a/") || strings.HasPrefix(path, "b/") {
				path = path[2:]
			}
			return path, inDiff
		}
	}
	for _, frame := range [][2]string{{"==> ", " <=="}, {"=== ", " ==="}, {"--- ", " ---"}} {
		if strings.HasPrefix(line, frame[0]) && strings.HasSuffix(line[len(frame[0]):], frame[1]) {
			return line[len(frame[0]) : len(line)-len(frame[1])], func(string) bool { return true }
		}
	}
	return "", nil
}

// inDiff includes the marker's own bracket, so that a second pass reads on.
func inDiff(line string) bool { return line == "" || strings.ContainsAny(line[:1], ` +-@\[`) }

func numbered(line string) bool {
	rest := strings.TrimLeft(line, "0123456789")
	return line == "--" || len(rest) < len(line) && rest != "" && (rest[0] == ':' || rest[0] == '-') ||
		strings.HasPrefix(line, "L") && strings.Contains(line, ": ")
}

func isBarePath(line string) bool {
	return line != "" && len(line) <= maxPath && strings.IndexByte(line, ' ') < 0 && strings.IndexByte(line, '\t') < 0
}

// matchPrefix returns the length of the "path:" or "path-12-" with which a
// search tool prints a line of a private file, or else the line's length.
func matchPrefix(line string, private func(string) bool) int {
	start := 0
	for i := 0; i < len(line) && i < maxPath; i++ {
		switch line[i] {
		case ' ', '\t', '(', '"', '=':
			return len(line)
		case ':':
			if private(line[start:i]) {
				return i + 1
			}
			// git grep puts a revision before the path. A drive letter is part of it.
			if i > 1 {
				start = i + 1
			}
		case '-':
			if isContext(line[i+1:]) && private(line[start:i]) {
				return i + 1
			}
		}
	}
	return len(line)
}

// isContext tells the "-" after the path of a context line from one in a name.
func isContext(rest string) bool {
	after := strings.TrimLeft(rest, "0123456789")
	return len(after) < len(rest) && strings.HasPrefix(after, "-") || strings.ContainsAny(rest, "= ")
}
