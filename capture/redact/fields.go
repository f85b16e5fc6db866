package redact

import (
	"iter"
	"strings"
)

// Here are the values that stand apart from their name: in the next field of a
// record, on the next line, in a column or in a Kubernetes Secret.

var (
	// nameField ends where a field's value, which is a name, begins.
	nameField = lazyRegexp(`(?i)(?:--name |(?:name|key|\bid|\btype)(?:\\?["']? *[:=] *|>)|\bvariable )\\?["']?[\w/:]*$`)
	// opensRecord follows a name that has fields of its own.
	opensRecord = lazyRegexp(`^\\?["']? *[:=]? *(?:\{|\r?\n)`)
	valueField  = lazyRegexp(`(?i)(?:\b(?:parameter|string|default)?value|\bdefault)(?:\\?["']? *[:=] *|>| )` + anyValue + `|^</key>\s*<string>([^<\n]+)`)
	// recordEnd is what parts one record from the next.
	recordEnd = lazyRegexp(`(?i)\}|/>|</(?:property|entry|dict)>|[\s\d→]- (?:\S|$)|\n\s*\n|(?:name|key)\\?["']? *[:=]|<(?:name|key|input)\b|--name `)
	// gutter is what a viewer, grep or diff puts before a line.
	gutter    = lazyRegexp(`^(?: *\d+(?:→|\t| ?\| ?)|[^\s:]+?[:-]\d+[:-]|[-+](?: |$))?[ \t]*`)
	wholeLine = lazyRegexp(`^` + anyValue + `[,;)]*$`)
	// introduces follows a name in a heading, or in a sentence that leads to the next line.
	introduces = lazyRegexp(`^(?: [^:\n(){}=]{1,60}:|[*_]*)[ \t]*\r?\n`)
	// opensLines follows a name whose value begins on the next line. Its group marks a block scalar.
	opensLines = lazyRegexp(`^["'*_]* *(?::|：|=)[*_]* *(?:([|>])[-+\d]*|\\|\()? *\r?\n`)
)

// field finds the value in {"name": "DB_PASSWORD", "value": "…"}, in any notation.
func (s *scan) field(m mention) {
	if m.after == "" || !strings.ContainsAny(m.after[:1], "\\\"':<, \r\n") {
		return
	}
	from := max(0, m.start-mentionReach)
	if !containsAny(s.text[from:m.end+len(m.after)], "alue", "efault", "<string>") {
		return
	}
	named := nameField().FindStringIndex(m.before)
	if named == nil && !opensRecord().MatchString(m.after) {
		return
	}

	// A diff shows the old value and the new.
	found := false
	for _, match := range valueField().FindAllStringSubmatchIndex(m.after, 2) {
		between := m.after[:match[0]]
		if recordEnd().MatchString(between) || named == nil && !s.staysWithin(m, m.end+match[0]) {
			break
		}
		s.fieldValue(m, m.end, m.after, match)
		found = true
	}
	if found || named == nil {
		return
	}

	earlier := s.text[from:max(from, m.start-len(m.before)+named[0])]
	matches := valueField().FindAllStringSubmatchIndex(earlier, -1)
	if len(matches) > 0 {
		last := matches[len(matches)-1]
		if !recordEnd().MatchString(earlier[last[1]:]) && !strings.ContainsAny(earlier[last[1]:], "{<>") {
			s.fieldValue(m, from, earlier, last)
		}
	}
}

func (s *scan) fieldValue(m mention, offset int, text string, match []int) {
	at := firstGroup(match)
	value := text[at.start:at.end]
	lead := text[match[0]:at.start]
	isLiteral := strings.ContainsAny(lead[len(lead)-1:], `"'>`)
	isWord := all(value, lower) && s.rest(offset+at.end, 1) == "" && !isTypeName(value)

	switch {
	case !strings.ContainsAny(lead, ":=>") && !strings.HasSuffix(text[:match[0]], "--"): // "the value is"
	case isLiteral && m.isValue(value), (isWord || !isCode(value)) && m.isValue(value):
		s.addWhole(offset+at.start, offset+at.end, offset+len(text))
	}
}

