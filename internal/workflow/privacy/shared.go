package privacy

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/format/gz"
	"github.com/variantry/variantry/internal/format/vcf"
	"github.com/variantry/variantry/internal/platform/database"
)

// sharedFile is an uploaded file that holds other people's samples beside the person's.
type sharedFile struct {
	ID      int64
	BlobKey string `db:"blob_key"`
	Name    string `db:"file_name"`
	Report  database.JSON[map[string]any]
	// names are the person's in the file.
	names []string

	// These describe the file without the person. The key is empty for a table, which is removed whole.
	newKey, newSum string
	newSize        int64
}

func (s subject) sharedFiles(ctx context.Context, conn database.Conn) (files []sharedFile, err error) {
	err = s.query(ctx, conn, &files, `SELECT id, blob_key, file_name, report FROM storage_objects WHERE id IN (:shared) AND purged_at IS NULL`)
	for i := range files {
		err = errors.Join(err, conn.Select(ctx, &files[i].names,
			`SELECT name_in_file FROM sequence_files WHERE storage_object_id = ? AND sequence_id IN (?)`, files[i].ID, s[":sequences"]))
	}
	return files, err
}

// subset writes a shared VCF with only the person, or without them.
func (s *Service) subset(ctx context.Context, out io.Writer, file sharedFile, person bool) error {
	content, err := s.Blobs.Open(ctx, file.BlobKey)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	text, err := gz.NewReader(ctx, content)
	if err != nil {
		return err
	}
	compressed := gzip.NewWriter(out)
	if err := vcf.Subset(compressed, text, func(name string) bool { return slices.Contains(file.names, name) == person }); err != nil {
		return err
	}
	return compressed.Close()
}

type counter int64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

// rewrite stores the file without the person, under a key of its own.
func (s *Service) rewrite(ctx context.Context, file *sharedFile) (err error) {
	var size counter
	key := path.Join(path.Dir(file.BlobKey), database.NewHash()+".vcf.gz")
	file.newSum, err = s.Blobs.Put(ctx, key, func(out io.Writer) error { return s.subset(ctx, io.MultiWriter(out, &size), *file, false) })
	if errors.Is(err, vcf.ErrNotVCF) {
		return nil
	} else if err == nil {
		file.newKey, file.newSize = key, int64(size)
	}
	return err
}

// replace makes the others' analyses rest on the rewritten file.
func (f *sharedFile) replace(ctx context.Context, tx *database.Tx) error {
	if f.newKey == "" {
		return errors.Join(
			tx.Exec(ctx, `DELETE FROM file_summaries WHERE storage_object_id = ?`, f.ID),
			tx.Exec(ctx, `DELETE FROM sequence_files WHERE storage_object_id = ?`, f.ID),
			tx.Exec(ctx, `DELETE FROM storage_objects WHERE id = ?`, f.ID),
		)
	}
	found := f.Report.V
	delete(found, "command")
	for _, key := range []string{"samples", "analysed", "warnings"} {
		if list, isList := found[key].([]any); isList {
			found[key] = slices.DeleteFunc(list, f.isNamedBy)
		}
	}
	replaced, err := tx.Change(ctx, `UPDATE storage_objects SET file_name = ?, blob_key = ?, sha256 = ?, size = ?, report = ? WHERE id = ? AND blob_key = ?`,
		f.newName(), f.newKey, f.newSum, f.newSize, database.AsJSON(found), f.ID, f.BlobKey)
	if err == nil && !replaced {
		return errBusy
	}
	return err
}

// newName renames a file that was named after the person, as a family's often is after its proband.
func (f *sharedFile) newName() string {
	const shortest = 3 // a shorter name names nobody, and is a part of many words
	if slices.ContainsFunc(f.names, func(name string) bool {
		return len(name) >= shortest && strings.Contains(database.Fold(f.Name), database.Fold(name))
	}) {
		return fmt.Sprintf("rewritten-%d.vcf.gz", f.ID)
	}
	return f.Name
}

// isNamedBy takes a sample's name or a warning.
func (f *sharedFile) isNamedBy(entry any) bool {
	warning, _ := entry.(map[string]any)
	detail, _ := warning["detail"].(string)
	return slices.ContainsFunc(f.names, func(name string) bool { return entry == name || strings.Contains(detail, name) })
}
