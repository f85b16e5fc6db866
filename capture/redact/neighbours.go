package redact

import (
	"regexp"
	"strings"
	"sync"
)

// A neighbourRule finds a value on the line of its name.
type neighbourRule struct {
	// next lists the bytes that can follow the name, which spares most names the patterns.
	next string
	// after is matched from the name's end, and its first group that took part is the
	// value. before, if set, must match up to the name's start.
	before, after string
	isSecret      func(mention, string) bool

	matchBefore, matchAfter func() *regexp.Regexp
}

// The parts of patterns. A quoted value may be in a JSON string, with its quotes escaped.
const (
	quote       = "\\\\?[\"'`]"
	quotes      = "\\\"'`"
	quotedValue = `(?:\\"([^"\\\n]+)\\"|"([^"\n]+)"|'([^'\n]+)'|` + "`([^`\\n]+)`)"
	bareValue   = "([^\\s\"'`<>,;|\\\\]*[^\\s\"'`<>,;|\\\\.:)}\\]*，。])"
	anyValue    = `(?:` + quotedValue + `|` + bareValue + `)`
	lineEnd     = `(?:[ \t]*;?[ \t]*(?:\r?\n|\\n|$)| +#| +//)`
	emphasis    = "[*_`]{0,3}"
)

func neighbourRules() []neighbourRule {
	either := func(a, b func(mention, string) bool) func(mention, string) bool {
		return func(m mention, value string) bool { return a(m, value) || b(m, value) }
	}
	return []neighbourRule{
		// **Password:** `…`
		{next: "*_:", before: `[*_][\w ]*`, after: `(?:[*_]{1,2}:|:[*_]{1,2}) +` + quotedValue, isSecret: mention.isValue},
		// Password (staging): …    Passwort: …    密码：…
		{
			next:     "*_`: \xEF",
			after:    emphasis + `(?: \([^)\n]{1,30}\)| (?:for|of) [^:\n]{1,40}| )?` + emphasis + `(?::` + emphasis + ` +|： *)` + emphasis + anyValue,
			isSecret: isLabelled,
		},
		// A temporary password is generated for root: …    Senha do banco: …
		{next: " ", after: ` [^:\n(){}=;"']{1,60}: +` + emphasis + anyValue + `\.?` + lineEnd, isSecret: isAnnounced},
		// The password for the admin is …
		{
			next:     " *\xE6\xE4\xE3",
			after:    `\*{0,2}(?:(?: (?:for|of) [\w@. -]{1,40}?)? (?:is(?: now| set to)?|was|to|ist|lautet|es|est|è|é|—|–|-):? | ?[是为は] ?)[*]{0,2}` + anyValue,
			isSecret: mention.looksLikeValue,
		},
		// | DB_PASSWORD | … |
		{next: " |*`", before: `\| *` + emphasis + `[\w ]*`, after: emphasis + ` *\| *` + anyValue + ` *\|`, isSecret: mention.looksLikeValue},

		// storePassword "…"    #define WIFI_PASSWORD "…"    {:password "…"}
		{next: " \t", before: `(?:^[\s\d→+]*|#define +|_header +|[ {]:)`, after: `[ \t]+` + quotedValue + `(?:` + lineEnd + `|\})`, isSecret: mention.isValue},
		// auth_pass …    setx DB_PASSWORD …    aws configure set aws_secret_access_key …
		{
			next:     " \t\"'",
			before:   `(?:^[\s\d→+]*|\b(?i:env|setenv|setx|set|config)(?: -\S+)* +["']?\S*)`,
			after:    `["']?[ \t]+` + anyValue + `(?:` + lineEnd + `| +-)`,
			isSecret: mention.looksLikeValue,
		},
		// username admin secret …
		{next: " ", after: ` ` + bareValue + lineEnd, isSecret: func(m mention, value string) bool { return isScrambled(value) && m.looksLikeValue(value) }},
		// --admin-password …, also in a list of arguments
		{next: " " + quotes + "\r\n", after: `(?: +|` + quote + `, *|` + quote + `?\r?\n[ \t]*- )` + anyValue, isSecret: isFlagValue},

		// define('DB_PASSWORD', '…')    add_argument("--password", default="…")
		{
			next:     quotes,
			before:   `[(\[{] *` + quote + `[#\w:/]*`,
			after:    quote + ` *, *(?:[^()\n]*?\b(?i:default(?:value)?) ?[=:] ?)?` + quotedValue + ` *[,)]`,
			isSecret: either(isSetByCall, mention.looksLikeValue),
		},
		// buildConfigField "String", "API_KEY", "\"…\""
		{next: `"'`, after: `["'], *["']\\?"([^"\\\n]+)\\?"["']`, isSecret: mention.isValue},
		// `env:"DB_PASSWORD" envDefault:"…"`    <input type="password" name="pw" value="…">
		{next: `"`, after: `"(?: \w+[:=]"[^"\n]*")*? (?:\w*[dD]efault:|value=)"([^"\n]+)"`, isSecret: mention.looksLikeValue},
		// fill_in "Password", with: "…"
		{next: quotes, after: `["'], with: ` + quotedValue, isSecret: mention.isValue},
		// process.env.JWT_SECRET || '…'    getByLabel('Password').fill('…')
		{
			next: " ])|." + quotes,
			after: `[\\"'\])]* *(?:\|\||\?\?|\?:|or |\| *default\(?|\.(?:unwrap_or(?:_else)?|orElse|getOrElse|fill|type|send_?[kK]eys)\((?:\|_?\| *)?) *` +
				quotedValue + `(?: *[,).}]|` + lineEnd + `)`,
			isSecret: mention.isValue,
		},
		// ENV.fetch("DB_PASSWORD") { "…" }    cmp.Or(os.Getenv("DB_PASSWORD"), "…")
		{next: quotes, before: `(?i:env)[\w.]*\(["']`, after: `["']\)(?: \{|,) ` + quotedValue + `(?: \}|\))`, isSecret: mention.isValue},
		// ${DB_PASSWORD:-…}    ${db.password:…}
		{next: ":-=", before: `\$\{`, after: `(?::[-=]?|=)["']?([^\s}"'?+$=-][^\s}"']*)["']?\}`, isSecret: mention.isValue},

		// setPassword("…")
		{next: "(", after: `\(` + quotedValue + `\)`, isSecret: isSetByMethod},
		// password: Option<&str> = "…"    char pass[] = "…"    secret = []byte("…")
		{
			next: " :[=",
			after: `(?:\[\d*\] *=|: [\w&'\[\]<>|?. ]{1,30} =| *:?=| <-| \{ get;[\w; ]* \} =) *` +
				`(?:(?:\[\]byte|SecretStr|Secret|String::from|Buffer\.from|Some|bytes|Field|F)\((?:default ?= ?)?b?)?` + quotedValue + `(?:[,).]|` + lineEnd + `)`,
			isSecret: isInitialValue,
		},

		// <AccessToken>…</AccessToken>
		{next: "> ", before: `<(?:\w+:)?`, after: `(?: [^<>\n]*)?>\s*(?:<!\[CDATA\[([^\s]+?)\]\]>|([^<\s]+))\s*</`, isSecret: mention.isValue},
		// <property name="password">…</property>
		{next: `"'`, before: `\b(?:name|key)=["']`, after: `["'][^<>\n]*>([^<\s]+)</`, isSecret: mention.looksLikeValue},
	}
}

