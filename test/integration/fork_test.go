package integration

import (
	"strings"
	"testing"
)

func TestAForkKeepsWhatItBeganWith(t *testing.T) {
	for name, stamp := range map[string]string{
		"copies that name their origin": `"sessionId":"FORK","forkedFrom":{"sessionId":"PARENT"}`,
		"copies under the new id":       `"sessionId":"FORK"`,
		"copies under the old id":       `"sessionId":"PARENT"`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t)
			parent := s.agent
			parent.Stop("One constant.")
			fork := s.Session(s.dir)
			stamp = strings.NewReplacer("FORK", fork.ID, "PARENT", parent.ID).Replace(stamp)
			s.WriteFile(fork.Transcript, strings.ReplaceAll(s.ReadFile(parent.Transcript), `"sessionId":"`+parent.ID+`"`, stamp))
			parent.Prompt("Drop the whole cart module.").Stop("Dropped.")
			s.agent = fork.Prompt("do it")
			s.addsTax()

			edit := s.why("taxRate")
			whyEqual(t, "the session", edit.SessionID, fork.ID)
			whyEqual(t, "the earlier request", edit.EarlierRequest, "Add sales tax.")
			whyEqual(t, "the proposal", edit.Proposal, "One constant.")
			if brief := fork.Compact(); !strings.Contains(brief, "Add sales tax.") || strings.Contains(brief, "Drop the") {
				t.Errorf("the brief is\n%s", brief)
			}
		})
	}
}
