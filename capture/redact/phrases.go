package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A phraseRule finds a secret that follows certain words, with no = or : between.
type phraseRule struct {
	// The pattern is matched from a keyword on. Its first group that took part is
	// the secret, if isSecret agrees.
	keywords []string
	pattern  string
	isSecret func(string) bool
	// example has a secret where it has a run of #.
	example string

	compile func() *regexp.Regexp
}

// phraseReach is how far past its keyword a pattern reads.
const phraseReach = 300

// argument is a shell word, quoted or not.
const argument = `(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'` + "`" + `;|\\-][^\s"'` + "`" + `;|\\]*))`

func ownPhraseRules() []phraseRule {
	unlikeAWord := func(value string) bool { return password.isSecret(value) && !isCode(value) && len(value) >= 6 }
	return append(programRules(), []phraseRule{
		{
			keywords: []string{"bearer "}, pattern: `(?i)bearer +([\w.~+/=-]{11,}[\w=])`,
			isSecret: credential.isSecret, example: `headers.set(name, "Bearer ####################")`,
		},
		{
			keywords: []string{"--password ", "-password ", "--passwd ", "--pass ", "--passphrase ", "--requirepass "},
			pattern:  `-[a-z-]+ +` + argument,
			isSecret: unlikeAWord, example: "mongosh --password ############ shop",
		},
		{
			keywords: []string{"-token ", "-api-key ", "-secret "}, pattern: `-[a-z-]+ +` + argument,
			isSecret: maybeKey.isSecret, example: "deploy --auth-token ######################## --prod",
		},
		{
			keywords: []string{" -u ", " --user "}, pattern: ` -[-a-z]+ +["']?[\w.@+${}-]*:([^\s"'` + "`" + `;|\\/]+)`,
			isSecret: func(value string) bool { return password.isSecret(value) && !all(value, digit) },
			example:  "curl -u admin:############ https://example.com",
		},
		{
			keywords: []string{"identified ", "password '", "password = N'"},
			pattern:  `(?:(?i:identified (?:with \w+ )?by |password = N)|PASSWORD )'([^']+)'|IDENTIFIED BY "([^"]+)"`,
			isSecret: password.isSecret, example: "CREATE ROLE app LOGIN PASSWORD '############';",
		},
		{
			keywords: []string{"with password '", "encrypted password '", "login password '"}, pattern: `[^']+'([^']+)'`,
			isSecret: password.isSecret, example: "create user app with password '############';",
		},
		{
			keywords: []string{"sqlplus ", "expdp ", "impdp "}, pattern: `\w+ +(?:-\w+ +)*["']?\w+/([^\s@"']+)`,
			isSecret: password.isSecret, example: "sqlplus scott/############@orcl",
		},
		{
			keywords: []string{"auth=(", "auth(", "credential(", "credentials(", "login(", "signIn(", "getConnection(", "authenticate(", "WiFi.begin(", "create_user(", "create_superuser("},
			pattern:  `[\w.=]+\((?:[^(),]+, *){1,2}["']([^"']+)["']\)`,
			isSecret: unlikeAWord, example: `requests.get(url, auth=("admin", "############"))`,
		},
		{
			keywords: []string{"connect(", "connection("},
			pattern:  `\w+\((?:[^(),]+, *)?["'](?:root|admin|sa|postgres|user|cn=[^"']*|[\w.]+@[\w.]+)["'], *["']([^"']+)["']`,
			isSecret: unlikeAWord, example: `mysqli_connect("db", "root", "############", "shop")`,
		},
		{
			keywords: []string{"jwt.sign(", "jwt.verify(", "jwt.encode(", "jwt.decode(", "createHmac("},
			pattern:  `[\w.]+\((?:\{[^}]*\}|[^(){},]+), *["']([^"']+)["']`,
			isSecret: password.isSecret, example: "jwt.sign(payload, '############')",
		},
		{
			keywords: []string{"password ", "passphrase "}, pattern: `(?i)pass[a-z]+ (?:is:? |è )?["'` + "`" + `]?([^\s"'` + "`" + `]*[^\s"'` + "`" + `.,;:)])`,
			isSecret: func(value string) bool {
				return unlikeAWord(value) && count(value, letter) > 0 && (count(value, digit) > 0 || isScrambled(value))
			},
			example: "The staging password is ############.",
		},
	}...)
}

var phraseRules = sync.OnceValue(func() *keywordIndex[*phraseRule] {
	index := new(keywordIndex[*phraseRule])
	for _, rule := range ownPhraseRules() {
		rule.compile = lazyRegexp(`^(?:` + rule.pattern + `)`)
		for _, word := range rule.keywords {
			index.add(word, &rule)
		}
	}
	for _, reader := range passwordReaders {
		index.add(reader, nil)
	}
	return index
})

func (s *scan) phrases(starts []int) {
	for at, k := range phraseRules().among(s.text, starts) {
		switch {
		case k.rule == nil:
			s.standardInput(at)
		case !strings.HasSuffix(k.text, " ") || at == 0 || !is(s.text[at-1], letter) || !slices.Contains(shortPrograms, k.text):
			s.phrase(at, k.rule)
		}
	}
	// Go's MySQL driver has no scheme before user:password@tcp(host).
	for end := range occurrences(s.text, "@tcp(") {
		start := s.before(end, longestName)
		match := dataSource().FindStringSubmatchIndex(s.text[start:end])
		if match != nil && password.isSecret(s.text[start+match[2]:end]) {
			s.add(start+match[2], end)
		}
	}
}

// shortPrograms have names with which other words end.
var shortPrograms = []string{"rar ", "bcp ", "isql ", "osql "}

func (s *scan) phrase(at int, rule *phraseRule) {
	rest := s.command(at)
	match := rule.compile().FindStringSubmatchIndex(rest)
	if match == nil {
		return
	}
	found := firstGroup(match)
	value := rest[found.start:found.end]
	if rule.isSecret(value) && !strings.Contains(value, "\n") {
		s.addWhole(at+found.start, at+found.end, at+phraseReach)
	}
}

// command is the rest of a line, with the lines to which a backslash continues it.
func (s *scan) command(at int) string {
	end := at + len(s.rest(at, phraseReach))
	for s.text[end-1] == '\\' && end < min(len(s.text), at+phraseReach) {
		next := end + len(upTo(s.text[end:], "\n")) + 1
		if next >= min(len(s.text), at+phraseReach) {
			break
		}
		end = next + len(s.rest(next, at+phraseReach-next))
	}
	return s.text[at:end]
}

var dataSource = lazyRegexp(`\w:([^\s"':]+)$`)