var neighboursByNextByte = sync.OnceValue(func() *[256][]*neighbourRule {
	var index [256][]*neighbourRule
	for _, rule := range neighbourRules() {
		rule.matchBefore = lazyRegexp(rule.before + `$`)
		rule.matchAfter = lazyRegexp(`^(?:` + rule.after + `)`)
		for _, next := range []byte(rule.next) {
			index[next] = append(index[next], &rule)
		}
	}
	return &index
})

func (s *scan) neighbour(m mention) {
	if m.after == "" {
		return
	}
	if m.foreign {
		s.foreignAssignment(m)
	}
	// Most names are in code that goes on with nothing like a value.
	rest := upTo(m.after[1:], "\n")
	if !strings.ContainsAny(rest, quotes+"0123456789!@#$%^&*<>}") && !strings.ContainsAny(m.after[:1], ">\r") && !isScrambled(rest) {
		return
	}

	for _, rule := range neighboursByNextByte()[m.after[0]] {
		match := rule.matchAfter().FindStringSubmatchIndex(m.after)
		if match == nil {
			continue
		}
		value := firstGroup(match)
		if rule.isSecret(m, m.after[value.start:value.end]) && rule.matchBefore().MatchString(m.before) {
			s.addWhole(m.end+value.start, m.end+value.end, m.end+len(m.after))
		}
	}
}

// foreignAssignment reads name=value. After a colon, a bare word is more likely to
// go on in that language than to be a password.
func (s *scan) foreignAssignment(m mention) {
	rest := strings.TrimLeft(m.after, `\"' `)
	_, isQuoted := unquote(strings.TrimLeft(rest, ":= "))
	if strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, ":") && isQuoted {
		s.assigned(password, m.span, m.end+len(m.after)-len(rest))
	}
}

// isLabelled leaves plain "name: value" to the rule for assignments, which knows code.
func isLabelled(m mention, value string) bool {
	return (m.foreign || !strings.HasPrefix(m.after, ": ")) && m.looksLikeValue(value)
}

// isAnnounced wants a word of its own for password, since a sentence on a token or a
// secret more often ends in its name.
func isAnnounced(m mention, value string) bool {
	return (m.foreign || containsFold(m.name, "pass") || isScrambled(value)) && m.looksLikeValue(value)
}

func isFlagValue(m mention, value string) bool {
	isFlag := strings.HasPrefix(m.name, "-") && !strings.HasPrefix(m.name, "--no-")
	// The flag --secret often names one.
	return isFlag && value[0] != '-' && m.looksLikeValue(value) && (!endsIn(m.name, "-secret") || !wordy(value) && !strings.Contains(value, "="))
}

var setter = lazyRegexp(`(?i)(?:define|env\w*|set\w*|put\w*|getProperty|fill|String|add_argument|option|config)\( *\S+$`)

func isSetByCall(m mention, value string) bool {
	isVariable := m.isShouted() && strings.HasSuffix(strings.TrimRight(m.before, `\"' `), "(")
	return m.isValue(value) && (isVariable || setter().MatchString(m.before) && !strings.Contains(value, " "))
}

// isSetByMethod tells a method that takes a secret from one that fetches it by name.
func isSetByMethod(m mention, value string) bool {
	method := strings.ToLower(m.name[strings.LastIndexByte(m.name, '.')+1:])
	if m.role == password && !endsIn(method, "secret") {
		return hasPrefix(method, "set", "with", "password") && m.isValue(value) || m.looksLikeValue(value)
	}
	return m.looksLikeValue(value) && (hasPrefix(method, "set", "with") || isScrambled(value) && !hasPrefix(method, "get", "read", "fetch", "load"))
}

// isInitialValue leaves plain name = "value" to the rule for assignments, which knows
// when a quote closes a string.
func isInitialValue(m mention, value string) bool {
	operator := strings.TrimSpace(upTo(m.after, quotes))
	return operator != "=" && m.isValue(value)
}
