package upkeep

import (
	"archive/tar"
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/format/gz"
	"github.com/variantry/variantry/internal/platform/atomicfile"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/settings"
)

var errDamaged = errors.New("the backup is damaged or cut short")

type restoring struct {
	Installation
	records string
	// undo removes what has been written.
	undo []func()
}

// Restore fills an installation that has no records, from a backup of either arrangement or from one of the records alone. DB
// is nil where they go into the data folder, which the caller has locked.
func (i Installation) Restore(ctx context.Context, backup io.Reader) (err error) {
	if err := i.refuseUsed(ctx); err != nil {
		return err
	}
	r := &restoring{Installation: i, records: filepath.Join(i.Dir.Temp(), recordsName)}
	defer func() {
		for j := 0; j < len(r.undo) && err != nil; j++ {
			r.undo[j]()
		}
		_ = os.Remove(r.records)
	}()
	expanded, err := gz.NewReader(ctx, backup)
	if err != nil {
		return err
	}
	content := bufio.NewReaderSize(expanded, 1<<20)
	if start, _ := content.Peek(15); string(start) == "SQLite format 3" {
		_, err = r.write(r.records, content)
	} else {
		err = r.unpack(ctx, tar.NewReader(content))
	}
	if err != nil {
		return err
	}
	return r.install(ctx)
}

func (i Installation) refuseUsed(ctx context.Context) error {
	if i.DB == nil {
		if _, err := os.Stat(i.Dir.Database()); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s has records already: name another folder, or move its %s* files away", i.Dir, recordsName)
		}
		return nil
	}
	var sites int
	err := i.DB.Get(ctx, &sites, `SELECT count(*) FROM sites`)
	if err == nil && sites > 0 {
		return errors.New("the PostgreSQL database has records already: name an empty one")
	}
	return err
}

func (r *restoring) unpack(ctx context.Context, archive *tar.Reader) error {
	var about label
	var sums strings.Builder
	header, err := archive.Next()
	text, _ := io.ReadAll(io.LimitReader(archive, 1<<16))
	if err != nil || header.Name != labelName || json.Unmarshal(text, &about) != nil {
		return errors.New("this is not a backup of Variantry")
	} else if about.Format > backupFormat || about.Records > database.Format() {
		return fmt.Errorf("the backup is of Variantry %s, which is newer than this one", about.Version)
	}
	sum, _ := copySumming(io.Discard, strings.NewReader(string(text)))
	for header.Name != sumsName {
		fmt.Fprintf(&sums, "%s  %s\n", sum, header.Name)
		if header, err = archive.Next(); err != nil {
			return errors.Join(errDamaged, ctx.Err())
		} else if header.Name == sumsName {
			break
		} else if sum, err = r.place(ctx, header.Name, archive); errors.Is(err, io.ErrUnexpectedEOF) {
			return errDamaged
		} else if err != nil {
			return err
		}
	}
	if listed, _ := io.ReadAll(io.LimitReader(archive, int64(sums.Len())+1)); string(listed) != sums.String() {
		return errDamaged
	}
	return nil
}

// place puts an entry where it belongs, and returns its checksum. What is there already stays: files never change.
func (r *restoring) place(ctx context.Context, name string, content io.Reader) (string, error) {
	key, stored := strings.CutPrefix(name, filesPrefix)
	path := filepath.Join(string(r.Dir), filepath.FromSlash(name))
	switch {
	case !filepath.IsLocal(key):
	case name == recordsName:
		return r.write(r.records, content)
	case stored:
		if there, err := r.Blobs.Open(ctx, key); err == nil {
			_ = there.Close()
			return r.compare(ctx, key, content)
		}
		r.undo = append(r.undo, func() { _ = r.Blobs.Delete(context.WithoutCancel(ctx), key) })
		return r.Blobs.Put(ctx, key, func(out io.Writer) error { _, err := io.Copy(out, content); return err })
	case slices.Contains(folderFiles, name), strings.HasPrefix(filepath.ToSlash(filepath.Clean(name)), "reference/"):
		if _, err := os.Stat(path); err != nil {
			r.undo = append(r.undo, func() { _ = os.Remove(path) })
		} else if !slices.Contains(folderFiles, name) {
			return copySumming(io.Discard, content)
		}
		return r.write(path, content)
	}
	return "", fmt.Errorf("the backup has an entry that does not belong in one: %q", name)
}

func (r *restoring) compare(ctx context.Context, key string, content io.Reader) (string, error) {
	sum, err := copySumming(io.Discard, content)
	there, readErr := readStored(ctx, r.Blobs, key, io.Discard)
	if err = errors.Join(err, readErr); err == nil && there != sum {
		err = fmt.Errorf("the file store already has another %s: restore into an empty one", key)
	}
	return sum, err
}

func (r *restoring) write(path string, content io.Reader) (sum string, err error) {
	if err := atomicfile.MkdirAll(filepath.Dir(path)); err != nil {
		return "", err
	}
	err = atomicfile.WriteVia(r.Dir.Temp(), path, func(out io.Writer) error {
		sum, err = copySumming(out, content)
		return err
	})
	return sum, err
}

// install comes last, so that there are records only once there is all that they name.
func (r *restoring) install(ctx context.Context) error {
	records, err := database.OpenSQLite(ctx, r.records)
	if err != nil {
		return err
	}
	unpacked := Installation{Dir: r.Dir, DB: records, Blobs: r.Blobs}
	if err = unpacked.settle(ctx); err == nil && r.DB != nil {
		err = r.DB.CopyFrom(ctx, records)
	} else if err == nil {
		err = unpacked.mirror().Fetch(ctx)
	}
	if err = errors.Join(err, records.Close()); err != nil {
		return err
	} else if r.DB != nil {
		r.undo = nil
		return r.mirror().Publish(ctx)
	}
	return os.Rename(r.records, r.Dir.Database())
}

// settle fits records to their new file store, which has no part of the files that were still arriving. Their senders begin them again.
func (i Installation) settle(ctx context.Context) error {
	return i.DB.InTx(ctx, func(tx *database.Tx) error {
		return errors.Join(
			tx.Exec(ctx, `DELETE FROM storage_objects WHERE sha256 IS NULL`),
			tx.Exec(ctx, `UPDATE storage_objects SET multipart_id = ''`),
			settings.Save(ctx, tx, installation, StoreKind{KindOf(i.Blobs)}),
		)
	})
}

var installation = settings.Owner{Kind: "installation"}

// StoreKind is the installation's setting that says where its files are.
type StoreKind struct {
	Kind string `json:"file_store"`
}

// KindOf returns folder or s3.
func KindOf(store blob.Store) string {
	if _, inFolder := store.(*blob.Folder); inFolder {
		return "folder"
	}
	return "s3"
}
