package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// Each query must put its text first, above a rival that is newer.
var awkwardQueries = []struct{ query, text, rival string }{
	{"数据库连接", "修复数据库连接池的问题", "数据很多"},
	{"猫", "我的猫很可爱", ""},
	{"データベース", "ﾃﾞｰﾀﾍﾞｰｽに接続できません", "データがない"},
	{"接続エラー", "サーバーへの接続エラーを直した", "エラーはない"},
	{"Redis缓存", "删除了redis缓存", ""},
	{"데이터", "데이터를 저장했다", ""},
	{"store/spool.go", "The race is in internal/store/spool.go.", "Go to the spool of the store."},
	{`internal\query\read.go`, "See internal/query/read.go:12", ""},
	{"/home/ann/shop/cart/total.py", "Edited cart/total.py", "The total is wrong."},
	{"C++", "Port the C++ parser.", "Port the C parser."},
	{"c#", "The C# client is late.", ""},
	{"C", "Port the C parser.", ""},
	{"--force", "Then I pushed with --force to the branch.", "Brute force."},
	{"-rf", "rm -rf build", ""},
	{"--no-verify", "git commit --no-verify -m wip", "Verify it."},
	{".env", "The key is read from the .env file.", "The env is set."},
	{"v1.2.3", "Released v1.2.3 today.", "Released v1.3.2."},
	{`can't "resume`, "It can't resume after a crash.", ""},
	{"retry policy", "Renamed it to defaultRetryPolicy.", ""},
	{"defaultretrypolicy", "Renamed it to defaultRetryPolicy.", ""},
	{"max_idle_conns", "Raise MaxIdleConns.", "Idle at max."},
	{"readTimeout", "Set read_timeout to 5.", "A timeout, as I read."},
	{"http server", "HTTPServer leaks.", ""},
	{"sha", "Use sha256.", ""},
	{"base64", "Call toBase64String.", "The base is 64."},
	{"7f01463", "commit 7f01463c2abb8ca9d7d61d760630f274bf68e621", ""},
	{"9098dae7d9f149c5f07a97cd2397392c2e9aaaaa", "Reverted 9098dae.", ""},
	{"migrate", "We are migrating the index.", ""},
	{"who wrote the linter", "Ann will write a linter.", "The linter."},
	{"perche", "Non so perché fallisce.", ""},
	{"CITTÀ", "La citta\u0300 dorme.", ""},
	{"strasse", "Die Straße ist leer.", ""},
	{"ошибка", "ОШИБКА сборки", ""},
	{"chi ha cancellato le tabelle?", "Devo cancellare la tabella.", ""},
	{"why did we drop the redis cache?", "Dropping the Redis cache: it hid stale prices.", "Why did we do the thing?"},
	{"checkuot", "Checkout is slow.", ""},
	{"kubernets", "Deployed on Kubernetes.", ""},
	{"postgress", "Postgres restarted.", ""},
	{"wuarantine", "Files in quarantine.", ""},
	{"throttlign", "Throttling began.", ""},
	{"idempot", "Make it idempotent.", ""},
	{"to be or not to be", "To be or not to be.", "Not to be."},
	{":=", "x := 1", ""},
	{"🎉", "Shipped 🎉", ""},
	{"segfault", "\x1b[31msegfault\x1b[0m in libz", ""},
}

func TestAwkwardQueries(t *testing.T) {
	c := newCorpus(t)
	for n := range 20 {
		c.say("s", fmt.Sprintf("We did look at why the parser in the store was slow, round %d.", n))
	}
	seen := map[string]bool{}
	for _, q := range awkwardQueries {
		for _, text := range []string{q.text, q.rival} {
			if !seen[text] {
				seen[text] = true
				c.say("s", "Go on.", "Go on.", text)
			}
		}
	}
	for _, where := range []string{"memory", "segment"} {
		for _, q := range awkwardQueries {
			hits := c.search(Request{Query: q.query}).Hits
			if len(hits) == 0 || c.Texts(hits[0].Position)[0] != q.text || len(hits[0].Snippet.Marks) == 0 {
				t.Errorf("%s: %q found %+v, want %q first and marked", where, q.query, hits[:min(len(hits), 2)], q.text)
			}
		}
		c.flush()
	}
}

