package adapt

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/disk"
)

// Database is a host's SQLite file, open for reading. The program must link a
// driver named "sqlite", as the daemon does and the hook does not.
type Database struct{ db *sql.DB }

// OpenDatabase opens a file that its host may be writing. It never writes to it.
func OpenDatabase(path string) (*Database, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}

	location := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "mode=ro&_pragma=busy_timeout(2000)&_pragma=query_only(1)&_pragma=trusted_schema(0)",
	}
	db, err := sql.Open("sqlite", location.String())
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return &Database{db}, nil
}

// Close has nothing to lose.
func (d *Database) Close() { _ = d.db.Close() }

// Rows runs a query to its end, so that no lock is held while its rows are worked
// on. Each column is given as text, and NULL as "".
func (d *Database) Rows(ctx context.Context, query string, args ...any) ([][]string, error) {
	rows, err := d.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, fmt.Errorf("read the database: %w", err)
	}
	defer rows.Close()

	names, _ := rows.Columns() // it fails only for closed rows
	columns := make([]any, len(names))
	for i := range columns {
		columns[i] = new(sql.NullString)
	}
	var all [][]string
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return nil, fmt.Errorf("read a row of the database: %w", err)
		}
		row := make([]string, len(columns))
		for i, column := range columns {
			row[i] = column.(*sql.NullString).String
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// Has reports whether the database has a table.
func (d *Database) Has(ctx context.Context, table string) (bool, error) {
	rows, err := d.Rows(ctx, "SELECT name FROM sqlite_master WHERE name = ?", table)
	return len(rows) > 0, err
}

// DatabaseStamp changes whenever a database does. It is empty just after a change,
// when another might leave the file's size and time as they are.
func DatabaseStamp(path string) string {
	const settled = 2 * time.Second
	path = disk.Target(path) // the log is beside the file itself
	var stamp string
	for _, name := range []string{path, path + "-wal"} {
		info, err := os.Stat(name)
		if err != nil || info.Size() == 0 { // a reader makes an empty log
			continue
		}
		if time.Since(info.ModTime()).Abs() < settled {
			return ""
		}
		stamp += fmt.Sprint(info.Size(), "@", info.ModTime().UnixNano(), " ")
	}
	return stamp
}
