// Package database holds the records, in SQLite or PostgreSQL, behind one set of portable SQL.
//
// Queries use ? for parameters, and a slice fills an IN (?). Times are milliseconds since 1970. JSON is TEXT that Go
// decodes. Text that is searched or must be unique has a second column made by Fold, because the engines differ in
// how they compare letter case.
package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"

	"github.com/variantry/variantry/internal/platform/outage"
	"github.com/variantry/variantry/internal/platform/problem"
)

// DB is a pool of connections.
type DB struct {
	Conn
	pool *sqlx.DB
	// path is that of a SQLite file.
	path string
}

// Conn runs statements, either on the pool or in a transaction.
type Conn struct{ on sqlx.ExtContext }

// Tx is a transaction. A function that takes one commits with its caller.
type Tx struct {
	Conn
	SQL  *sql.Tx
	last []func() error
}

// BeforeCommit has a function run after all else in the transaction, which its error undoes.
func (tx *Tx) BeforeCommit(do func() error) { tx.last = append(tx.last, do) }

// OpenSQLite opens or creates a database file and brings its tables up to date, after a copy into backups/ beside it.
func OpenSQLite(ctx context.Context, path string) (*DB, error) {
	return openSQLite(ctx, path, Format())
}

func openSQLite(ctx context.Context, path string, format int64) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: url.Values{
		"_pragma": {"busy_timeout(15000)", "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(1)", "secure_delete(1)"},
		"_txlock": {"immediate"},
	}.Encode()}
	pool, err := sqlx.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	return (&DB{Conn{pool}, pool, path}).open(ctx, format, filepath.Join(filepath.Dir(path), "backups"))
}

// OpenPostgres connects to a database and brings its tables up to date, after a copy into backupDir.
func OpenPostgres(ctx context.Context, address, backupDir string) (*DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, errors.New("the database's address is not one of PostgreSQL, such as postgres://USER:PASSWORD@HOST/NAME")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 10*time.Second)
	pool := sqlx.NewDb(stdlib.OpenDB(*config), "pgx")
	return (&DB{Conn{pool}, pool, ""}).open(ctx, Format(), backupDir)
}

func (db *DB) open(ctx context.Context, format int64, backupDir string) (*DB, error) {
	const connections = 8
	db.pool.SetMaxOpenConns(connections)
	db.pool.SetMaxIdleConns(connections)
	if err := db.migrate(ctx, format, backupDir); err != nil {
		_ = db.pool.Close()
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
		return marked(err)
	}
	defer func() { _ = tx.Rollback() }()
	current := &Tx{Conn: Conn{tx}, SQL: tx.Tx}
	err = do(current)
	for i := 0; i < len(current.last) && err == nil; i++ {
		err = current.last[i]()
	}
	if err != nil {
		return err
	}
	return marked(tx.Commit())
}

// EmptyJournal overwrites what SQLite's journal holds of deleted rows. PostgreSQL sees to its own.
func (db *DB) EmptyJournal(ctx context.Context) error {
	if db.IsPostgres() {
		return nil
	}
	return db.Exec(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
}

// marked keeps a broken connection from passing for a file that is cut short.
func marked(err error) error {
	if _, ofNetwork := errors.AsType[*net.OpError](err); ofNetwork || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return fmt.Errorf("%w: %s", outage.ErrDatabase, err.Error())
	}
	return err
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
	return marked(sqlx.GetContext(ctx, c.on, into, query, args...))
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
	return marked(sqlx.SelectContext(ctx, c.on, into, query, args...))
}

// Each visits the rows of a query whose columns are not known beforehand.
func (c Conn) Each(ctx context.Context, query string, args []any, visit func(columns []string, values []any) error) error {
	query, args, err := c.prepare(query, args)
	if err != nil {
		return err
	}
	rows, err := c.on.QueryxContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	for err == nil && rows.Next() {
		var values []any
		if values, err = rows.SliceScan(); err == nil {
			err = visit(columns, values)
		}
	}
	return errors.Join(err, rows.Err())
}

// Change runs a statement and reports whether it changed any row.
func (c Conn) Change(ctx context.Context, query string, args ...any) (bool, error) {
	query, args, err := c.prepare(query, args)
	if err != nil {
		return false, err
	}
	result, err := c.on.ExecContext(ctx, query, args...)
	if err != nil {
		return false, marked(err)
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
