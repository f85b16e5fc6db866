package setup

import (
	"fmt"
	"slices"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/conf"
)

// settings edits a file that belongs to a host's user. Any part may be nil.
type settings struct {
	wiring.File
	hooks  *hookTable
	server *serverEntry
}

func (s *settings) reasoningIsOff(doc conf.Document) bool {
	return s.Reasoning != nil && (doc.Get(s.Reasoning.Key) == nil || doc.Get(s.Reasoning.Key) == s.Reasoning.Off)
}

func (s *settings) reasoningOn() string {
	return fmt.Sprintf("%s = %#v", s.Reasoning.Key, s.Reasoning.On)
}

// earlier is a file as it was before init.
type earlier struct {
	conf.Document
	// known means that there is a receipt. Without one the document is empty.
	known bool
}

// open parses a file as it is, and as it was before init.
func (s *settings) open(content []byte, r *receipt) (doc conf.Document, before earlier, err error) {
	if doc, err = conf.Parse(s.Path, content); err != nil {
		return nil, before, fmt.Errorf("cannot parse it: %w", err)
	}
	before.known = r.Written != ""
	if before.Document, err = conf.Parse(s.Path, r.Before); err != nil {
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
	e.reasoning = reasoning && s.reasoningIsOff(doc)
	if e.reasoning {
		doc.Set(s.Reasoning.On, s.Reasoning.Key)
		e.step("turn on reasoning summaries: %s", s.reasoningOn())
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
	if s.Reasoning != nil && r.Reasoning && doc.Get(s.Reasoning.Key) == s.Reasoning.On {
		old := before.Raw(s.Reasoning.Key)
		if old == "" {
			doc.Delete(s.Reasoning.Key)
			e.step("remove %s", s.reasoningOn())
		} else {
			doc.Set(old, s.Reasoning.Key)
			e.step("put %s back to %s", s.Reasoning.Key, old)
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

func (s *settings) inspect(content []byte, found *inspection) error {
	doc, err := conf.Parse(s.Path, content)
	if err != nil {
		return fmt.Errorf("cannot parse it: %w", err)
	}
	if problem := s.unreadable(doc); problem != "" {
		found.problem("settings", problem, "Save it as plain JSON in UTF-8.")
	}
	if s.hooks != nil {
		s.hooks.inspect(doc, found)
	}
	if s.server != nil {
		s.server.inspect(doc, found)
	}
	if s.reasoningIsOff(doc) {
		found.reasoningOff = s.reasoningOn()
	}
	return nil
}

func (s *settings) unreadable(doc conf.Document) string {
	if doc, isJSON := doc.(*conf.JSON); isJSON {
		for _, extra := range doc.Extras() {
			if slices.Contains(s.Refuses, wiring.Extra(extra)) {
				return fmt.Sprintf("it has %s, which the host cannot read", extra)
			}
		}
	}
	return ""
}
