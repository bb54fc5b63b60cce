package releases

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/atomicfile"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/settings"
)

// Mirror keeps a machine's releases the same as the file store's, so that one installed on any machine reaches all.
type Mirror struct {
	DB      *database.DB
	Blobs   blob.Store
	Catalog *reference.Catalog

	choosing sync.Mutex
}

type sharedFile struct {
	Name    string
	BlobKey string `db:"blob_key"`
	SHA256  string
}

func (m *Mirror) path(name string) string {
	return filepath.Join(m.Catalog.Root(), filepath.FromSlash(name))
}

// files lists the manifests last, so that a release appears only once it is whole.
func (m *Mirror) files(ctx context.Context) (shared []sharedFile, err error) {
	err = m.DB.Select(ctx, &shared, `SELECT name, blob_key, sha256 FROM reference_files ORDER BY name LIKE 'releases/%', name`)
	return shared, err
}

// Publish puts the releases that only this machine has into the store.
func (m *Mirror) Publish(ctx context.Context) error {
	shared, err := m.files(ctx)
	if err != nil {
		return err
	}
	local, err := m.Catalog.Files()
	local = slices.DeleteFunc(local, func(name string) bool {
		return slices.ContainsFunc(shared, func(file sharedFile) bool { return file.Name == name })
	})
	if !slices.ContainsFunc(local, func(name string) bool { return strings.HasPrefix(name, "releases/") }) {
		local = nil // they are those of an install that is under way
	}
	for i := 0; i < len(local) && err == nil; i++ {
		err = m.publish(ctx, local[i])
	}
	return err
}

func (m *Mirror) publish(ctx context.Context, name string) error {
	key := "reference/" + database.NewHash() + path.Ext(name)
	sum, err := m.Blobs.Put(ctx, key, func(out io.Writer) error {
		file, err := os.Open(m.path(name))
		if err != nil {
			return err
		}
		_, err = io.Copy(out, file)
		return errors.Join(err, file.Close())
	})
	if err != nil {
		return err
	}
	first, err := m.DB.Change(ctx, `INSERT INTO reference_files (name, blob_key, sha256) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, name, key, sum)
	if err == nil && !first {
		return m.Blobs.Delete(ctx, key)
	}
	return err
}

// Fetch gets the releases that this machine lacks, and then the choice of the active ones.
func (m *Mirror) Fetch(ctx context.Context) error {
	shared, err := m.files(ctx)
	for i := 0; i < len(shared) && err == nil; i++ {
		if _, missing := os.Stat(m.path(shared[i].Name)); errors.Is(missing, fs.ErrNotExist) {
			err = m.fetch(ctx, shared[i])
		}
	}
	if err != nil {
		return err
	}
	return m.AgreeOnActive(ctx)
}

func (m *Mirror) fetch(ctx context.Context, file sharedFile) error {
	if !filepath.IsLocal(file.Name) {
		return fmt.Errorf("%q is no file of a release", file.Name)
	} else if err := atomicfile.MkdirAll(filepath.Dir(m.path(file.Name))); err != nil {
		return err
	}
	return atomicfile.WriteVia(m.Catalog.Root(), m.path(file.Name), func(out io.Writer) error {
		content, err := m.Blobs.Open(ctx, file.BlobKey)
		if err != nil {
			return err
		}
		sum := sha256.New()
		_, err = io.Copy(io.MultiWriter(out, sum), content)
		if _ = content.Close(); err == nil && fmt.Sprintf("%x", sum.Sum(nil)) != file.SHA256 {
			return fmt.Errorf("the store's copy of the reference file %s is damaged", file.Name)
		}
		return err
	})
}

// AgreeOnActive shares a choice of active releases that was made on this machine, or else takes the shared one.
func (m *Mirror) AgreeOnActive(ctx context.Context) error {
	m.choosing.Lock()
	defer m.choosing.Unlock()
	owner, shared := settings.Owner{Kind: "active_releases"}, map[genome.Assembly]string{}
	local, agreed, err := m.Catalog.Choices()
	if err = errors.Join(err, settings.Load(ctx, m.DB.Conn, owner, &shared)); err != nil {
		return err
	}
	changed := maps.Clone(local)
	maps.DeleteFunc(changed, func(assembly genome.Assembly, id string) bool {
		return id == agreed[assembly] && shared[assembly] != ""
	})
	if len(changed) > 0 {
		if err := m.DB.InTx(ctx, func(tx *database.Tx) error { return settings.Save(ctx, tx, owner, changed) }); err != nil {
			return err
		}
	}
	if maps.Copy(shared, changed); maps.Equal(shared, local) && maps.Equal(shared, agreed) {
		return nil
	}
	return m.Catalog.Agree(shared)
}
