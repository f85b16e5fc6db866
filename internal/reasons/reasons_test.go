package reasons

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
)

func TestSentences(t *testing.T) {
	for whole, want := range map[string][]string{
		"The rate drifts over time. Keep it in cents, e.g. as an int.": {"The rate drifts over time.", "Keep it in cents, e.g. as an int."},
		"1. Read cart.go first\r\n2. Then mend it":                     {"1. Read cart.go first", "2. Then mend it"},
		"税率会随着时间漂移。请用整数保存。":                                            {"税率会随着时间漂移。", "请用整数保存。"},
		"The ledger rounds once on the total, and so a cart that rounds\neach item is a cent off.": {
			"The ledger rounds once on the total, and so a cart that rounds\neach item is a cent off."},
	} {
		var got []string
		for _, s := range Split(whole).list {
			got = append(got, whole[s.start:s.end])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q became %q", whole, got)
		}
	}
}

func TestWhatRanksFirst(t *testing.T) {
	said := func(words string, nearness float64) Text { return Text{Split(words), Said, "id", nearness} }
	subject := Subject{Lines: []string{"const maxRetries = 3"}}
	for name, texts := range map[string][2]Text{
		"a shared name":     {said("The gateway client takes max_retries from here.", 0.3), said("The gateway client takes its timeout from here.", 0.3)},
		"a cause":           {said("Retries stop early because the gateway bans clients.", 0.5), said("Retries stop early when the gateway sees clients.", 0.5)},
		"nearness":          {said("The gateway bans eager clients quickly.", 0.9), said("The printer jams thick paper quickly.", 0.2)},
		"a diagnosis":       {said("The problem is that four retries get the client banned.", 0.75), said("Now update the constant:", 1)},
		"prose before code": {said("Three retries are the gateway's max.", 0.5), said("```\nconst maxRetries = 3\n```", 0.5)},
	} {
		got := Choose([]Text{texts[1], texts[0]}, subject, 1000)
		if len(got) == 0 || got[0].Text != texts[0].text {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestWhatWasToldIsNotSaidAgain(t *testing.T) {
	request := Text{Split("Retry the gateway three times.\nIt bans a client at four."), Request, "id", 1}
	got := Choose([]Text{request}, Subject{Told: "Retry the gateway three times."}, 1000)
	if len(got) != 1 || got[0].Text != "It bans a client at four." {
		t.Errorf("got %+v", got)
	}
}

func TestNoScrapStandsInForWhatWasTold(t *testing.T) {
	texts := []Text{{Split("Retry the gateway three times."), Request, "id", 1}, {Split("Done."), Reply, "reply", 0.6}}
	if got := Choose(texts, Subject{Told: "Retry the gateway three times."}, 1000); got != nil {
		t.Errorf("got %+v", got)
	}
}

func TestReasonsAreVerbatimFewAndWithinTheirRoom(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"retry ", "because ", "maxRetries ", "gateway ", ". ", "\n", "\n\n", "```\n", "# ", ": ", `"`, "é", "世界。", "\xff", strings.Repeat("long", 40)}
	for range 300 {
		var texts []Text
		whole := map[string]string{}
		for _, id := range []string{"a", "b", "c", "d"} {
			for range random.IntN(150) {
				whole[id] += pieces[random.IntN(len(pieces))]
			}
			texts = append(texts, Text{Split(whole[id]), Said, id, random.Float64()})
		}

		room := 500 + random.IntN(1500)
		got := Choose(texts, Subject{Lines: []string{"maxRetries"}}, room)
		encoded, _ := render.JSON(got)
		if len(got) > mostReasons || utf8.RuneCount(encoded) > room {
			t.Fatalf("%d reasons take %d of %d characters", len(got), utf8.RuneCount(encoded), room)
		}
		for _, reason := range got {
			if reason.Text == "" || !strings.Contains(whole[reason.ID], reason.Text) {
				t.Fatalf("%q is not in its text", reason.Text)
			}
		}
	}
}

func TestTheThoughtBeforeAnEditShowsThoughItSharesNoWord(t *testing.T) {
	got := Choose([]Text{
		{Split("Add a discount for returning customers. Never touch the tax rate."), Request, "asked", 1},
		{Split("Writing the file."), Said, "said", 1},
		{Split("Ten percent matches the loyalty card."), Thinking, "thought", 0.78},
	}, Subject{Lines: []string{"DISCOUNT = 0.10"}}, 1000)
	if len(got) < 2 || !slices.ContainsFunc(got, func(r api.Reason) bool { return r.ID == "thought" }) {
		t.Errorf("got %+v", got)
	}
}

func TestWordsAboutAnotherFileCountForLess(t *testing.T) {
	got := Choose([]Text{
		{Split("The retries in mail.go stop too early."), Said, "other", 0.6},
		{Split("The retries in this loop stop too early."), Said, "own", 0.5},
	}, Subject{Paths: []string{"shop/cart.go"}, Lines: []string{"retries++"}}, 1000)
	if got[0].ID != "own" {
		t.Errorf("got %+v", got)
	}
}

func TestAHeadingIsNotQuotedWithoutItsSection(t *testing.T) {
	plan := Text{Split("The gateway bans a client at four retries.\n\n## Gateway retries found\n\n```\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n```\nOther work."), Plan, "id", 1}
	got := Choose([]Text{plan}, Subject{Lines: []string{"gatewayRetries = 3"}}, 1000)
	if got[0].Text != "The gateway bans a client at four retries." {
		t.Errorf("got %+v", got)
	}
}
