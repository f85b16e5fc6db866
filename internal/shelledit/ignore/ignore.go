// Package ignore matches paths against .gitignore files, with or without git.
package ignore

import (
	"path"
	"slices"
	"strings"
)

// Rules are the patterns of one file, on top of those that it overrides. Nil
// rules ignore nothing.
type Rules struct {
	outer    *Rules
	prefix   string // the file's folder, with a slash
	patterns []pattern
}

type pattern struct {
	segments []string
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
	line = strings.ReplaceAll(strings.TrimPrefix(line, "/"), "[!", "[^")
	p.segments = slices.CompactFunc(strings.Split(line, "/"), func(a, b string) bool { return a == "**" && b == "**" })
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
			if p.anchored && matchAll(p.segments, rel) || !p.anchored && match(p.segments[0], base) {
				return !p.negated
			}
		}
	}
	return false
}

// matchAll matches segments against a path. On a mismatch it goes back only to
// the latest "**", which keeps the work polynomial.
func matchAll(segments []string, rel string) bool {
	var afterStars []string
	var resume string
	for rel != "" {
		head, rest, _ := strings.Cut(rel, "/")
		switch {
		case len(segments) == 1 && segments[0] == "**":
			return true
		case len(segments) > 0 && segments[0] == "**":
			segments = segments[1:]
			afterStars, resume = segments, rel
		case len(segments) > 0 && match(segments[0], head):
			segments, rel = segments[1:], rest
		case afterStars != nil:
			_, resume, _ = strings.Cut(resume, "/")
			segments, rel = afterStars, resume
		default:
			return false
		}
	}
	return len(segments) == 0
}

func match(glob, name string) bool {
	ok, _ := path.Match(glob, name)
	return ok
}
