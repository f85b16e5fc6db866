package setup

import (
	"fmt"
	"slices"

	"github.com/mindlog/mindlog/internal/setup/conf"
)

// settings edits a file that belongs to a host's user. Any part may be nil.
type settings struct {
	toml      bool
	hooks     *hookTable
	server    *serverEntry
	reasoning *reasoningSetting
	// refuses is what makes the host reject a JSON file that mindlog can edit.
	refuses []conf.Extra
}

// reasoningSetting is a top-level key that asks the model for reasoning summaries.
type reasoningSetting struct {
	key     string
	on, off any
}

func (r *reasoningSetting) isOff(doc conf.Document) bool {
	return doc.Get(r.key) == nil || doc.Get(r.key) == r.off
}

func (r *reasoningSetting) String() string { return fmt.Sprintf("%s = %#v", r.key, r.on) }

func (s *settings) parse(content []byte) (conf.Document, error) {
	if s.toml {
		return conf.ParseTOML(content)
	}
	return conf.ParseJSON(content)
}

// earlier is a file as it was before init.
type earlier struct {
	conf.Document
	// known means that there is a receipt. Without one the document is empty.
	known bool
}

// open parses a file as it is, and as it was before init.
func (s *settings) open(content []byte, r *receipt) (doc conf.Document, before earlier, err error) {
	if doc, err = s.parse(content); err != nil {
		return nil, before, fmt.Errorf("cannot parse it: %w", err)
	}
	before.known = r.Written != ""
	if before.Document, err = s.parse(r.Before); err != nil {
		return nil, before, fmt.Errorf("the record of its earlier content is damaged: %w", err)
	}
	return doc, before, nil
}

func (s *settings) wire(content []byte, reasoning bool, r *receipt) (e edit, err error) {
	doc, before, err := s.open(content, r)
	if err != nil {
		return e, err
	}
	if problem := s.unreadable(doc); problem != "" {
		e.warnings = append(e.warnings, problem+": nothing in it takes effect until that is mended")
	}
	if s.hooks != nil {
		s.hooks.wire(doc, before, &e)
	}
	if s.server != nil {
		s.server.wire(doc, before, &e)
	}
	if e.reasoning = reasoning && s.reasoning != nil && s.reasoning.isOff(doc); e.reasoning {
		doc.Set(s.reasoning.on, s.reasoning.key)
		e.step("turn on reasoning summaries: %s", s.reasoning)
	}
	e.content, err = doc.Bytes()
	return e, err
}

func (s *settings) unwire(content []byte, r *receipt) (e edit, err error) {
	doc, before, err := s.open(content, r)
	if err != nil {
		return e, err
	}
	if s.hooks != nil {
		s.hooks.unwire(doc, before, &e)
	}
	if s.server != nil {
		s.server.unwire(doc, before, &e)
	}
	if s.reasoning != nil && r.Reasoning && doc.Get(s.reasoning.key) == s.reasoning.on {
		old := before.Raw(s.reasoning.key)
		if old == "" {
			doc.Delete(s.reasoning.key)
			e.step("remove %s", s.reasoning)
		} else {
			doc.Set(old, s.reasoning.key)
			e.step("put %s back to %s", s.reasoning.key, old)
		}
	}
	e.content, err = doc.Bytes()
	e.empty = !slices.ContainsFunc(e.content, func(b byte) bool { return b > ' ' && b != '{' && b != '}' })
	return e, err
}

// prune removes the containers along a path that are empty and were not there before.
func prune(doc, before conf.Document, path ...string) {
	for ; len(path) > 0; path = path[:len(path)-1] {
		members, isObject := doc.Get(path...).(map[string]any)
		elements, isList := doc.Get(path...).([]any)
		if !isObject && !isList || len(members)+len(elements) > 0 || before.Get(path...) != nil {
			return
		}
		doc.Delete(path...)
	}
}

func (s *settings) inspect(content []byte, _ *receipt) (found wiring, err error) {
	doc, err := s.parse(content)
	if err != nil {
		return found, fmt.Errorf("cannot parse it: %w", err)
	}
	found.unreadable = s.unreadable(doc)
	if s.hooks != nil {
		s.hooks.inspect(doc, &found)
	}
	if s.server != nil {
		s.server.inspect(doc, &found)
	}
	if s.reasoning != nil && s.reasoning.isOff(doc) {
		found.reasoningOff = s.reasoning.String()
	}
	return found, nil
}

func (s *settings) unreadable(doc conf.Document) string {
	if doc, isJSON := doc.(*conf.JSON); isJSON {
		for _, extra := range doc.Extras() {
			if slices.Contains(s.refuses, extra) {
				return fmt.Sprintf("it has %s, which the host cannot read", extra)
			}
		}
	}
	return ""
}

// read parses a file for looking things up. One that cannot be read holds nothing.
func (s *settings) read(path string) conf.Document {
	content, _ := readSettings(path)
	doc, err := s.parse(content)
	if err != nil {
		doc, _ = s.parse(nil)
	}
	return doc
}
