package integration

import (
	"crypto/rand"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/zstd"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

// TestTeam runs every case against one server, each in a database of its own.
func TestTeam(t *testing.T) {
	t.Parallel()
	server := testbox.StartPostgres(t)
	for name, test := range map[string]func(*testing.T, *crew){
		"colleagues' work is answered for":    teamAnswers,
		"clocks disagree":                     teamClocks,
		"only the project leaves":             teamOnlyTheProject,
		"earlier identities":                  teamEarlierIdentities,
		"shallow clone":                       teamShallowClone,
		"forget":                              teamForget,
		"background":                          teamBackground,
		"three machines and cut connections":  teamConverges,
		"late commit":                         teamLateCommit,
		"copied data folder":                  teamCopiedFolder,
		"restored and emptied database":       teamRestoredDatabase,
		"refusals change nothing":             teamRefusals,
		"passwords":                           teamPasswords,
		"roles":                               teamRoles,
		"rows that no mindlog would have put": teamBadRows,
		"two projects from one starter":       teamOneStarter,
		"posing in a colleague's session":     teamPosing,
		"sessions of one name":                teamSameNames,
		"one's own events, pulled first":      teamPulledFirst,
		"forget after a move":                 teamForgetAfterMove,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := &crew{t: t, server: server, database: "db" + strings.ToLower(rand.Text())}
			if _, err := server.Connect(t, "admin", "postgres").Exec(t.Context(), "CREATE DATABASE "+c.database); err != nil {
				t.Fatal(err)
			}
			c.admin = server.Connect(t, "admin", c.database)
			c.upstream = testbox.New(t).Repo("upstream", map[string]string{"cart.go": "package shop\n\nconst vat = 20\n"})
			test(t, c)
		})
	}
}

// A crew has a database and a repository.
type crew struct {
	t                  *testing.T
	server             *testbox.Postgres
	database, upstream string
	admin              *pgx.Conn
}

// A mate has a machine, and a clone on it.
type mate struct {
	*testbox.Box
	dir string
}

func (c *crew) url() string { return c.server.URL("admin", c.database) }

func (c *crew) mate(name string) mate {
	b := testbox.New(c.t)
	b.Sh(b.Home, "git config --global user.name "+name+" && git clone -q file://"+c.upstream+" "+name+"-shop")
	return mate{b, filepath.Join(b.Home, name+"-shop")}
}

func (c *crew) sql(statement string, args ...any) {
	c.t.Helper()
	if _, err := c.admin.Exec(c.t.Context(), statement, args...); err != nil {
		c.t.Fatalf("%s: %v", statement, err)
	}
}

func (c *crew) number(query string) (n int) {
	c.t.Helper()
	if err := c.admin.QueryRow(c.t.Context(), query).Scan(&n); err != nil {
		c.t.Fatalf("%s: %v", query, err)
	}
	return n
}

// contents is all that a reader of the database sees.
func (c *crew) contents() string {
	c.t.Helper()
	rows, _ := c.admin.Query(c.t.Context(), `SELECT false, convert_to(f::text, 'UTF8') FROM mindlog.feeds f
		UNION ALL SELECT false, convert_to(id || session, 'UTF8') || body FROM mindlog.events UNION ALL SELECT true, body FROM mindlog.blobs`)
	decoder, _ := zstd.NewReader(nil)
	defer decoder.Close()
	var all, body []byte
	var compressed bool
	_, err := pgx.ForEachRow(rows, []any{&compressed, &body}, func() (err error) {
		if compressed {
			body, err = decoder.DecodeAll(body, nil)
		}
		all = append(append(all, body...), '\n')
		return err
	})
	if err != nil {
		c.t.Fatal(err)
	}
	return string(all)
}

func (m mate) sync(args ...string) api.ProjectSync {
	m.T.Helper()
	return testbox.JSON[api.Synced](m.Box, m.dir, append([]string{"sync"}, args...)...).Projects[0]
}

func (m mate) join(url string) api.ProjectSync {
	m.T.Helper()
	return m.sync("--url", url, "--yes")
}

func (m mate) note(text string) {
	m.T.Helper()
	m.Run(m.dir, "note", text)
}

// sees checks the project's entries, in any order, each as "author: text".
func (m mate) sees(want ...string) {
	m.T.Helper()
	var got []string
	for _, entry := range testbox.JSON[api.Entries](m.Box, m.dir, "log", "--limit", "0").Entries {
		got = append(got, entry.Author+": "+entry.Text)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		m.T.Errorf("%s has %q, want %q", filepath.Base(m.dir), got, want)
	}
}

// refuses checks that a sync fails, saying why.
func (m mate) refuses(why string, args ...string) {
	m.T.Helper()
	result := m.Try(m.dir, "", append([]string{"sync"}, args...)...)
	if result.Code == 0 || !strings.Contains(result.Stderr, why) || strings.Contains(result.Stdout+result.Stderr, testbox.Password) {
		m.T.Errorf("sync %q gave %+v, want a failure with %q", args, result, why)
	}
}

func teamText(t *testing.T, text string, present bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != present {
			t.Errorf("%q should be there: %v, in:\n%.3000s", part, present, text)
		}
	}
}

// A cutter passes connections on to the server, and cuts each once it has carried
// limit bytes in either direction.
type cutter struct {
	url         string
	limit, cuts atomic.Int64
}

func (c *crew) cutter() *cutter {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() { _ = listener.Close() })
	cut := &cutter{url: strings.Replace(c.url(), c.server.Address, listener.Addr().String(), 1)}
	cut.limit.Store(1 << 40)
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go cut.carry(client, c.server.Address)
		}
	}()
	return cut
}

func (cut *cutter) carry(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	var both sync.WaitGroup
	for _, ends := range [][2]net.Conn{{client, server}, {server, client}} {
		both.Go(func() {
			if _, err := io.CopyN(ends[0], ends[1], cut.limit.Load()); err == nil {
				cut.cuts.Add(1)
			}
			_, _ = client.Close(), server.Close()
		})
	}
	both.Wait()
}