func TestExactlyTheseMatch(t *testing.T) {
	c := newCorpus(t)
	texts := []string{
		0: "The Retry\n  policy is off.", 1: "policy retry", 2: "retry the policy", 3: "retry policies", 4: "unretry policy",
		5: "stale prices", 6: "state machine", 7: "quux42", 8: "42 and quux43", 9: "work", 10: "È già così", 11: "连接池 and 池连接",
		12: "tool output", 13: "see tool_use_id",
	}
	c.say("s", texts...)
	for query, want := range map[string][]int{
		`"retry policy"`:        {0},
		`“RETRY POLICY” prices`: {0},
		`"retry" "the policy"`:  {2},
		`"retry polcy"`:         nil,
		`"e gia"`:               {10},
		`"接池"`:                  {11},
		`"use_id"`:              {13},
		"tool_use_id":           {13},
		"stale":                 {5},
		"quux42":                {7},
		"quux44":                nil,
		"fork":                  nil,
		"wrok":                  {9},
		"the walrus":            nil,
		`"`:                     nil,
		"  ":                    nil,
	} {
		var wanted []string
		for _, i := range want {
			wanted = append(wanted, texts[i])
		}
		if got := c.texts(Request{Query: query}); !slices.Equal(got, wanted) {
			t.Errorf("%s found %q, want %q", query, got, wanted)
		}
	}
	if guessed := c.search(Request{Query: "stale machnie"}).Guessed; !slices.Equal(guessed, []string{"machnie"}) {
		t.Errorf("guessed at %q", guessed)
	}
}

func TestFilters(t *testing.T) {
	c := newCorpus(t)
	c.add(Document{Project: "p", Session: "a", Kind: event.Heard, Texts: []string{"walrus heard"}})
	c.add(Document{Project: "p", Session: "b", Kind: event.Edited, Texts: []string{"walrus.go"}})
	c.add(Document{Project: "q", Session: "b", Texts: []string{"walrus elsewhere"}})
	for want, request := range map[string]Request{
		"walrus elsewhere": {Projects: []string{"q"}},
		"walrus heard":     {Session: "a"},
		"walrus.go":        {Kinds: []event.Kind{event.Did}},
		"":                 {Projects: []string{}},
	} {
		request.Query = "walrus"
		if got := strings.Join(c.texts(request), ","); got != want {
			t.Errorf("%+v found %q, want %q", request, got, want)
		}
	}
	at := c.log[1].At
	if got := c.texts(Request{Query: "walrus", Since: at, Until: at}); !slices.Equal(got, []string{"walrus.go"}) {
		t.Errorf("one instant has %q", got)
	}
}

// firstSession gives the session of the best result.
func (c *corpus) firstSession(query string) string {
	return c.log[c.search(Request{Query: query}).Hits[0].Position-1].Session
}

func TestSessionHelps(t *testing.T) {
	c := newCorpus(t)
	c.say("about", "The invoice rounding is off.", "one", "two", "three", "It is the currency.")
	c.say("aside", "The invoice rounding is off.", "one", "two", "three", "It is the weather.")
	if got := c.firstSession("invoice rounding currency"); got != "about" {
		t.Errorf("the first hit is in %q", got)
	}
}

func TestNeighboursHelpButDoNotMatch(t *testing.T) {
	c := newCorpus(t)
	c.say("near", "Which queue?")
	c.say("far", "Which queue?", "one", "two")
	c.say("near", "We chose Kafka.", "one", "two")
	c.say("far", "We chose Kafka.")
	if got := c.firstSession("queue kafka"); got != "near" {
		t.Errorf("the first hit is in %q", got)
	}
	if got := c.texts(Request{Query: "queue kafka"}); len(got) != 4 {
		t.Errorf("found %q", got)
	}
}

func TestOneSessionDoesNotFillTheFirstResults(t *testing.T) {
	c := newCorpus(t)
	c.say("quiet", "The cache is cold.")
	c.say("loud", slices.Repeat([]string{"The cache is warm."}, 30)...)
	if got := c.texts(Request{Query: "cache", Limit: 3}); !slices.Contains(got, "The cache is cold.") {
		t.Errorf("found %q", got)
	}
}

func TestDatesInQuestions(t *testing.T) {
	c := newCorpus(t)
	for _, day := range []string{"2024-05-03", "2025-05-20", "2025-08-31", "2025-09-01"} {
		at, _ := time.Parse(time.DateOnly, day)
		c.add(Document{Session: day, At: at.Add(time.Hour), Texts: []string{"Deployed the shop."}})
	}
	for when, want := range map[string]string{
		"on the 3rd of May, 2024": "2024-05-03", "May 3, 2024": "2024-05-03", "2024-05-01": "2024-05-03", "in 2024": "2024-05-03",
		"in May": "2025-05-20", "yesterday": "2025-08-31", "as we may": "2025-09-01",
	} {
		if got := c.firstSession("what did we deploy " + when); got != want {
			t.Errorf("%q found %s, want %s", when, got, want)
		}
	}
}

