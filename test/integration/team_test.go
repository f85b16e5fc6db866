package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

func teamAnswers(t *testing.T, c *crew) {
	ana, ben := c.mate("ana"), c.mate("ben")
	s := ana.Session(ana.dir).Prompt("Raise the tax for Italy").Think("Italy charges twenty-two.")
	s.Edit("cart.go", "20", "22")
	s.Write("long.txt", strings.Repeat("a line that makes this file a blob\n", 20))
	s.Stop("Raised.")
	ana.Sh(ana.dir, "git add -A && git commit -qm Tax")

	asked := ana.Try(ana.dir, "y\n", "sync", "--url", c.url())
	teamText(t, asked.Stderr, true, ana.dir, "under the name ana", "5 entries and 2 edits, in 1 session and 2 files", "Share it?")
	teamText(t, asked.Stdout, true, "Pushed 5 entries and 2 edits")
	if blobs := c.number("SELECT count(*) FROM mindlog.blobs WHERE length(body) > 0"); blobs == 0 {
		t.Error("no text became a blob")
	}
	ben.Sh(ben.dir, "git pull -q "+ana.dir)
	if got := ben.join(c.url()); got.Pulled != (api.Amount{Entries: 5, Edits: 2}) || got.Pushed != (api.Amount{}) {
		t.Errorf("ben's first sync: %+v", got)
	}
	teamText(t, ben.Run(ben.dir, "why", "cart.go:3"), true, "ana", "Raise the tax for Italy", "twenty-two", "+const vat = 22")
	teamText(t, ben.Run(ben.dir, "blame", "long.txt"), true, "ana")
	teamText(t, ben.Run(ben.dir, "history", "cart.go", "--json"), true, `"author":"ana"`)
	teamText(t, ben.Run(ben.dir, "search", "italy", "--json"), true, `"author":"ana"`, "twenty-two")
	teamText(t, ben.Run(ben.dir, "sessions"), true, "ana: Raise the tax")
	teamText(t, ben.Run(ben.dir, "review", "HEAD", "--json"), true, `"author":"ana"`, "twenty-two", `"agent":21`, s.ID)
	viewer := ben.Viewer(ben.dir, "--no-open")
	for _, link := range []string{"/", "/file?path=cart.go&line=3", "/session?id=" + s.ID, "/sessions"} {
		if _, page := viewer.Get(link); !strings.Contains(page, "Raise the tax") || !regexp.MustCompile(`\bana\b`).MatchString(page) {
			t.Errorf("%s lacks the request or its author:\n%s", link, page)
		}
	}
	for _, entry := range ben.Entries() {
		if entry.Project != ben.dir || entry.Author != "ana" {
			t.Errorf("ben has %+v", entry)
		}
	}

	// A record that grows replaces the earlier one, everywhere.
	input := testbox.Object{"command": "make"}
	call := s.Prompt("Build it").Begin("Bash", input)
	ana.sync()
	ben.sync()
	teamText(t, ben.Run(ben.dir, "log"), true, "running")
	s.Finish(call, "Bash", input, nil, "Exit code 2", true)
	ana.sync()
	ben.sync()
	if log := ben.Run(ben.dir, "log"); strings.Count(log, "make") != 1 || !strings.Contains(log, "failed") {
		t.Errorf("ben's log:\n%s", log)
	}
	teamText(t, ben.Run(ben.dir, "sync")+ana.Run(ana.dir, "sync"), false, "Pushed", "Pulled")

	ben.WriteFile(filepath.Join(ben.Data, "settings.toml"), "[brief]\non_every_start = true\n")
	own := ben.Session(ben.dir).Prompt("Tidy the basket")
	brief := own.Hook("SessionStart", testbox.Object{"source": "startup"}) + own.Compact()
	teamText(t, brief, true, "Tidy the basket")
	teamText(t, brief, false, "Italy", "Build it")
	ben.Run(ben.dir, "verify")
}

// teamClocks has the author of a line seem to work long after the one who changed it.
func teamClocks(t *testing.T, c *crew) {
	ana, ben, eve := c.mate("ana"), c.mate("ben"), c.mate("eve")
	ana.Session(ana.dir).Prompt("Add rates").Write("rates.go", "package shop\n\nconst italy = 22\nconst france = 20\n")
	ana.Sh(ana.dir, "git add -A && git commit -qm Rates")
	ana.join(c.url())
	c.sql("UPDATE mindlog.events SET at = at + interval '3 hours'")
	ben.Sh(ben.dir, "git pull -q "+ana.dir)
	ben.Session(ben.dir).Prompt("France went up").Edit("rates.go", "france = 20", "france = 21")
	ben.Sh(ben.dir, "git commit -qam France")
	ben.join(c.url())
	eve.Sh(eve.dir, "git pull -q "+ben.dir)
	eve.join(c.url())
	for _, m := range []mate{ben, eve} {
		teamText(t, m.Run(m.dir, "why", "rates.go:3"), true, "ana", "Add rates")
		teamText(t, m.Run(m.dir, "why", "rates.go:4"), true, "France went up")
	}
}