// staysWithin reports whether all lines from a name to an offset are indented below it.
func (s *scan) staysWithin(m mention, offset int) bool {
	for line := range s.linesAfter(m.end) {
		if line.start > offset {
			break
		}
		if line.indent <= s.indentAt(m.start) {
			return false
		}
	}
	return true
}

// A line is one that is not blank, without its gutter and indentation.
type line struct {
	span
	text   string
	indent int
}

func (s *scan) lineAt(start int) line {
	whole := s.rest(start, longestToken)
	indent := len(gutter().FindString(whole[:min(len(whole), 200)]))
	text := strings.TrimRight(whole[indent:], " \t")
	return line{span{start + indent, start + indent + len(text)}, text, indent}
}

func (s *scan) indentAt(offset int) int { return s.lineAt(s.before(offset, 200)).indent }

// linesAfter yields the lines that follow the one which holds an offset.
func (s *scan) linesAfter(offset int) iter.Seq[line] {
	return func(yield func(line) bool) {
		const maxBlank = 3
		for blank := 0; blank < maxBlank; {
			distance := strings.IndexByte(s.text[offset:min(len(s.text), offset+longestToken)], '\n')
			if distance < 0 {
				return
			}
			offset += distance + 1

			next := s.lineAt(offset)
			if next.text == "" {
				blank++
				continue
			}
			blank = 0
			if !yield(next) {
				return
			}
		}
	}
}

// nextLines finds a value that begins on the line after its name.
func (s *scan) nextLines(m mention) {
	opening := opensLines().FindStringSubmatchIndex(m.after)
	isProse := opening == nil && m.role != maybeKey && introduces().MatchString(m.after) &&
		(m.after[0] == ' ' || hasPrefix(m.before, "#", "**"))
	if opening == nil && !isProse {
		return
	}
	isBlock := !isProse && opening[2] >= 0
	indent := s.indentAt(m.start)

	for next := range s.linesAfter(m.end) {
		if strings.HasPrefix(next.text, "```") && !isBlock {
			continue
		}
		isBelow := next.indent > indent && !isProse
		if isBlock && isBelow && m.isValue(next.text) && !strings.HasPrefix(next.text, "-----") {
			s.add(next.start, next.end)
			continue
		}

		match := wholeLine().FindStringSubmatchIndex(next.text)
		if match == nil || isBlock {
			return
		}
		at := firstGroup(match)
		value := next.text[at.start:at.end]
		if !m.looksLikeValue(value) && (at.start == 0 || !isBelow || !m.isValue(value)) {
			return
		}
		s.add(next.start+at.start, next.start+at.end)
		if s.text[next.start-next.indent] != '-' { // a diff goes on to the new value
			return
		}
	}
}

// column finds the values under a table's heading.
func (s *scan) column(m mention) {
	if s.rows.start <= m.start && m.start < s.rows.end {
		return
	}
	rest := strings.TrimLeft(s.rest(m.end, 8), `"* `)
	lead := strings.TrimRight(m.before, `"* `)
	separator := separatorBeside(lead, rest)
	if separator == "" || m.role == maybeKey || isList(s.rest(m.end, 3)) || strings.ContainsAny(m.before, "(){}=") {
		return
	}
	heading := s.lineAt(s.before(m.start, 200))
	if m.start < heading.start || m.end > heading.end || strings.ContainsAny(heading.text, "(){}=:;'") || isList(heading.text) {
		return
	}
	index := strings.Count(s.text[heading.start:m.start], separator)
	cells := strings.Count(heading.text, separator)

	for row := range s.linesAfter(m.end) {
		if strings.Trim(row.text, "-+|:= ") == "" {
			continue
		}
		// A number in the first cell may have been taken for a gutter.
		start := row.start
		if strings.Count(row.text, separator) != cells {
			start -= row.indent
		}
		parts := strings.SplitAfter(s.text[start:row.end], separator)
		if len(parts) != cells+1 || containsFold(row.text, m.name) && !strings.ContainsAny(row.text, "0123456789") {
			return // the table has ended, or the next one begins
		}

		s.rows = span{heading.end, row.end}

		start += len(strings.Join(parts[:index], ""))
		value := strings.Trim(parts[index], separator+" \"`")
		if m.looksLikeValue(value) {
			start += strings.Index(parts[index], value)
			s.add(start, start+len(value))
		}
	}
}

