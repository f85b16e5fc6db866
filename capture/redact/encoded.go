package redact

import (
	"encoding/base64"
	"strings"
)

// encoded finds, within a run of token characters, base64 that hides a private key
// or any other secret.
func (s *scan) encoded(run span) {
	const shortest = 32
	for at := run.start; at+shortest <= run.end; at++ {
		end := at + len(upTo(s.text[at:skip(s.text[:run.end], at, base64Char)], "="))
		if end-at >= shortest && s.hidesSecret(s.text[at:end]) {
			end = min(run.end, len(s.text)-len(strings.TrimLeft(s.text[end:], "=")))
			s.add(at, end)
			s.wrappedLines(span{at, end})
		}
		at = end
	}
}

func (s *scan) hidesSecret(encoded string) bool {
	decode := func(limit int) string {
		plain, _ := base64.RawStdEncoding.DecodeString(encoded[:min(len(encoded), limit)&^3]) // it is all of the alphabet
		return string(plain)
	}
	head := decode(32)
	if isBinaryKey(head) {
		return true
	}
	if s.decoded || strings.ContainsFunc(head, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\r' && r != '\t' }) {
		return false
	}

	inner := scan{text: decode(4 * longestToken), decoded: true}
	if containsAny(inner.text, "PRIVATE KEY-----", "PRIVATE KEY BLOCK", `"service_account"`, "PuTTY-User-Key") {
		return true
	}
	inner.builtIn()
	return len(inner.found) > 0
}

// isBinaryKey recognises the start of OpenSSH's format, and of a private key in DER:
// a sequence that begins with the version 0 or 1.
func isBinaryKey(head string) bool {
	const sequence, longForm = 0x30, 0x80
	if head[0] != sequence {
		return strings.HasPrefix(head, "openssh-key-v1")
	}
	body := head[2:]
	if head[1] == longForm+1 || head[1] == longForm+2 {
		body = body[head[1]-longForm:]
	}
	return hasPrefix(body, "\x02\x01\x00\x02", "\x02\x01\x00\x30", "\x02\x01\x01\x04")
}

// wrappedLines finds the rest of base64 that is wrapped after its first line.
func (s *scan) wrappedLines(first span) {
	const narrowest, widest = 60, 80
	width := first.end - first.start
	if width < narrowest || width > widest || s.rest(first.end, 1) != "" || s.text[first.end-1] == '=' {
		return
	}
	for next := range s.linesAfter(first.end) {
		if len(next.text) > width || len(next.text)%4 != 0 && len(next.text) < width || !all(next.text, base64Char) {
			return
		}
		s.add(next.start, next.end)
		if len(next.text) < width {
			return
		}
	}
}
