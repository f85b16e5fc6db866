package redact

import "strings"

// isPlaceholder reports whether a value stands for a secret rather than being one.
func isPlaceholder(value string) bool {
	if value == "" || strings.Trim(value, "*.…•xX_-?# ") == "" || strings.Contains(value, markerStart) {
		return true
	}
	first := value[0]
	last := value[len(value)-1]
	switch {
	case first == '$' && (all(value[1:], nameChar) && (wordy(value) || count(value, lower) == 0) || strings.HasPrefix(value, "$env:")),
		first == '%' && (len(value) <= 3 || value[1] == 's' && !is(value[2], alnum) || last == '%' || value[1] == '('),
		first == '<' && (last == '>' || wordy(value)), first == '{' && (last == '}' || wordy(value)), first == '[' && last == ']',
		containsAny(value, "${", "$(", "{{", "#{", "...", "…", "***", "://"):
		return true
	}
	folded := strings.ToLower(value)
	switch folded {
	case "true", "false", "null", "none", "nil", "undefined", "required", "optional", "string", "yes", "no", "on", "off",
		"password", "passwd", "pass", "pwd", "pw", "token", "key", "value", "inherit", "hidden", "hashed", "encrypted":
		return true
	}
	return containsAny(folded, "example", "placeholder", "redacted", "changeme", "xxxx", "your-", "your_", "<your") || isVariableName(value)
}

// isVariableName reports whether a value is like DB_PASSWORD.
func isVariableName(value string) bool {
	return strings.Contains(value, "_") && all(value, upper|digit|joiner) && wordy(value)
}

func isPath(value string) bool {
	return hasPrefix(value, "/", "./", "../", "~/") && wordy(value)
}

// isSecret judges a value that is known to be data, not code.
func (r role) isSecret(value string) bool {
	return len(value) >= 3 && !isPlaceholder(value) && !isPath(value) && r.fits(value) && !isLookalike(value)
}

// fits reports whether a value has the shape of the role's secrets.
func (r role) fits(value string) bool {
	spaced := strings.ContainsAny(value, " \t")
	switch r {
	case password:
		// A sentence is a label or a message.
		return !spaced || !wordy(value) && count(value, digit) > 0 && strings.Count(value, " ") <= 2 ||
			all(strings.ReplaceAll(value, " ", ""), lower) && strings.Count(value, " ") >= 3 && !containsAny(value, "pass", "secret", "the ", " is ", " to ")
	case credential, authorization:
		isColour := value[0] == '#' && all(value[1:], hexDigit)
		return !spaced && !isColour && len(value) >= 6 && count(value, alnum) >= len(value)/2 && (!wordy(value) || count(value, digit) >= 2 && len(value) >= 8)
	default:
		return len(value) >= 20 && all(value, tokenChar) && !wordy(value) && !isIdentity(value) && isScrambled(value)
	}
}

// isScrambled reports whether capitals, small letters and digits are all mixed
// in one long stretch, as they are not in a slug or a path.
func isScrambled(value string) bool {
	for at := 0; at < len(value); at++ {
		end := skip(value, at, alnum)
		part := value[at:end]
		if len(part) >= 12 && count(part, upper) > 0 && count(part, lower) > 0 && !wordy(part) {
			return true
		}
		at = end
	}
	return false
}

// isCode reports whether a value without quotes can be read as an expression or
// a type.
func isCode(value string) bool {
	open := strings.IndexAny(value, "([{<")
	if open >= 0 {
		return open == 0 || strings.HasSuffix(value, "()") || isCode(value[:open]) || all(value[:open], nameChar) && !isScrambled(value)
	}
	name := strings.TrimRight(strings.TrimLeft(value, "&*!@:$-"), "!?")
	if containsAny(name, "::", "->", "?.", "!.", "PrivateKey", "PublicKey") {
		return true
	}
	if !all(name, nameChar) {
		return false
	}
	switch {
	case strings.Contains(name, ".") && !isScrambled(name), strings.HasPrefix(name, "0x") && len(name) <= 10:
		return true
	case all(name, digit):
		return len(name) < 6
	case strings.Contains(name, "-"):
		return false
	case is(name[0], letter) && is(name[len(name)-1], letter) && roleOf(name) != ordinary && len(name) > 10 && count(name[:3], lower) == 3:
		return true // such as testP256Key
	case count(name, digit) == 0:
		// Abbreviations are no words, but random letters are half capitals.
		capitals := count(name, upper)
		return wordy(name) || len(name) < 8 || len(name) < 16 && capitals*4 <= len(name) && (capitals <= 1 || wordy(name[:wordEnd(name, 0)]))
	}
	// Types such as uint32, and numbered variables such as secret2.
	stem := strings.TrimRight(name, "0123456789")
	return len(name) < 6 || endsIn(stem, "int", "float", "bytes", "base", "sha", "utf") || count(name, digit) == 1 && roleOf(stem) != ordinary ||
		strings.Contains(name, "_") && wordy(name) && len(stem) == len(name)
}
