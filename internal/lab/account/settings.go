package account

import (
	"cmp"
	"context"
	"time"
	_ "time/tzdata" // so that time zones work on a machine without its own

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/settings"
)

// Settings are a user's choices.
type Settings struct {
	PreferredLanguage string `json:"preferred_language" doc:"The language of the panel and of mail"`
	Timezone          string `json:"timezone" doc:"An IANA name. If empty, the panel uses the browser's and reports use UTC"`
	IGVApp            bool   `json:"igv_app" doc:"Reads open in desktop IGV, and not in the panel. It is the site's choice until the user makes one"`
	DefaultMachine    string `json:"default_machine" enum:"miseq,mgi,junior,ion,ont,pacbio,unknown," doc:"The kind of machine that the upload form starts with, if not the site's"`
	TableSettings
}

// Changes holds the settings to change. What it omits stays as it is.
type Changes struct {
	PreferredLanguage *string `json:"preferred_language,omitempty" enum:"en,tr,de,vi,it,es"`
	Timezone          *string `json:"timezone,omitempty" maxLength:"64"`
	IGVApp            *bool   `json:"igv_app,omitempty"`
	DefaultMachine    *string `json:"default_machine,omitempty" enum:"miseq,mgi,junior,ion,ont,pacbio,unknown,"`
	TableChanges
	ProfileChanges
	Proof
}

func owner(caller identity.Caller) settings.Owner {
	return settings.Owner{Kind: "user", ID: caller.UserID}
}

// Settings returns the caller's settings.
func (s *Service) Settings(ctx context.Context, caller identity.Caller) (Settings, error) {
	ofSite, err := (&site.Service{DB: s.DB}).Settings(ctx, caller.SiteID)
	loaded := Settings{PreferredLanguage: "en", IGVApp: ofSite.IGVApp, TableSettings: defaultTableSettings()}
	err = cmp.Or(err, settings.Load(ctx, s.DB.Conn, owner(caller), &loaded))
	return loaded, err
}

// Update changes the caller's settings and profile. The e-mail address is a credential, because it can reset the password.
func (s *Service) Update(ctx context.Context, caller identity.Caller, changes Changes) error {
	if zone := changes.Timezone; zone != nil {
		if _, err := time.LoadLocation(*zone); err != nil || *zone == "Local" {
			return problem.Invalid("invalid_timezone_error", "There is no time zone %q.", *zone)
		}
	}
	user, err := userWhere(ctx, s.DB.Conn, `u.id = ?`, caller.UserID)
	if err != nil {
		return err
	}
	action, profile := "changed", changes.ProfileChanges
	if profile.changesEmail(user.Email) {
		if caller.ImpersonatorID != 0 {
			return api.ErrImpersonating
		} else if err := cmp.Or(s.prove(ctx, caller, changes.Proof), lettersOfUser.Take(ctx, s.DB.Conn, user.ID)); err != nil {
			return err
		}
		action = "email_changed"
	}
	changes.ProfileChanges, changes.Proof = ProfileChanges{}, Proof{} // neither is a setting
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := cmp.Or(changes.merge(ctx, tx.Conn, caller), s.changeProfile(ctx, tx, user.ID, profile, false)); err != nil {
			return err
		}
		return cmp.Or(settings.Save(ctx, tx, owner(caller), changes), record(ctx, tx, caller, user.ID, action))
	})
}

// agree records when the caller first accepted the policies.
func (s *Service) agree(ctx context.Context, caller identity.Caller, accepted bool) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error { return setAgreement(ctx, tx, caller, accepted) })
}

func setAgreement(ctx context.Context, tx *database.Tx, caller identity.Caller, accepted bool) error {
	if !accepted {
		return cmp.Or(tx.Exec(ctx, `UPDATE users SET agreed_at = NULL WHERE id = ?`, caller.UserID), record(ctx, tx, caller, caller.UserID, "agreement_withdrawn"))
	}
	return cmp.Or(
		tx.Exec(ctx, `UPDATE users SET agreed_at = coalesce(agreed_at, ?) WHERE id = ?`, database.Now(), caller.UserID),
		record(ctx, tx, caller, caller.UserID, "agreed"))
}
