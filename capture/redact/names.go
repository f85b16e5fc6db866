package redact

import "strings"

// A role is what a name says about the value that it is given.
type role int

const (
	ordinary role = iota
	// maybeKey is as often the key of a map or a cache: only a random value counts.
	maybeKey
	// credential holds something issued, which does not read like words.
	credential
	// password holds something chosen, which may be any word.
	password
	authorization
	cookie
)

// roleOf goes by a name's last word, so that token_count and password_file are
// ordinary. It runs for every = and : of a text, and so does not allocate.
func roleOf(name string) role {
	end := len(name)
	for end > 0 && is(name[end-1], digit|joiner) {
		end--
	}
	name = name[:end]
	if len(name) < 3 {
		return ordinary
	}
	switch name[len(name)-1] | 0x20 {
	case 'd':
		if endsIn(name, "password", "passwd") || endsInWord(name, "pwd") && name != "PWD" {
			return password
		}
		if endsInWord(name, "prod") {
			return roleOf(name[:len(name)-len("prod")])
		}
	case 's':
		// Alone, it is more often what tests do.
		if name == "pass" {
			return credential
		}
		if endsInWord(name, "pass") && len(name) > len("pass") || name == "PGPASS" {
			return password
		}
		if endsIn(name, "credentials") {
			return maybeKey
		}
	case 'w':
		if endsInWord(name, "pw") {
			return password
		}
	case 't':
		if endsIn(name, "secret") {
			return password
		}
	case 'e':
		return roleEndingInE(name)
	case 'n':
		return roleEndingInN(name)
	case 'y':
		return roleOfKey(name)
	case 'h', 'l', 'g':
		if endsInWord(name, "auth", "credential", "sig") {
			return maybeKey
		}
	}
	return ordinary
}

func roleEndingInE(name string) role {
	switch {
	case endsIn(name, "passphrase", "passcode"):
		return password
	case endsIn(name, "secret_key_base", "amz-signature"):
		return credential
	case endsIn(name, "cookie"):
		return cookie
	}
	return ordinary
}

func roleEndingInN(name string) role {
	switch {
	case endsIn(name, "authorization"):
		return authorization
	case endsIn(name, "token") && !endsIn(name, "pagetoken", "page_token", "nexttoken", "next_token"):
		return credential
	case endsIn(name, "_pin") && count(name, lower) == 0:
		return credential
	}
	return ordinary
}

func roleOfKey(name string) role {
	if !endsIn(name, "key") {
		return ordinary
	}
	kind := strings.TrimRight(name[:len(name)-len("key")], "-_.")
	switch {
	case endsIn(kind, "secret"):
		return password
	case endsIn(kind, "api", "access", "private", "signing", "encryption", "master", "license", "account", "auth", "app", "role", "subscription"):
		return credential
	case endsIn(kind, "pub", "public", "publishable", "cache", "idempotency"):
		return ordinary
	}
	return maybeKey
}

func endsIn(name string, endings ...string) bool {
	for _, ending := range endings {
		if len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending) {
			return true
		}
	}
	return false
}

// endsInWord tells DB_PASS and dbPass from bypass.
func endsInWord(name string, words ...string) bool {
	for _, word := range words {
		if at := len(name) - len(word); endsIn(name, word) {
			return at == 0 || is(name[at-1], joiner) || is(name[at], upper) && is(name[at-1], lower)
		}
	}
	return false
}
