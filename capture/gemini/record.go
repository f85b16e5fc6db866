package gemini

import (
	"cmp"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// record is a line of a session file, or the whole of an older one: a header, a
// message, or a replacement of the history.
type record struct {
	Session     string    `json:"sessionId"`
	ProjectHash string    `json:"projectHash"`
	Start       string    `json:"startTime"`
	Kind        string    `json:"kind"`
	Summary     string    `json:"summary"`
	Directories []string  `json:"directories"`
	Messages    []message `json:"messages"`

	message
	Set struct {
		Summary  string    `json:"summary"`
		Messages []message `json:"messages"`
	} `json:"$set"`
	// Patch drops the messages that a compression has written again.
	Patch  adapt.Value `json:"$patch"`
	Rewind string      `json:"$rewindTo"`
}

type message struct {
	ID        string      `json:"id"`
	Timestamp string      `json:"timestamp"`
	Type      string      `json:"type"`
	Model     string      `json:"model"`
	Content   adapt.Value `json:"content"`
	// Typed is the prompt before the host expanded it.
	Typed    adapt.Value `json:"displayContent"`
	Thoughts []struct {
		Subject     string `json:"subject"`
		Description string `json:"description"`
		Timestamp   string `json:"timestamp"`
	} `json:"thoughts"`
	Calls []toolCall `json:"toolCalls"`
}

// text joins the message's parts, other than thoughts.
func (m *message) text() string {
	parts := m.Content.List()
	if parts == nil {
		return m.Content.Content()
	}
	var text strings.Builder
	for _, part := range parts {
		if !part.Object().Get("thought").True() {
			content := part.Content()
			if strings.HasPrefix(strings.TrimSpace(content), "<system_note>") && text.Len() > 0 {
				continue
			}
			if strings.HasPrefix(content, "<hook_context>") {
				text.WriteByte('\n')
			}
			text.WriteString(content)
		}
	}
	return text.String()
}

type toolCall struct {
	ID        string       `json:"id"`
	Name      string       `json:"name"`
	Args      adapt.Object `json:"args"`
	Result    adapt.Value  `json:"result"`
	Status    string       `json:"status"`
	Timestamp string       `json:"timestamp"`
	Display   adapt.Value  `json:"resultDisplay"`
}

var statuses = map[string]event.Status{"success": event.Completed, "error": event.Failed, "cancelled": event.Interrupted}

func (c *toolCall) result() result {
	r := result{display: c.Display, status: cmp.Or(statuses[c.Status], event.Running)}
	parts := c.Result.List()
	if parts == nil {
		parts = []adapt.Value{c.Result}
	}
	for _, part := range parts {
		response := part.Object().Get("functionResponse").Object().Get("response").Object()
		r.shown = adapt.Join("\n", r.shown, cmp.Or(response.Text("output", "error"), part.Content()))
	}
	return r
}
