package claudecode

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/capture/internal/adapt"
)

// record is one line of a transcript.
type record struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	UUID      string `json:"uuid"`
	Parent    string `json:"parentUuid"`
	Timestamp string `json:"timestamp"`
	Session   string `json:"sessionId"`
	Dir       string `json:"cwd"`
	Branch    string `json:"gitBranch"`
	Version   string `json:"version"`
	Turn      string `json:"promptId"`
	Agent     string `json:"agentId"`
	Sidechain bool   `json:"isSidechain"`
	Meta      bool   `json:"isMeta"`
	Summary   bool   `json:"isCompactSummary"`
	Origin    origin `json:"origin"`
	Fork      struct {
		Session string `json:"sessionId"`
	} `json:"forkedFrom"`

	Message struct {
		Model   string `json:"model"`
		Content blocks `json:"content"`
	} `json:"message"`
	Detail adapt.Object `json:"toolUseResult"`

	// These name the conversation. A summary is of the one that ends at Leaf.
	AITitle     string     `json:"aiTitle"`
	CustomTitle string     `json:"customTitle"`
	LeafSummary adapt.Text `json:"summary"`
	Leaf        string     `json:"leafUuid"`

	// Operation and Content belong to the queue of prompts typed mid-turn.
	Operation  string     `json:"operation"`
	Content    adapt.Text `json:"content"`
	Attachment struct {
		Type   string     `json:"type"`
		Prompt adapt.Text `json:"prompt"`
		Meta   bool       `json:"isMeta"`
		Origin origin     `json:"origin"`
	} `json:"attachment"`

	// Data nests a subagent's record in a progress record.
	Data struct {
		Type    string  `json:"type"`
		Agent   string  `json:"agentId"`
		Message *record `json:"message"`
	} `json:"data"`
}

type origin struct {
	Kind string `json:"kind"`
}

func (o origin) human() bool { return o.Kind == "" || o.Kind == "human" }

type block struct {
	Type     string       `json:"type"`
	Text     string       `json:"text"`
	Thinking string       `json:"thinking"`
	ID       string       `json:"id"`
	Name     string       `json:"name"`
	Input    adapt.Object `json:"input"`
	Call     string       `json:"tool_use_id"`
	Content  adapt.Text   `json:"content"`
	Failed   bool         `json:"is_error"`
}

// blocks is a message's content, in which a string stands for one text block.
type blocks []block

func (b *blocks) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '"' {
		return json.UnmarshalDecode(dec, (*[]block)(b))
	}
	*b = blocks{{Type: "text"}}
	return json.UnmarshalDecode(dec, &(*b)[0].Text)
}

// matters reports whether a record that did not decode is of a type that the
// reader knows. Records of other types may use the same names for other things.
func matters(data []byte) bool {
	var fields adapt.Object
	if adapt.Unmarshal(data, &fields) != nil || len(fields) == 1 && fields[0].Name == "" {
		return true
	}
	switch fields.Text("type") {
	case "user", "assistant":
		return true
	case "progress":
		return fields.Get("data").Object().Text("type") == "agent_progress"
	default:
		return false
	}
}
