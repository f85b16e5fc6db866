// Package ignore matches paths against .gitignore files, with or without git.
package ignore

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Rules are the patterns of one file, on top of those that it overrides. Nil
// rules ignore nothing.
type Rules struct {
	outer    *Rules
	prefix   string // the file's folder, with a slash
	patterns []pattern
}

type pattern struct {
	glob     string
	anchored bool
	dirOnly  bool
	negated  bool
}

// With adds the text of an ignore file that lies in dir, a slash-separated path
// from the top, where it is empty.
func (r *Rules) With(dir, text string) *Rules {
	inner := &Rules{outer: r}
	if dir != "" {
		inner.prefix = dir + "/"
	}
	for line := range strings.Lines(text) {
		if p, ok := parse(strings.TrimRight(line, "\r\n")); ok {
			inner.patterns = append(inner.patterns, p)
		}
	}
	if len(inner.patterns) == 0 {
		return r
	}
	return inner
}

var literalBraces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func parse(line string) (p pattern, ok bool) {
	for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
		line = line[:len(line)-1]
	}
	if strings.HasPrefix(line, "#") {
		return p, false
	}
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.dirOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	p.glob = literalBraces.Replace(strings.TrimPrefix(line, "/"))
	if strings.HasSuffix(p.glob, "/**") { // git's does not match the folder itself
		p.glob += "/*"
	}
	return p, line != ""
}

// Ignores reports whether the rules exclude a path, given from the top. It does
// not ask about the folders above the path, which a walk has passed already.
func (r *Rules) Ignores(name string, isDir bool) bool {
	base := path.Base(name)
	for ; r != nil; r = r.outer {
		rel, ok := strings.CutPrefix(name, r.prefix)
		if !ok {
			continue
		}
		for _, p := range slices.Backward(r.patterns) {
			if p.dirOnly && !isDir {
				continue
			}
			if p.anchored && doublestar.MatchUnvalidated(p.glob, rel) || !p.anchored && doublestar.MatchUnvalidated(p.glob, base) {
				return !p.negated
			}
		}
	}
	return false
}
