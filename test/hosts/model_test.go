//go:build hosts

package hosts

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// reply is one response of the model.
type reply struct {
	think, say string
	tool       string
	input      any
	// fullContext claims enough tokens to make the host compact.
	fullContext bool
}

func (r reply) tokens() int {
	if r.fullContext {
		return 900_000
	}
	return 1000
}

// summary is all that a compaction keeps, so that anything else must come from the brief.
const summary = "Some work was done."

// model plays scripted replies over the APIs of Anthropic, OpenAI and Google.
type model struct {
	url string

	mu      sync.Mutex
	replies []reply
	// requests are those that took a reply from the script.
	requests []string
}

func newModel(t *testing.T) *model {
	m := new(model)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a host that hangs up gets no reply
		switch path := r.URL.Path; {
		case strings.HasSuffix(path, "count_tokens"), strings.HasSuffix(path, "countTokens"):
			sendJSON(w, object{"input_tokens": 1000, "totalTokens": 1000})
		case strings.HasSuffix(path, "/messages"):
			m.anthropic(w, body)
		case strings.HasSuffix(path, "/chat/completions"):
			m.chat(w, body)
		case strings.HasSuffix(path, "/responses"):
			m.openAI(w, body)
		case strings.HasSuffix(strings.ToLower(path), "generatecontent"):
			m.google(w, body, strings.Contains(path, ":stream"))
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// play runs a conversation against a script, and returns the requests that it made.
func (m *model) play(conversation func(), replies ...reply) []string {
	m.mu.Lock()
	m.replies = replies
	earlier := len(m.requests)
	m.mu.Unlock()
	conversation()
	return m.all()[earlier:]
}

func (m *model) all() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// next returns the script's next reply, and a number that is unique to it.
func (m *model) next(request []byte) (reply, int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, string(request))
	r := reply{say: "The script has ended."}
	if len(m.replies) > 0 {
		r, m.replies = m.replies[0], m.replies[1:]
	}
	return r, len(m.requests)
}

func sendJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, toJSON(value))
}

func sendEvent(w http.ResponseWriter, name string, data object) {
	w.Header().Set("Content-Type", "text/event-stream")
	if name != "" {
		data["type"] = name
		fmt.Fprintf(w, "event: %s\n", name)
	}
	fmt.Fprintf(w, "data: %s\n\n", toJSON(data))
}

