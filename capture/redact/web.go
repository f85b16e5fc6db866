package redact

import "strings"

// urlPassword reads what follows the "://" of a URL:
//
//	postgres://app:hunter2@db/shop      https://f3Kq9…@example.com/repo.git
func (s *scan) urlPassword(at int) {
	url := upTo(s.rest(at, 600), " \t\"'`\\")
	end := strings.IndexByte(url, '@')
	if end < 0 {
		return
	}
	// A password may hold an @ that nobody escaped.
	end += strings.LastIndexByte(upTo(url[end:], "/?,"), '@')
	user, secret, hasPassword := strings.Cut(url[:end], ":")
	if strings.ContainsAny(user, "/?#[") && !strings.HasPrefix(user, markerStart[:len(markerStart)-1]) {
		return
	}
	if len(user) >= 20 && all(user, nameChar) && !wordy(user) && !isPlaceholder(user) {
		s.add(at, at+len(user))
	}
	if strings.HasPrefix(url, markerStart) {
		return
	}
	port, _, hasPath := strings.Cut(secret, "/")
	if hasPassword && !isPlaceholder(secret) && (!hasPath || !all(port, digit)) {
		s.add(at+len(user)+1, at+end)
	}
}

// authorization reads the value of that header, with or without a scheme.
func (s *scan) authorization(at int, value string, isQuoted bool) {
	scheme, rest, _ := strings.Cut(value, " ")
	switch strings.ToLower(scheme) {
	case "bearer", "basic", "token", "bot", "apikey", "api-key", "key", "negotiate", "ntlm", "ssws", "oauth":
		rest = strings.TrimLeft(rest, " ")
		secret := bareWord(rest, false)
		// After a scheme even a word is a credential, unless prose goes on.
		isLast := len(secret) == len(rest) || strings.ContainsAny(rest[len(secret):len(secret)+1], `"'\`)
		if credential.isSecret(secret) || isLast && len(secret) >= 8 && all(secret, tokenChar) && password.isSecret(secret) {
			start := at + len(value) - len(rest)
			s.add(start, skip(s.text, start+len(secret), base64Char))
		}
	case "aws4-hmac-sha256", "digest": // their parts have names of their own
	default:
		secret := bareWord(value, false)
		if len(secret) >= shortestToken && credential.isSecret(secret) && (isQuoted || !isCode(secret)) {
			s.add(at, at+len(secret))
		}
	}
}

// cookies reads the pairs of a Cookie or Set-Cookie header.
func (s *scan) cookies(at int, header string) {
	for pair := range strings.SplitSeq(header, ";") {
		name, value, _ := strings.Cut(pair, "=")
		if !all(strings.TrimSpace(name), nameChar) {
			return
		}
		value = bareWord(value, false)
		if len(value) >= shortestToken && credential.isSecret(value) {
			s.add(at+len(name)+1, at+len(name)+1+len(value))
		}
		at += len(pair) + 1
	}
}
