package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/text"
)

// parsePlace reads FILE:LINE, FILE:LINE-END and FILE:NAME, a code host's FILE#L55-L60,
// and FILE:LINE:COLUMN with or without a closing colon, as compilers and grep print it.
func parsePlace(place string) (path string, line, end int, err error) {
	form := regexp.MustCompile(`^(.+?)(?::(\d+)(?:[-,](\d+)|:\d+)?:?|#L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?)$`)
	if match := form.FindStringSubmatch(place); match != nil {
		line, end, err = parseRange(cmp.Or(match[2], match[4]), cmp.Or(match[3], match[5]))
		if err != nil {
			return "", 0, 0, fmt.Errorf("%q: %w", place, err)
		}
		return match[1], line, end, nil
	}

	if match := regexp.MustCompile(`^(.+?):([\pL_$][\pL\d_$]*(?:(?:\.|::)[\pL\d_$]+)*)(?:\(\))?$`).FindStringSubmatch(place); match != nil {
		line, end, err = findDefinition(match[1], match[2])
		return match[1], line, end, err
	}
	path, _, _ = strings.Cut(place, ":")
	return "", 0, 0, fmt.Errorf("%q names no line; write %s:12, %[2]s:12-20 or %[2]s:FunctionName, or give --text", place, cmp.Or(path, "FILE"))
}

// parseLines reads the value of git's -L: START,END, START,+COUNT, START or ,END for the
// rest of the file on that side, and :NAME. An end of 0 is the file's.
func parseLines(path, value string) (line, end int, err error) {
	if name, ok := strings.CutPrefix(value, ":"); ok {
		return findDefinition(path, name)
	}

	first, last, _ := strings.Cut(strings.Replace(value, "-", ",", 1), ",")
	line, end, err = parseRange(cmp.Or(first, "1"), last)
	switch {
	case err != nil || value == "":
		return 0, 0, fmt.Errorf("-L %q: write 10,20 or 10,+5 or :FunctionName, counting from 1", value)
	case strings.HasPrefix(last, "+"):
		end += line - 1
	case end != 0 && end < line:
		return 0, 0, fmt.Errorf("-L %q: %d is before line %d", value, end, line)
	}
	return line, end, nil
}

func parseRange(first, last string) (line, end int, err error) {
	line, _ = strconv.Atoi(first) // what is no number stays 0
	end, _ = strconv.Atoi(last)
	if line < 1 || last != "" && end < 1 {
		return 0, 0, errors.New("lines count from 1")
	}
	return line, end, nil
}

// findDefinition gives the lines of the function or type of that name in a file.
func findDefinition(path, name string) (line, end int, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return 0, 0, fmt.Errorf("look for %s: %w", name, err)
	}
	lines := slices.Collect(strings.Lines(string(text.Decode(content))))
	start := definitionStart(lines, name)
	if start < 0 {
		return 0, 0, fmt.Errorf("%s defines no %s; give a line's number, or --text", path, name)
	}
	return start + 1, definitionEnd(lines, start) + 1, nil
}

// definitionStart goes by the shapes that most languages share. A name with its type,
// as in Cart.Total, is sought from the type's own definition on, or beside it.
func definitionStart(lines []string, qualified string) int {
	parts := strings.Split(strings.ReplaceAll(qualified, "::", "."), ".")
	name := regexp.QuoteMeta(parts[len(parts)-1])
	shapes := []string{
		`^[\w\s()]*\b(?:func|function\*?|def|fn|fun|sub|proc|class|struct|enum|trait|interface|type|module|impl)\s+(?:\([^)]*\)\s*|[\w.]+[.:])?` + name + `(?:[^\w$.]|$)`,
		`^\s*(?:[\w:<>\[\],*&?~]+\s+)*[*&]*(?:\w+::)*` + name + `\s*(?:<[^>]*>)?\([^;]*(?:\{.*|[(,)])\s*$`,
		`^\s*(?:\w+\s+)*` + name + `\s*(?::[^=]*)?=[^=]`,
	}
	statement := regexp.MustCompile(`^\s*(?:return|if|else|for|while|switch|case|new|await|throw|go|defer|yield|assert|\*)\s`)

	from := 0
	owner := ""
	if len(parts) > 1 {
		owner = parts[len(parts)-2]
		from = max(definitionStart(lines, owner), 0)
	}
	for _, shape := range shapes {
		definition := regexp.MustCompile(shape)
		defines := func(line string) bool { return definition.MatchString(line) && !statement.MatchString(line) }
		if at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, owner) && defines(line) }); at >= 0 {
			return at
		}
		if at := slices.IndexFunc(lines[from:], defines); at >= 0 {
			return from + at
		}
	}
	return -1
}

// definitionEnd is the last line that is indented below the first, or that closes it.
func definitionEnd(lines []string, start int) int {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	end := start
	for at := start + 1; at < len(lines); at++ {
		words := strings.TrimSpace(lines[at])
		switch {
		case words == "":
			continue
		case indent(lines[at]) < indent(lines[start]):
			return end
		case indent(lines[at]) == indent(lines[start]) && !strings.ContainsAny(words[:1], "{}])") && words != "end":
			return end
		}
		end = at
	}
	return end
}
