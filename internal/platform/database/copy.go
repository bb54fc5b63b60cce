package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/platform/atomicfile"
)

// Snapshot writes the records of one moment, on either engine, as a SQLite file. Others can go on writing meanwhile.
func (db *DB) Snapshot(ctx context.Context, path string) error {
	if err := atomicfile.MkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".snapshot-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	made := filepath.Join(scratch, "records.db")
	if db.IsPostgres() {
		err = db.copyToSQLite(ctx, made)
	} else {
		err = db.Exec(ctx, `VACUUM INTO ?`, made)
	}
	if err != nil {
		return err
	}
	file, err := os.Open(made)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Chmod(0o600), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(made, path)
}

func (db *DB) copyToSQLite(ctx context.Context, path string) error {
	format, err := db.StoredFormat(ctx)
	if err != nil {
		return err
	}
	target, err := openSQLite(ctx, path, format)
	if err != nil {
		return err
	}
	return errors.Join(target.CopyFrom(ctx, db), target.Close())
}

// CopyFrom replaces the records, in one transaction, with those of the other engine and the same format.
func (db *DB) CopyFrom(ctx context.Context, source *DB) error {
	lite, isolation := db, sql.LevelRepeatableRead
	if db.IsPostgres() {
		lite, isolation = source, sql.LevelDefault
	}
	tables, err := lite.tables(ctx)
	if err != nil {
		return err
	}
	reading, err := source.pool.BeginTxx(ctx, &sql.TxOptions{Isolation: isolation, ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = reading.Rollback() }()
	return db.InTx(ctx, func(tx *Tx) error {
		c := copier{Conn{reading}, tx.Conn, db.IsPostgres()}
		for _, t := range slices.Backward(tables) {
			if err := tx.Exec(ctx, `DELETE FROM `+t.Name); err != nil {
				return err
			}
		}
		for _, t := range tables {
			if err := c.copyTable(ctx, t); err != nil {
				return fmt.Errorf("copying %s: %w", t.Name, err)
			}
		}
		return c.carryJobs(ctx)
	})
}

type table struct {
	Name     string
	Numbered bool
	// flags are the BOOLEAN columns, and inner those that point to another row of the table.
	parents, flags, inner []string
}

// tables lists a SQLite file's own, each after those that it points to.
func (db *DB) tables(ctx context.Context) (ordered []table, err error) {
	var left []table
	err = db.Select(ctx, &left, `
		SELECT name, sql LIKE '%AUTOINCREMENT%' AS numbered FROM sqlite_schema
		WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'river_*' AND name NOT GLOB 'goose_*' ORDER BY name`)
	for i := range left {
		t := &left[i]
		err = errors.Join(err,
			db.Select(ctx, &t.parents, `SELECT "table" FROM pragma_foreign_key_list(?) WHERE "table" <> ?`, t.Name, t.Name),
			db.Select(ctx, &t.inner, `SELECT "from" FROM pragma_foreign_key_list(?) WHERE "table" = ?`, t.Name, t.Name),
			db.Select(ctx, &t.flags, `SELECT name FROM pragma_table_info(?) WHERE type = 'BOOLEAN'`, t.Name),
		)
	}
	for len(left) > 0 && err == nil {
		next := slices.IndexFunc(left, func(t table) bool {
			return !slices.ContainsFunc(left, func(other table) bool { return slices.Contains(t.parents, other.Name) })
		})
		if next < 0 {
			return nil, fmt.Errorf("%s and other tables point to each other, and cannot be copied", left[0].Name)
		}
		ordered = append(ordered, left[next])
		left = slices.Delete(left, next, next+1)
	}
	return ordered, err
}

type copier struct {
	from, to   Conn
	toPostgres bool
}

func (c copier) copyTable(ctx context.Context, t table) error {
	const mostValues = 1000
	var names []string
	var batch []any
	var links [][3]any // a column, its value and the row's id
	flush := func() (err error) {
		if len(batch) > 0 {
			row := ", (?" + strings.Repeat(", ?", len(names)-1) + ")"
			err = c.to.Exec(ctx, fmt.Sprintf(`INSERT INTO %s ("%s") VALUES %s`, t.Name, strings.Join(names, `", "`), strings.Repeat(row, len(batch)/len(names))[2:]), batch...)
		}
		batch = batch[:0]
		return err
	}
	err := c.from.Each(ctx, `SELECT * FROM `+t.Name, nil, func(columns []string, values []any) error {
		names = columns
		for i, column := range columns {
			if number, isNumber := values[i].(int64); isNumber && slices.Contains(t.flags, column) {
				values[i] = number != 0
			} else if isNumber && slices.Contains(t.inner, column) {
				links, values[i] = append(links, [3]any{column, number, values[slices.Index(columns, "id")]}), nil
			}
		}
		if batch = append(batch, values...); len(batch) < mostValues {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	for i := 0; i < len(links) && err == nil; i++ {
		err = c.to.Exec(ctx, fmt.Sprintf(`UPDATE %s SET %s = ? WHERE id = ?`, t.Name, links[i][0]), links[i][1:]...)
	}
	if err != nil || !t.Numbered {
		return err
	}
	return c.copyCounter(ctx, t.Name)
}

// copyCounter keeps the id of an erased row, which the audit log names, from being given out again.
func (c copier) copyCounter(ctx context.Context, table string) error {
	var last int64
	if c.toPostgres {
		if err := c.from.Get(ctx, &last, `SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?`, table); err != nil {
			return err
		}
		return c.to.Exec(ctx, `SELECT setval(pg_get_serial_sequence(?, 'id'), ?, false)`, table, last+1)
	}
	return errors.Join(
		c.from.Get(ctx, &last, `SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence(?, 'id')::regclass), 0)`, table),
		c.to.Exec(ctx, `DELETE FROM sqlite_sequence WHERE name = ?`, table),
		c.to.Exec(ctx, fmt.Sprintf(`INSERT INTO sqlite_sequence (name, seq) SELECT ?, max(?, coalesce(max(id), 0)) FROM %s`, table), table, last),
	)
}

// carryJobs copies the unfinished jobs, whose own tables differ between the engines.
func (c copier) carryJobs(ctx context.Context) error {
	exists, arguments := `SELECT to_regclass('river_job') IS NOT NULL`, `args::text`
	if c.toPostgres {
		exists, arguments = `SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'river_job'`, `json(args)`
	}
	var queued bool
	if err := c.from.Get(ctx, &queued, exists); err != nil || !queued {
		return err
	}
	return c.from.Each(ctx, `SELECT kind, `+arguments+`, queue, priority, max_attempts FROM river_job WHERE finalized_at IS NULL ORDER BY id`, nil,
		func(_ []string, values []any) error {
			return c.to.Exec(ctx, `
				INSERT INTO carried_jobs (id, kind, arguments, queue, priority, max_attempts)
				VALUES ((SELECT coalesce(max(id), 0) + 1 FROM carried_jobs), ?, ?, ?, ?, ?)`, values...)
		})
}
