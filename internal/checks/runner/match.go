package runner

import (
	"cmp"
	"path"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode/utf8"
)

// format is one sort of line: its kind with its traits, and its pattern.
type format struct {
	kind    Kind
	pattern string
}

// matcher is a compiled format.
type matcher struct {
	format
	language string
	*regexp.Regexp
	// needle is text that every match holds. Few lines get past it to the pattern.
	needle string
	bytes  byteSet
	// plain means that the pattern is no more than its needle.
	plain bool
}

// matchers lists, for each byte, the formats that may begin with it. No hook needs them.
var matchers = sync.OnceValue(func() (byFirst *[256][]*matcher) {
	byFirst = new([256][]*matcher)
	for _, group := range formats {
		for _, f := range group.formats {
			tree, _ := syntax.Parse(f.pattern, syntax.Perl) // MustCompile reports any mistake
			m := &matcher{format: f, language: group.language, Regexp: regexp.MustCompile(`^(?:` + f.pattern + `)`)}
			m.needle = needleOf(tree)
			m.bytes = bytesOf(m.needle)
			m.plain = tree.Op == syntax.OpLiteral

			program, _ := syntax.Compile(tree.Simplify())
			for first := range byFirst {
				if mayBegin(program, uint32(program.Start), rune(first)) {
					byFirst[first] = append(byFirst[first], m)
				}
			}
		}
	}
	return byFirst
})

// needleOf is the longest literal that a pattern cannot match without.
func needleOf(tree *syntax.Regexp) (longest string) {
	switch tree.Op {
	case syntax.OpLiteral:
		return string(tree.Rune)
	case syntax.OpConcat, syntax.OpCapture:
		for _, part := range tree.Sub {
			if needle := needleOf(part); len(needle) > len(longest) {
				longest = needle
			}
		}
	}
	return longest
}

// mayBegin reports whether a program, from an instruction on, may accept a first byte.
func mayBegin(program *syntax.Prog, at uint32, first rune) bool {
	switch inst := program.Inst[at]; inst.Op {
	case syntax.InstAlt:
		return mayBegin(program, inst.Out, first) || mayBegin(program, inst.Arg, first)
	case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
		return mayBegin(program, inst.Out, first)
	case syntax.InstRune, syntax.InstRune1:
		return inst.MatchRune(first) || first >= utf8.RuneSelf && inst.Rune[len(inst.Rune)-1] >= utf8.RuneSelf
	default:
		return true
	}
}

// byteSet has a bit for each byte, less its top bit. It rules out most needles without a search.
type byteSet [2]uint64

func bytesOf(s string) (set byteSet) {
	for i := range len(s) {
		set[s[i]>>6&1] |= 1 << (s[i] & 63)
	}
	return set
}

func (s byteSet) holds(other byteSet) bool { return other[0]&^s[0]|other[1]&^s[1] == 0 }

func recognise(raw string) Reading {
	line := strings.TrimSpace(raw)
	if line == "" {
		return Reading{}
	}
	has := bytesOf(line)
	for _, m := range matchers()[line[0]] {
		if !has.holds(m.bytes) || m.kind&indented != 0 && raw[0] == line[0] || !m.matches(line) {
			continue
		}
		kind := m.kind
		if kind&tallied != 0 {
			kind |= tally(cmp.Or(m.group(line, "counts"), line))
		}
		reading := Reading{Kind: kind % Loose, traits: kind &^ (Loose - 1), Language: m.language,
			Test: m.group(line, "test"), Unit: m.group(line, "unit"), PassedTest: m.group(line, "passed")}
		if reading.Language == "" && reading.Kind == Diagnostic {
			reading.Language = languageOf(reading.Unit)
		}
		return reading
	}
	return Reading{}
}

// languageOf tells whose complaint it is where compilers word theirs alike.
func languageOf(file string) string {
	switch path.Ext(file) {
	case ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp":
		return "c"
	case ".java", ".kt", ".scala":
		return "jvm"
	case ".py", ".pyi":
		return "python"
	case ".cs", ".fs":
		return "dotnet"
	case ".hs":
		return "haskell"
	case ".swift", ".dart", ".zig":
		return path.Ext(file)[1:]
	default:
		return ""
	}
}

func (m *matcher) matches(line string) bool {
	if m.plain {
		return strings.HasPrefix(line, m.needle)
	}
	return strings.Contains(line, m.needle) && m.MatchString(line)
}

// group is what the groups of a name matched in a line.
func (m *matcher) group(line, name string) (found string) {
	if m.SubexpIndex(name) < 0 {
		return ""
	}
	for i, part := range m.FindStringSubmatch(line) {
		if m.SubexpNames()[i] == name {
			found += part
		}
	}
	return strings.TrimSpace(found)
}
