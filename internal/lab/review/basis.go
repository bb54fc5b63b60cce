package review

import (
	"context"
	"slices"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Basis is what a person had in front of them when they judged. With either field, a judgement is refused if a colleague
// has since put another in force.
type Basis struct {
	Seen     *string `json:"seen,omitempty" doc:"The value that the person saw, or empty for none. If a colleague has changed it since, this is refused"`
	Replaces *int64  `json:"replaces,omitempty" doc:"The id of the newest judgement of this kind that the person saw, or 0 for none. If a colleague has added one since, this is refused"`
}

// unchanged refuses a judgement that would overwrite a colleague's unseen. The caller's own never stands in the way,
// because a quick hand sends the next before the answer to the last has come.
func (l ledger) unchanged(ctx context.Context, tx *database.Tx, caller identity.Caller, hash string, basis Basis) error {
	var rows []struct {
		ID, Author  int64
		Value, Name string
	}
	err := tx.Select(ctx, &rows, `
		SELECT j.id, j.created_by AS author, j.`+l.column+` AS value, u.username AS name FROM`+l.rows()+` JOIN users u ON u.id = j.created_by
		WHERE `+l.owner+` AND j.shown_on = ? ORDER BY j.id DESC LIMIT 1`, append(slices.Clip(l.args), hash)...)
	if err != nil || len(rows) == 0 || rows[0].Author == caller.UserID {
		return err
	}
	newest := rows[0]
	// Whoever saw no judgement in force loses nothing to a withdrawal.
	if basis.Seen != nil && *basis.Seen != newest.Value || basis.Replaces != nil && *basis.Replaces != newest.ID && (*basis.Replaces != 0 || newest.Value != "") {
		return problem.Conflict("judgement_changed_error", "%s has changed this meanwhile, so yours was not saved. Look at it again.", newest.Name).With("user", newest.Name)
	}
	return nil
}
