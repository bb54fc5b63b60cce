package report

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/lab/report/layout"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

var errUnsigned = problem.Conflict("report_unsigned_error", "A reviewer must sign this version first.")

// pagesKey is where the pages of a frozen PDF lie, so that its preview stays the same when the layout moves on.
func pagesKey(pdfKey string) string { return pdfKey + ".pages.json" }

// Freeze makes a draft final, and leaves a frozen version as it is. seen is the content hash of the data that the caller
// has looked at. Unless it is empty, nothing else is issued under their name.
func (s *Service) Freeze(ctx context.Context, caller identity.Caller, v *Version, seen string) (*Version, error) {
	if v.Frozen {
		if seen != "" && seen != *v.ContentHash {
			return nil, errChanged
		}
		return v, nil
	}
	data, replaced, err := s.dataAndReplaced(ctx, caller, v)
	if err != nil {
		return nil, err
	}
	chosen, err := s.Settings(ctx, v.SiteID)
	switch err := errors.Join(err, checkFinal(data, seen)); {
	case err != nil:
		return nil, err
	case v.Status == StatusSigned && data.ContentHash != v.ApprovedHash:
		return nil, errChanged
	case chosen.SignOff && v.Status != StatusSigned:
		return nil, errUnsigned
	}
	now := database.Now()
	issue, err := s.issue(ctx, caller, v, now.Time, false)
	if err != nil {
		return nil, err
	}
	key, data := fmt.Sprintf("reports/%d/%s.pdf", v.SiteID, database.NewHash()), data.Dated(issue.At.Format(time.DateOnly))
	sum, err := s.store(ctx, key, data, issue)
	if err != nil {
		return nil, err
	}
	var first bool
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		first, err = tx.Change(ctx, `
			UPDATE report_versions SET frozen_by = ?, frozen_at = ?, modified_at = ?, data = ?, content_hash = ?, pdf_key = ?, pdf_sha256 = ?, template_id = ?,
				signed_by = CASE WHEN ? THEN signed_by END, signed_at = CASE WHEN ? THEN signed_at END
			WHERE id = ? AND frozen_at IS NULL AND revision = ? AND approved_hash = ?`,
			caller.UserID, now, now, database.AsJSON(data), data.ContentHash, key, sum, data.Template, v.SignedBy != nil, v.SignedBy != nil, v.ID, v.Revision, v.ApprovedHash)
		if err != nil || !first {
			return err
		}
		return errors.Join(s.Approved(ctx, tx, v, "frozen"), v.afterFreezing(ctx, tx, caller, data, replaced))
	})
	if err == nil && !first { // someone else froze or changed it meanwhile, and theirs stands
		err = errors.Join(s.Blobs.Delete(ctx, key), s.Blobs.Delete(ctx, pagesKey(key)))
	}
	if err == nil {
		v, err = s.Version(ctx, caller, v.ID)
	}
	if err == nil && (!v.Frozen || *v.ContentHash != data.ContentHash) {
		return nil, errChanged
	}
	return v, err
}

// afterFreezing marks the versions that this one replaces, and keeps its edited gene texts for the site's next reports.
func (v *Version) afterFreezing(ctx context.Context, tx *database.Tx, caller identity.Caller, data *Data, replaced []int64) error {
	err := errors.Join(v.keepAuthors(ctx, tx), v.record(ctx, tx, caller, "frozen"))
	for _, id := range replaced {
		old := &Version{ID: id, CaseID: v.CaseID}
		err = errors.Join(err, tx.Exec(ctx, `UPDATE report_versions SET superseded_by = ? WHERE id = ?`, v.ID, id), old.record(ctx, tx, caller, "superseded"))
	}
	for symbol, text := range data.Genes {
		if v.Edits.Genes[symbol].Lang == data.Lang && storable(text) != "" {
			err = errors.Join(err, keepGeneText(ctx, tx, v.SiteID, GeneText{symbol, data.Analysis.Version.Family, data.Lang, text}))
		}
	}
	return err
}

// issue describes a version as the caller would issue it at some time, in their time zone.
func (s *Service) issue(ctx context.Context, caller identity.Caller, v *Version, at time.Time, draft bool) (layout.Issue, error) {
	chosen, err := s.Accounts.Settings(ctx, caller)
	if err != nil {
		return layout.Issue{}, err
	}
	zone, err := time.LoadLocation(chosen.Timezone)
	if err != nil {
		return layout.Issue{}, err
	}
	issue := layout.Issue{Number: v.Number, By: caller.Username, At: at.In(zone), Draft: draft}
	if v.SignedBy != nil {
		issue.SignedBy, issue.SignedAt = *v.SignedBy, v.SignedAt.In(zone)
	}
	return issue, nil
}

// render returns a report's pages and its PDF.
func (s *Service) render(ctx context.Context, data *Data, issue layout.Issue) (pages []pdf.Page, file []byte, err error) {
	pages, pictures := layout.Pages(data, issue), map[string][]byte{}
	for _, name := range pdf.Pictures(pages) {
		if pictures[name], err = s.pictures().Read(ctx, name); err != nil {
			return nil, nil, err
		}
	}
	file, err = layout.File(data, issue, pages, pictures)
	return pages, file, err
}

// store puts a report's PDF and its pages in the file store, and returns the PDF's SHA-256.
func (s *Service) store(ctx context.Context, key string, data *Data, issue layout.Issue) (string, error) {
	pages, file, err := s.render(ctx, data, issue)
	if err != nil {
		return "", err
	}
	if _, err := s.Blobs.Put(ctx, pagesKey(key), func(out io.Writer) error { return json.NewEncoder(out).Encode(pages) }); err != nil {
		return "", err
	}
	return s.Blobs.Put(ctx, key, func(out io.Writer) error { _, err := out.Write(file); return err })
}
