package team

import (
	"context"
	"embed"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// schemaVersion is the highest N of the files schema-N.sql, each of which takes
// the schema one version further. A released one never changes.
const schemaVersion = 1

//go:embed schema-*.sql
var migrations embed.FS

// migrationLock is the key of an advisory lock: "mindlog" in ASCII.
const migrationLock = 0x6d696e646c6f67

// readSchema notes the schema's version, which is 0 before there is one.
func (db *database) readSchema(ctx context.Context) error {
	var exists bool
	const find = `SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'mindlog' AND tablename = 'meta')`
	if err := db.QueryRow(ctx, find).Scan(&exists); err != nil || !exists {
		return err
	}
	err := db.QueryRow(ctx, `SELECT version, id FROM mindlog.meta`).Scan(&db.version, &db.id)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return errors.New(`the table mindlog.meta has been emptied; after "DROP SCHEMA mindlog CASCADE", each machine pushes its events again`)
	case err == nil && db.version > schemaVersion:
		return fmt.Errorf("the database has version %d of the schema and this mindlog knows up to %d; upgrade mindlog", db.version, schemaVersion)
	}
	return err
}

// migrate brings the schema up to date, whole or not at all.
func (db *database) migrate(ctx context.Context) error {
	if db.version == schemaVersion {
		return nil
	}
	err := db.transact(ctx, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(ctx context.Context) error {
		if _, err := db.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(migrationLock)); err != nil {
			return err
		}
		if err := db.readSchema(ctx); err != nil || db.version == schemaVersion { // another machine came first
			return err
		}
		// "IF NOT EXISTS" would need the right to create it even if it did.
		script := `DO $$ BEGIN IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'mindlog') THEN CREATE SCHEMA mindlog; END IF; END $$;`
		for version := db.version + 1; version <= schemaVersion; version++ {
			step, err := migrations.ReadFile(fmt.Sprintf("schema-%d.sql", version))
			if err != nil {
				return err
			}
			script += "\n" + string(step)
		}
		if _, err := db.Exec(ctx, fmt.Sprintf("%s\nUPDATE mindlog.meta SET version = %d", script, schemaVersion)); err != nil {
			return err
		}
		return db.readSchema(ctx)
	})
	if sqlState(err) == insufficientPrivilege {
		return fmt.Errorf(`this role may not create or upgrade mindlog's tables (%v); the database's owner can, with "mindlog sync --prepare --url URL"`, err) //nolint:errorlint // explain must add no hint of its own
	}
	return err
}
