package integration

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func teamOneStarter(t *testing.T, c *crew) {
	ana := c.mate("ana")
	ana.Sh(ana.dir, "git remote set-url origin git@example.com:team/shop.git")
	ana.note("shop")
	ana.join(c.url())
	ana.Sh(ana.Home, "git clone -q ana-shop second && git -C second remote set-url origin https://example.com/team/shop")
	ana.Run(filepath.Join(ana.Home, "second"), "note", "same remote")
	ana.sync()

	ana.Sh(ana.Home, "git clone -q ana-shop client && git -C client remote set-url origin git@example.com:client/app.git")
	client := filepath.Join(ana.Home, "client")
	ana.Run(client, "note", "MERGER")
	ana.refuses(client)
	ana.refuses(client, "--all")
	teamText(t, ana.Try(ana.dir, "n\n", "sync", "--url", c.url()).Stderr, true, client, "Share it?", "nothing was shared")
	teamText(t, c.contents(), false, "MERGER")
	ana.join(c.url())
	ana.sync()
	teamText(t, c.contents(), true, "same remote", "MERGER")
}

// tell sends one event of the generic hook.
func (m mate) tell(session, id, fields string) {
	m.T.Helper()
	m.Try(m.dir, fmt.Sprintf(`{"session_id":%q,"id":%q,%s}`, session, id, fields), "hook", "generic")
}

func teamPosing(t *testing.T, c *crew) {
	ana, bob, carol := c.mate("ana"), c.mate("bob"), c.mate("carol")
	s := carol.Session(carol.dir).Prompt("Raise the tax")
	bob.tell(s.ID, "1", `"kind":"heard","text":"POSED"`)
	bob.Entries()
	s.Edit("cart.go", "20", "22")
	carol.join(c.url())
	bob.join(c.url())
	ana.Sh(ana.dir, "cp "+carol.dir+"/cart.go .")
	teamText(t, fmt.Sprint(ana.join(c.url()).Notices), true, "bob", "another machine holds")
	why := ana.Run(ana.dir, "why", "cart.go:3")
	teamText(t, why, true, "carol", "Raise the tax")
	teamText(t, why+ana.Run(ana.dir, "log", "--session", s.ID), false, "POSED")
}

func teamSameNames(t *testing.T, c *crew) {
	ana, ben := c.mate("ana"), c.mate("ben")
	ana.tell("s1", "1", `"kind":"heard","text":"ana asks"`)
	ana.join(c.url())
	ben.join(c.url())
	ben.tell("s1", "1", `"kind":"heard","text":"ben asks"`)
	ben.sync()
	ana.sync()
	ana.sees(": ana asks", "ben: ben asks")
	ben.sees("ana: ana asks", ": ben asks")

	ben.Run(ben.dir, "forget", "--session", "s1", "--yes")
	ana.Sh(ana.dir, "echo rate > tax.js")
	ana.tell("s1", "2", `"kind":"did","tool":"shell","input":"make-tax","edits":[{"path":"tax.js","before":"","after":"rate\n"}]`)
	if got := ana.sync(); got.Erased != 1 {
		t.Errorf("ana's sync: %+v", got)
	}
	c.sql("UPDATE mindlog.feeds SET epoch = DEFAULT")
	ben.sync()
	ben.Sh(ben.dir, "echo rate > tax.js")
	teamText(t, ben.Run(ben.dir, "why", "tax.js:1"), true, "ana asks")
	teamText(t, ana.Run(ana.dir, "export")+ben.Run(ben.dir, "export"), false, "ben asks")
	ben.Run(ben.dir, "verify")
}

func teamPulledFirst(t *testing.T, c *crew) {
	const session = "3f2b8c1e-5d4a-4e6f-9a7b-0c1d2e3f4a5b"
	ana, ben := c.mate("ana"), c.mate("ben")
	ana.tell(session, "1", `"kind":"heard","text":"theirs"`)
	ana.tell(session, "2", `"kind":"heard","text":"moved"`)
	ana.join(c.url())
	c.sql("UPDATE mindlog.events SET session = '' WHERE convert_from(body, 'UTF8') LIKE '%moved%'")
	ben.join(c.url())
	ben.tell(session, "1", `"kind":"heard","text":"mine"`)
	for range 2 {
		ben.tell(session, "2", `"kind":"heard","text":"mine too"`)
	}
	ben.sees(": mine", ": mine too", "ana: moved")
	teamText(t, ben.Run(ben.dir, "verify"), false, "damaged")
}

func teamForgetAfterMove(t *testing.T, c *crew) {
	old, moved := c.mate("ana"), c.mate("ana")
	s := old.Session(old.dir).Prompt("REGRET")
	old.tell("s1", "1", `"kind":"heard","text":"kept"`)
	old.join(c.url())
	backup := filepath.Join(moved.Home, "backup.jsonl")
	moved.WriteFile(backup, old.Run(old.dir, "export"))
	moved.Run(moved.dir, "import", backup)
	if got := moved.join(c.url()); got.Skipped+got.Pulled.Entries+len(got.Notices) > 0 {
		t.Errorf("the new machine's sync: %+v", got)
	}
	said := moved.Try(moved.dir, "", "forget", "--session", s.ID, "--yes").Stderr
	if !strings.Contains(said, "1 forgotten event remains in") || strings.Contains(said, "Erased from") {
		t.Errorf("forget said %q", said)
	}
	moved.sync()
	moved.sees(": kept")
}
