package site

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/settings"
)

// builtInProvider is the provider that every site starts with.
const builtInProvider = "in-house"

// Provider is a commercial provider, through which sites upload.
type Provider struct {
	ID             int64  `json:"-"`
	Slug           string `json:"slug" pattern:"^[a-z0-9][a-z0-9_-]{0,49}$"`
	Name           string `json:"name" maxLength:"120" pattern:"^[^\\x00-\\x1f]*[^\\x00-\\x20][^\\x00-\\x1f]*$"`
	UploadsClosed  bool   `json:"uploads_closed" db:"uploads_closed"`
	SomaticEnabled bool   `json:"somatic_enabled" db:"somatic_enabled"`
	AccessClosed   *bool  `json:"access_closed,omitempty" db:"access_closed" doc:"Nobody signs in at a site whose providers are all closed"`
}

const selectProvider = `SELECT id, slug, name, uploads_closed, somatic_enabled, access_closed FROM providers`

// Providers returns a site's providers, the open ones first.
func Providers(ctx context.Context, conn database.Conn, siteID int64) ([]Provider, error) {
	providers := []Provider{}
	err := conn.Select(ctx, &providers, selectProvider+`
		WHERE id IN (SELECT provider_id FROM site_providers WHERE site_id = ?) ORDER BY uploads_closed, id`, siteID)
	return providers, err
}

func linkProvider(ctx context.Context, tx *database.Tx, siteID int64, slug string) error {
	var id int64
	if err := tx.Find(ctx, "provider", &id, `SELECT id FROM providers WHERE slug = ?`, slug); err != nil {
		return err
	}
	return tx.Exec(ctx, `INSERT INTO site_providers (site_id, provider_id) VALUES (?, ?) ON CONFLICT DO NOTHING`, siteID, id)
}

// Gates are the installation's own switches on uploads.
type Gates struct {
	Maintenance   bool  `json:"maintenance" doc:"No upload can start"`
	SomaticClosed bool  `json:"somatic_closed" doc:"No somatic upload can start"`
	MaxVCFSize    int64 `json:"max_vcf_size" doc:"The most bytes that a file of calls may have"`
}

// MaxVCFSize is the default, and the highest, limit on a file of calls.
const MaxVCFSize = 64 << 30

var installation = settings.Owner{Kind: "installation"}

// LoadGates returns the installation's switches.
func LoadGates(ctx context.Context, conn database.Conn) (Gates, error) {
	gates := Gates{MaxVCFSize: MaxVCFSize}
	err := settings.Load(ctx, conn, installation, &gates)
	return gates, err
}

// Standing says whether, and through whom, a site uploads.
type Standing struct {
	ID            int64    `json:"-"`
	Slug          string   `json:"slug" pattern:"^[a-z0-9_-]+$"`
	Name          string   `json:"name" required:"false" doc:"A change leaves it as it is"`
	UploadsClosed bool     `json:"uploads_closed" db:"uploads_closed"`
	Providers     []string `json:"providers" db:"-" maxItems:"100" pattern:"^[a-z0-9_-]+$" doc:"Their slugs"`
}

// Access is all that decides who may upload.
type Access struct {
	Gates
	Providers []Provider `json:"providers"`
	Sites     []Standing `json:"sites"`
}

// AccessChanges holds what to change. What it omits stays as it is, and a provider with a new slug is added.
type AccessChanges struct {
	Maintenance   *bool      `json:"maintenance,omitempty"`
	SomaticClosed *bool      `json:"somatic_closed,omitempty"`
	MaxVCFSize    *int64     `json:"max_vcf_size,omitempty" minimum:"1048576" maximum:"68719476736"`
	Providers     []Provider `json:"providers,omitempty"`
	Sites         []Standing `json:"sites,omitempty"`
}

