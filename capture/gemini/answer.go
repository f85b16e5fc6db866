package gemini

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/text"
)

// finalAnswer picks the last message out of a turn's replies, which the host
// runs together. The narration before it ("I will…") would read as a promise.
func finalAnswer(transcript, replies string) string {
	if last := lastMessage(transcript); last != "" && strings.HasSuffix(text.Squeeze(replies), text.Squeeze(last)) {
		return last
	}
	return lastReply(replies)
}

// lastReply guesses from the text alone: the host ends each message that called
// a tool with a space and a line end, where Markdown would have two spaces.
func lastReply(replies string) string {
	lines := strings.Split(strings.TrimSpace(replies), "\n")
	for i, line := range slices.Backward(lines) {
		if strings.HasSuffix(line, " ") && (!strings.HasSuffix(line, "  ") || strings.TrimSpace(line) == "") {
			lines = lines[i+1:]
			break
		}
	}
	if reply := strings.TrimSpace(strings.Join(lines, "\n")); reply != "[no response text]" {
		return reply
	}
	return ""
}

// lastMessage reads the agent's last words from the end of a session file.
func lastMessage(transcript string) string {
	const tail = 64 << 10
	for _, line := range slices.Backward(bytes.Split(adapt.ReadPart(transcript, -tail), []byte("\n"))) {
		var m message
		if adapt.Unmarshal(line, &m) == nil && m.Type == "gemini" {
			return strings.TrimSpace(m.text())
		}
	}
	return ""
}