func teamOnlyTheProject(t *testing.T, c *crew) {
	ana := c.mate("ana")
	other := ana.Repo("clientwork", map[string]string{"plan.txt": "MERGER plan\n"})
	nested := ana.Repo("ana-shop/vendor/lib", map[string]string{"lib.txt": "NESTED text\n"})
	elsewhere := ana.Session(other).Prompt("MERGER talk")
	s := ana.Session(ana.dir).Prompt("Use postgres://app:hunter2hunter2@db/shop, and the CODENAME")
	s.Read("cart.go")
	s.Read(filepath.Join(other, "plan.txt"))
	s.Read(filepath.Join(nested, "lib.txt"))
	s.Write(filepath.Join(other, "new.txt"), "MERGER terms\n")
	s.Bash("cat ../clientwork/plan.txt")
	s.Bash("cat " + other + "/plan.txt")
	ana.Sh(ana.dir, "ln -s "+other+"/plan.txt link.txt && echo NESTED change >> vendor/lib/lib.txt")
	s.Read("link.txt")
	for _, command := range []string{"cat vendor/lib/lib.txt", "git -C vendor/lib diff", "cd vendor/lib && cat lib.txt", "grep -r NEST vendor", "cat link.txt", "tr a-z A-Z < cart.go"} {
		s.Bash(command)
	}
	s.Bash("echo visible 2>/dev/null | tr a-z A-Z")
	s.Write("private/notes.txt", "LATER excluded\n")
	ana.Entries()
	ana.WriteFile(filepath.Join(ana.Data, "settings.toml"), "[exclude]\npaths = [\"private\"]\n[redact]\npatterns = [\"CODENAME\"]\n")
	ana.join(c.url())
	ana.Run(ana.dir, "forget", "--project", other, "--yes")
	ana.sync()
	contents := c.contents()
	teamText(t, contents, true, "const vat = 20", "VISIBLE", "PACKAGE SHOP", `"paths":["cart.go"]`, "[outside the project]")
	teamText(t, contents, false, "MERGER", "NESTED", "LATER", "CODENAME", "hunter2", "new.txt", elsewhere.ID, "real_path", "checkout")
}

func teamEarlierIdentities(t *testing.T, c *crew) {
	b := testbox.New(t)
	ana := mate{b, b.Folder("work/shop", map[string]string{"api/a.txt": "a\n", "../diary.txt": "dear\n"})}
	b.Session(filepath.Join(ana.dir, "api")).Prompt("From below").Write("below.txt", "written from below\n")
	above := b.Session(filepath.Dir(ana.dir)).Prompt("From ABOVE")
	above.Write("shop/above.txt", "written from above\n")
	above.Write("diary.txt", "DIARY\n")
	ana.refuses("first commit", "--url", c.url(), "--yes")
	b.Sh(ana.dir, "git init -q")
	ana.refuses("first commit", "--url", c.url(), "--yes")
	b.Sh(ana.dir, "git add -A && git commit -qm Start")
	ana.join(c.url())

	c.upstream = ana.dir
	ben := c.mate("ben")
	ben.join(c.url())
	teamText(t, ben.Run(ben.dir, "why", "api/below.txt:1"), true, "From below", "Dev")
	teamText(t, ben.Run(ben.dir, "history", "above.txt"), true, "Dev")
	teamText(t, c.contents(), false, "ABOVE", "DIARY")

	// Events that turn out to be the project's are older than what has been pushed.
	sketch := b.Folder("sketch", nil)
	b.Session(sketch).Prompt("An old request")
	ana.sync()
	teamText(t, c.contents(), false, "An old request")
	b.Sh(sketch, "git init -q && git pull -q "+ana.dir)
	b.Run(sketch, "note", "now a clone")
	b.Sh(b.Home, "mv work/shop moved")
	ana.dir = filepath.Join(b.Home, "moved")
	ana.sync()
	ben.sync()
	teamText(t, ben.Run(ben.dir, "log"), true, "An old request")
}

func teamShallowClone(_ *testing.T, c *crew) {
	ana, ben := c.mate("ana"), c.mate("ben")
	ben.Sh(ben.Home, "git -C "+c.upstream+" commit -q --allow-empty -m More && rm -rf ben-shop && git clone -q --depth 1 file://"+c.upstream+" ben-shop")
	for _, m := range []mate{ana, ben} {
		m.Sh(m.dir, "git remote set-url origin git@example.com:team/shop.git")
		m.note("from " + filepath.Base(m.dir))
	}
	ben.refuses("--unshallow", "--url", c.url(), "--yes")
	ana.join(c.url())
	ben.join(c.url())
	ana.sync()
	ana.sees(": from ana-shop", "ben: from ben-shop")
	ben.sees("ana: from ana-shop", ": from ben-shop")
}

