package template

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Form holds what to change in a template. What it omits stays as it is, unless the language or the type changes: then it
// returns to the defaults.
type Form struct {
	Name       *string            `json:"name,omitempty" maxLength:"120" pattern:"^[^\\x00-\\x1f]*$"`
	Type       string             `json:"type,omitempty" enum:"germline,somatic"`
	Lang       string             `json:"lang,omitempty" enum:"en,tr,de,vi,it,es"`
	Theme      int                `json:"theme,omitempty" minimum:"1" maximum:"4"`
	Default    *bool              `json:"default,omitempty"`
	Data       *api.Patch[Texts]  `json:"template_data,omitempty"`
	Columns    *[]content.Column  `json:"variant_columns,omitempty" maxItems:"100"`
	Components *[]content.Section `json:"components,omitempty" maxItems:"60"`
}

// TransformSchema lets a template that was read be sent back.
func (Form) TransformSchema(r huma.Registry, schema *huma.Schema) *huma.Schema {
	return api.IgnoreRestOf[Template](r, schema)
}

// changed returns a template with valid changes made.
func (s *Service) changed(ctx context.Context, caller identity.Caller, t Template, c Form) (Template, error) {
	if family, lang := cmp.Or(c.Type, t.Type, Germline), cmp.Or(c.Lang, t.Lang, "en"); family != t.Type || lang != t.Lang {
		t.Default = t.Default && family == t.Type
		t.Type, t.Design = family, Defaults(family, lang)
	}
	t.Name, t.Default = strings.TrimSpace(*cmp.Or(c.Name, &t.Name)), *cmp.Or(c.Default, &t.Default)
	texts, err := c.Data.Over(t.Data)
	if t.Theme, t.Data = cmp.Or(c.Theme, t.Theme), texts; err != nil {
		return t, err
	} else if t.Name == "" {
		return t, problem.Invalid("template_name_error", "A template needs a name.")
	}
	keys, columnErr := content.CheckColumns(*cmp.Or(c.Columns, &t.Columns))
	sections, sectionErr := content.CheckSections(*cmp.Or(c.Components, &t.Components))
	_, logoErr := s.Pictures.Get(ctx, caller, t.Data.Logo)
	t.Columns, t.Components = content.Columns(words.In(t.Lang), keys), content.Outline(words.In(t.Lang), sections, t.Type)
	t.Data.Footer.Signatories = append([]content.Signatory{}, t.Data.Footer.Signatories...)
	return t, cmp.Or(columnErr, sectionErr, logoErr, cmp.Or(t.Data.CoverageParameters, &content.DefaultCoverageParameters).Check())
}

// Create adds a template. What the changes omit is that of the language's defaults.
func (s *Service) Create(ctx context.Context, caller identity.Caller, c Form) (Template, error) {
	t, err := s.changed(ctx, caller, Template{}, c)
	if err = cmp.Or(err, s.provide(ctx, caller.SiteID)); err != nil {
		return t, err
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		t.ID, err = tx.Insert(ctx, `
			INSERT INTO report_templates (site_id, name, family, design, created_by, created_at, modified_by, modified_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			caller.SiteID, t.Name, t.Type, database.AsJSON(t.Design), caller.UserID, database.Now(), caller.UserID, database.Now())
		if err != nil {
			return err
		}
		return settle(ctx, tx, caller, t, "created")
	})
	if err != nil {
		return t, err
	}
	return s.Get(ctx, caller, t.ID)
}

// Update changes a template. Drafts follow it, and frozen versions do not.
func (s *Service) Update(ctx context.Context, caller identity.Caller, id int64, c Form) (Template, error) {
	before, err := s.Get(ctx, caller.Own(), id)
	if err != nil {
		return before, err
	}
	t, err := s.changed(ctx, caller, before, c)
	switch {
	case before.BuiltIn != nil && c != (Form{Default: c.Default}):
		return t, problem.Conflict("template_built_in_error", "A built-in template cannot be changed. Make a copy of it.")
	case before.Used && t.Type != before.Type:
		return t, problem.Conflict("template_type_error", "Reports were made from this template, so its type cannot be changed.")
	case err != nil:
		return t, err
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := tx.Exec(ctx, `UPDATE report_templates SET name = ?, family = ?, design = ?, modified_by = ?, modified_at = ? WHERE id = ? AND built_in IS NULL`,
			t.Name, t.Type, database.AsJSON(t.Design), caller.UserID, database.Now(), id); err != nil {
			return err
		}
		return settle(ctx, tx, caller, t, "changed")
	})
	if err != nil {
		return t, err
	}
	return s.Get(ctx, caller, id)
}

// settle leaves each family with one default, the built-in one if there is no other, and records the change.
func settle(ctx context.Context, tx *database.Tx, caller identity.Caller, t Template, action string) error {
	return errors.Join(
		tx.Exec(ctx, `UPDATE report_templates SET is_default = (id = ? AND ?) WHERE site_id = ? AND family = ? AND (id = ? OR ?)`,
			t.ID, t.Default, caller.SiteID, t.Type, t.ID, t.Default),
		tx.Exec(ctx, `
			UPDATE report_templates SET is_default = TRUE WHERE site_id = ? AND built_in = family
			AND family NOT IN (SELECT family FROM report_templates WHERE site_id = ? AND is_default)`, caller.SiteID, caller.SiteID),
		audit.Record(ctx, tx, caller, audit.Event{Kind: "report_template", ID: t.ID, Action: action}),
	)
}

// Delete removes a template that the caller created, and from which no report was made.
func (s *Service) Delete(ctx context.Context, caller identity.Caller, id int64) error {
	t, err := s.Get(ctx, caller.Own(), id)
	if err != nil {
		return err
	}
	if t.CreatedBy == nil || *t.CreatedBy != caller.Username {
		return problem.New(http.StatusForbidden, "template_creator_error", "Only its creator can delete a report template.")
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		deleted, err := tx.Change(ctx, `DELETE FROM report_templates WHERE id = ? AND NOT EXISTS (SELECT 1 FROM report_versions WHERE template_id = ?)`, id, id)
		if t.Default = false; err != nil {
			return err
		} else if !deleted {
			return problem.Conflict("template_used_error", "A report was made from this template, so it cannot be deleted.")
		}
		return settle(ctx, tx, caller, t, "deleted")
	})
}
