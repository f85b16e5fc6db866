package provenance

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/mindlog/mindlog/provenance/internal/linediff"
)

// Evidence is weighed in letters and digits, as git weighs moved lines.
const (
	// wordWeight is the least that tells one line from another.
	wordWeight = 4
	// phraseWeight is unlikely to recur close by.
	phraseWeight = 12
	// lineWeight is unlikely to be written twice in one file by chance.
	lineWeight = 20
	// blockWeight is unlikely to be written twice in one project by chance, if it
	// is spread over several lines, and longLineWeight if it is not.
	blockWeight    = 30
	longLineWeight = 40
)

// weigh counts the letters and digits of some lines.
func weigh(lines ...string) int {
	weight := 0
	for _, text := range lines {
		for _, r := range text {
			switch {
			case r < utf8.RuneSelf:
				weight += count('a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9')
			case r >= 0x2E80 && unicode.IsLetter(r):
				weight += 3 // an ideograph or syllable says as much as a few letters
			case unicode.IsLetter(r) || unicode.IsDigit(r):
				weight++
			}
		}
	}
	return weight
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

func withoutSpace(text string) string { return strings.Join(strings.FieldsFunc(text, isSpace), "") }

// appendBare appends a line without what formatters choose: white space, the kind of
// quote, and a semicolon or comma that separates nothing.
func appendBare(to []byte, text string, keepQuotes bool) []byte {
	for i, r := range text {
		switch {
		case r > '/' && r < utf8.RuneSelf && r != ']' && r != '}': // most are such
		case r == ' ' || r == '\t' || isSpace(r):
			continue
		case r >= utf8.RuneSelf:
			to = utf8.AppendRune(to, r)
			continue
		case r == ')' || r == ']' || r == '}' || r == '#' || strings.HasPrefix(text[i:], "//") || strings.HasPrefix(text[i:], "/*"):
			to = withoutSeparator(to)
		case !keepQuotes && (r == '"' || r == '\''):
			to = bytes.TrimSuffix(to, []byte(`\`))
			r = '"'
		}
		to = append(to, byte(r))
	}
	return bytes.TrimPrefix(withoutSeparator(to), []byte(";"))
}

func withoutSeparator(line []byte) []byte {
	if len(line) > 0 && (line[len(line)-1] == ',' || line[len(line)-1] == ';') {
		return line[:len(line)-1]
	}
	return line
}

// quotesMatterIn lists the kinds of file in which the two quotes mean different things.
var quotesMatterIn = strings.Fields(".sh .bash .zsh .fish .ps1 .mk Makefile Dockerfile .sql .go .c .h .cc .cpp .hpp .cs .java .kt .rs")

// scripts are the kinds of file whose formatters also choose whether a property's name
// has quotes, and an arrow function's only parameter has parentheses.
var (
	scripts        = strings.Fields(".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro")
	quotedProperty = regexp.MustCompile(`(^|[{,;])"([\w$]+)"(\??:)`)
	onlyParameter  = regexp.MustCompile(`\(([\w$]+)\)=>`)
)

// withoutScriptStyle goes on from appendBare.
func withoutScriptStyle(bare []byte) []byte {
	if bytes.IndexByte(bare, '`') >= 0 && !bytes.Contains(bare, []byte("${")) {
		bare = bytes.ReplaceAll(bare, []byte("`"), []byte(`"`))
	}
	if bytes.Contains(bare, []byte(`":`)) || bytes.Contains(bare, []byte(`"?:`)) {
		bare = quotedProperty.ReplaceAll(bare, []byte("$1$2$3"))
	}
	if bytes.Contains(bare, []byte(")=>")) {
		bare = onlyParameter.ReplaceAll(bare, []byte("$1=>"))
	}
	return bare
}

// keyer gives the keys of one file's lines. They are equal for lines that differ only
// in white space and style.
type keyer struct {
	keepQuotes, script, notebook bool
	// Hosts report bytes that are not UTF-8 as U+FFFD, so a line that holds one gets
	// the key of the line in the file that it can stand for.
	file    []string
	byASCII map[uint64]uint64
}

func keyerFor(name string) keyer {
	return keyer{
		keepQuotes: slices.Contains(quotesMatterIn, path.Ext(name)) || slices.Contains(quotesMatterIn, path.Base(name)),
		script:     slices.Contains(scripts, path.Ext(name)),
		notebook:   path.Ext(name) == ".ipynb",
	}
}

func (k *keyer) key(text string) uint64 {
	if !strings.Contains(text, "\uFFFD") {
		return k.hash(text)
	}

	if k.byASCII == nil {
		k.byASCII = map[uint64]uint64{}
		for _, line := range k.file {
			if utf8.RuneCountInString(line) != len(line) {
				k.byASCII[k.hash(onlyASCII(line))] = k.hash(line)
			}
		}
	}
	if key, ok := k.byASCII[k.hash(onlyASCII(text))]; ok {
		return key
	}
	return k.hash(text)
}

func (k *keyer) hash(text string) uint64 {
	if k.script {
		return xxhash.Sum64(withoutScriptStyle(appendBare(nil, text, false)))
	}
	var buffer [256]byte
	return xxhash.Sum64(appendBare(buffer[:0], text, k.keepQuotes))
}

func onlyASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return -1
		}
		return r
	}, text)
}

func (k *keyer) keyed(lines []string) linediff.Text {
	lines = k.traced(lines)
	keys := make([]uint64, len(lines))
	for i, text := range lines {
		keys[i] = k.key(text)
	}
	return linediff.Text{Lines: lines, Keys: keys}
}
