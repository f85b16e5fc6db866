package setup

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/conf"
	"github.com/mindlog/mindlog/internal/render"
)

// hookTable edits the hooks of a host's settings.
type hookTable struct {
	*wiring.Hooks
	m     *Machine
	host  string
	shell shell
}

// direct reports whether init writes handlers that need no shell.
func (t *hookTable) direct() bool { return t.Direct && t.shell.windows }

// start is the part of a handler that runs a command line which init spelled.
func (t *hookTable) start(command string, direct bool) conf.Object {
	if !direct {
		return conf.Object{conf.M("command", command)}
	}

	program, home := t.shell.parts(command, t.host)
	args := []any{"hook", t.host}
	if home != "" {
		args = append(args, "--home", home)
	}
	return conf.Object{conf.M("command", program), conf.M("args", args)}
}

// handler is the host's form for running a command.
func (t *hookTable) handler(event, command string, direct bool) conf.Object {
	timeout := t.Timeout
	if special, ok := t.Timeouts[event]; ok {
		timeout.Value = special
	}
	return slices.Concat(t.Fields, t.start(command, direct), conf.Object{timeout})
}

// entry is the item of an event's list that runs a command.
func (t *hookTable) entry(event, command string) conf.Object {
	entry := t.handler(event, command, t.direct())
	if !t.Flat {
		entry = conf.Object{conf.M("hooks", []any{entry})}
	}
	if matcher := t.Matchers[event]; matcher != "" {
		entry = slices.Insert(entry, 0, conf.M("matcher", matcher))
	}
	return entry
}

// hook is a handler that runs mindlog.
type hook struct {
	event, command, matcher string
	handler                 any
	path                    []string
	// words are the program and arguments of one that needs no shell. Its command spells them as a line.
	words []string
	// byHand means that a person wrote it. It is theirs, and stands in for ours.
	byHand bool
	// alone means that its group has no other handler.
	alone bool
}

// succeed ends a command with success, in any shell.
const succeed = "; exit 0"

func (t *hookTable) command() string {
	line := t.shell.line(t.m.lasting().mindlog, t.host, t.m.carriedHome())
	if t.FailOpen {
		line += succeed
	}
	return line
}

func (t *hookTable) find(doc conf.Document) []hook {
	var found []hook
	consider := func(group, handler any, alone bool, path ...string) {
		command, _ := member(handler, "command").(string)
		matcher, _ := member(group, "matcher").(string)
		words := t.wordsOf(handler)
		if words != nil {
			command = t.shell.join(words)
		}
		if t.spelled(command) || strings.Contains(command, "mindlog") && strings.Contains(command, " hook "+t.host) {
			found = append(found, hook{event: path[1], command: command, matcher: matcher, handler: handler, path: path, words: words, alone: alone})
		}
	}
	events, _ := doc.Get("hooks").(map[string]any)
	for _, event := range slices.Sorted(maps.Keys(events)) {
		groups, _ := events[event].([]any)
		for i, group := range groups {
			if t.Flat {
				consider(group, group, false, "hooks", event, strconv.Itoa(i))
			}
			handlers, _ := member(group, "hooks").([]any)
			for j, handler := range handlers {
				consider(group, handler, len(handlers) == 1, "hooks", event, strconv.Itoa(i), "hooks", strconv.Itoa(j))
			}
		}
	}
	return found
}

func (t *hookTable) wordsOf(handler any) []string {
	args, isList := member(handler, "args").([]any)
	if !isList || !t.Direct {
		return nil
	}

	words := []string{fmt.Sprint(member(handler, "command"))}
	for _, arg := range args {
		words = append(words, fmt.Sprint(arg))
	}
	return words
}

// spelled reports whether init could have written a command.
func (t *hookTable) spelled(command string) bool {
	if t.FailOpen {
		command = strings.TrimSuffix(command, succeed)
	}
	name := programName(t.shell.program(command, t.host))
	return name == "mindlog" || name == programName(t.m.Program)
}

// claim finds the hooks and tells init's from a person's. One of init's has its
// event, matcher and form of command. It may differ otherwise, as in its timeout,
// only if it is the event's one hook and the receipt shows that init added it.
func (t *hookTable) claim(doc conf.Document, before earlier) []hook {
	hooks, old := t.find(doc), t.find(before)
	for i, h := range hooks {
		alike := t.spelled(h.command) && (h.matcher == t.Matchers[h.event] || t.outdated(h)) && slices.Contains(t.Events, h.event)
		added := before.known && len(hooksOf(old, h.event)) == 0 && len(hooksOf(hooks, h.event)) == 1
		direct := h.words != nil
		hooks[i].byHand = !alike || direct && !t.direct() || !added && !hasExactly(h.handler, t.handler(h.event, h.command, direct))
	}
	return hooks
}

// outdated reports whether a hook has the matcher of an earlier release.
func (t *hookTable) outdated(h hook) bool {
	return t.Matchers[h.event] != "" && slices.Contains(t.FormerMatchers, h.matcher)
}

// enough lists the matchers with which an event's hook does its main work.
func (t *hookTable) enough(event string) []string {
	if t.Matchers[event] == "" {
		return []string{""}
	}
	return append([]string{t.Matchers[event]}, t.FormerMatchers...)
}

func hooksOf(hooks []hook, event string) []hook {
	return slices.DeleteFunc(slices.Clone(hooks), func(h hook) bool { return h.event != event })
}

