package integration

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

// Each case starts in the home folder, whose shop/ holds cart.go and no git.
func TestWhereTheProjectIs(t *testing.T) {
	t.Parallel()
	const repo = "(cd shop && git init -q && git add -A && git commit -qm Start); "
	for _, c := range []struct{ name, first, workIn, then, askIn string }{
		{"no git", "", "shop", "", "shop"},
		{"no git, moved", "", "shop", "mv shop store", "store"},
		{"git init later", "", "shop", repo, "shop"},
		{"git init later, then a clone", "", "shop", repo + "git clone -q shop copy", "copy"},
		{"git init later, above", "mkdir top; mv shop top", "top/shop", "git init -q top", "top/shop"},
		{"no commit yet", "git init -q shop", "shop", repo + "mv shop store", "store"},
		{"subfolder", repo + "mkdir shop/pkg; mv shop/cart.go shop/pkg", "shop/pkg", "", "shop/pkg"},
		{"symbolic link", repo + "ln -s shop link", "link", "", "shop"},
		{"asked through a link", repo, "shop", "ln -s shop link", "link"},
		{"moved checkout", repo, "shop", "mkdir далеко; mv shop 'далеко/my 店'", "далеко/my 店"},
		{"first commit amended", repo, "shop", "git -C shop commit -qa --amend -m Again", "shop"},
		{"worktree, squashed and removed", repo + "git -C shop worktree add -q ../tax", "tax",
			"cd shop; git -C ../tax commit -qam Tax; git merge -q --squash tax; git worktree remove ../tax; git branch -D tax", "shop"},
		{"worktree inside the checkout", repo + "git -C shop worktree add -q .trees/tax", "shop/.trees/tax",
			"cd shop; git -C .trees/tax commit -qam Tax; git merge -q tax; git worktree remove .trees/tax", "shop"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := emptyStory(t)
			s.Folder("shop", map[string]string{"cart.go": storyFile})
			s.askIn(s.Home).person(c.first)
			s.workIn(c.workIn).addsTax()
			s.runs("sed", "sed -i s/EUR/USD/ cart.go")
			s.askIn(s.Home).person(c.then)
			s.askIn(c.askIn).expect("cart.go", `
				-   | package shop
				sed | const currency = "USD"
				-   | const decimals = 2
				tax | const taxRate = 19`)
			if entries := testbox.JSON[api.Entries](s.Box, s.dir, "log").Entries; !slices.ContainsFunc(entries, func(e api.Entry) bool { return e.Text == "Add sales tax." }) {
				t.Errorf("the log has %+v", entries)
			}
		})
	}
}

func TestProjectMadeFromTheHomeFolder(t *testing.T) {
	s := emptyStory(t)
	s.workIn(s.Home).runs("make", "mkdir shop && cd shop && echo 'package shop' > cart.go && git init -q")
	s.runs("more", "echo 'const taxRate = 19' >> shop/cart.go")
	s.askIn("shop").expect("cart.go", `
		make | package shop
		more | const taxRate = 19`)
}

func TestProjectImportedWhileItsFolderIsAway(t *testing.T) {
	s := newStory(t)
	s.agent = s.PastSession(filepath.Join(s.Repo("past", map[string]string{"pkg/cart.go": storyFile}), "pkg")).Prompt("Add sales tax.")
	s.addsTax()
	s.Sh(s.Home, "mv past away")
	s.Run(s.Home, "import", s.agent.Transcript)
	s.Sh(s.Home, "mv away past")
	s.askIn("past").expectTax("pkg/cart.go")
}

func TestProjectAtTheSamePathIsAnother(t *testing.T) {
	s := newStory(t)
	s.addsTax()
	s.Sh(s.Home, "mv shop old")
	s.Repo("shop", map[string]string{"cart.go": s.ReadFile(filepath.Join(s.Home, "old", "cart.go"))})
	s.expectHistory("cart.go", "")
	s.askIn("old").expectTax("cart.go")
}

func TestProjectFilesAsTheyAreSaved(t *testing.T) {
	s := newStory(t)
	s.person(`printf 'caf\351 au lait\r\nsans fin' > 'menu du jour é.txt'`)
	s.runs("sed", "sed -i 's/sans fin/sans retour/' menu*")
	s.expect("menu du jour é.txt", "- | caf\xe9 au lait\n sed | sans retour")
}
