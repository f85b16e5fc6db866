package redact

import "strings"

// keyGap is the most that may stand between two lines of a key: armor headers,
// or the quotes, indentation and line numbers around them.
const keyGap = 200

// keyBlocks finds the bodies of private keys, on many lines or on one. A header
// that no key follows, as in code that parses keys, leads to nothing.
func (s *scan) keyBlocks() {
	covered := 0
	for at := range occurrences(s.text, "PRIVATE KEY") {
		if at >= covered && strings.Contains(s.text[s.before(at, 40):at], "BEGIN ") {
			covered = s.keyBody(at + len("PRIVATE KEY"))
		}
	}
}

func (s *scan) keyBody(from int) (end int) {
	end = from
	for at := from; at < len(s.text) && at < end+keyGap && !strings.HasPrefix(s.text[at:], "-END ") && !strings.HasPrefix(s.text[at:], "- END "); {
		run := s.base64At(at)
		text := s.text[run.start:run.end]
		if len(text) >= shortestToken && !wordy(text) {
			s.add(run.start, run.end)
			end = run.end
		}
		at = max(at+1, run.end)
	}
	if end > from {
		s.keyTail(end)
	}
	return end
}

func (s *scan) base64At(at int) span {
	start := afterEscape(s.text, at)
	return span{start, skip(s.text, start, base64Char)}
}

// keyTail finds the short lines between a key's last full line and its end.
func (s *scan) keyTail(from int) {
	gap, _, ends := strings.Cut(s.text[from:min(len(s.text), from+keyGap)], "--END ")
	if !ends || len(gap) > 64 && s.hasKeyLine(from, from+len(gap)) {
		return
	}
	for at := from; at < from+len(gap); {
		run := s.base64At(at)
		text := s.text[run.start:run.end]
		if len(text) >= 3 && !all(text, digit) && !strings.ContainsAny(s.text[run.end:run.end+1], ".:(") {
			s.add(run.start, run.end)
		}
		at = max(at+1, run.end)
	}
}

func (s *scan) hasKeyLine(from, to int) bool {
	for run := range longRuns(s.text[from:to]) {
		if run.end-run.start >= 64 {
			return true
		}
	}
	return false
}

// keyLine finds a key whose header is out of sight, as in a hunk or in a part of
// a file, by the widths to which PEM and OpenSSH wrap their base64.
func (s *scan) keyLine(run span) {
	width := run.end - run.start
	if (width == 65 || width == 71) && (s.text[run.start] == '+' || s.text[run.start] == '-') {
		run.start++
	}
	line := s.text[run.start:run.end]
	if len(line) != 64 && len(line) != 70 || !all(line, base64Char) || count(line, upper) == 0 || count(line, lower) == 0 || wordy(line) {
		return
	}
	const margin = 40
	before := s.text[s.before(run.start, margin):run.start]
	after := s.rest(run.end, margin)
	if count(before, letter) > 0 || strings.Trim(after, "\\nr\"'`+,; \t") != "" || s.inPublicBlock(run) {
		return
	}
	s.add(run.start, run.end)
	s.keyTail(run.end)
}

// inPublicBlock reports whether the nearest armor is that of a certificate, a
// public key or a signature.
func (s *scan) inPublicBlock(line span) bool {
	const reach = 8 << 10
	after := s.text[line.end:min(len(s.text), line.end+reach)]
	if strings.Contains(after, "-----") {
		at := line.end + strings.Index(after, "-----")
		armor := s.rest(at, 50)
		if strings.HasPrefix(armor, "-----END ") {
			return !strings.Contains(armor, "PRIVATE")
		}
	}
	start := max(0, line.start-reach)
	before := s.text[start:line.start]
	if strings.Contains(before, "-----BEGIN ") {
		block := before[strings.LastIndex(before, "-----BEGIN "):]
		return !containsAny(block, "PRIVATE", "-----END ")
	}
	return false
}
