package integration

import (
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

func TestWhyFindsTheTaskBehindRemarks(t *testing.T) {
	const task = "Add sales tax."
	for name, c := range map[string]struct {
		then                       func(*testbox.Session)
		request, earlier, proposal string
	}{
		"feedback with a rejection": {request: "cut a branch first", earlier: task, then: func(s *testbox.Session) {
			input := testbox.Object{"command": "git push"}
			s.Finish(s.Begin("Bash", input), "Bash", input, nil, "The user doesn't want to proceed. To go on, the user said:\ncut a branch first", true)
		}},
		"an answer to a question": {request: "Which rate? → Flat", earlier: task, then: func(s *testbox.Session) {
			input := testbox.Object{"questions": []testbox.Object{{"question": "Which rate?"}}}
			s.Finish(s.Begin("AskUserQuestion", input), "AskUserQuestion", input, testbox.Object{"answers": testbox.Object{"Which rate?": "Flat"}}, "ok", false)
		}},
		"a remark after a command for the host": {request: "yes, but keep the old name", earlier: task, proposal: "One constant.", then: func(s *testbox.Session) {
			s.Stop("One constant.")
			s.Prompt("/statusline").Prompt("yes, but keep the old name")
		}},
		"a command that the agent answered": {request: "do it", earlier: "/review cart", proposal: "It lacks tax.", then: func(s *testbox.Session) {
			s.Stop("Done.")
			s.Prompt("/review cart").Stop("It lacks tax.")
			s.Prompt("do it")
		}},
		"a new task": {request: "Count in cents.", then: func(s *testbox.Session) { s.Say("Done.").Prompt("Count in cents.") }},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t)
			c.then(s.agent)
			s.addsTax()
			edit := s.why("taxRate")
			whyEqual(t, "the request", edit.UserRequest, c.request)
			whyEqual(t, "the earlier request", edit.EarlierRequest, c.earlier)
			whyEqual(t, "the proposal", edit.Proposal, c.proposal)
		})
	}
}

func TestATitleIsARequest(t *testing.T) {
	b := testbox.New(t)
	dir := b.Folder("shop", nil)
	s := b.Session(dir)
	s.Prompt("/statusline").Prompt("/model").Prompt("/review cart").Stop("It lacks tax.")
	s.Prompt("Add it.")
	whyEqual(t, "the title", testbox.JSON[api.Sessions](b, dir, "sessions").Sessions[0].Title, "/review cart")
}
