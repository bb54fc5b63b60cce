package upkeep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
)

// MovedName is what the data folder's records are called after a move, so that no server goes on with them.
const MovedName = recordsName + ".moved"

// Move brings the data folder's records and files into the installation, which has none. The caller has locked the folder.
// It can be interrupted and repeated.
func (i Installation) Move(ctx context.Context) error {
	if _, err := os.Stat(i.Dir.Database()); err != nil {
		return fmt.Errorf("%s has no records to move", i.Dir)
	} else if err := i.refuseUsed(ctx); err != nil {
		return err
	}
	folder, err := blob.NewFolder(i.Dir.Files(), i.Dir.Temp())
	if err != nil {
		return err
	}
	source, err := database.OpenSQLite(ctx, i.Dir.Database())
	if err != nil {
		return err
	}
	r := &restoring{Installation: i, records: filepath.Join(i.Dir.Temp(), recordsName)}
	defer func() { _ = os.Remove(r.records) }()
	files, err := inventory(ctx, source.Conn)
	for j := 0; j < len(files) && err == nil; j++ {
		err = i.bring(ctx, folder, files[j])
	}
	if err == nil {
		i.Say(fmt.Sprintf("%d files are in the object store.", len(files)))
		err = source.Snapshot(ctx, r.records)
	}
	if err = errors.Join(err, source.Close()); err == nil {
		err = r.install(ctx)
	}
	if err != nil {
		return err
	}
	return errors.Join(os.Rename(i.Dir.Database(), filepath.Join(string(i.Dir), MovedName)), i.mirror().AgreeOnActive(ctx))
}

// bring skips a file that an earlier try has brought, or that was in the object store all along.
func (i Installation) bring(ctx context.Context, from blob.Store, file storedFile) error {
	if sum, err := readStored(ctx, i.Blobs, file.Key, io.Discard); err == nil && (sum == file.Sum || file.Sum == "") {
		return nil
	}
	_, err := i.Blobs.Put(ctx, file.Key, func(out io.Writer) error {
		sum, err := readStored(ctx, from, file.Key, out)
		if err == nil && file.Sum != "" && sum != file.Sum {
			return fmt.Errorf("the file %s does not have its recorded checksum", file.Key)
		}
		return err
	})
	return err
}
