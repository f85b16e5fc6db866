package recall

import (
	"path"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/internal/text"
)

// filesNamed lists the words of a note that can only be files: they have a dot or a
// folder, or are like Makefile.
func filesNamed(note string) []string {
	const most = 50
	var names text.Distinct
	isBoundary := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`./\_-+@`, r)
	}
	for word := range strings.FieldsFuncSeq(note, isBoundary) {
		word = strings.TrimPrefix(strings.ReplaceAll(strings.TrimRight(word, ".-"), `\`, "/"), "./")
		isKnown := strings.HasSuffix(word, "file") && word != "file"
		if (isKnown || strings.ContainsAny(word, "./")) && !strings.HasSuffix(word, "/") && len(names.Items) < most {
			names.Add(word)
		}
	}
	return names.Items
}

// canName reports whether a name is the end of a file's path, or an absolute path that ends so.
func canName(name, file string) bool {
	return strings.HasSuffix("/"+file, "/"+name) || path.IsAbs(name) && strings.HasSuffix(name, "/"+file)
}
