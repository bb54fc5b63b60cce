package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/platform/settings"
	"github.com/variantry/variantry/internal/workflow/upkeep"
)

// OpenStore opens the object store, or else the data folder's files. Unfinished files and local copies go into scratch.
func (c Config) OpenStore(ctx context.Context, dir, scratch datadir.Dir) (blob.Store, error) {
	if c.Store.Endpoint == "" {
		return blob.NewFolder(dir.Files(), scratch.Temp())
	}
	return blob.NewS3(ctx, c.Store, scratch.Cache(), scratch.Temp(), c.CacheSize)
}

// CheckStore refuses another kind of store than before if it lacks the newest upload, because every file would seem lost.
func CheckStore(ctx context.Context, db *database.DB, store blob.Store) error {
	var newest []string
	kind, before, owner := upkeep.StoreKind{Kind: upkeep.KindOf(store)}, upkeep.StoreKind{Kind: "folder"}, settings.Owner{Kind: "installation"}
	err := errors.Join(settings.Load(ctx, db.Conn, owner, &before),
		db.Select(ctx, &newest, `SELECT blob_key FROM storage_objects WHERE sha256 IS NOT NULL AND purged_at IS NULL ORDER BY id DESC LIMIT 1`))
	if err != nil || before == kind {
		return err
	}
	for _, key := range newest {
		file, err := store.Open(ctx, key)
		if err != nil {
			return fmt.Errorf("this installation kept its files in another store (%s), and they have not been copied: %w", before.Kind, err)
		}
		_ = file.Close()
	}
	return db.InTx(ctx, func(tx *database.Tx) error { return settings.Save(ctx, tx, owner, kind) })
}
