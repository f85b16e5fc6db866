package redact

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	betterleaks "github.com/betterleaks/betterleaks/config"
	"github.com/pelletier/go-toml/v2"
)

// A tokenRule recognises the tokens of a provider.
type tokenRule struct {
	name     string
	keywords []string
	pattern  string
	// example is matched by the pattern once each # is a random letter or digit.
	example string

	group      int
	minEntropy float64
	// random means that the pattern also matches identifiers, which must stay.
	random  bool
	compile func() *regexp.Regexp
}

// ownTokenRules go by the prefix alone. The rule set wants exact lengths, which
// providers change, and which a token loses when a terminal cuts it.
func ownTokenRules() []tokenRule {
	return []tokenRule{
		{
			name: "secret key", keywords: []string{"sk-", "sk_", "rk_", "whsec_", "gocspx-"},
			pattern: `\b(?:sk-|[sr]k_|whsec_|GOCSPX-)[\w-]{20,}`,
			example: "sk-ant-oat01-########################################",
		},
		{
			name: "forge token", keywords: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-"},
			pattern: `(?:gh[pousr]_|github_pat_|glpat-)[\w-]{16,}`,
			example: "ghs_########################",
		},
		{
			name: "registry token", keywords: []string{"npm_", "hf_", "pypi-"},
			pattern: `\b(?:npm_|hf_)[A-Za-z0-9]{30,}|\bpypi-[\w-]{50,}`,
			example: "hf_######################################",
		},
		{
			name: "Slack token", keywords: []string{"xox"},
			pattern: `xox[a-z]-[\w-]{16,}`,
			example: "xoxb-####-########################",
		},
		{
			name: "AWS key id", keywords: []string{"akia", "asia"},
			pattern: `\bA[KS]IA[A-Z0-9]{16}\b`,
			example: "AKIA" + "0189QZXW0189KJHG",
		},
		{
			name: "Google token", keywords: []string{"ya29.", "aiza"},
			pattern: `\b(?:ya29\.[\w.-]{30,}|AIza[\w-]{30,})`,
			example: "ya29.########################################",
		},
		{
			name: "JSON Web Token", keywords: []string{"eyj"},
			pattern: `\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w.-]{8,}`,
			example: "eyJ############.################.####################",
		},
		{
			name: "webhook", keywords: []string{"/api/webhooks/", "hooks.slack.com"},
			pattern: `(?:/api/webhooks/\d+|hooks\.slack\.com/services/\w+/\w+)/([\w-]{20,})`,
			example: "https://discord.com/api/webhooks/1234567890/########################################",
		},
	}
}

// providerRules reads the rule set's data. Its own engine is not used: it is too
// slow for an import, and can call providers to validate what it finds.
func providerRules() []tokenRule {
	var set struct {
		Rules []struct {
			ID, Regex, Path, Filter string
			Keywords                []string
			SecretGroup             int
			SkipReport              bool
		}
	}
	if err := toml.Unmarshal([]byte(betterleaks.DefaultConfig), &set); err != nil {
		panic("the built-in secret rules cannot be read: " + err.Error())
	}
	leastEntropy := regexp.MustCompile(`entropy\(finding\["secret"\]\) <=? ([\d.]+)`)
	var rules []tokenRule
	for _, r := range set.Rules {
		// SkipReport marks the public half of a credential. The others are covered
		// by this package's rules, which remove the secret alone and keep code.
		if r.SkipReport || r.Path != "" || r.Regex == "" || r.ID == "private-key" || r.ID == "mongodb-connection-string" ||
			strings.HasPrefix(r.ID, "generic-") || strings.HasPrefix(r.ID, "curl-") {
			continue
		}
		rule := tokenRule{name: r.ID, keywords: r.Keywords, pattern: r.Regex, group: r.SecretGroup}
		rule.random = strings.Contains(r.Filter, "tokenRatio")
		match := leastEntropy.FindStringSubmatch(r.Filter)
		if match != nil {
			rule.minEntropy, _ = strconv.ParseFloat(match[1], 64)
		}
		rules = append(rules, rule)
	}
	return rules
}

// tokenRules is built at the first likely token, and each pattern at its first
// keyword, so that a process pays only for the providers that it meets.
var tokenRules = sync.OnceValue(func() *keywordIndex[*tokenRule] {
	rules := ownTokenRules()
	for i := range rules {
		rules[i].minEntropy = 3
		rules[i].random = rules[i].name != "AWS key id"
	}
	rules = append(rules, providerRules()...)
	index := new(keywordIndex[*tokenRule])
	for i := range rules {
		rule := &rules[i]
		rule.compile = lazyRegexp(rule.pattern)
		for _, word := range rule.keywords {
			index.add(word, rule)
		}
	}
	return index
})