// narrowed describes each event whose matchers keep calls that mindlog needs from its hooks.
func (t *hookTable) narrowed(hooks []hook) (descriptions []string) {
	for _, event := range t.Events {
		var matchers []string
		for _, h := range hooksOf(hooks, event) {
			matchers = append(matchers, strings.Split(h.matcher, "|")...)
		}
		lacks := func(matcher string) bool { return !slices.Contains(matchers, matcher) }
		covered := func(wanted string) bool { return !slices.ContainsFunc(strings.Split(wanted, "|"), lacks) }
		if len(matchers) > 0 && lacks("") && lacks("*") && lacks(".*") && !slices.ContainsFunc(t.enough(event), covered) {
			descriptions = append(descriptions, fmt.Sprintf("the %s hook runs only for %q, so other work does not reach it", event, strings.Join(matchers, "|")))
		}
	}
	return descriptions
}

// hasExactly reports whether an object has these members and no others.
func hasExactly(object any, want conf.Object) bool {
	members, _ := object.(map[string]any)
	return len(members) == len(want) && !slices.ContainsFunc(want, func(m conf.Member) bool {
		return fmt.Sprint(members[m.Name]) != fmt.Sprint(m.Value) // a number's type depends on the parser
	})
}

func member(object any, name string) any {
	members, _ := object.(map[string]any)
	return members[name]
}

// missing lists the events that none of the hooks serves.
func (t *hookTable) missing(hooks []hook) []string {
	return slices.DeleteFunc(slices.Clone(t.Events), func(event string) bool {
		return slices.ContainsFunc(hooks, func(h hook) bool { return h.event == event })
	})
}

// wire updates hooks where they stand and appends the others, because a host
// may tie its user's trust to a hook's position.
func (t *hookTable) wire(doc conf.Document, before earlier, e *edit) {
	hooks, command := t.claim(doc, before), t.command()
	for i, h := range hooks {
		// A matcher that a person's hook shares would widen theirs too.
		if !h.byHand && h.alone && t.outdated(h) {
			hooks[i].matcher = t.Matchers[h.event]
			doc.Set(hooks[i].matcher, slices.Concat(h.path[:3], []string{"matcher"})...)
			e.step("have the %s hook run for %s", h.event, hooks[i].matcher)
		}
	}
	e.warnings = append(e.warnings, t.narrowed(hooks)...)

	var updated, surplus []string
	for i, h := range slices.Backward(hooks) {
		repeated := func(other hook) bool { return other.event == h.event && !other.byHand }
		switch {
		case h.byHand:
		case slices.ContainsFunc(hooks[:i], repeated):
			h.remove(doc)
			surplus = append(surplus, h.event)
		case h.command != command || t.direct() && h.words == nil:
			for _, field := range t.start(command, t.direct()) {
				doc.Set(field.Value, append(h.path, field.Name)...)
			}
			updated = append(updated, h.event)
		}
	}
	missing := t.missing(hooks)
	if t.Flat && len(missing) > 0 && doc.Get("version") == nil {
		doc.Set(1, "version")
	}
	for _, event := range missing {
		doc.Set(t.entry(event, command), "hooks", event, conf.End)
	}
	if len(missing) > 0 {
		e.step("add %s: %s", render.Count(len(missing), "hook", "hooks"), command)
	}
	if len(updated) > 0 {
		e.step("update %s: %s", render.Count(len(updated), "hook", "hooks"), command)
	}
	if len(surplus) > 0 {
		e.step("remove mindlog's surplus hooks for %s", strings.Join(surplus, ", "))
	}
}

func (h hook) remove(doc conf.Document) {
	if h.alone {
		doc.Delete(h.path[:3]...)
	} else {
		doc.Delete(h.path...)
	}
}

func (t *hookTable) unwire(doc conf.Document, before earlier, e *edit) {
	removed := 0
	for _, h := range slices.Backward(t.claim(doc, before)) {
		if h.byHand {
			e.warnings = append(e.warnings, "the "+h.event+" hook that runs mindlog was added or changed by hand, and stays")
			continue
		}
		h.remove(doc)
		if t.TrustsByPosition && doc.Get(h.path...) != nil {
			e.warnings = append(e.warnings, "a "+h.event+" hook of yours moves up its list, so the host needs you to trust it again")
		}
		prune(doc, before, "hooks", h.event)
		removed++
	}
	if removed == 0 {
		return
	}
	e.step("remove %s", render.Count(removed, "hook", "hooks"))
	if t.Flat && doc.Get("hooks") == nil && before.Get("version") == nil {
		doc.Delete("version")
	}
}

func (t *hookTable) inspect(doc conf.Document, found *inspection) {
	hooks := t.find(doc)
	for _, description := range t.narrowed(hooks) {
		found.problem("matcher", description, "Remove the matcher, or remove that hook and run `mindlog init --host "+t.host+"`.")
	}
	if slices.ContainsFunc(hooks, t.outdated) {
		found.Add(wiring.Warning, "matcher", found.file+": its hooks were wired by an earlier release, and miss the edits of MCP tools",
			"Run `mindlog init --host "+t.host+"`.")
	}
	for _, h := range hooks {
		found.handlers = append(found.handlers, wiring.Hook{Event: h.event, Path: h.path})
		if !slices.ContainsFunc(found.hooks, func(c command) bool { return c.shown == h.command }) {
			found.hooks = append(found.hooks, t.process(h))
		}
	}
	if missing := t.missing(hooks); len(missing) == len(t.Events) {
		found.missing = append(found.missing, "the hooks")
	} else if len(missing) > 0 {
		found.missing = append(found.missing, "the hook for "+strings.Join(missing, ", "))
	}
}

// process is a hook as its host starts it.
func (t *hookTable) process(h hook) command {
	if h.words != nil {
		return command{args: h.words, shown: h.command}
	}
	return t.shell.command(h.command, t.BashPath)
}
