package upkeep

import (
	"archive/tar"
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
	"time"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/version"
)

// A backup is a tar archive of a one-machine data folder, whichever arrangement it was taken from, between these two entries.
const (
	labelName    = "variantry-backup.json"
	sumsName     = "SHA256SUMS"
	recordsName  = "variantry.db"
	filesPrefix  = "files/"
	backupFormat = 1
)

type label struct {
	Format  int       `json:"format"`
	Records int64     `json:"records_format"`
	Version string    `json:"version"`
	Created time.Time `json:"created"`
}

// folderFiles are those of the data folder that a backup has beside the releases, if they are there.
var folderFiles = []string{"secret.key", "reference/active.json", "reference/recipe.json"}

type backup struct {
	Installation
	archive *tar.Writer
	sums    strings.Builder
	added   map[string]bool
}

// Backup writes the whole installation as it was at one moment. Servers and workers can go on meanwhile.
func (i Installation) Backup(ctx context.Context, out io.Writer) error {
	scratch, err := os.MkdirTemp(string(i.Dir), ".backup-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	b, records := &backup{Installation: i, archive: tar.NewWriter(out), added: map[string]bool{}}, filepath.Join(scratch, recordsName)
	text, _ := json.Marshal(label{backupFormat, database.Format(), version.Number(), time.Now().UTC()})
	if err := b.add(labelName, strings.NewReader(string(text))); err != nil {
		return err
	}
	// A file can be erased or archived between the snapshot and its turn. A newer snapshot then says what took its place.
	for missing := map[string]bool{}; ; {
		before := len(missing)
		if err := b.addSnapshot(ctx, records, missing); err != nil {
			return err
		} else if len(missing) == before {
			break
		}
	}
	names, err := b.folderNames(ctx)
	for i := 0; i < len(names) && err == nil; i++ {
		if err = b.addFile(names[i], filepath.Join(string(b.Dir), names[i])); errors.Is(err, fs.ErrNotExist) && slices.Contains(folderFiles, names[i]) {
			err = nil
		}
	}
	if err == nil {
		err = b.addFile(recordsName, records)
	}
	if err == nil {
		err = b.add(sumsName, strings.NewReader(b.sums.String()))
	}
	if err != nil {
		return err
	}
	b.Say(fmt.Sprintf("The backup holds the records and %d files.", len(b.added)-3))
	return b.archive.Close()
}

// folderNames leaves out the releases that are among the store's files.
func (b *backup) folderNames(ctx context.Context) ([]string, error) {
	var shared []string
	local, err := b.catalog().Files()
	err = errors.Join(err, b.DB.Select(ctx, &shared, `SELECT name FROM reference_files`))
	names := slices.Clone(folderFiles)
	for _, name := range local {
		if !slices.Contains(shared, name) {
			names = append(names, "reference/"+name)
		}
	}
	return names, err
}

func (b *backup) addSnapshot(ctx context.Context, path string, missing map[string]bool) error {
	if err := b.DB.Snapshot(ctx, path); err != nil {
		return err
	}
	snapshot, err := database.OpenSQLite(ctx, path)
	if err != nil {
		return err
	}
	files, err := inventory(ctx, snapshot.Conn)
	err = errors.Join(err, snapshot.Close())
	for i := 0; i < len(files) && err == nil; i++ {
		key := files[i].Key
		if missing[key] {
			b.Say("Warning: the file " + key + " is missing, here and in the backup.")
		} else if err = b.addStored(ctx, key); errors.Is(err, fs.ErrNotExist) {
			missing[key], err = true, nil
		}
	}
	return err
}

func (b *backup) addStored(ctx context.Context, key string) error {
	if b.added[filesPrefix+key] {
		return nil
	}
	content, err := b.Blobs.Open(ctx, key)
	if err != nil {
		return err
	}
	return errors.Join(b.add(filesPrefix+key, content), content.Close(), ctx.Err())
}

func (b *backup) addFile(name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(b.add(name, file), file.Close())
}

func (b *backup) add(name string, content io.ReadSeeker) error {
	size, err := content.Seek(0, io.SeekEnd)
	if _, rewinding := content.Seek(0, io.SeekStart); err != nil || rewinding != nil {
		return errors.Join(err, rewinding)
	}
	if err := b.archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o600, ModTime: time.Now()}); err != nil {
		return err
	}
	sum, err := copySumming(b.archive, content)
	b.added[name] = true
	fmt.Fprintf(&b.sums, "%s  %s\n", sum, name)
	return err
}