func (m *model) anthropic(w http.ResponseWriter, body []byte) {
	var request struct {
		Model    string
		Tools    []any
		Messages []json.RawMessage
		Thinking struct{ Display string }
	}
	_ = json.Unmarshal(body, &request) // a malformed request passes for a side request
	r, n := reply{say: summary}, 0
	switch {
	case len(request.Tools) == 0 || strings.Contains(string(body), "create a detailed summary"):
	case slices.ContainsFunc(request.Messages[max(0, len(request.Messages)-2):], isTaskReceipt) && !strings.Contains(string(body), "</task_result>"):
		r = reply{tool: "eve__task_wait", input: object{}} // the script is the subagent's meanwhile
	default:
		r, n = m.next(body)
	}
	usage := object{"input_tokens": r.tokens(), "output_tokens": 20}
	sendEvent(w, "message_start", object{"message": object{
		"id": fmt.Sprint("msg_", n), "type": "message", "role": "assistant", "model": request.Model, "content": []any{}, "usage": usage,
	}})
	index, stop := 0, "end_turn"
	block := func(start object, deltas ...object) {
		sendEvent(w, "content_block_start", object{"index": index, "content_block": start})
		for _, delta := range deltas {
			sendEvent(w, "content_block_delta", object{"index": index, "delta": delta})
		}
		sendEvent(w, "content_block_stop", object{"index": index})
		index++
	}
	if r.think != "" {
		if request.Thinking.Display != "summarized" {
			r.think = "" // as the real API does
		}
		block(object{"type": "thinking", "thinking": "", "signature": ""},
			object{"type": "thinking_delta", "thinking": r.think}, object{"type": "signature_delta", "signature": "c2ln"})
	}
	if r.say != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.say})
	}
	if r.tool != "" {
		stop = "tool_use"
		block(object{"type": "tool_use", "id": fmt.Sprint("toolu_", n), "name": r.tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": toJSON(r.input)})
	}
	sendEvent(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	sendEvent(w, "message_stop", object{})
}

func isTaskReceipt(message json.RawMessage) bool {
	return strings.Contains(string(message), "Its result will arrive in a")
}

// openAI calls every tool from JavaScript, as Codex's current models do.
func (m *model) openAI(w http.ResponseWriter, body []byte) {
	var request struct{ Reasoning struct{ Summary string } }
	_ = json.Unmarshal(body, &request) // a malformed request asks for no summary
	r, n := reply{say: summary}, 0
	if !strings.Contains(string(body), "CONTEXT CHECKPOINT COMPACTION") {
		r, n = m.next(body)
	}
	var items []object
	if r.think != "" && request.Reasoning.Summary != "" {
		items = append(items, object{"type": "reasoning", "id": fmt.Sprint("rs_", n), "encrypted_content": "c2ln",
			"summary": []object{{"type": "summary_text", "text": r.think}}})
	}
	if r.say != "" {
		items = append(items, object{"type": "message", "id": fmt.Sprint("msg_", n), "role": "assistant",
			"content": []object{{"type": "output_text", "text": r.say}}})
	}
	if r.tool != "" {
		items = append(items, object{"type": "custom_tool_call", "id": fmt.Sprint("ctc_", n), "call_id": fmt.Sprint("call_", n),
			"status": "completed", "name": "exec", "input": fmt.Sprintf("text(await tools.%s(%s));", r.tool, toJSON(r.input))})
	}
	id := fmt.Sprint("resp_", n)
	sendEvent(w, "response.created", object{"response": object{"id": id}})
	for i, item := range items {
		sendEvent(w, "response.output_item.added", object{"output_index": i, "item": item})
		sendEvent(w, "response.output_item.done", object{"output_index": i, "item": item})
	}
	sendEvent(w, "response.completed", object{"response": object{
		"id": id, "usage": object{"input_tokens": r.tokens(), "output_tokens": 20, "total_tokens": r.tokens() + 20},
	}})
}

// chat speaks OpenAI's chat completions. A request without tools is for a title or a summary.
func (m *model) chat(w http.ResponseWriter, body []byte) {
	var request struct {
		Stream   bool
		Tools    []any
		Messages []json.RawMessage
	}
	_ = json.Unmarshal(body, &request) // a malformed request passes for a side request
	var last string
	if len(request.Messages) > 0 {
		last = string(request.Messages[len(request.Messages)-1])
	}

	r, n := reply{say: summary}, 0
	asksForSummary := !strings.Contains(last, summary) && (strings.Contains(last, "<overview>") || strings.Contains(last, "state_snapshot"))
	switch {
	case len(request.Tools) > 0 && !asksForSummary:
		r, n = m.next(body)
	case strings.Contains(string(body), "state_snapshot"):
		// Qwen Code takes this request's size from the window.
		r = reply{say: "<state_snapshot>" + summary + "</state_snapshot>", fullContext: true}
	}

	message := object{"role": "assistant", "content": r.say, "reasoning_content": r.think}
	choice := object{"index": 0, "finish_reason": "stop"}
	if r.tool != "" {
		choice["finish_reason"] = "tool_calls"
		message["tool_calls"] = []object{{"index": 0, "id": fmt.Sprint("call_", n), "type": "function", "function": object{"name": r.tool, "arguments": toJSON(r.input)}}}
	}
	tokens := min(r.tokens(), window-10_000)
	response := object{"id": fmt.Sprint("chat_", n), "model": "scripted", "created": 1, "choices": []object{choice},
		"usage": object{"prompt_tokens": tokens, "completion_tokens": 20, "total_tokens": tokens + 20}}
	if !request.Stream {
		choice["message"] = message
		sendJSON(w, response)
		return
	}
	for _, field := range []string{"role", "reasoning_content", "content", "tool_calls"} {
		if value := message[field]; value != nil && value != "" {
			sendEvent(w, "", object{"id": response["id"], "model": "scripted", "choices": []object{{"index": 0, "delta": object{field: value}}}})
		}
	}
	choice["delta"] = object{}
	sendEvent(w, "", response)
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// google streams the conversation. Any other request is a compression or a side question.
func (m *model) google(w http.ResponseWriter, body []byte, streaming bool) {
	r := reply{say: `{"next_speaker":"user","reasoning":"-"}`}
	if streaming {
		r, _ = m.next(body)
	} else if strings.Contains(string(body), "state_snapshot") {
		r.say = "<state_snapshot>" + summary + "</state_snapshot>"
	}
	var parts []object
	if r.think != "" {
		parts = append(parts, object{"text": r.think, "thought": true})
	}
	if r.say != "" {
		parts = append(parts, object{"text": r.say})
	}
	if r.tool != "" {
		parts = append(parts, object{"functionCall": object{"name": r.tool, "args": r.input}, "thoughtSignature": "c2ln"})
	}
	for i, part := range parts {
		candidate := object{"index": 0, "content": object{"role": "model", "parts": []object{part}}}
		response := object{"candidates": []object{candidate}}
		if i == len(parts)-1 {
			candidate["finishReason"] = "STOP"
			response["usageMetadata"] = object{"promptTokenCount": r.tokens(), "candidatesTokenCount": 20, "totalTokenCount": r.tokens() + 20}
		}
		if streaming {
			sendEvent(w, "", response)
		} else {
			sendJSON(w, response)
		}
	}
}
