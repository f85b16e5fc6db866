package redact

import (
	"slices"
	"strings"
	"sync"
)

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
	// qualifier is a last word that leaves the role to the words before it.
	qualifier
)

// A nameRule gives a role to the names with one of its endings.
type nameRule struct {
	role    role
	endings string
	// applies, if set, also judges the whole name, whose ending begins at an offset.
	applies func(name string, at int) bool
}

// nameRules are tried in order.
var nameRules = []nameRule{
	{ordinary, "pwd", func(name string, _ int) bool { return name == "PWD" }},
	{ordinary, "pagetoken page_token nexttoken next_token", nil},
	// Alone, it is more often what tests do.
	{credential, "pass", func(name string, _ int) bool { return name == "pass" }},
	{password, "pass", func(name string, at int) bool { return at > 0 && beginsWord(name, at) || name == "PGPASS" }},
	{password, "pwd pw psk", beginsWord},
	{password, "password passwd passphrase passcode secret secretstring", nil},
	{password, "pass pw", follows("db", "admin", "root", "user", "smtp", "ftp", "mail", "control", "require", "store", "key", "bind")},
	{password, "key", follows("secret")},
	{password, "key", follows("jwt", "hmac")},
	{credential, "token secret_key_base amz-signature", nil},
	{credential, "_salt", func(name string, _ int) bool { return count(name, lower) == 0 }},
	{credential, "_pin", func(name string, _ int) bool { return count(name, lower) == 0 }},
	{credential, "key", follows("api", "access", "private", "signing", "encryption", "master", "license", "account", "auth", "app", "role", "subscription", "shared")},
	{ordinary, "key", follows("pub", "public", "publishable", "cache", "idempotency")},
	{maybeKey, "key credentials", nil},
	{maybeKey, "auth credential sig", beginsWord},
	{authorization, "authorization", nil},
	{cookie, "cookie", nil},
	{qualifier, "prod production staging live dev local confirmation confirm value plain plaintext", beginsWord},
}

// rulesByLastByte has a rule for each ending, so that most names meet none.
var rulesByLastByte = sync.OnceValue(func() *[256][]nameRule {
	var index [256][]nameRule
	for _, rule := range nameRules {
		for ending := range strings.FieldsSeq(rule.endings) {
			last := ending[len(ending)-1] | 0x20
			index[last] = append(index[last], nameRule{rule.role, ending, rule.applies})
		}
	}
	return &index
})

// roleOf goes by a name's last word, so that token_count and password_file are
// ordinary. It runs for every = and : of a text, and so does not allocate.
func roleOf(name string) role {
	name = name[:skipBack(name, len(name), digit|joiner)]
	if len(name) < 3 {
		return ordinary
	}
	for _, rule := range rulesByLastByte()[name[len(name)-1]|0x20] {
		at := len(name) - len(rule.endings)
		switch {
		case !endsIn(name, rule.endings), rule.applies != nil && !rule.applies(name, at):
		case rule.role == qualifier:
			return roleOf(name[:at])
		default:
			return rule.role
		}
	}
	return ordinary
}

// follows tells the kinds of an ending by the word before it.
func follows(words ...string) func(string, int) bool {
	return func(name string, at int) bool { return endsIn(name[:skipBack(name, at, joiner)], words...) }
}

func endsIn(name string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		return len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending)
	})
}

// beginsWord tells the ending of DB_PASS and dbPass from that of bypass.
func beginsWord(name string, at int) bool {
	return at == 0 || is(name[at-1], joiner) || is(name[at], upper) && is(name[at-1], lower)
}
