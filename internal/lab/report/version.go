package report

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Version is one version of an analysis's report.
type Version struct {
	ID            int64          `json:"id"`
	ReportID      int64          `json:"report_id" db:"report_id"`
	AnalysisHash  string         `json:"analysis_hash" db:"analysis_hash"`
	Number        int            `json:"number"`
	AnnotationTag string         `json:"annotation_tag" db:"annotation_tag"`
	Lang          string         `json:"lang"`
	Frozen        bool           `json:"frozen"`
	CreatedBy     string         `json:"created_by" db:"created_by"`
	Created       database.Time  `json:"creation_timestamp" db:"created_at"`
	FrozenBy      *string        `json:"frozen_by" db:"frozen_by"`
	FrozenAt      *database.Time `json:"frozen_timestamp,omitempty" db:"frozen_at"`
	SHA256        *string        `json:"sha256" db:"pdf_sha256" doc:"Of the PDF, once the version is frozen"`
	ContentHash   *string        `json:"content_hash" db:"content_hash" doc:"Of its data, once it is frozen"`

	PDFKey *string `json:"-" db:"pdf_key"`
	CaseID int64   `json:"-" db:"case_id"`
}

const selectVersion = `
	SELECT v.id, v.report_id, a.hash AS analysis_hash, a.case_id, v.number, v.annotation_tag, v.lang, v.created_at,
		v.frozen_at IS NOT NULL AS frozen, v.frozen_at, v.content_hash, v.pdf_key, v.pdf_sha256,
		author.username AS created_by, freezer.username AS frozen_by
	FROM report_versions v
	JOIN reports r ON r.id = v.report_id
	JOIN analyses a ON a.id = r.analysis_id
	JOIN users author ON author.id = v.created_by
	LEFT JOIN users freezer ON freezer.id = v.frozen_by
	WHERE v.site_id IN (?)`

// Version returns a version.
func (s *Service) Version(ctx context.Context, caller identity.Caller, id int64) (*Version, error) {
	v := &Version{}
	return v, s.DB.Find(ctx, "report version", v, selectVersion+` AND v.id = ?`, caller.Sites(), id)
}

// Versions returns a page of an analysis's versions, newest first.
func (s *Service) Versions(ctx context.Context, caller identity.Caller, a *analysis.Analysis, paging api.Paging) (api.List[Version], error) {
	list := api.List[Version]{Results: []Version{}}
	const ofAnalysis = selectVersion + ` AND a.id = ?`
	err := errors.Join(
		s.DB.Get(ctx, &list.Count, `SELECT count(*) FROM (`+ofAnalysis+`) versions`, caller.Sites(), a.ID),
		s.DB.Select(ctx, &list.Results, ofAnalysis+` ORDER BY v.number DESC LIMIT ? OFFSET ?`, caller.Sites(), a.ID, paging.PageSize, paging.Offset()),
	)
	return list, err
}

// Draft returns the report's draft, of which there is at most one, and starts it if there is none.
func (s *Service) Draft(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request Request) (*Version, error) {
	data, err := s.Collect(ctx, caller, a, request)
	if err != nil {
		return nil, err
	}
	var id int64
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		// The update changes nothing, but makes two who start a draft at once take turns.
		reportID, err := tx.Insert(ctx, `
			INSERT INTO reports (site_id, analysis_id, created_at) VALUES (?, ?, ?)
			ON CONFLICT (analysis_id) DO UPDATE SET site_id = excluded.site_id`, a.SiteID, a.ID, database.Now())
		if err != nil {
			return err
		}
		id, err = tx.Insert(ctx, `
			INSERT INTO report_versions (site_id, report_id, number, annotation_tag, lang, created_by, created_at)
			VALUES (?, ?, (SELECT count(*) + 1 FROM report_versions WHERE report_id = ? AND frozen_at IS NOT NULL), ?, ?, ?, ?)
			ON CONFLICT (report_id, number) DO UPDATE SET annotation_tag = excluded.annotation_tag, lang = excluded.lang
			WHERE report_versions.frozen_at IS NULL`,
			a.SiteID, reportID, reportID, data.Analysis.AnnotationTag, data.Lang, caller.UserID, database.Now())
		if err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "report_version", ID: id, Action: "drafted", CaseID: a.CaseID})
	})
	if err != nil {
		return nil, err
	}
	return s.Version(ctx, caller, id)
}

