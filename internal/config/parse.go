package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mindlog/mindlog/internal/conf"
)

const maxMistakes = 50

type reader struct {
	text     string
	settings Settings
	seen     map[string]bool
	mistakes []error
}

func parse(text string) (Settings, []error) {
	r := reader{text: unixLines(text), settings: Defaults(), seen: map[string]bool{}}
	for _, s := range conf.Statements(r.text) {
		switch {
		case s.Broken != "":
			r.report(s.BrokenAt, "%s", s.Broken)
			r.salvage(s)
		case !s.Header && !s.Member:
			r.decode(s)
		}
	}
	return r.settings, r.mistakes
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func (r *reader) report(offset int, format string, args ...any) {
	if len(r.mistakes) < maxMistakes {
		line := 1 + strings.Count(r.text[:offset], "\n")
		r.mistakes = append(r.mistakes, Mistake{Line: line, Problem: fmt.Sprintf(format, args...)})
	}
}

func (r *reader) decode(s conf.Statement) {
	var values map[string]any
	if err := toml.Unmarshal([]byte(r.text[s.Start:s.End]), &values); err != nil {
		r.report(s.Start, "%s", strings.TrimPrefix(err.Error(), "toml: "))
		return
	}
	r.apply(s, strings.Join(s.Path[:s.Base], "."), values)
}

func (r *reader) apply(s conf.Statement, key string, value any) {
	if table, ok := value.(map[string]any); ok {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			r.apply(s, strings.TrimPrefix(key+"."+name, "."), table[name])
		}
		return
	}
	known, err := r.settings.lookup(key)
	if err != nil {
		r.report(s.Start, "%v", err)
		return
	}
	if r.seen[key] {
		r.report(s.Start, "%s is set twice", key)
	}
	r.seen[key] = true
	if known.add != nil {
		r.addAll(s, known, value)
	} else if err := known.set(value); err != nil {
		r.report(s.Start, "%s %v", key, err)
	}
}

func (r *reader) addAll(s conf.Statement, list setting, value any) {
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	quoted := quotedStrings(r.text[s.Value:s.End])
	for _, item := range items {
		text, ok := item.(string)
		if !ok {
			r.report(s.Start, `%s must be a list of quoted texts, such as ["a", "b"]`, list.key)
		} else if err := list.add(text); err != nil {
			at := s.Start
			if i := slices.IndexFunc(quoted, func(q quote) bool { return q.text == text }); i >= 0 {
				at = s.Value + quoted[i].at
			}
			r.report(at, "%s: %v", list.key, err)
		}
	}
}

// salvage keeps the items of a list whose syntax is broken. Every list holds
// things that must not be recorded, so a lost comma must not switch it off.
func (r *reader) salvage(s conf.Statement) {
	list, err := r.settings.lookup(strings.Join(s.Path, "."))
	if err != nil || list.add == nil {
		return
	}
	for _, item := range quotedStrings(r.text[s.Value:s.End]) {
		if err := list.add(item.text); err != nil {
			r.report(s.Value+item.at, "%s: %v", list.key, err)
		}
	}
}

type quote struct {
	at   int
	text string
}

// quotedStrings finds the one-line strings outside comments. One with a bad
// escape, such as "C:\work" or "\d+", is taken as it was typed.
func quotedStrings(text string) []quote {
	var quotes []quote
	for at := conf.SkipBlank(text, 0); at < len(text); at = conf.SkipBlank(text, at+1) {
		mark := text[at]
		if mark != '"' && mark != '\'' {
			continue
		}
		end := at + 1
		for ; end < len(text) && text[end] != mark && text[end] != '\n'; end++ {
			if mark == '"' && (strings.HasPrefix(text[end:], `\"`) || strings.HasPrefix(text[end:], `\\`)) {
				end++
			}
		}
		decoded := struct{ V string }{V: text[at+1 : end]}
		if end == len(text) || text[end] == '\n' {
			decoded.V = strings.TrimRight(decoded.V, ", ]")
		} else {
			_ = toml.Unmarshal([]byte("V="+text[at:end+1]), &decoded) // on failure V stays as typed
		}
		quotes = append(quotes, quote{at, decoded.V})
		at = end
	}
	return quotes
}
