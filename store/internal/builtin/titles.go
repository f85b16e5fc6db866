package builtin

import (
	"cmp"
	"strings"

	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

const titleBytes = 200

// Titles keeps the beginning of each session's first request.
var Titles = projection.New("titles", 1, entitle)

func titleKey(session string) []byte   { return []byte("t" + session) }
func commandKey(session string) []byte { return []byte("c" + session) }

// Title returns a session's title, or else the slash command that becomes its
// title if the agent replies.
func Title(keys projection.Reader, session string) (title, command string) {
	if title := keys.Get(titleKey(session)); title != nil {
		return string(title), ""
	}
	return "", string(keys.Get(commandKey(session)))
}

func entitle(keys projection.Keys, _ projection.Log, r *projection.Record) error {
	replied, settled := prompt.Reply(&r.Event)
	if r.Session == "" || !settled && r.Kind != event.Heard {
		return nil
	}
	title, command := Title(keys, r.Session)
	if title != "" {
		return nil
	}

	if replied && settled {
		title = command
	}
	if settled {
		command = ""
	}
	if r.Kind == event.Heard && !prompt.IsHousekeeping(r.Text) {
		beginning := strings.ToValidUTF8(text.HeadBytes(r.Text, titleBytes), "")
		if prompt.IsCommand(r.Text) {
			command = beginning
		} else {
			title = cmp.Or(command, beginning)
		}
	}

	if title != "" {
		keys.Set(titleKey(r.Session), []byte(title))
	} else {
		keys.Set(commandKey(r.Session), []byte(command))
	}
	return nil
}
