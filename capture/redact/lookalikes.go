package redact

import (
	"slices"
	"strings"
)

// Here is what stands beside a telling name and is no secret.

var lookalike = lazyRegexp(`(?i)^(?:` + strings.Join([]string{
	// A version, or where a package comes from.
	`(?:[\^~=<>]+ ?v?\d+(?:\.[\dx*]+)*|v?\d{1,4}(?:\.[\dx*]{1,4}){1,2})(?:[-+( ,|].*)?`, `latest|(?:workspace|npm|file|link|catalog|github):.*`,
	// A length or a lifetime.
	`\d{1,3}(?:-\d{1,3})?\+?|\d{1,5} ?(?:ms|[smhdwy])|\d+-(?:characters?|chars?|digits?|bits?|bytes?)(?:-[a-z]+)*`,
	// Validation rules, a pattern, a column's type.
	`(?:[a-z_]+(?:[:=][^|,]*)?[|,])*(?:required|nullable|sometimes|confirmed|omitempty|(?:min|max|size|between|len)(?:_?length)?[:=]\d+)(?:[|,].*)?`,
	`/?\^.*(?:\(\?=|\\[dws]|\[a-z|\[0-9|\{\d+,).*`, `n?(?:var)?(?:char|binary|string)2?\(\w+\)`,
	// An algorithm or an encoding.
	`(?:[a-z]+-)*(?:(?:sha|md|aes|rsa|[her]s|utf|argon|pbkdf|oauth|base|ed|x|p|fido|pkcs)-?\d+(?:url|id?|d)?|[bs]crypt)(?:-[a-z]+|-\d{3})*`,
	// A file, a cloud resource, a kind of form field.
	`[\w/-]+\.(?:json|ya?ml|txt|pem|key|crt|env|toml|conf|md|html|go|py|[jt]sx?)(?::\d+)*`, `arn:aws.*`, `(?:current|new)-password`,
}, "|") + `)$`)

// isLookalike reports whether a value says something about a secret instead of being one.
func isLookalike(value string) bool {
	if len(value) <= 200 && lookalike().MatchString(value) {
		return true
	}
	if count(value, digit) > 0 {
		return false
	}

	// A translation, or the name of an action, a message or an element of a page.
	folded := strings.ToLower(value)
	isPhrase := count(value, nonASCII) > len(value)/2
	isPath := strings.ContainsAny(value, "/:.#[") && !strings.ContainsAny(value, "!@$%^&*") && !isScrambled(value)
	return isPhrase || slices.ContainsFunc(foreignWords, func(word string) bool { return strings.HasSuffix(folded, word) && len(word) > 4 }) ||
		isPath && containsAny(folded, "password", "token", "secret")
}

// actionWords begin the names of things that are done about a secret, or that point to one.
var actionWords = []string{"show", "hide", "toggle", "reset", "forgot", "change", "update", "enter", "invalid", "wrong", "missing", "existing", "imagepull"}

// isNameFor tells constants and labels: FIELD_PASSWORD = "field_password", showPassword: "Reveal".
func isNameFor(name, value string) bool {
	if len(value) > longestName {
		return false
	}
	name = squashed(name)
	return strings.Contains(name, squashed(value)) || hasPrefix(name, actionWords...) && count(value, digit) == 0 && wordy(value)
}

var joiners = strings.NewReplacer("_", "", "-", "", ".", "")

func squashed(name string) string { return strings.ToLower(joiners.Replace(name)) }
