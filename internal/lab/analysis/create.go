package analysis

import (
	"context"
	"errors"
	"slices"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

// recipe is what an upload's analyses are made with. It is gathered before their transaction starts.
type recipe struct {
	source  upload.Upload
	options annotate.Options
	// releases and missing are by whether a sample is invented.
	releases map[bool]*reference.Manifest
	missing  map[bool]error
}

func (s *Service) recipeFor(ctx context.Context, caller identity.Caller, uploadID int64) (r recipe, err error) {
	r = recipe{releases: map[bool]*reference.Manifest{}, missing: map[bool]error{}}
	if r.source, err = upload.Get(ctx, s.DB.Conn, caller, uploadID); err != nil {
		return r, err
	}
	for _, invented := range []bool{false, true} {
		r.releases[invented], r.missing[invented] = s.Sites.Release(ctx, caller.SiteID, r.source.Assembly, invented)
	}
	// Reads are kept also where there is only the synthetic release, which they never reach: see SettleRelease.
	if r.source.AnalysisType.FromReads() && r.missing[false] != nil {
		r.releases[false], r.missing[false] = r.releases[true], r.missing[true]
	}
	r.options, err = s.Sites.AnnotateOptions(ctx, caller.SiteID)
	r.options.Thresholds, r.options.Somatic = r.source.Parameters.Thresholds(), r.source.AnalysisType.IsSomatic()
	if err == nil && r.options.Somatic {
		r.options.GeneRoles, err = s.Sites.CorrectedRoles(ctx, caller.SiteID)
	}
	return r, err
}

// Create queues the analysis of a sequence. Its run, person, case, audit row and job commit with it or not at all.
// Asking again returns the same analysis.
func (s *Service) Create(ctx context.Context, caller identity.Caller, sequenceID int64) (*Analysis, error) {
	sequence, err := upload.GetSequence(ctx, s.DB.Conn, caller, sequenceID)
	if err != nil {
		return nil, err
	}
	r, err := s.recipeFor(ctx, caller, sequence.UploadID)
	if err == nil {
		err = s.DB.InTx(ctx, func(tx *database.Tx) error { _, err := s.insert(ctx, tx, caller, r, sequence); return err })
	}
	if err != nil {
		return nil, err
	}
	a, err := s.getWhere(ctx, caller, `a.sequence_id = ?`, sequenceID)
	if err == nil {
		a.warnOfName()
	}
	return a, err
}

// Submission says what an upload's files do not.
type Submission struct {
	Files []upload.Assignment `json:"files,omitempty" maxItems:"20000"`
	Cases []Case              `json:"cases,omitempty" maxItems:"10000"`
}

// Submit queues an analysis for each sample of an upload's files, or for none. Asking again returns the same ones.
func (s *Service) Submit(ctx context.Context, caller identity.Caller, uploadID int64, submission Submission) ([]Analysis, error) {
	r, err := s.recipeFor(ctx, caller, uploadID)
	if err == nil {
		err = s.Uploads.CheckAll(ctx, caller, r.source)
	}
	if err != nil {
		return nil, err
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		sequences, err := upload.Enter(ctx, tx, caller, r.source, submission.Files)
		if err != nil || len(sequences) == 0 {
			return err
		}
		caseIDs := make([]int64, len(sequences))
		for i, sequence := range sequences {
			if caseIDs[i], err = s.insert(ctx, tx, caller, r, sequence); err != nil {
				return err
			}
		}
		described := map[int]bool{}
		for _, c := range submission.Cases {
			i := sequenceNamed(sequences, c.SampleName)
			if i < 0 || described[i] {
				return problem.Invalid("case_sample_error", "The case details name %s twice, or the upload has no such sample.", c.SampleName).With("sample", c.SampleName)
			}
			described[i] = true
			if err := s.describe(ctx, tx, caller, caseIDs[i], c, r.releases[sequences[i].Invented], r.source.Assembly); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	made, err := s.OfUpload(ctx, caller, uploadID)
	for i := range made {
		made[i].warnOfName()
	}
	return made, err
}

// sequenceNamed returns the index of the sample with a name, or else of the only one that has it in another letter case, or -1.
func sequenceNamed(sequences []upload.Sequence, name string) int {
	if i := slices.IndexFunc(sequences, func(q upload.Sequence) bool { return q.SampleName == name }); i >= 0 {
		return i
	}
	alike := func(q upload.Sequence) bool { return database.Fold(q.SampleName) == database.Fold(name) }
	if i := slices.IndexFunc(sequences, alike); !slices.ContainsFunc(sequences[i+1:], alike) {
		return i
	}
	return -1
}

// insert returns the new analysis's case, or 0 if the sequence has an analysis already.
func (s *Service) insert(ctx context.Context, tx *database.Tx, caller identity.Caller, r recipe, sequence upload.Sequence) (int64, error) {
	if claimed, err := upload.Claim(ctx, tx, sequence); err != nil || !claimed {
		return 0, err
	}
	source, release := r.source, r.releases[sequence.Invented]
	if err := r.missing[sequence.Invented]; err != nil {
		return 0, err
	}
	runID, err := ensureRun(ctx, tx, caller, source)
	if err != nil {
		return 0, err
	}
	enrolled, err := person.Enrol(ctx, tx, caller, sequence.SampleName)
	if err != nil {
		return 0, err
	}
	now := database.Now()
	a := &Analysis{
		Hash: database.NewHash(), SiteID: caller.SiteID, CaseID: enrolled.CaseID, SampleType: string(source.AnalysisType), AnnotationTag: newTag(release, r.options),
	}
	a.ID, err = tx.Insert(ctx, `
		INSERT INTO analyses
			(hash, site_id, run_id, sample_id, case_id, sequence_id, type, assembly, invented, annotation_tag, status, created_by, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		a.Hash, a.SiteID, runID, enrolled.SampleID, a.CaseID, sequence.ID, a.SampleType, source.Assembly,
		sequence.Invented, a.AnnotationTag, Queued, caller.UserID, now)
	if err != nil {
		return 0, err
	}
	return a.CaseID, errors.Join(
		tx.Exec(ctx, `INSERT INTO annotations (analysis_id, tag, release_id, annotator_version, options, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
			a.ID, a.AnnotationTag, release.ID, annotate.Version, database.AsJSON(r.options), now),
		audit.Record(ctx, tx, caller, audit.Event{Kind: "analysis", ID: a.ID, Action: "created", CaseID: a.CaseID}),
		s.queue(ctx, tx, a),
	)
}

func (s *Service) queue(ctx context.Context, tx *database.Tx, a *Analysis) error {
	if _, err := setStatus(ctx, tx, a.ID, Queued); err != nil {
		return err
	}
	ahead, err := Ahead(ctx, tx.Conn, a)
	if err != nil {
		return err
	}
	if awaits, err := AwaitsPipeline(ctx, tx.Conn, a); err != nil {
		return err
	} else if awaits {
		return s.Jobs.AddBehind(ctx, tx, jobs.Pipeline{SiteID: a.SiteID, AnalysisHash: a.Hash}, ahead)
	}
	return s.Jobs.AddBehind(ctx, tx, jobs.Annotate{SiteID: a.SiteID, AnalysisHash: a.Hash, Tag: a.AnnotationTag}, ahead)
}

// Ahead counts the earlier analyses of the same site that have not ended.
func Ahead(ctx context.Context, conn database.Conn, a *Analysis) (count int, err error) {
	err = conn.Get(ctx, &count, `SELECT count(*) FROM analyses WHERE status IN (?) AND site_id = ? AND id < ?`,
		[]Status{Queued, Initializing, Mapping, Trimming, Calling, Annotating, Saving}, a.SiteID, a.ID)
	return count, err
}

// Retry queues a failed analysis again, with the same files, release and parameters. One that is under way goes on.
func (s *Service) Retry(ctx context.Context, caller identity.Caller, a *Analysis) (*Analysis, error) {
	if a.State == StateDone {
		return nil, problem.Conflict("analysis_not_failed_error", "Only a failed analysis can be retried.")
	}
	err := s.DB.InTx(ctx, func(tx *database.Tx) error {
		if failed, err := tx.Change(ctx, `UPDATE analyses SET status = ?, failure = NULL WHERE id = ? AND status = ?`, Queued, a.ID, Failed); err != nil || !failed {
			return err
		}
		return errors.Join(
			tx.Exec(ctx, `DELETE FROM analysis_steps WHERE analysis_id = ?`, a.ID),
			audit.Record(ctx, tx, caller, audit.Event{Kind: "analysis", ID: a.ID, Action: "retried", CaseID: a.CaseID}),
			s.queue(ctx, tx, a),
		)
	})
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, caller, a.Hash)
}
