package redact

import (
	"regexp"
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
const argument = `(?:"([^"]+)"|'([^']+)'|([^\s"'` + "`" + `;|\\-][^\s"'` + "`" + `;|\\]*))`

func ownPhraseRules() []phraseRule {
	unlikeAWord := func(value string) bool { return password.isSecret(value) && !isCode(value) && len(value) >= 6 }
	return []phraseRule{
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
			keywords: []string{"mysql ", "mysqldump ", "mysqladmin ", "mariadb "}, pattern: `m[^|;&]*? -p` + argument,
			isSecret: password.isSecret, example: "mysql -h db -p############ shop",
		},
		{
			keywords: []string{"sshpass ", "docker login ", "redis-cli "},
			pattern:  `(?:sshpass -p ?|docker login[^|;&]*? -p +|redis-cli[^|;&]*? -a +)` + argument,
			isSecret: password.isSecret, example: "sshpass -p '############' ssh build",
		},
		{
			keywords: []string{"identified by '", "password '"}, pattern: `(?:(?i:identified by)|PASSWORD) '([^']+)'`,
			isSecret: password.isSecret, example: "CREATE ROLE app LOGIN PASSWORD '############';",
		},
		{
			keywords: []string{"password>", "secret>", "apikey>"}, pattern: `\w+>([^<\s]+)</`,
			isSecret: password.isSecret, example: "<password>############</password>",
		},
		{
			keywords: []string{`password", `, `password', `, `secret", `, `secret', `},
			pattern:  `(?:PASSWORD|SECRET)["'], ["']([^"']+)["']\)`,
			isSecret: password.isSecret, example: `os.environ.get("DB_PASSWORD", "############")`,
		},
		{
			keywords: []string{"password ", "passphrase "}, pattern: `(?i)pass[a-z]+ (?:is:? |è )?["'` + "`" + `]?([^\s"'` + "`" + `]*[^\s"'` + "`" + `.,;:)])`,
			isSecret: func(value string) bool {
				return unlikeAWord(value) && count(value, letter) > 0 && (count(value, digit) > 0 || isScrambled(value))
			},
			example: "The staging password is ############.",
		},
	}
}

var phraseRules = sync.OnceValue(func() *keywordIndex[*phraseRule] {
	index := new(keywordIndex[*phraseRule])
	for _, rule := range ownPhraseRules() {
		rule.compile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + rule.pattern + `)`) })
		for _, word := range rule.keywords {
			index.add(word, &rule)
		}
	}
	return index
})

func (s *scan) phrases() {
	for at, k := range phraseRules().in(s.text) {
		rest := s.rest(at, phraseReach)
		if match := k.rule.compile().FindStringSubmatchIndex(rest); match != nil {
			if found := firstGroup(match); k.rule.isSecret(rest[found.start:found.end]) {
				if found.end == phraseReach {
					found.end = skip(s.text, at+found.end, tokenChar) - at
				}
				s.add(at+found.start, at+found.end)
			}
		}
	}
	// Go's MySQL driver has no scheme before user:password@tcp(host).
	for end := range occurrences(s.text, "@tcp(") {
		start := s.before(end, longestName)
		if match := dataSource().FindStringSubmatchIndex(s.text[start:end]); match != nil && password.isSecret(s.text[start+match[2]:end]) {
			s.add(start+match[2], end)
		}
	}
}

var dataSource = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w:([^\s"':]+)$`) })
