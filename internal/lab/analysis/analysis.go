// Package analysis holds runs and their analyses: one sample's calls, their progress and their annotations.
package analysis

import (
	"context"
	"strconv"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/admission"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Service reads, makes and advances analyses.
type Service struct {
	DB      *database.DB
	Jobs    *jobs.Queue
	Sites   *site.Service
	Uploads *upload.Service
	// Ended runs in the transaction in which an analysis completes, or fails by itself.
	Ended func(context.Context, *database.Tx, *Analysis, Status) error
}

// Analysis is one sample's calls in one run.
type Analysis struct {
	ID             int64             `json:"id"`
	Hash           string            `json:"hash"`
	SampleName     string            `json:"sample_name" db:"sample_name"`
	SampleType     string            `json:"sample_type" db:"type" doc:"The analysis type, such as germline_vcf"`
	CaseLabel      string            `json:"case_id" db:"case_label"`
	Run            RunName           `json:"run" db:"run"`
	SiteSlug       string            `json:"site_slug" db:"site_slug"`
	Assembly       genome.Assembly   `json:"assembly"`
	GenomeVersion  string            `json:"genome_version" db:"-" enum:"hg19,hg38"`
	Synthetic      bool              `json:"synthetic" db:"invented" doc:"The sample and its reference data are invented"`
	AnnotationTag  string            `json:"annotation_tag" db:"annotation_tag" doc:"Names the release and the annotator behind the variants"`
	AnnotationName string            `json:"annotation_name" db:"release_id" doc:"The id of that release"`
	State          State             `json:"state" db:"-" doc:"0 queued, 1 running, 2 done, 3 failed"`
	Status         Status            `json:"status" enum:"queued,initializing,mapping,trimming,calling_variants,annotating_variants,saving,pipeline_completed,failed"`
	StatusObj      StatusText        `json:"status_obj" db:"-"`
	Failure        *problem.Problem  `json:"failure,omitempty" db:"-" doc:"Why the analysis failed"`
	Variants       *int              `json:"numberofmutations" db:"-" doc:"The number of variants, once the analysis is done"`
	CreatedBy      string            `json:"created_by" db:"created_by"`
	Created        database.Time     `json:"creation_timestamp" db:"created_at"`
	UploadID       int64             `json:"upload_id" db:"upload_id"`
	Version        Version           `json:"analysis_version" db:"-"`
	Inspection     Inspection        `json:"inspection,omitzero" db:"inspection" doc:"Left out in a report, as are the tags"`
	Tags           []string          `json:"tags,omitzero" db:"-" doc:"The case's"`
	Warnings       []problem.Problem `json:"warnings,omitempty" db:"-" doc:"About its name, in the answer that makes it"`
	Alignments     Alignments        `json:"alignments,omitempty" enum:"none,available,archived" doc:"Left out in a report"`
	upload.Choices `db:"-"`

	Blind int64 `json:"blind_review,omitempty" db:"-" doc:"The id of the caller's open second review, during which they see no one else's judgements. -1 if that review is of a sample that is joined with this one"`

	SiteID     int64 `json:"-" db:"site_id"`
	CaseID     int64 `json:"-" db:"case_id"`
	SequenceID int64 `json:"-" db:"sequence_id"`
}

// Type returns the analysis's type.
func (a *Analysis) Type() upload.Type { return upload.Type(a.SampleType) }

// Version is a type of analysis on one assembly.
type Version struct {
	Type          upload.Type `json:"type"`
	ShortName     string      `json:"shortname"`
	GenomeVersion string      `json:"genomeversion" enum:"hg19,hg38"`
	Family        string      `json:"family" enum:"germline,somatic"`
	Engine        string      `json:"analysis_engine"`
	Beta          bool        `json:"beta"`
}

func versionOf(t upload.Type, assembly genome.Assembly) Version {
	family := upload.Germline
	if t.IsSomatic() {
		family = upload.Somatic
	}
	return Version{t, string(t) + "_" + assembly.UCSCName(), assembly.UCSCName(), string(family), upload.Engine, t.IsBeta()}
}

// RunName identifies an analysis's run.
type RunName struct {
	ID   int64  `json:"id"`
	Hash string `json:"hash"`
	Name string `json:"name"`
}

const (
	selectAnalysis = `
		SELECT a.id, a.hash, a.type, a.assembly, a.invented, a.annotation_tag, a.status, a.failure, a.created_at,
			a.site_id, a.case_id, a.sequence_id, s.name AS sample_name, c.label AS case_label, site.slug AS site_slug,
			r.id AS "run.id", r.hash AS "run.hash", r.name AS "run.name", u.username AS created_by, n.release_id, n.summary,
			c.inspection_state AS "inspection.state", c.assigned_to AS "inspection.assigned_to", c.due_date AS "inspection.due_date",
			c.inspection_revision AS "inspection.revision", coalesce(assignee.username, '') AS "inspection.assignee", r.upload_id` + selectAnnotatedSet + selectAlignments + upload.SelectChoices
	fromAnalyses = `
		FROM analyses a
		JOIN samples s ON s.id = a.sample_id
		JOIN cases c ON c.id = a.case_id
		JOIN runs r ON r.id = a.run_id
		JOIN uploads up ON up.id = r.upload_id` + upload.JoinChoices + `
		JOIN sites site ON site.id = a.site_id
		JOIN users u ON u.id = a.created_by
		LEFT JOIN users assignee ON assignee.id = c.assigned_to
		JOIN annotations n ON n.analysis_id = a.id AND n.tag = a.annotation_tag
		WHERE a.site_id IN (?)`
)

type analysisRow struct {
	Analysis
	upload.ChoicesRow
	annotatedSet
	StoredFailure database.JSON[*problem.Problem] `db:"failure"`
	Summary       database.JSON[*ingest.Summary]
}

func (r *analysisRow) analysis() *Analysis {
	a := &r.Analysis
	a.GenomeVersion, a.Failure = a.Assembly.UCSCName(), r.StoredFailure.V
	a.Choices, a.Version = r.over(r.Read()), versionOf(a.Type(), a.Assembly)
	a.State, a.StatusObj = a.Status.state(), a.Status.text()
	if r.Summary.V != nil {
		a.Variants = &r.Summary.V.Variants
	}
	return a
}

// read takes what follows fromAnalyses, and args that start with the caller's sites.
func (s *Service) read(ctx context.Context, rest string, args ...any) ([]Analysis, error) {
	var rows []analysisRow
	if err := s.DB.Select(ctx, &rows, selectAnalysis+fromAnalyses+rest, args...); err != nil {
		return nil, err
	}
	analyses, caseIDs := make([]Analysis, len(rows)), make([]int64, len(rows))
	for i := range rows {
		analyses[i], caseIDs[i] = *rows[i].analysis(), rows[i].CaseID
	}
	tags, err := person.TagsOf(ctx, s.DB.Conn, caseIDs...)
	for i := range analyses {
		analyses[i].Tags = tags[analyses[i].CaseID]
	}
	return analyses, err
}

func (s *Service) getWhere(ctx context.Context, caller identity.Caller, condition string, value any) (*Analysis, error) {
	found, err := s.allWhere(ctx, caller, condition, value)
	if err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, problem.NotFound("analysis")
	}
	a := &found[0]
	audit.NoteRead(ctx, caller, audit.Event{Kind: "analysis", ID: a.ID, Action: "viewed", CaseID: a.CaseID})
	if a.Variants != nil {
		err = admission.Enter(ctx, *a.Variants)
	}
	return a, err
}

