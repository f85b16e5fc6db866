package search

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/store/event"
)

var locomoPath = flag.String("locomo", "", "the path of locomo10.json, from github.com/snap-research/locomo")

type locomoSample struct {
	Conversation map[string]jsontext.Value `json:"conversation"`
	Questions    []struct {
		Question string   `json:"question"`
		Evidence []string `json:"evidence"`
	} `json:"qa"`
}

type locomoTurn struct {
	Speaker string `json:"speaker"`
	Text    string `json:"text"`
	Caption string `json:"blip_caption"`
}

// locomoScore counts the questions whose evidence is in the session of the
// first hit, and of any of the first five.
type locomoScore struct{ questions, first, five int }

func scoreLoCoMo(t *testing.T, data []byte) (score locomoScore) {
	var samples []locomoSample
	if err := json.Unmarshal(data, &samples); err != nil {
		t.Fatal(err)
	}
	evidenceSession := regexp.MustCompile(`D:?(\d+):`)
	for _, sample := range samples {
		c := locomoCorpus(t, sample)
		for _, q := range sample.Questions {
			var right []string
			for _, match := range evidenceSession.FindAllStringSubmatch(fmt.Sprint(q.Evidence), -1) {
				right = append(right, match[1])
			}
			if len(right) == 0 {
				continue
			}
			score.questions++
			rank := slices.IndexFunc(c.search(Request{Query: q.Question, Limit: 5}).Hits, func(hit Hit) bool {
				return slices.Contains(right, c.log[hit.Position-1].Session)
			})
			if rank == 0 {
				score.first++
			}
			if rank >= 0 {
				score.five++
			}
		}
	}
	return score
}

// locomoCorpus makes an entry of each turn: its speaker, words and photo's caption.
func locomoCorpus(t *testing.T, sample locomoSample) *corpus {
	c := newCorpus(t)
	for n := 1; sample.Conversation[fmt.Sprint("session_", n)] != nil; n++ {
		var turns []locomoTurn
		if err := json.Unmarshal(sample.Conversation[fmt.Sprint("session_", n)], &turns); err != nil {
			t.Fatal(err)
		}
		at, err := time.Parse(`"3:04 pm on 2 January, 2006"`, string(sample.Conversation[fmt.Sprint("session_", n, "_date_time")]))
		if err != nil {
			t.Fatal(err)
		}
		for _, turn := range turns {
			c.add(Document{Session: fmt.Sprint(n), Kind: event.Said, At: at, Texts: []string{turn.Speaker + ": " + turn.Text + " " + turn.Caption}})
		}
	}
	return c
}

func TestLoCoMo(t *testing.T) {
	if *locomoPath == "" {
		t.Skip("needs -locomo FILE")
	}
	data, err := os.ReadFile(*locomoPath)
	if err != nil {
		t.Fatal(err)
	}
	score := scoreLoCoMo(t, data)
	first, five := 100*float64(score.first)/float64(score.questions), 100*float64(score.five)/float64(score.questions)
	t.Logf("%d questions: the right session first for %.1f%%, within five for %.1f%%", score.questions, first, five)
	if score.questions == 0 || first < 72 || five < 93 {
		t.Error("below the target of 72% and 93%")
	}
}

func TestLoCoMoScoring(t *testing.T) {
	const sample = `[{"conversation": {
		"session_1_date_time": "1:56 pm on 8 May, 2023", "session_1": [{"speaker": "A", "text": "I painted a lake."}],
		"session_2_date_time": "10:04 am on 19 June, 2023", "session_2": [{"speaker": "B", "text": "Look!", "blip_caption": "a dog by a lake"}]},
	"qa": [{"question": "What was painted?", "evidence": ["D1:1"]}, {"question": "Which lake had a dog?", "evidence": ["D9:1; D1:1"]},
		{"question": "Any cats?", "evidence": ["D2:1"]}, {"question": "No evidence?", "evidence": []}]}]`
	if got, want := scoreLoCoMo(t, []byte(sample)), (locomoScore{questions: 3, first: 1, five: 2}); got != want {
		t.Errorf("scored %+v, want %+v", got, want)
	}
}
