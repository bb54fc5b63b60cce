package report

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// The states of a version, in their order.
const (
	StatusDraft      = "draft"
	StatusInReview   = "in_review"
	StatusSigned     = "signed"
	StatusFrozen     = "frozen"
	StatusSuperseded = "superseded"
)

// Version is one version of an analysis's report.
type Version struct {
	ID            int64  `json:"id"`
	ReportID      int64  `json:"report_id" db:"report_id"`
	AnalysisHash  string `json:"analysis_hash" db:"analysis_hash"`
	SampleType    string `json:"sample_type" db:"sample_type"`
	CaseLabel     string `json:"case_id" db:"case_label"`
	Number        int    `json:"number"`
	AnnotationTag string `json:"annotation_tag" db:"annotation_tag"`
	Lang          string `json:"lang" enum:"en,tr,de,vi,it,es"`
	Kind          string `json:"kind" enum:"findings,negative,failed"`
	Template      int64  `json:"template" db:"template_id" doc:"0 for a version from before templates"`
	Status        string `json:"status" db:"-" enum:"draft,in_review,signed,frozen,superseded"`

	Edits     content.Edits `json:"edits" db:"-"`
	Revision  int64         `json:"revision" doc:"Counts the saved changes"`
	CreatedBy string        `json:"created_by" db:"created_by"`
	Created   database.Time `json:"creation_timestamp" db:"created_at"`
	Modified  database.Time `json:"lastmod_timestamp" db:"modified_at"`
	Authors   []string      `json:"authors" db:"-" doc:"Everyone who has worked on it or on its findings. None of them can sign it"`

	SubmittedBy   *string        `json:"submitted_by" db:"submitted_by"`
	SignedBy      *string        `json:"signed_by" db:"signed_by"`
	SignedAt      *database.Time `json:"signed_timestamp,omitempty" db:"signed_at"`
	Voided        bool           `json:"approval_voided" db:"-" doc:"It was submitted or signed, and has changed since"`
	ReviewComment string         `json:"review_comment" db:"review_comment" doc:"Why a reviewer returned it"`

	Frozen      bool           `json:"frozen"`
	FrozenBy    *string        `json:"frozen_by" db:"frozen_by"`
	FrozenAt    *database.Time `json:"frozen_timestamp,omitempty" db:"frozen_at"`
	SHA256      *string        `json:"sha256" db:"pdf_sha256" doc:"Of the PDF, once the version is frozen"`
	ContentHash *string        `json:"content_hash" db:"content_hash" doc:"Of its data, once it is frozen"`

	Amends       *int64     `json:"amends" db:"amends_id" doc:"The id of the version that it corrects"`
	Reason       string     `json:"reason" doc:"Why it corrects that version"`
	SupersededBy *int64     `json:"superseded_by" db:"superseded_by" doc:"The id of the version that has replaced it"`
	ReleasedTo   []Customer `json:"released_to" db:"-"`

	StoredEdits  database.JSON[content.Edits] `json:"-" db:"edits"`
	ApprovedHash string                       `json:"-" db:"approved_hash"`
	PDFKey       *string                      `json:"-" db:"pdf_key"`
	SiteID       int64                        `json:"-" db:"site_id"`
	CaseID       int64                        `json:"-" db:"case_id"`
}

const (
	selectVersion = `
		SELECT v.id, v.site_id, v.report_id, a.hash AS analysis_hash, a.type AS sample_type, a.case_id, c.label AS case_label, v.number, v.annotation_tag,
			v.lang, v.kind, coalesce(v.template_id, 0) AS template_id, v.edits, v.revision, v.created_at, v.modified_at,
			v.approved_hash, v.signed_at, v.review_comment, v.amends_id, v.reason, v.superseded_by,
			v.frozen_at IS NOT NULL AS frozen, v.frozen_at, v.content_hash, v.pdf_key, v.pdf_sha256,
			author.username AS created_by, freezer.username AS frozen_by, submitter.username AS submitted_by, signer.username AS signed_by`
	fromVersions = `
		FROM report_versions v
		JOIN reports r ON r.id = v.report_id
		JOIN analyses a ON a.id = r.analysis_id
		JOIN cases c ON c.id = a.case_id
		JOIN users author ON author.id = v.created_by
		LEFT JOIN users freezer ON freezer.id = v.frozen_by
		LEFT JOIN users submitter ON submitter.id = v.submitted_by
		LEFT JOIN users signer ON signer.id = v.signed_by
		WHERE v.site_id IN (?) AND` + analysis.NotBlind + ` AND `
)

// versionsWhere returns versions with their status. An approval is checked against the draft as it now stands.
func (s *Service) versionsWhere(ctx context.Context, caller identity.Caller, condition string, args ...any) ([]Version, error) {
	versions := []Version{}
	err := s.DB.Select(ctx, &versions, selectVersion+fromVersions+condition, slices.Concat([]any{caller.Sites(), caller.UserID}, args)...)
	for i := 0; i < len(versions) && err == nil; i++ {
		v := &versions[i]
		v.Edits, v.Authors, v.ReleasedTo = v.StoredEdits.V, []string{}, []Customer{}
		err = errors.Join(
			v.readAuthors(ctx, s.DB.Conn),
			s.DB.Select(ctx, &v.ReleasedTo, selectCustomer+`(SELECT customer_id FROM report_releases WHERE version_id = ?) ORDER BY id`, v.ID),
			s.settle(ctx, caller, v),
		)
	}
	return versions, err
}

