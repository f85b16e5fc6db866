package team

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	connectTimeout = 10 * time.Second
	// stepTimeout bounds one transaction, which may carry a full batch over a slow link.
	stepTimeout = 5 * time.Minute
)

// The SQLSTATE codes that get a hint.
const (
	insufficientPrivilege = "42501"
	readOnlyTransaction   = "25006"
)

var errReadOnly = errors.New("the database is read-only, so nothing was synced; give the address of one that takes writes")

// database is one connection.
type database struct {
	*pgx.Conn
	// name is the address without any password.
	name string
	// version and id are those of the schema.
	version int
	id      string
}

// connect reaches a database that takes writes and has no newer schema. It writes nothing.
func connect(ctx context.Context, a address) (*database, error) {
	config, err := a.config()
	if err != nil {
		return nil, err
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "mindlog")
	// No statement outlasts its transaction, so a pooler may sit in between.
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	db := &database{name: nameOf(config)}
	if db.Conn, err = pgx.ConnectConfig(ctx, config); err != nil {
		return nil, fmt.Errorf("cannot reach %s: %s", db.name, lastCause(err))
	}
	err = db.transact(ctx, pgx.TxOptions{}, func(ctx context.Context) error {
		var readOnly bool
		if err := db.QueryRow(ctx, `SELECT current_setting('transaction_read_only')::bool`).Scan(&readOnly); err != nil {
			return err
		}
		if readOnly {
			return errReadOnly
		}
		return db.readSchema(ctx)
	})
	if err != nil {
		defer db.close()
		return nil, db.explain(err)
	}
	return db, nil
}

func nameOf(config *pgx.ConnConfig) string {
	return config.User + "@" + net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))) + "/" + cmp.Or(config.Database, config.User)
}

// lastCause picks one line from an error that lists each attempt, with and without TLS.
func lastCause(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Message
	}
	if failure, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		err = failure.Unwrap()
	}
	text := err.Error()
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

func (db *database) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = db.Close(ctx) // all that matters is committed
}

func (db *database) encrypted() bool {
	_, ok := db.PgConn().Conn().(*tls.Conn)
	return ok
}

// transact runs a step in a transaction of the connection, within stepTimeout.
func (db *database) transact(ctx context.Context, options pgx.TxOptions, step func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	return pgx.BeginTxFunc(ctx, db.Conn, options, func(pgx.Tx) error { return step(ctx) })
}

// snapshot is for a step whose queries must agree with each other.
var snapshot = pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}

// rowsOf runs one query in a transaction of its own.
func rowsOf[T any](ctx context.Context, db *database, scan pgx.RowToFunc[T], sql string, args ...any) (found []T, err error) {
	err = db.transact(ctx, snapshot, func(ctx context.Context) error {
		rows, _ := db.Query(ctx, sql, args...) // the rows carry the error
		found, err = pgx.CollectRows(rows, scan)
		return err
	})
	return found, err
}

func sqlState(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// explain says what to do about an error.
func (db *database) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case sqlState(err) == readOnlyTransaction:
		err = errReadOnly
	case sqlState(err) == insufficientPrivilege:
		err = fmt.Errorf("%s; the schema's owner lets a role in with: GRANT USAGE ON SCHEMA mindlog TO %s",
			lastCause(err), pgx.Identifier{db.Config().User}.Sanitize())
	case db.IsClosed():
		err = fmt.Errorf("the connection was lost (%s); the next sync goes on from here", lastCause(err))
	}
	return fmt.Errorf("%s: %w", db.name, err)
}
