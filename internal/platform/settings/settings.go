// Package settings stores what sites and users have changed from the defaults. A set of settings is a struct, and each
// of its JSON fields is one row, so two people who change different settings never undo each other.
package settings

import (
	"context"
	"encoding/json"

	"github.com/variantry/variantry/internal/platform/database"
)

// Owner is a site or a user.
type Owner struct {
	Kind string
	ID   int64
}

// Load overwrites the defaults in the struct behind into with what the owner has stored.
func Load(ctx context.Context, conn database.Conn, owner Owner, into any) error {
	var rows []struct{ Name, Value string }
	if err := conn.Select(ctx, &rows, `SELECT name, value FROM settings WHERE owner_kind = ? AND owner_id = ?`, owner.Kind, owner.ID); err != nil {
		return err
	}
	stored := map[string]json.RawMessage{}
	for _, row := range rows {
		stored[row.Name] = json.RawMessage(row.Value)
	}
	return convert(stored, into)
}

// Save stores the fields that changes has in JSON. Fields that it omits stay as they are.
func Save(ctx context.Context, tx *database.Tx, owner Owner, changes any) error {
	var values map[string]json.RawMessage
	if err := convert(changes, &values); err != nil {
		return err
	}
	for name, value := range values {
		err := tx.Exec(ctx, `
			INSERT INTO settings (owner_kind, owner_id, name, value) VALUES (?, ?, ?, ?)
			ON CONFLICT (owner_kind, owner_id, name) DO UPDATE SET value = excluded.value`,
			owner.Kind, owner.ID, name, string(value))
		if err != nil {
			return err
		}
	}
	return nil
}

func convert(from, into any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
