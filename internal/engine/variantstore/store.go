package variantstore

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	_ "github.com/duckdb/duckdb-go/v2" // the "duckdb" driver
)

// Store runs queries. It holds no data of its own, can read only below its folders, and never opens a connection.
type Store struct {
	db     *sql.DB
	mutex  sync.Mutex
	recent []*file
}

// Open starts the query engine for the variant files below fileDir. What needs more than memory bytes spills into tempDir.
func Open(ctx context.Context, fileDir, tempDir string, memory int64) (*Store, error) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return nil, err
	}
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	_, err = db.ExecContext(ctx, `
		SET GLOBAL autoinstall_known_extensions = false;
		SET GLOBAL autoload_known_extensions = false;
		SET GLOBAL parquet_metadata_cache = true;
		SET GLOBAL memory_limit = '`+strconv.FormatInt(memory>>20, 10)+`MiB';
		SET GLOBAL temp_directory = `+quote(filepath.Join(tempDir, "queries"))+`;
		SET GLOBAL allowed_directories = [`+quote(fileDir)+`];
		SET GLOBAL enable_external_access = false;
		SET GLOBAL lock_configuration = true`)
	if err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("starting the query engine: %w", err)
	}
	return &Store{db: db}, nil
}

// Close stops the query engine.
func (s *Store) Close() error { return s.db.Close() }

// Overlay returns the values of an overlay field by variant hash: those of the given variants, or all if hashes is nil.
type Overlay func(ctx context.Context, name string, hashes []string) (map[string]string, error)

// Table is one variant file with its overlay.
type Table struct {
	*file
	db       *sql.DB
	view     View
	overlay  Overlay
	overlaid map[string]map[int64]string // under the file's mutex
	ranks    func() (*Ranks, error)      // nil where tier and rank are unknown
	hidden   []int64
	shares   func() (*Shares, error) // nil where the occurrence fields are unknown
	geneSets GeneSets
	family   *Family // nil where the family fields are unknown
}

// Table opens a file for one request.
func (s *Store) Table(path string, overlay Overlay) (*Table, error) {
	opened, err := s.file(path)
	if err != nil {
		return nil, err
	}
	return &Table{file: opened, db: s.db, overlay: overlay, overlaid: map[string]map[int64]string{}}, nil
}

// each runs a query and visits its rows.
func (t *Table) each(ctx context.Context, query string, args []any, visit func(values []any)) error {
	rows, err := t.db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		visit(values)
	}
	return rows.Err()
}
