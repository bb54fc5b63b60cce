package database_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/testenv"
)

const addSite = `INSERT INTO sites (slug, name, created_at) VALUES (?, ?, ?)`

func TestTheEnginesAgree(t *testing.T) {
	testenv.EachDatabase(t, func(t *testing.T, db *database.DB) {
		ctx, now := t.Context(), database.Now()
		id, err := db.Insert(ctx, addSite, "a", database.Fold("Größe 100%_\\"), now)
		require.NoError(t, err)
		require.NoError(t, db.Exec(ctx, addSite, "b", database.Fold("GRÖSSE 100 x"), now))
		assert.True(t, database.IsDuplicate(db.Exec(ctx, addSite, "a", "", now)))

		var stored database.Time
		require.NoError(t, db.Get(ctx, &stored, `SELECT created_at FROM sites WHERE id IN (?)`, []int64{id, 99}))
		assert.Equal(t, now, stored)
		assert.Equal(t, "not_found", problem.CodeOf(db.Find(ctx, "site", &id, `SELECT id FROM sites WHERE slug = ?`, "c")))

		require.NoError(t, db.Exec(ctx, addSite, "c", database.Fold("IŞIK İPEK"), now))
		require.NoError(t, db.Exec(ctx, addSite, "d", database.Fold("ışık ipek"), now))
		for text, expected := range map[string][]string{
			"größe": {"a", "b"}, "%": {"a"}, "_": {"a"}, `\`: {"a"}, "' OR 1=1 --": nil,
			"IŞIK İPEK": {"c", "d"}, "ışık ipek": {"c", "d"}, "işik IPEK": {"c", "d"},
		} {
			var found []string
			require.NoError(t, db.Select(ctx, &found, `SELECT slug FROM sites WHERE `+database.Like("name")+` ORDER BY id`, database.Containing(text)))
			assert.Equal(t, expected, found, text)
		}
	})
}

func TestAFailedTransactionLeavesNothing(t *testing.T) {
	testenv.EachDatabase(t, func(t *testing.T, db *database.DB) {
		err := db.InTx(t.Context(), func(tx *database.Tx) error {
			require.NoError(t, tx.Exec(t.Context(), addSite, "a", "", database.Now()))
			return tx.Exec(t.Context(), `INSERT INTO people (site_id, created_at) VALUES (404, 0)`)
		})
		require.ErrorContains(t, errors.New(strings.ToLower(err.Error())), "foreign key")
		var count int
		require.NoError(t, db.Get(t.Context(), &count, `SELECT count(*) FROM sites`))
		assert.Zero(t, count)
	})
}

func TestNewerDataIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% name.db")
	db, err := database.OpenSQLite(t.Context(), path)
	require.NoError(t, err)
	require.NoError(t, db.Exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`))
	require.NoError(t, db.Close())
	_, err = database.OpenSQLite(t.Context(), path)
	assert.ErrorContains(t, err, "its format is 999")
}
