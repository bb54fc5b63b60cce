// Package template holds a site's report templates, and the three that are built in.
package template

import (
	"context"
	"errors"

	"github.com/variantry/variantry/internal/lab/report/picture"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Service reads and changes templates.
type Service struct {
	DB       *database.DB
	Pictures *picture.Service
}

// Template is a named design.
type Template struct {
	ID         int64         `json:"id"`
	Name       string        `json:"name"`
	Type       string        `json:"type" db:"family" enum:"germline,somatic"`
	Default    bool          `json:"default" db:"is_default" doc:"New reports of its type start with it"`
	BuiltIn    *string       `json:"built_in" db:"built_in" doc:"germline, germline_short, somatic or somatic_full. Such a template can be copied but not changed"`
	Used       bool          `json:"used" doc:"A report was made from it"`
	CreatedBy  *string       `json:"created_by" db:"created_by"`
	Created    database.Time `json:"creation_timestamp" db:"created_at"`
	ModifiedBy *string       `json:"modified_by" db:"modified_by"`
	Modified   database.Time `json:"lastmod_timestamp" db:"modified_at"`
	Design     `db:"-"`
}

type row struct {
	Template
	Stored database.JSON[Design] `db:"design"`
}

func (r row) template() Template {
	r.Design = r.Stored.V
	for _, b := range builtIns {
		if r.BuiltIn != nil && *r.BuiltIn == b.key {
			r.Design = b.design("en")
		}
	}
	return r.Template
}

const selectTemplate = `
	SELECT t.id, t.name, t.family, t.is_default, t.built_in, t.design, t.created_at, t.modified_at,
		creator.username AS created_by, editor.username AS modified_by,
		EXISTS (SELECT 1 FROM report_versions v WHERE v.template_id = t.id) AS used
	FROM report_templates t
	LEFT JOIN users creator ON creator.id = t.created_by
	LEFT JOIN users editor ON editor.id = t.modified_by
	WHERE t.site_id IN (?)`

// provide gives a site its rows of the built-in templates, if it has none yet.
func (s *Service) provide(ctx context.Context, siteID int64) error {
	var present int
	if err := s.DB.Get(ctx, &present, `SELECT count(built_in) FROM report_templates WHERE site_id = ?`, siteID); err != nil || present == len(builtIns) {
		return err
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		for _, b := range builtIns {
			err = errors.Join(err, tx.Exec(ctx, `
				INSERT INTO report_templates (site_id, built_in, name, family, is_default, created_at, modified_at) VALUES (?, ?, ?, ?, ?, ?, ?)
				ON CONFLICT DO NOTHING`, siteID, b.key, b.name, b.family, b.key == b.family, database.Now(), database.Now()))
		}
		return err
	})
}

// Get returns a template.
func (s *Service) Get(ctx context.Context, caller identity.Caller, id int64) (Template, error) {
	var r row
	err := s.DB.Find(ctx, "report template", &r, selectTemplate+` AND t.id = ?`, caller.Sites(), id)
	return r.template(), err
}

// Default returns the template with which a site's reports of a family start.
func (s *Service) Default(ctx context.Context, siteID int64, family string) (Template, error) {
	var r row
	err := s.provide(ctx, siteID)
	if err == nil {
		err = s.DB.Get(ctx, &r, selectTemplate+` AND t.family = ? ORDER BY t.is_default DESC, t.id LIMIT 1`, []int64{siteID}, family)
	}
	return r.template(), err
}

// List returns a page of the templates of the caller's site, or of the sub-site with a slug, the built-in ones first.
func (s *Service) List(ctx context.Context, caller identity.Caller, slug string, paging api.Paging) (api.List[Template], error) {
	var rows []row
	list := api.List[Template]{Results: []Template{}}
	caller, err := site.Narrow(ctx, s.DB.Conn, caller, slug)
	if err != nil {
		return list, err
	}
	err = errors.Join(
		s.provide(ctx, caller.SiteID),
		s.DB.Get(ctx, &list.Count, `SELECT count(*) FROM report_templates WHERE site_id IN (?)`, caller.Sites()),
		s.DB.Select(ctx, &rows, selectTemplate+` ORDER BY t.id LIMIT ? OFFSET ?`, caller.Sites(), paging.PageSize, paging.Offset()),
	)
	for _, r := range rows {
		list.Results = append(list.Results, r.template())
	}
	return list, err
}
