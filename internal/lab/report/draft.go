package report

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

var (
	errFrozen = problem.Conflict("report_frozen_error", "This version is frozen, and can no longer be changed. Amend it.")
	errEdited = problem.Conflict("report_edited_error", "Someone else has changed this draft meanwhile.")
)

// Draft returns the report's draft, of which there is at most one, and starts it if there is none.
func (s *Service) Draft(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request Request) (*Version, error) {
	request.AnnotationTag = cmp.Or(request.AnnotationTag, a.AnnotationTag)
	drafts, err := s.versionsWhere(ctx, caller, `a.id = ? AND v.frozen_at IS NULL`, a.ID)
	if err != nil {
		return nil, err
	} else if len(drafts) > 0 {
		return s.Update(ctx, caller, &drafts[0], Changes{Request: request})
	}
	data, err := s.Collect(ctx, caller, a, request)
	if err != nil {
		return nil, err
	}
	v, err := s.start(ctx, caller, a, request, data, nil, "")
	if database.IsDuplicate(err) { // someone else started it meanwhile
		return s.Draft(ctx, caller, a, request)
	}
	return v, err
}

// start stores a new draft. data is what the request gives.
func (s *Service) start(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request Request, data *Data, amends *int64, reason string) (*Version, error) {
	edits, err := request.edits()
	if edits.Anchor(data); err != nil {
		return nil, err
	}
	v, now := &Version{CaseID: a.CaseID}, database.Now()
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		// The update changes nothing, but makes two who start a draft at once take turns.
		reportID, err := tx.Insert(ctx, `
			INSERT INTO reports (site_id, analysis_id, created_at) VALUES (?, ?, ?)
			ON CONFLICT (analysis_id) DO UPDATE SET site_id = excluded.site_id`, a.SiteID, a.ID, now)
		if err != nil {
			return err
		}
		v.ID, err = tx.Insert(ctx, `
			INSERT INTO report_versions (
				site_id, report_id, number, annotation_tag, lang, kind, template_id, edits, amends_id, reason, created_by, created_at, modified_at
			) VALUES (?, ?, (SELECT count(*) + 1 FROM report_versions WHERE report_id = ?), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			a.SiteID, reportID, reportID, data.Analysis.AnnotationTag, data.Lang, data.Kind, data.Template, database.AsJSON(edits), amends, reason, caller.UserID, now, now)
		if err != nil {
			return err
		}
		return errors.Join(v.addAuthor(ctx, tx, caller), v.record(ctx, tx, caller, "drafted"))
	})
	if err != nil {
		return nil, err
	}
	return s.Version(ctx, caller, v.ID)
}

// Changes holds what to change in a draft. What it omits stays as it is.
type Changes struct {
	Request
	Reason   *string `json:"reason,omitempty" maxLength:"4000" doc:"Why the version replaces an earlier one"`
	Revision *int64  `json:"revision,omitempty" doc:"That of the draft that was edited. If it has changed since, this is refused"`
}

// Update saves changes to a draft. They void its approval, and make the caller one of its authors.
func (s *Service) Update(ctx context.Context, caller identity.Caller, v *Version, c Changes) (*Version, error) {
	reason := storable(*cmp.Or(c.Reason, &v.Reason))
	switch {
	case v.Frozen:
		return nil, errFrozen
	case c.Revision != nil && *c.Revision != v.Revision:
		return nil, errEdited
	case v.Amends != nil && reason == "":
		return nil, errNoReason
	}
	a, err := s.Analyses.Get(ctx, caller, v.AnalysisHash)
	if err != nil {
		return nil, err
	}
	before, _ := json.Marshal([]any{v.AnnotationTag, v.Lang, v.Kind, v.Template, v.Edits, v.Reason})
	c.AnnotationTag, c.Lang, c.Kind = cmp.Or(c.AnnotationTag, v.AnnotationTag), cmp.Or(c.Lang, v.Lang), cmp.Or(c.Kind, v.Kind)
	c.Template, c.Edits = cmp.Or(c.Template, v.Template), cmp.Or(c.Edits, &v.Edits)
	// A draft is saved also while it has nothing to report, so that no text is lost when a mark is taken away.
	data, err := s.gather(ctx, caller, a, c.Request)
	if err != nil {
		return nil, err
	}
	edits, _ := c.edits()
	edits.Anchor(data)
	if after, _ := json.Marshal([]any{c.AnnotationTag, c.Lang, c.Kind, data.Template, edits, reason}); string(before) == string(after) {
		return v, nil
	}
	return s.change(ctx, caller, v, "edited", true, `annotation_tag = ?, lang = ?, kind = ?, template_id = ?, edits = ?, reason = ?, approved_hash = '', revision = revision + 1`,
		c.AnnotationTag, c.Lang, c.Kind, data.Template, database.AsJSON(edits), reason)
}

// change sets some columns of a draft that is still as the caller found it.
func (s *Service) change(ctx context.Context, caller identity.Caller, v *Version, action string, asAuthor bool, set string, args ...any) (*Version, error) {
	err := s.DB.InTx(ctx, func(tx *database.Tx) error {
		changed, err := tx.Change(ctx, `UPDATE report_versions SET `+set+`, modified_at = ? WHERE id = ? AND revision = ? AND frozen_at IS NULL`,
			append(args, database.Now(), v.ID, v.Revision)...)
		if err != nil || !changed {
			return cmp.Or(err, error(errEdited))
		}
		if asAuthor {
			err = v.addAuthor(ctx, tx, caller)
		} else if action == "signed" {
			err = s.Approved(ctx, tx, v, action)
		}
		return errors.Join(err, v.record(ctx, tx, caller, action))
	})
	if err != nil {
		return nil, err
	}
	return s.Version(ctx, caller, v.ID)
}

// Delete removes a draft.
func (s *Service) Delete(ctx context.Context, caller identity.Caller, v *Version) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if deleted, err := tx.Change(ctx, `DELETE FROM report_versions WHERE id = ? AND frozen_at IS NULL`, v.ID); err != nil || !deleted {
			return cmp.Or(err, error(errFrozen))
		}
		return v.record(ctx, tx, caller, "deleted")
	})
}

// DeleteReport removes a report that has no frozen version, with its draft.
func (s *Service) DeleteReport(ctx context.Context, caller identity.Caller, id int64) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		var caseID int64
		if err := tx.Find(ctx, "report", &caseID, `SELECT a.case_id FROM reports r JOIN analyses a ON a.id = r.analysis_id WHERE r.id = ? AND r.site_id IN (?)`, id, caller.Sites()); err != nil {
			return err
		}
		if err := tx.Exec(ctx, `DELETE FROM report_versions WHERE report_id = ? AND frozen_at IS NULL`, id); err != nil {
			return err
		}
		if deleted, err := tx.Change(ctx, `DELETE FROM reports WHERE id = ? AND NOT EXISTS (SELECT 1 FROM report_versions WHERE report_id = ?)`, id, id); err != nil || !deleted {
			return cmp.Or(err, error(problem.Conflict("report_issued_error", "A report with a frozen version cannot be deleted.")))
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "report", ID: id, Action: "deleted", CaseID: caseID})
	})
}