// Get returns an analysis by its hash.
func (s *Service) Get(ctx context.Context, caller identity.Caller, hash string) (*Analysis, error) {
	return s.getWhere(ctx, caller, `a.hash = ?`, hash)
}

func (s *Service) allWhere(ctx context.Context, caller identity.Caller, condition string, args ...any) ([]Analysis, error) {
	found, err := s.read(ctx, ` AND (`+condition+`) ORDER BY a.id`, append([]any{caller.Sites()}, args...)...)
	if err != nil {
		return nil, err
	}
	return found, s.noteBlind(ctx, caller, found)
}

// OfUpload returns all of an upload's analyses.
func (s *Service) OfUpload(ctx context.Context, caller identity.Caller, uploadID int64) ([]Analysis, error) {
	if _, err := upload.Get(ctx, s.DB.Conn, caller, uploadID); err != nil {
		return nil, err
	}
	return s.allWhere(ctx, caller, `r.upload_id = ?`, uploadID)
}

// ByIdentifiers returns the analyses that have some hashes or ids. One that the caller cannot see is left out.
func (s *Service) ByIdentifiers(ctx context.Context, caller identity.Caller, identifiers []string) ([]Analysis, error) {
	ids := []int64{0}
	for _, identifier := range identifiers {
		if id, err := strconv.ParseInt(identifier, 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	return s.allWhere(ctx, caller, `a.hash IN (?) OR a.id IN (?)`, append([]string{""}, identifiers...), ids)
}
