package integration

import "testing"

// aColleague changes the currency on a branch of that name.
const aColleague = "git checkout -qb colleague && sed -i s/EUR/GBP/ cart.go && git commit -qam Pounds && git checkout -q main"

// byEither plays a story twice: with the agent running git, and with a person.
func byEither(t *testing.T, play func(s *story, git func(command string))) {
	t.Parallel()
	t.Run("by the agent", func(t *testing.T) {
		s := newStory(t)
		play(s, func(command string) { s.runs("git", command) })
	})
	t.Run("by a person", func(t *testing.T) {
		s := newStory(t)
		play(s, s.person)
	})
}

func TestGitJoinsTwoHistories(t *testing.T) {
	t.Parallel()
	for name, command := range map[string]string{
		"merge":       "git commit -qam Tax && git merge -q --no-edit colleague",
		"squash":      "git commit -qam Tax && git merge -q --squash colleague && git commit -qm Squash && git branch -D colleague",
		"rebase":      "git commit -qam Tax && git rebase -q colleague",
		"cherry-pick": "git commit -qam Tax && git cherry-pick colleague",
		"pull":        "git pull -q --rebase --autostash . colleague",
		"script":      "echo 'git stash && git checkout colleague && git stash pop' > ../sync.sh && sh ../sync.sh",
	} {
		t.Run(name, func(t *testing.T) {
			byEither(t, func(s *story, git func(string)) {
				s.person(aColleague)
				s.addsTax()
				git(command)
				s.expect("cart.go", `
					-   | package shop
					-   | const currency = "GBP"
					-   | const decimals = 2
					tax | const taxRate = 19`)
				s.expectHistory("cart.go", "tax")
			})
		})
	}
}

func TestGitMergesTwoSessions(t *testing.T) {
	byEither(t, func(s *story, git func(string)) {
		git("git checkout -qb tax")
		s.addsTax()
		git("git commit -qam Tax && git checkout -q main")
		s.workIn(s.dir).runs("dollars", "sed -i s/EUR/USD/ cart.go && git commit -qam Dollars")
		git("git merge -q --no-edit tax && git branch -d tax")
		s.expect("cart.go", `
			-       | package shop
			dollars | const currency = "USD"
			-       | const decimals = 2
			tax     | const taxRate = 19`)
	})
}

func TestGitBringsContentBack(t *testing.T) {
	t.Parallel()
	for name, commands := range map[string][2]string{
		"stash":  {"git stash", "git stash pop"},
		"branch": {"git checkout -qb tax && git commit -qam Tax && git checkout -q main", "git checkout -q tax"},
		"revert": {"git commit -qam Tax && git revert --no-edit HEAD", "git revert --no-edit HEAD"},
		"reset":  {"git commit -qam Tax && git reset -q --hard HEAD~", "git reset -q --hard ORIG_HEAD"},
	} {
		t.Run(name, func(t *testing.T) {
			byEither(t, func(s *story, git func(string)) {
				s.addsTax()
				git(commands[0])
				s.editsCart("aside", "EUR", "CHF")
				git("git restore cart.go")
				git(commands[1])
				s.expectTax("cart.go")
			})
		})
	}
}

func TestGitConflictResolvedByTheAgent(t *testing.T) {
	s := newStory(t)
	s.person(aColleague)
	s.runs("dollars", "sed -i s/EUR/USD/ cart.go && git commit -qam Dollars")
	s.runs("merge", "git merge colleague")
	s.runs("resolve", "sed -i '/^[<>]/d; s/^=======/const either = true/' cart.go && git commit -qam Merge")
	s.expect("cart.go", `
		-       | package shop
		dollars | const currency = "USD"
		resolve | const either = true
		-       | const currency = "GBP"
		-       | const decimals = 2`)
}

func TestGitAndSedInOneCommand(t *testing.T) {
	s := newStory(t)
	s.person(aColleague)
	s.addsTax()
	s.runs("both", "git commit -qam Tax && git merge -q --no-edit colleague && sed -i s/shop/store/ cart.go && git commit -qam Store")
	s.expect("cart.go", `
		both | package store
		-    | const currency = "GBP"
		-    | const decimals = 2
		tax  | const taxRate = 19`)
}

func TestGitBranchWrittenAndLeftInOneCommand(t *testing.T) {
	s := newStory(t)
	s.runs("tax", "git checkout -qb tax && echo 'const taxRate = 19' >> cart.go && git commit -qam Tax && git checkout -q main")
	s.runs("merge", "git merge -q tax")
	s.expectTax("cart.go")
}