func TestLimitDoesNotChangeTheOrder(t *testing.T) {
	c := randomCorpus(t, 1, 900, nil)
	all := c.search(Request{Query: "w0 w1 w2"}).Hits
	if len(all) <= batchSize {
		t.Fatalf("only %d hits", len(all))
	}
	for _, limit := range []int{1, 5, 50} {
		some := c.search(Request{Query: "w0 w1 w2", Limit: limit}).Hits
		if !slices.EqualFunc(some, all[:limit], func(a, b Hit) bool { return a.Position == b.Position }) {
			t.Errorf("the first %d differ", limit)
		}
	}
}

func TestSnippets(t *testing.T) {
	filler := strings.Repeat("lorem ipsum\n", 200)
	c := newCorpus(t)
	c.say("s", "alpha "+filler+"then alpha\tmet  the Bétas\n"+filler, strings.Repeat("漢字", 300)+"接続"+strings.Repeat("漢字", 300))
	for query, want := range map[string]string{
		"alpha beta":      "then [alpha] met the [Bétas] lorem",
		`"met the betas"`: "alpha [met the Bétas] lorem",
		"接続":              "字[接続]漢",
	} {
		snippet := c.search(Request{Query: query}).Hits[0].Snippet
		marked := snippet.Text
		for _, mark := range slices.Backward(snippet.Marks) {
			marked = marked[:mark[0]] + "[" + marked[mark[0]:mark[1]] + "]" + marked[mark[1]:]
		}
		if !strings.Contains(marked, want) || !strings.HasPrefix(marked, "…") || !strings.HasSuffix(marked, "…") || len(snippet.Text) > snippetSize+10 {
			t.Errorf("%s: %q", query, marked)
		}
	}
}

func TestASnippetFindsItsWordOnALaterLineHoweverItIsWritten(t *testing.T) {
	for written, query := range map[string]string{
		"WORKTREES": "worktree", "work_tree": "worktree", "openWorktree": "worktree", "x-ray": "xray",
		"--force": "--force", "C++": "c++", "Bétas": "beta", "v1.2": "v1.2",
	} {
		c := newCorpus(t)
		c.say("s", strings.Repeat("lorem ipsum\n", 200)+"see "+written+" here\n")
		snippet := c.search(Request{Query: query}).Hits[0].Snippet
		if !strings.Contains(snippet.Text, written) || len(snippet.Marks) == 0 {
			t.Errorf("%s in %s: %+v", query, written, snippet)
		}
	}
}

func TestALongSessionDoesNotBuryItsBestEntry(t *testing.T) {
	c := newCorpus(t)
	c.say("long", "We found the rounding of each invoice to be wrong.")
	c.say("long", slices.Repeat([]string{"Other work goes on here."}, 2000)...)
	for n := range 30 {
		c.say(fmt.Sprint(n), "Other work goes on here.")
	}
	c.say("short", "Sent the invoice.")
	if got := c.firstSession("invoice rounding"); got != "long" {
		t.Errorf("the first hit is in %q", got)
	}
}

func TestAHugeQueryIsBounded(t *testing.T) {
	var text strings.Builder
	for n := range 50_000 {
		fmt.Fprintf(&text, `w%d "p%d" `, n, n)
	}
	if q := parseQuery(text.String(), epoch); len(q.clauses) > 3*maxClauses || len(q.phrases) > maxPhrases {
		t.Errorf("%d clauses and %d phrases", len(q.clauses), len(q.phrases))
	}
}

// countedReads counts the texts that a search reads.
type countedReads struct {
	*corpus
	reads int
}

func (c *countedReads) Texts(position uint64) []string {
	c.reads++
	return c.corpus.Texts(position)
}

func TestPhraseAmongManyCandidates(t *testing.T) {
	c := &countedReads{corpus: newCorpus(t)}
	c.say("s", "green red blue")
	for range 200 {
		c.say("s", "red green blue")
		c.say("s", slices.Repeat([]string{"blue green red"}, 29)...)
	}
	results, err := c.index.Search(t.Context(), Request{Query: `"red green"`, Limit: 20}, c)
	if err != nil || len(results.Hits) != 20 || c.reads > 1000 {
		t.Errorf("a frequent phrase gave %d hits from %d reads: %v", len(results.Hits), c.reads, err)
	}
	if got := c.texts(Request{Query: `"red blue"`}); !slices.Equal(got, []string{"green red blue"}) {
		t.Errorf("a rare phrase found %q", got)
	}
}