// isList tells a line of a list in code or prose from the heading of a CSV file.
func isList(text string) bool { return strings.HasSuffix(text, ",") || strings.Contains(text, ", ") }

// separatorBeside returns the table separator that follows a cell or, at the end of a line, precedes it.
func separatorBeside(lead, rest string) string {
	beside := rest[:min(len(rest), 1)]
	if beside == "" {
		beside = lead[max(0, len(lead)-1):]
	}
	if !strings.ContainsAny(beside, "|,\t") {
		return ""
	}
	return beside
}

var (
	insertion = lazyRegexp(`^[\w\s,"` + "`" + `]*\)\s*(?i:values)\s*`)
	sqlRow    = lazyRegexp(`^[\s,]*\(((?:'[^'\n]*'|\([^()]*\)|[^'()])*)\)`)
	sqlValue  = lazyRegexp(`(?:'[^']*'|\([^()]*\)|[^,'(])+`)
)

// inserted finds the values of a column in SQL's INSERT INTO t (…) VALUES (…).
func (s *scan) inserted(m mention) {
	open := strings.LastIndexByte(m.before, '(')
	if open < 0 || !containsAny(m.after, "VALUES", "values") {
		return
	}
	lead := insertion().FindString(m.after)
	index := strings.Count(m.before[open:], ",")

	for at := m.end + len(lead); lead != ""; {
		row := sqlRow().FindStringSubmatchIndex(s.text[at:min(len(s.text), at+longestValue)])
		if row == nil {
			return
		}
		cells := sqlValue().FindAllStringIndex(s.text[at+row[2]:at+row[3]], -1)
		if index < len(cells) {
			start := at + row[2] + cells[index][0]
			cell := s.text[start : at+row[2]+cells[index][1]]
			parts := strings.Split(cell, "'")
			if len(parts) == 3 && m.isValue(parts[1]) {
				s.add(start+len(parts[0])+1, start+len(parts[0])+1+len(parts[1]))
			}
		}
		at += row[1]
	}
}

var (
	secretKind = lazyRegexp(`^"?kind"?: "?Secret"?,?$`)
	dataKey    = lazyRegexp(`^"?(?:data|stringData)"?:(?: \{)?$`)
	dataEntry  = lazyRegexp(`^"?[\w.-]+"?: +` + anyValue)
)

// manifests finds the data of Kubernetes Secrets, whatever its keys are called.
func (s *scan) manifests() {
	read := 0
	for at := range occurrences(s.text, "Secret") {
		if at < read || !containsAny(s.text[max(0, at-len(`"kind": "`)):at], "kind") {
			continue
		}
		kind := s.lineAt(s.before(at, 200))
		if secretKind().MatchString(kind.text) {
			read = s.manifest(kind)
		}
	}
}

// manifest reads the document that has a line, and returns where it ends.
func (s *scan) manifest(kind line) (end int) {
	// Sorted keys put the data before the kind, and after the version that begins a document.
	from := max(0, kind.start-2*longestToken)
	start := kind.start
	version := strings.LastIndex(s.text[from:kind.start], "apiVersion")
	if version >= 0 && !containsAny(s.text[from+version:kind.start], "\n---", "kind") {
		start = from + version
	}

	inData := false
	for next := range s.linesAfter(start) {
		if next.indent < kind.indent || next.text == "---" || next.start > kind.start && next.indent == kind.indent && containsAny(next.text, "apiVersion", "kind") {
			break
		}
		end = next.end
		if next.indent == kind.indent {
			inData = dataKey().MatchString(next.text)
			continue
		}

		match := dataEntry().FindStringSubmatchIndex(next.text)
		if inData && match != nil {
			at := firstGroup(match)
			if password.isSecret(next.text[at.start:at.end]) {
				s.addWhole(next.start+at.start, next.start+at.end, next.start+longestToken-next.indent)
			}
		}
	}
	return end
}
