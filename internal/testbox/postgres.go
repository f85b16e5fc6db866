package testbox

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Postgres is a real server of a test's own, on loopback. Its superuser is "admin".
type Postgres struct {
	// Address is its host and port.
	Address string
}

// Password is that of every role.
const Password = "pw-Zq81xLk4"

// StartPostgres starts a server that ends with the test, or skips the test where
// none is installed.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	NeedPOSIX(t)
	programs := findPostgres()
	if programs == "" {
		t.Skip("PostgreSQL is not installed (no initdb on PATH or in /usr/lib/postgresql), so sync is not tested")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "mlpg") // the server's user may not be able to enter t.TempDir
	must(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) }) // a leftover temporary folder fails no test
	data, passwordFile := filepath.Join(dir, "data"), filepath.Join(dir, "password")
	must(os.WriteFile(passwordFile, []byte(Password), 0o644))
	attributes, err := unprivileged(dir)
	must(err)
	run := func(program string, args ...string) {
		t.Helper()
		command := exec.Command(filepath.Join(programs, program), append([]string{"-D", data}, args...)...)
		command.Dir, command.SysProcAttr = dir, attributes
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "LC_ALL=C"}
		if output, err := command.CombinedOutput(); err != nil {
			log, _ := os.ReadFile(filepath.Join(dir, "log"))
			t.Fatalf("%s: %v\n%s%s", program, err, output, log)
		}
	}
	run("initdb", "-U", "admin", "--pwfile", passwordFile, "-A", "scram-sha-256", "-E", "UTF8", "--no-sync")

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	must(listener.Close())
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	options := "-h 127.0.0.1 -p " + port + " -c unix_socket_directories=''"
	if _, benchmark := t.(*testing.B); !benchmark {
		options += " -F"
	}
	run("pg_ctl", "start", "-w", "-l", filepath.Join(dir, "log"), "-o", options)
	t.Cleanup(func() { run("pg_ctl", "stop", "-w", "-m", "immediate") })
	return &Postgres{Address: "127.0.0.1:" + port}
}

func findPostgres() string {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(initdb)
	}
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(slices.Max(found))
	}
	return ""
}

// URL is that of a database for a role, with its password.
func (p *Postgres) URL(role, database string) string {
	return fmt.Sprintf("postgres://%s:%s@%s/%s", role, Password, p.Address, database)
}

// Connect opens a connection that ends with the test t.
func (p *Postgres) Connect(t testing.TB, role, database string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), p.URL(role, database)+"?sslmode=disable")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = conn.Close(ctx) // the test may have cut it
	})
	return conn
}
