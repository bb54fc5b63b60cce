// Package database holds the records, in SQLite or PostgreSQL, behind one set of portable SQL.
//
// Queries use ? for parameters, and a slice fills an IN (?). Times are milliseconds since 1970. JSON is TEXT that Go
// decodes. Text that is searched or must be unique has a second column made by Fold, because the engines differ in
// how they compare letter case.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgconn"
	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"

	"github.com/variantry/variantry/internal/platform/problem"
)

// DB is a pool of connections.
type DB struct {
	Conn
	pool *sqlx.DB
}

// Conn runs statements, either on the pool or in a transaction.
type Conn struct{ on sqlx.ExtContext }

// Tx is a transaction. A function that takes one commits with its caller.
type Tx struct {
	Conn
	SQL *sql.Tx
}

// OpenSQLite opens or creates a database file and brings its tables up to date.
func OpenSQLite(ctx context.Context, path string) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: url.Values{
		"_pragma": {"busy_timeout(15000)", "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(1)"},
		"_txlock": {"immediate"},
	}.Encode()}
	return open(ctx, "sqlite", address.String())
}

// OpenPostgres connects to a database and brings its tables up to date.
func OpenPostgres(ctx context.Context, address string) (*DB, error) { return open(ctx, "pgx", address) }

func open(ctx context.Context, driver, address string) (*DB, error) {
	pool, err := sqlx.Open(driver, address)
	if err != nil {
		return nil, err
	}
	const connections = 8
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	db := &DB{Conn{pool}, pool}
	if err := db.migrate(ctx); err != nil {
		_ = pool.Close()
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	return db, nil
}

// Close closes every connection.
func (db *DB) Close() error { return db.pool.Close() }

// Pool returns the connections, for libraries that keep tables of their own.
func (db *DB) Pool() *sql.DB { return db.pool.DB }

// IsPostgres tells the engines apart.
func (db *DB) IsPostgres() bool { return db.pool.DriverName() == "pgx" }

// InTx commits what do did, or nothing if it fails.
func (db *DB) InTx(ctx context.Context, do func(*Tx) error) error {
	tx, err := db.pool.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := do(&Tx{Conn{tx}, tx.Tx}); err != nil {
		return err
	}
	return tx.Commit()
}

func (c Conn) prepare(query string, args []any) (string, []any, error) {
	query, args, err := sqlx.In(query, args...)
	return c.on.Rebind(query), args, err
}

// Get reads one row. If there is none, the error is sql.ErrNoRows.
func (c Conn) Get(ctx context.Context, into any, query string, args ...any) error {
	query, args, err := c.prepare(query, args)
	if err != nil {
		return err
	}
	return sqlx.GetContext(ctx, c.on, into, query, args...)
}

// Find is Get for an object that a user asked for: if there is no row, the error says that there is no such noun.
func (c Conn) Find(ctx context.Context, noun string, into any, query string, args ...any) error {
	err := c.Get(ctx, into, query, args...)
	if errors.Is(err, sql.ErrNoRows) {
		return problem.NotFound(noun)
	}
	return err
}

// Select reads all rows into a slice.
func (c Conn) Select(ctx context.Context, into any, query string, args ...any) error {
	query, args, err := c.prepare(query, args)
	if err != nil {
		return err
	}
	return sqlx.SelectContext(ctx, c.on, into, query, args...)
}

// Change runs a statement and reports whether it changed any row.
func (c Conn) Change(ctx context.Context, query string, args ...any) (bool, error) {
	query, args, err := c.prepare(query, args)
	if err != nil {
		return false, err
	}
	result, err := c.on.ExecContext(ctx, query, args...)
	if err != nil {
		return false, err
	}
	changed, err := result.RowsAffected()
	return changed > 0, err
}

// Exec runs a statement.
func (c Conn) Exec(ctx context.Context, query string, args ...any) error {
	_, err := c.Change(ctx, query, args...)
	return err
}

// Insert runs an INSERT and returns the new row's id.
func (c Conn) Insert(ctx context.Context, query string, args ...any) (id int64, err error) {
	err = c.Get(ctx, &id, query+" RETURNING id", args...)
	return id, err
}

// IsDuplicate reports whether a statement broke a uniqueness rule.
func IsDuplicate(err error) bool {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code == "23505"
	}
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code() == sqlitecodes.SQLITE_CONSTRAINT_UNIQUE || failure.Code() == sqlitecodes.SQLITE_CONSTRAINT_PRIMARYKEY)
}
