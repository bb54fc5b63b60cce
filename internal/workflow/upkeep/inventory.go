// Package upkeep is what an operator does for an installation as a whole: backups, checks, moves, retention and watching the jobs.
package upkeep

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/workflow/releases"
)

// Installation is the records and files of either arrangement, as one machine reaches them.
type Installation struct {
	Dir   datadir.Dir
	DB    *database.DB
	Blobs blob.Store
	// Say takes a line of progress.
	Say func(line string)
}

func (i Installation) catalog() *reference.Catalog { return reference.NewCatalog(string(i.Dir)) }

func (i Installation) mirror() *releases.Mirror {
	return &releases.Mirror{DB: i.DB, Blobs: i.Blobs, Catalog: i.catalog()}
}

// storedFile is a file that a row names. Its checksum is empty where none is recorded.
type storedFile struct{ Key, Sum string }

// FileSources has a query for each column that names stored files.
var FileSources = []string{
	`SELECT blob_key AS key, sha256 AS sum FROM storage_objects WHERE sha256 IS NOT NULL AND purged_at IS NULL`,
	`SELECT blob_key, sha256 FROM variant_files`,
	`SELECT blob_key, sha256 FROM analysis_outputs`,
	`SELECT blob_key, sha256 FROM kits`,
	`SELECT blob_key, sha256 FROM multisamples WHERE blob_key <> '' AND deleted_at IS NULL`,
	`SELECT blob_key, sha256 FROM called_cnv_files`,
	`SELECT blob_key, sha256 FROM cnv_samples WHERE blob_key <> ''`,
	`SELECT blob_key, sha256 FROM reference_files`,
	`SELECT blob_key, sha256 FROM ticket_attachments`,
	`SELECT pdf_key, pdf_sha256 FROM report_versions WHERE pdf_key IS NOT NULL`,
	`SELECT pdf_key || '.pages.json', '' FROM report_versions WHERE pdf_key IS NOT NULL`,
	`SELECT file_path, '' FROM report_images`,
}

func inventory(ctx context.Context, conn database.Conn) (files []storedFile, err error) {
	err = conn.Select(ctx, &files, strings.Join(FileSources, " UNION "))
	return files, err
}

// copySumming returns the SHA-256 of what it copies.
func copySumming(out io.Writer, in io.Reader) (string, error) {
	sum := sha256.New()
	_, err := io.Copy(io.MultiWriter(out, sum), in)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

func readStored(ctx context.Context, from blob.Store, key string, out io.Writer) (string, error) {
	content, err := from.Open(ctx, key)
	if err != nil {
		return "", err
	}
	defer func() { _ = content.Close() }()
	return copySumming(out, content)
}
