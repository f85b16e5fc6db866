package setup

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/conf"
)

// module edits a file that is mindlog's as a whole.
type module struct {
	*wiring.Module
	m    *Machine
	host string
}

// args is the command that the module runs.
func (t *module) args() []string {
	if t.Serves {
		return []string{t.m.lasting().server}
	}
	return []string{t.m.lasting().mindlog, "hook", t.host}
}

const (
	moduleMark   = "// Written by `mindlog init`"
	programPlace = `"{{program}}"`
)

func (t *module) content() []byte {
	env := "{}"
	if home := t.m.carriedHome(); home != "" {
		env = "{ " + homeVariable + ": " + conf.Quote(home) + " }"
	}
	return []byte(strings.NewReplacer(
		programPlace, conf.Quote(t.args()[0]), `"{{project}}"`, conf.Quote(t.Project), "string> = {}", "string> = "+env,
	).Replace(t.Template))
}

// namesPath reports whether a line of a module is one that content fills in.
func namesPath(line string) bool {
	name, _, _ := strings.Cut(line, ":")
	return name == "const PROGRAM" || name == "const PROJECT" || name == "const ENV"
}

// untouched reports whether content is as some run of init wrote it, whatever
// paths it names and whatever line ends a checkout gave it.
func (t *module) untouched(content []byte, r *receipt) bool {
	code := func(text string) (lines []string) {
		for line := range strings.Lines(text) {
			if !namesPath(line) {
				lines = append(lines, strings.TrimRight(line, "\r\n"))
			}
		}
		return lines
	}
	return r.wrote(content) || slices.Equal(code(conf.Text(content)), code(t.Template))
}

func (t *module) wire(content []byte, _ bool, r *receipt) (edit, error) {
	e := edit{content: t.content()}
	switch {
	case content == nil:
		e.step("write %s", t.What)
	case bytes.Equal(content, e.content):
	case t.untouched(content, r):
		e.step("update %s", t.What)
	case bytes.Contains(content, []byte(moduleMark)):
		return edit{content: content, warnings: []string{"you have edited it, so it stays as it is; delete it to get a new one"}}, nil
	default:
		return e, errors.New("a file of yours has that name: rename it")
	}
	return e, nil
}

func (t *module) unwire(content []byte, r *receipt) (edit, error) {
	e := edit{content: content}
	if t.untouched(content, r) {
		e.content = nil
		e.step("remove %s", t.What)
	} else if bytes.Contains(content, []byte(moduleMark)) {
		e.warnings = []string{"you have edited it, so it stays; delete it to finish"}
	}
	return e, nil
}

// inspect never returns a path that it read from the file: a project may be a
// stranger's, and doctor runs what it is given.
func (t *module) inspect(content []byte, found *inspection) error {
	text := conf.Text(content)
	if !strings.Contains(text, moduleMark) {
		found.missing = append(found.missing, t.What)
		return nil
	}
	for line := range strings.Lines(string(t.content())) {
		if namesPath(line) && !strings.Contains(text, strings.TrimSpace(line)) {
			found.missing = append(found.missing, "this machine's paths in "+t.What)
			break
		}
	}

	if !strings.Contains(t.Template, programPlace) {
		return nil
	}

	home := string(t.m.Data)
	c := command{args: t.args(), env: []string{homeVariable + "=" + home}, shown: strings.Join(t.args(), " "), home: home}
	if t.Serves && strings.Contains(text, briefFlag) {
		c.args = append(c.args, briefFlag)
	}
	if t.Serves {
		found.servers = append(found.servers, c)
	} else {
		found.hooks = append(found.hooks, c)
	}
	return nil
}