// Access returns the switches, the providers and the sites of the whole installation.
func (s *Service) Access(ctx context.Context) (access Access, err error) {
	access.Gates, err = LoadGates(ctx, s.DB.Conn)
	err = errors.Join(err,
		s.DB.Select(ctx, &access.Providers, selectProvider+` ORDER BY id`),
		s.DB.Select(ctx, &access.Sites, `SELECT id, slug, name, uploads_closed FROM sites ORDER BY id`))
	for i := 0; i < len(access.Sites) && err == nil; i++ {
		standing := &access.Sites[i]
		standing.Providers = []string{}
		err = s.DB.Select(ctx, &standing.Providers, `
			SELECT slug FROM providers WHERE id IN (SELECT provider_id FROM site_providers WHERE site_id = ?) ORDER BY id`, standing.ID)
	}
	return access, err
}

// ChangeAccess makes all of the changes, or none.
func (s *Service) ChangeAccess(ctx context.Context, caller identity.Caller, changes AccessChanges) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		for _, p := range changes.Providers {
			if err := tx.Exec(ctx, `
				INSERT INTO providers (slug, name, uploads_closed, somatic_enabled, access_closed) VALUES (?, ?, ?, ?, coalesce(?, FALSE))
				ON CONFLICT (slug) DO UPDATE SET name = excluded.name, uploads_closed = excluded.uploads_closed, somatic_enabled = excluded.somatic_enabled,
					access_closed = coalesce(?, providers.access_closed)`,
				p.Slug, strings.TrimSpace(p.Name), p.UploadsClosed, p.SomaticEnabled, p.AccessClosed, p.AccessClosed); err != nil {
				return err
			}
		}
		for _, standing := range changes.Sites {
			if err := setStanding(ctx, tx, standing); err != nil {
				return err
			}
		}
		changes.Providers, changes.Sites = nil, nil
		if err := settings.Save(ctx, tx, installation, changes); err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "upload_access", Action: "changed"})
	})
}

func setStanding(ctx context.Context, tx *database.Tx, standing Standing) error {
	var id int64
	err := tx.Find(ctx, "site", &id, `UPDATE sites SET uploads_closed = ? WHERE slug = ? RETURNING id`, standing.UploadsClosed, standing.Slug)
	if err == nil {
		err = tx.Exec(ctx, `DELETE FROM site_providers WHERE site_id = ?`, id)
	}
	for i := 0; i < len(standing.Providers) && err == nil; i++ {
		err = linkProvider(ctx, tx, id, standing.Providers[i])
	}
	return err
}

// Admit returns the provider through which a site may upload now: the one named, or else its first that can take the upload.
func Admit(ctx context.Context, conn database.Conn, siteID int64, providerSlug string, somatic bool) (Provider, error) {
	var closed bool
	gates, gatesErr := LoadGates(ctx, conn)
	providers, err := Providers(ctx, conn, siteID)
	if err = errors.Join(gatesErr, err, conn.Get(ctx, &closed, `
		SELECT t.uploads_closed OR coalesce(p.uploads_closed, FALSE) FROM sites t LEFT JOIN sites p ON p.id = t.parent_id WHERE t.id = ?`, siteID)); err != nil {
		return Provider{}, err
	}
	var chosen Provider
	for _, p := range providers {
		better := chosen.ID == 0 || (somatic && !chosen.SomaticEnabled && p.SomaticEnabled && !p.UploadsClosed)
		if p.Slug == providerSlug || (providerSlug == "" && better) {
			chosen = p
		}
	}
	switch {
	case gates.Maintenance:
		err = problem.New(http.StatusServiceUnavailable, "upload_maintenance_error", "Upload is currently disabled for maintenance")
	case closed:
		err = problem.New(http.StatusForbidden, "upload_closed_for_provider_error", "Your site is closed to data uploads")
	case chosen.ID == 0:
		err = problem.Invalid("missing_provider_error", "An upload needs a commercial provider that is linked to your site.")
	case chosen.UploadsClosed || *chosen.AccessClosed:
		err = problem.New(http.StatusForbidden, "upload_closed_for_end_user_error", "Your active commercial provider is closed to data uploads")
	case somatic && gates.SomaticClosed:
		err = problem.New(http.StatusServiceUnavailable, "somatic_closed_error", "Somatic uploads are temporarily closed for maintenance.")
	case somatic && !chosen.SomaticEnabled:
		err = problem.New(http.StatusForbidden, "somatic_not_enabled_error", "Your commercial provider has not enabled somatic analyses.")
	}
	return chosen, err
}