// Data returns what a version shows: its stored copy or, for a draft, the case as it stands.
func (s *Service) Data(ctx context.Context, caller identity.Caller, v *Version) (*Data, error) {
	if v.Frozen {
		var stored database.JSON[*Data]
		err := s.DB.Get(ctx, &stored, `SELECT data FROM report_versions WHERE id = ? AND site_id IN (?)`, v.ID, caller.Sites())
		return stored.V, err
	}
	a, err := s.Analyses.Get(ctx, caller, v.AnalysisHash)
	if err != nil {
		return nil, err
	}
	return s.Collect(ctx, caller, a, Request{v.AnnotationTag, v.Lang})
}

// Freeze makes a draft final, and leaves a frozen version as it is. seen is the content hash of the data that the caller
// has looked at. Unless it is empty, nothing else is issued under their name.
func (s *Service) Freeze(ctx context.Context, caller identity.Caller, v *Version, seen string) (*Version, error) {
	data, err := s.Data(ctx, caller, v)
	switch {
	case err != nil:
		return nil, err
	case seen != "" && seen != data.ContentHash:
		return nil, problem.Conflict("report_changed_error", "The case has changed since this report was shown. Look at it again.")
	case v.Frozen:
		return v, nil
	}
	if err := data.checkFinal(); err != nil {
		return nil, err
	}
	now := database.Now()
	content, err := s.render(ctx, caller, data, v.Number, now.Time)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprintf("reports/%d/%s.pdf", caller.SiteID, database.NewHash())
	sum, err := s.Blobs.Put(ctx, key, func(out io.Writer) error { _, err := out.Write(content); return err })
	if err != nil {
		return nil, err
	}
	var first bool
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		first, err = tx.Change(ctx, `
			UPDATE report_versions SET frozen_by = ?, frozen_at = ?, data = ?, content_hash = ?, pdf_key = ?, pdf_sha256 = ?
			WHERE id = ? AND frozen_at IS NULL`, caller.UserID, now, database.AsJSON(data), data.ContentHash, key, sum, v.ID)
		if err != nil || !first {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "report_version", ID: v.ID, Action: "frozen", CaseID: v.CaseID})
	})
	if err == nil && !first { // someone else froze it meanwhile, and theirs stands
		err = s.Blobs.Delete(ctx, key)
	}
	if err == nil {
		v, err = s.Version(ctx, caller, v.ID)
	}
	if err != nil || first {
		return v, err
	}
	return s.Freeze(ctx, caller, v, seen)
}

func (s *Service) render(ctx context.Context, caller identity.Caller, data *Data, number int, at time.Time) ([]byte, error) {
	chosen, err := s.Accounts.Settings(ctx, caller)
	if err != nil {
		return nil, err
	}
	zone, err := time.LoadLocation(chosen.Timezone)
	if err != nil {
		return nil, err
	}
	return Render(data, Issue{Number: number, By: caller.Username, At: at.In(zone)})
}

// Download returns a frozen version's PDF, after checking that its bytes are those that were frozen.
func (s *Service) Download(ctx context.Context, caller identity.Caller, v *Version) (*api.Download, error) {
	if !v.Frozen {
		return nil, problem.Conflict("report_not_frozen_error", "This version is a draft. Downloading it with POST freezes it.")
	}
	file, err := s.Blobs.Open(ctx, *v.PDFKey)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	if sum := sha256.Sum256(content); hex.EncodeToString(sum[:]) != *v.SHA256 {
		return nil, fmt.Errorf("the stored PDF %s is not the one that was frozen", *v.PDFKey)
	}
	data, err := s.Data(ctx, caller, v)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%s-report-v%d.pdf", data.Analysis.CaseLabel, v.Number)
	return api.NewDownload(name, "application/pdf", content), s.DB.InTx(ctx, func(tx *database.Tx) error {
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "report_version", ID: v.ID, Action: "downloaded", CaseID: v.CaseID})
	})
}