func teamForget(t *testing.T, c *crew) {
	ana, ben, eve := c.mate("ana"), c.mate("ben"), c.mate("eve")
	cut := c.cutter()
	ana.note("old")
	time.Sleep(5 * time.Millisecond)
	limit := time.Now().UTC().Format(time.RFC3339Nano)
	regret := ana.Session(ana.dir).Prompt("REGRET")
	regret.Write("regret.txt", strings.Repeat("REGRET in a blob\n", 30))
	kept := ana.Session(ana.dir).Prompt("kept")
	ben.note("ben's")
	ana.join(cut.url)
	ben.join(c.url())
	eve.join(c.url())

	teamText(t, ana.Try(ana.dir, "", "forget", "--session", regret.ID, "--yes").Stderr, true, "Erased from admin@")
	teamText(t, c.contents(), false, "REGRET", regret.ID)
	ben.Sh(ben.Data, "echo TRACE >> daemon.log")
	if got := ben.sync(); got.Erased != 3 {
		t.Errorf("ben's sync: %+v", got)
	}
	teamText(t, ben.ReadFile(filepath.Join(ben.Data, "daemon.log")), true, "TRACE")
	teamText(t, ben.Run(ben.dir, "export"), false, "REGRET")

	// Forgetting a colleague's session is one's own affair, and lasts.
	ben.Run(ben.dir, "forget", "--session", kept.ID, "--yes")
	c.sql("UPDATE mindlog.feeds SET epoch = DEFAULT")
	ben.sync()
	eve.sync()
	ben.sees("ana: old", ": ben's")
	eve.sees("ana: old", "ana: kept", "ben: ben's")

	// What is forgotten offline goes at the next sync.
	for _, step := range []struct {
		selector []string
		left     []string
	}{
		{[]string{"--before", limit}, []string{"ana: kept", "ben: ben's"}},
		{[]string{"--project", ana.dir}, []string{"ben: ben's"}},
	} {
		cut.limit.Store(1)
		offline := ana.Try(ana.dir, "", append([]string{"forget", "--yes"}, step.selector...)...)
		if offline.Code != 0 || !strings.Contains(offline.Stderr, "stays there until") {
			t.Errorf("forget gave %+v", offline)
		}
		cut.limit.Store(1 << 40)
		ana.sync()
		eve.sync()
		eve.sees(step.left...)
	}
	ana.note("afresh")
	ana.sync()
	eve.sync()
	eve.sees("ana: afresh", "ben: ben's")
}

func teamBackground(t *testing.T, c *crew) {
	ana := c.mate("ana")
	ana.join(c.url())
	ana.WriteFile(filepath.Join(ana.Data, "settings.toml"), "[sync]\nbackground = true\nauthor = \"Night shift\"\n")
	ana.Run(ana.dir, "stop")
	ana.note("unattended")
	for deadline := time.Now().Add(time.Minute); !strings.Contains(c.contents(), "unattended"); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the daemon pushed nothing")
		}
	}
	teamText(t, c.contents(), true, "Night shift")
	teamText(t, ana.Run(ana.Home, "sync", "--status"), true, ana.dir, "every 5m")
	ana.Run(ana.dir, "sync", "--stop")
	ana.refuses("not shared")
	teamText(t, ana.Run(ana.Home, "sync", "--all"), true, "No project is shared")
}

func teamRefusals(t *testing.T, c *crew) {
	ana := c.mate("ana")
	ana.note("mine")
	join := []string{"--url", c.url(), "--yes"}
	cut := c.cutter()
	cut.limit.Store(1)
	ana.refuses("not shared")
	ana.refuses("cannot reach", "--url", cut.url, "--yes")
	ana.refuses("does not exist", "--url", c.url()+"x", "--yes")
	ana.refuses("postgres://", "--url", "mysql://u:"+testbox.Password+"@"+c.server.Address)
	ana.refuses("--yes", "--url", c.url())
	if declined := ana.Try(ana.dir, "n\n", "sync", "--url", c.url()); declined.Code == 0 || c.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'mindlog'") != 0 {
		t.Errorf("declining gave %+v, or made the schema", declined)
	}
	c.sql("ALTER DATABASE " + c.database + " SET default_transaction_read_only = on")
	ana.refuses("read-only", join...)
	c.sql("ALTER DATABASE " + c.database + " RESET ALL")
	ana.Run(ana.dir, "sync", "--prepare", "--url", c.url())
	c.sql("UPDATE mindlog.meta SET version = 99")
	ana.refuses("upgrade mindlog", join...)
	if _, err := os.Stat(filepath.Join(ana.Data, "team.json")); err == nil || c.contents() != "" {
		t.Error("a sync that failed left a share or rows")
	}
}

