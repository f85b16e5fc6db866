package integration

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

func teamConverges(t *testing.T, c *crew) {
	const each = 2500 // three batches
	mates := []mate{c.mate("ana"), c.mate("ben"), c.mate("eve")}
	var all sync.WaitGroup
	for i, m := range mates {
		s := m.PastSession(m.dir)
		for n := range each {
			s.Say(fmt.Sprintf("Step %d of machine %d", n, i))
		}
		m.Run(m.dir, "import")
	}
	for i, m := range mates {
		cut := c.cutter()
		all.Go(func() {
			// Each try gets further, from the migration to the middle of the last batch.
			for limit := int64(1500 + 400*i); ; limit += limit / 2 {
				cut.limit.Store(limit)
				result := m.Try(m.dir, "", "sync", "--url", cut.url, "--yes")
				if result.Code == 0 {
					break
				}
				if limit > 1<<24 {
					t.Errorf("sync still gives %+v", result)
					return
				}
			}
			if cut.cuts.Load() < 5 {
				t.Errorf("only %d connections were cut", cut.cuts.Load())
			}
			cut.limit.Store(1 << 40)
		})
	}
	all.Wait()
	var first []string
	for _, m := range mates {
		m.sync()
		timeline := slices.Sorted(slices.Values(m.Timeline()))
		if first == nil {
			first = timeline
		}
		if len(timeline) != 3*each || !slices.Equal(timeline, first) {
			t.Errorf("%s has %d entries, or other ones", filepath.Base(m.dir), len(timeline))
		}
		m.Run(m.dir, "verify")
	}
	if rows, numbers := c.number("SELECT count(*) FROM mindlog.events"), c.number("SELECT sum(head) FROM mindlog.feeds"); rows != 3*each || numbers != rows {
		t.Errorf("the database has %d rows, of %d that were committed", rows, numbers)
	}
}

// teamLateCommit holds one push at its commit, while later ones are made and read.
func teamLateCommit(t *testing.T, c *crew) {
	ana, ben, eve := c.mate("ana"), c.mate("ben"), c.mate("eve")
	ana.join(c.url())
	c.sql(`CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER hold AFTER INSERT ON mindlog.events INITIALLY DEFERRED FOR EACH ROW WHEN (new.feed = 1) EXECUTE FUNCTION hold();
		SELECT pg_advisory_lock(1)`)
	ana.note("slow")
	slow := ana.Command(ana.dir, "mindlog", "sync")
	if err := slow.Start(); err != nil {
		t.Fatal(err)
	}
	const waiting = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"
	for deadline := time.Now().Add(time.Minute); c.number(waiting) == 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the push never reached its commit")
		}
	}
	ben.note("quick")
	ben.join(c.url())
	eve.join(c.url())
	eve.sees("ben: quick")

	// Nor does its machine ever hear that it went through.
	_, _ = slow.Process.Kill(), slow.Wait()
	ana.Run(ana.dir, "stop")
	c.sql("SELECT pg_advisory_unlock(1)")
	c.sql("UPDATE mindlog.feeds SET author = author") // waits for the push to end
	if got := ana.sync(); len(got.Notices) > 0 {
		t.Errorf("ana's sync: %+v", got)
	}
	eve.sync()
	eve.sees("ana: slow", "ben: quick")
}

func teamCopiedFolder(t *testing.T, c *crew) {
	ana, twin, ben := c.mate("ana"), c.mate("twin"), c.mate("ben")
	ana.note("before")
	ana.join(c.url())
	ana.Run(ana.dir, "stop")
	ana.Sh(ana.Home, "cp -R "+ana.Data+" "+twin.Data)
	ana.note("on the first")
	twin.note("on the second")
	ana.sync()
	if got := twin.sync(); got.Pushed.Entries != 1 || !strings.Contains(fmt.Sprint(got.Notices), "is a copy") {
		t.Errorf("the copy's sync: %+v", got)
	}
	if notices := slices.Concat(ana.sync().Notices, twin.sync().Notices); len(notices) > 0 {
		t.Errorf("later syncs say %q", notices)
	}
	ben.join(c.url())
	ben.sees("ana: before", "ana: on the first", "twin: on the second")
	ana.sees(": before", ": on the first", "twin: on the second")
	twin.sees(": before", "ana: on the first", ": on the second")
}

