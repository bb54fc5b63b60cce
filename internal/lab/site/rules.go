package site

import (
	"context"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// SignInRules are what a site asks of its users. They are columns of the site, because every request reads them.
type SignInRules struct {
	IdleMinutes      int  `json:"auto_logout_minutes" db:"idle_minutes" doc:"A session ends after this long without activity"`
	RequireTwoFactor bool `json:"require_two_factor" db:"require_two_factor" doc:"It also holds for the sub-sites and the customers"`
	RequireAgreement bool `json:"require_agreement" db:"require_agreement" doc:"Nobody gets further than signing in without accepting the policies"`
}

// SignInChanges holds the rules to change.
type SignInChanges struct {
	IdleMinutes      *int  `json:"auto_logout_minutes,omitempty" minimum:"5" maximum:"720"`
	RequireTwoFactor *bool `json:"require_two_factor,omitempty"`
	RequireAgreement *bool `json:"require_agreement,omitempty"`
}

func (c SignInChanges) save(ctx context.Context, tx *database.Tx, caller identity.Caller) error {
	if c == (SignInChanges{}) {
		return nil
	} else if caller.ImpersonatorID != 0 {
		return api.ErrImpersonating
	}
	return tx.Exec(ctx, `
		UPDATE sites SET idle_minutes = coalesce(?, idle_minutes), require_two_factor = coalesce(?, require_two_factor), require_agreement = coalesce(?, require_agreement)
		WHERE id = ?`, c.IdleMinutes, c.RequireTwoFactor, c.RequireAgreement, caller.SiteID)
}
