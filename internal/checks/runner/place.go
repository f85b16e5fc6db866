package runner

import (
	"strings"

	"github.com/mindlog/mindlog/internal/text"
)

// byPlace recognises a message about a place in a file: "a.c:3:7: error: ...",
// "a.ts(3,7): error TS2322: ..." or "a.go:3:7: undefined: x".
func byPlace(line string, indented bool) Reading {
	file, message, column, ok := cutPlace(line)
	if !ok {
		if text.ContainsAny(line, ": command not found", ": No such file or directory", ": Permission denied", ": undefined reference to ") {
			return sure(Error)
		}
		return Reading{}
	}
	isGo := hasSuffix(file, ".go")
	switch {
	case hasPrefix(message, "warning", "note:", "remark:", "info:"):
		return Reading{}
	case indented && isGo:
		if hasSuffix(file, "_test.go") && !column && !hasPrefix(message, "+0x") {
			return sure(Error)
		}
		return Reading{}
	case hasPrefix(message, "error TS", "error CS"), column && hasPrefix(message, "error:", "fatal error:"):
		return sure(Diagnostic)
	case hasPrefix(message, "error:", "error[", "Error - ") && !isGo: // javac, mypy and pyright give no column
		return loose(Diagnostic)
	case isGo && column && !isOptimiserNote(message), isGo && hasSuffix(message, ")") && isLinterName(message):
		return loose(Diagnostic)
	case hasSuffix(file, ".py", ".pyi") && column && isRuleCode(firstWord(message)):
		return loose(Diagnostic)
	case hasSuffix(file, ".py") && hasSuffix(message, "Error"), hasPrefix(message, "lint/"):
		return sure(Error)
	default:
		return Reading{}
	}
}

func cutPlace(line string) (file, message string, column, ok bool) {
	from := 0
	if len(line) > 3 && line[1] == ':' && (line[2] == '\\' || line[2] == '/') { // a Windows drive
		from = 2
	}
	i := from + strings.IndexByte(line[from:], ':')
	if i <= from {
		return "", "", false, false
	}
	file, rest := line[:i], line[i+1:]
	if open := strings.LastIndexByte(file, '('); open > 0 && hasSuffix(file, ")") && isDigit(file[open+1]) {
		return file[:open], strings.TrimSpace(rest), true, true
	}
	if _, rest, ok = number(rest); !ok || !strings.Contains(file, ".") {
		return "", "", false, false
	}
	if len(rest) > 1 && rest[0] == ':' && isDigit(rest[1]) {
		_, rest, _ = number(rest[1:])
		column = true
	}
	// A search prints the matching line straight after the colon. A compiler leaves one space.
	message, ok = cutPrefix(rest, ": ", " - ", " ")
	if rest == ":" {
		return file, "", column, !column
	}
	ok = ok && message != "" && message[0] != ' ' && message[0] != '\t'
	return file, message, column, ok && (!strings.Contains(file, " ") || hasPrefix(message, "error"))
}

// isOptimiserNote recognises what `go build -gcflags=-m` prints.
func isOptimiserNote(message string) bool {
	return hasPrefix(message, "can inline", "cannot inline", "inlining call", "leaking param", "moved to heap", "Found Is") ||
		text.ContainsAny(message, "escapes to heap", "does not escape")
}

// isLinterName reports whether a message ends as golangci-lint's do, in " (errcheck)".
func isLinterName(message string) bool {
	i := strings.LastIndex(message, " (")
	return i > 0 && len(message)-i > 5 && strings.Trim(message[i+2:len(message)-1], "abcdefghijklmnopqrstuvwxyz") == ""
}

// isRuleCode recognises "F401" and "C0114:".
func isRuleCode(word string) bool {
	digits := strings.TrimLeft(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	_, rest, ok := number(digits)
	return ok && digits != word && (rest == "" || rest == ":")
}