func teamPasswords(t *testing.T, c *crew) {
	host, port, _ := strings.Cut(c.server.Address, ":")
	ana, ben, eve := c.mate("ana"), c.mate("ben"), c.mate("eve")
	for _, m := range []mate{ana, ben, eve} { // the daemons start with another environment
		m.Env = []string{"PGPASSWORD=stale", "PGSSLMODE=require"}
		m.note("hello")
		m.Env = nil
	}
	shown := ana.Try(ana.dir, "", "sync", "--url", c.url(), "--yes")
	all := shown.Stdout + shown.Stderr + ana.Run(ana.dir, "sync", "--json") + ana.Run(ana.dir, "sync", "--status", "--json") + ana.Run(ana.dir, "export")
	teamText(t, all+ana.ReadFile(filepath.Join(ana.Data, "daemon.log"))+c.contents(), false, testbox.Password)
	if info, err := os.Stat(filepath.Join(ana.Data, "team.json")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("team.json: %v, %v", info, err)
	}

	ben.Env = []string{"PGHOST=" + host, "PGPORT=" + port, "PGDATABASE=" + c.database, "PGUSER=admin", "PGPASSWORD=" + testbox.Password}
	ben.join("postgres://")
	teamText(t, ben.ReadFile(filepath.Join(ben.Data, "team.json")), false, testbox.Password)
	ben.Env = []string{"PGDATABASE=postgres"} // not where ben agreed to send anything
	ben.refuses("password authentication failed")
	teamText(t, ben.Run(ben.dir, "sync", "--status"), true, "password authentication failed")
	ben.Env = append(ben.Env, "PGPASSWORD="+testbox.Password)
	teamText(t, ben.sync().Database, true, c.database)

	home := eve.Folder("other home", map[string]string{".pgpass": fmt.Sprintf("%s:%s:*:admin:%s\n", host, port, testbox.Password)})
	eve.Env = []string{"HOME=" + home}
	eve.join(regexp.MustCompile(`:pw-\w+`).ReplaceAllString(c.url(), ""))
	eve.Env = []string{"PGPASSFILE=../other home/.pgpass"}
	eve.sync()
	eve.sees("ana: hello", "ben: hello", ": hello")
}

func teamRoles(t *testing.T, c *crew) {
	owner, anaRole, benRole := c.database+"owner", c.database+"ana", c.database+"ben"
	for _, role := range []string{owner, anaRole, benRole} {
		c.sql("CREATE ROLE " + role + " LOGIN PASSWORD '" + testbox.Password + "'")
	}
	c.sql("ALTER DATABASE " + c.database + " OWNER TO " + owner)
	ana, ben := c.mate("ana"), c.mate("ben")
	ana.Session(ana.dir).Prompt("Write").Write("long.txt", strings.Repeat("long enough for a blob\n", 20))
	ana.refuses("--prepare", "--url", c.server.URL(anaRole, c.database), "--yes")
	ana.Run(ana.Home, "sync", "--prepare", "--url", c.server.URL(owner, c.database))
	ana.refuses("GRANT USAGE", "--url", c.server.URL(anaRole, c.database), "--yes")
	c.sql("GRANT USAGE ON SCHEMA mindlog TO " + anaRole + ", " + benRole)
	ana.join(c.server.URL(anaRole, c.database))
	if got := ben.join(c.server.URL(benRole, c.database)); got.Pulled.Edits != 1 {
		t.Errorf("ben's sync: %+v", got)
	}

	before, asBen := c.contents(), c.server.Connect(t, benRole, c.database)
	for _, statement := range []string{
		"DELETE FROM mindlog.events", "DELETE FROM mindlog.blobs", "UPDATE mindlog.events SET session = 'x'", "TRUNCATE mindlog.events",
		"DELETE FROM mindlog.feeds WHERE author = 'ana'", "UPDATE mindlog.feeds SET owner = current_user WHERE author = 'ana'", "UPDATE mindlog.meta SET version = 2",
		"INSERT INTO mindlog.events SELECT 99, NULL, id, 2, 'x', '', '{}', '{}' FROM mindlog.feeds WHERE author = 'ana'",
	} {
		done, err := asBen.Exec(t.Context(), statement)
		if done.RowsAffected() > 0 || err != nil && !strings.Contains(err.Error(), "42501") || c.contents() != before {
			t.Errorf("%s: %v, %v", statement, done, err)
		}
	}
	ana.refuses("belong to the role", "--url", c.server.URL(benRole, c.database), "--yes")
	ana.Run(ana.dir, "forget", "--project", ".", "--yes")
	teamText(t, c.contents(), false, "long enough")
}