func (s *Service) settle(ctx context.Context, caller identity.Caller, v *Version) error {
	holds := v.Frozen
	if !v.Frozen && v.ApprovedHash != "" {
		data, err := s.Data(ctx, caller, v)
		if holds = err == nil && data.ContentHash == v.ApprovedHash; err != nil && problem.CodeOf(err) == "" {
			return err
		}
	}
	switch {
	case v.SupersededBy != nil:
		v.Status = StatusSuperseded
	case v.Frozen:
		v.Status = StatusFrozen
	case !holds:
		v.Status, v.Voided = StatusDraft, v.SubmittedBy != nil || v.SignedBy != nil
		v.SubmittedBy, v.SignedBy, v.SignedAt = nil, nil, nil
	case v.SignedBy != nil:
		v.Status = StatusSigned
	default:
		v.Status = StatusInReview
	}
	return nil
}

// Version returns a version.
func (s *Service) Version(ctx context.Context, caller identity.Caller, id int64) (*Version, error) {
	versions, err := s.versionsWhere(ctx, caller, `v.id = ?`, id)
	if err != nil || len(versions) == 0 {
		return nil, cmp.Or(err, error(problem.NotFound("report version")))
	}
	audit.NoteRead(ctx, caller, audit.Event{Kind: "report_version", ID: id, Action: "viewed", CaseID: versions[0].CaseID})
	return &versions[0], nil
}

// VersionsQuery chooses a page of versions.
type VersionsQuery struct {
	Page     int    `query:"page" minimum:"1" maximum:"10000000" default:"1"`
	PageSize int    `query:"pagesize" minimum:"1" maximum:"500" default:"100"`
	Ordering string `query:"ordering" enum:"-id,id,-lastmod_timestamp,lastmod_timestamp" default:"-id"`
	ReportID int64  `query:"report_id"`
	Waiting  bool   `query:"waiting" doc:"Only drafts that were submitted for review or signed"`
}

var orderings = map[string]string{"-id": "v.id DESC", "id": "v.id", "-lastmod_timestamp": "v.modified_at DESC, v.id DESC", "lastmod_timestamp": "v.modified_at, v.id"}

// Versions returns a page of versions: an analysis's, or all if analysisID is 0.
func (s *Service) Versions(ctx context.Context, caller identity.Caller, analysisID int64, query VersionsQuery) (list api.List[Version], err error) {
	condition, args := `TRUE`, []any{}
	if analysisID != 0 {
		condition, args = condition+` AND a.id = ?`, append(args, analysisID)
	}
	if query.ReportID != 0 {
		condition, args = condition+` AND r.id = ?`, append(args, query.ReportID)
	}
	if query.Waiting {
		condition += ` AND v.frozen_at IS NULL AND v.approved_hash <> ''`
	}
	if err := s.DB.Get(ctx, &list.Count, `SELECT count(*)`+fromVersions+condition, slices.Concat([]any{caller.Sites(), caller.UserID}, args)...); err != nil {
		return list, err
	}
	list.Results, err = s.versionsWhere(ctx, caller, condition+` ORDER BY `+orderings[query.Ordering]+` LIMIT ? OFFSET ?`,
		append(args, query.PageSize, (query.Page-1)*query.PageSize)...)
	return list, err
}

func (v *Version) request() Request {
	return Request{AnnotationTag: v.AnnotationTag, Lang: v.Lang, Template: v.Template, Kind: v.Kind, Edits: &v.Edits}
}

// Data returns what a version shows: its stored copy or, for a draft, the case as it stands.
func (s *Service) Data(ctx context.Context, caller identity.Caller, v *Version) (*Data, error) {
	data, _, err := s.dataAndReplaced(ctx, caller, v)
	return data, err
}

func (s *Service) frozenData(ctx context.Context, id int64) (*Data, error) {
	var stored database.JSON[*Data]
	if err := s.DB.Get(ctx, &stored, `SELECT data FROM report_versions WHERE id = ?`, id); err != nil {
		return nil, err
	}
	stored.V.Complete()
	return stored.V, nil
}

// live returns the case as it stands, in a version's form.
func (s *Service) live(ctx context.Context, caller identity.Caller, v *Version) (*Data, error) {
	a, err := s.Analyses.Get(ctx, caller, v.AnalysisHash)
	if err != nil {
		return nil, err
	}
	return s.Collect(ctx, caller, a, v.request())
}

func (v *Version) record(ctx context.Context, tx *database.Tx, caller identity.Caller, action string) error {
	return audit.Record(ctx, tx, caller, audit.Event{Kind: "report_version", ID: v.ID, Action: action, CaseID: v.CaseID})
}