func teamRestoredDatabase(t *testing.T, c *crew) {
	ana, ben := c.mate("ana"), c.mate("ben")
	regret := ana.Session(ana.dir).Prompt("REGRET")
	ana.join(c.url())
	c.sql("CREATE TABLE saved_feeds AS TABLE mindlog.feeds; CREATE TABLE saved_events AS TABLE mindlog.events")
	for _, text := range []string{"one", "two"} {
		s := ana.Session(ana.dir).Prompt(text)
		ana.sync()
		ana.Run(ana.dir, "forget", "--session", s.ID, "--yes") // which uses up numbers
	}
	ana.Run(ana.dir, "forget", "--session", regret.ID, "--yes")
	ben.join(c.url())
	c.sql(`DELETE FROM mindlog.feeds; INSERT INTO mindlog.feeds OVERRIDING SYSTEM VALUE TABLE saved_feeds; INSERT INTO mindlog.events TABLE saved_events`)
	ana.note("after")
	teamText(t, fmt.Sprint(ana.sync().Notices), true, "restore")
	teamText(t, c.contents(), false, "REGRET")
	ben.sync()
	ben.sees("ana: after")

	for statement, notice := range map[string]string{"TRUNCATE mindlog.feeds CASCADE": "has lost", "DROP SCHEMA mindlog CASCADE": "made anew"} {
		c.sql(statement)
		ana.note(notice)
		teamText(t, fmt.Sprint(ana.sync().Notices), true, notice)
		teamText(t, c.contents(), true, "after")
		ben.sync()
	}
	ben.sees("ana: after", "ana: has lost", "ana: made anew")
}

func teamBadRows(t *testing.T, c *crew) {
	ana, ben := c.mate("ana"), c.mate("ben")
	session := ana.Session(ana.dir).Prompt("ana's")
	ben.note("ben's")
	ben.join(c.url())
	ana.join(c.url())
	var own, third string
	for _, entry := range ana.Entries() {
		if entry.Author == "" {
			own = entry.ID
		} else {
			third = entry.ID
		}
	}
	c.sql(`INSERT INTO mindlog.feeds (project, machine, origin, author, head) SELECT project, 'odd', '', E' \x1b[2J\nodd', 99 FROM mindlog.feeds LIMIT 1`)
	c.sql(`INSERT INTO mindlog.blobs SELECT id, repeat('0', 32), 'not zstd' FROM mindlog.feeds WHERE machine = 'odd'`)
	number := 0
	put := func(at any, id, session, body string) {
		number++
		c.sql(`INSERT INTO mindlog.events SELECT $1, $2::text::timestamptz, id, 9999, $3, $4, '{}', $5 FROM mindlog.feeds WHERE machine = 'odd'`,
			number, at, id, session, []byte(body))
	}
	long := strings.Repeat("x", 300)
	invalid := []string{
		`not JSON`, `{"kind":"novel","text":"x"}`, `{"kind":"did"}`,
		`{"kind":"edit","edit":{"op":"create","path":"../up"}}`, `{"kind":"edit","edit":{"op":"create","path":"/abs"}}`,
		`{"kind":"edit","edit":{"op":"create","path":"a","after":{"hash":"` + strings.Repeat("0", 32) + `"}}}`,
		`{"kind":"woke","text":"x","cause":"` + long + `"}`, `{"kind":"did","run":{"tool":"t","class":"` + long + `"}}`,
		`{"kind":"edit","edit":{"op":"create","path":"a","omitted":"` + long + `"}}`, `{"kind":"edit","edit":{"op":"create","path":"a","did":"` + long + `"}}`,
		`{"kind":"checkout","checkout":{"root":"/"}}`, `{"kind":"forget","forget":{"before":"2100-01-01T00:00:00Z"}}`,
	}
	for i, body := range invalid {
		put("now", fmt.Sprint("invalid", i), "", body)
	}
	put("infinity", "timeless", "", `{"kind":"note","text":"x"}`)
	put("9000-01-01", "future", "", `{"kind":"note","text":"from the future"}`)
	put("now", own, "", `{"kind":"note","seq":999,"text":"replaced"}`)
	put("now", third, "", `{"kind":"note","seq":999,"text":"replaced"}`)
	put("now", "intruder", session.ID, `{"kind":"heard","text":"in ana's session"}`)
	put("now", "aliased", "", `{"kind":"note","alias":"`+own+`","author":"","project":"other","text":"PGPASSWORD=hunter2hunter2"}`)
	put(nil, "erasure", "", `{"ids":["`+own+`","`+third+`"],"session":"`+session.ID+`"}`)

	if got := ana.sync(); got.Skipped != len(invalid)+3 || got.Pulled.Entries != 3 || got.Erased != 0 {
		t.Errorf("ana's sync: %+v", got)
	}
	log := ana.Run(ana.dir, "log", "--json")
	teamText(t, log, true, `"ana's"`, `"ben's"`, "PGPASSWORD=", "[2J odd")
	teamText(t, log, false, "replaced", "9000-01", "hunter2", `\u001b`)
	teamText(t, ana.Run(ana.dir, "log", "--session", session.ID), false, "in ana's session")
	if entries := testbox.JSON[api.Entries](ana.Box, ana.dir, "log", "--id", own).Entries; entries[0].Text != "ana's" {
		t.Errorf("ana's own id gives %+v", entries)
	}
	if got := ana.sync(); got.Skipped != 0 {
		t.Errorf("the rows were read again: %+v", got)
	}
}
