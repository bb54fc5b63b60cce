package cnv

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// The limits of CNV analyses.
const (
	MinSamples = 8
	MaxSamples = 250
	// MaxPerSample is the quota: the most that one sample can be in.
	MaxPerSample = 10
	// fewestTargets leaves enough to size a sample by when one gene has changed.
	fewestTargets = 20
	// mostOffered is how many of a kit's newest samples are offered beside a run's own.
	mostOffered = 1000
)

// KitCheck says that a kit can be used.
type KitCheck struct {
	kit.Name
	Targets int `json:"targets" doc:"After overlapping ones are joined and long ones are split"`
}

// CheckKit refuses a kit whose targets cannot be read, or are too few.
func (s *Service) CheckKit(ctx context.Context, siteID int64, slug string) (*KitCheck, error) {
	k, err := kit.Get(ctx, s.DB.Conn, siteID, slug)
	if err != nil {
		return nil, err
	}
	regions, err := s.Kits.Regions(ctx, k)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Invalid("cnv_file_error", "The file with the targets of the kit %s is not available. Please contact support.", k.Name.Name).With("kit", k.Name.Name)
	} else if err != nil {
		return nil, err
	}
	check := &KitCheck{k.Name, len(targetsOf(regions.Targets))}
	if check.Targets < fewestTargets {
		return nil, errKit
	}
	return check, nil
}

var errKit = problem.Invalid("cnv_kit_error", "The kit does not support CNV analysis, which needs a kit with at least %d targets.", fewestTargets).With("min", fewestTargets)

// Candidate is a sample that may join a CNV analysis.
type Candidate struct {
	ID         int64            `json:"id"`
	Hash       string           `json:"hash"`
	SampleName string           `json:"sample_name"`
	Type       string           `json:"sample_type"`
	Run        analysis.RunName `json:"run"`
	Reads      int              `json:"read_count" doc:"Mapped reads"`
	Uses       int              `json:"cnv_analysis_count"`
	Refusal    *problem.Problem `json:"refusal,omitempty" doc:"Why it cannot join one"`
}

func uses(ctx context.Context, conn database.Conn, analysisID int64) (count int, err error) {
	err = conn.Get(ctx, &count, `SELECT count(*) FROM cnv_samples m JOIN cnv_analyses c ON c.id = m.cnv_analysis_id WHERE m.analysis_id = ? AND c.status <> ?`, analysisID, Failed)
	return count, err
}

func quotaReached(name string) *problem.Problem {
	return problem.Invalid("cnv_quota_error", "The quota is reached: %s is already in %d CNV analyses.", name, MaxPerSample).With("sample", name).With("limit", MaxPerSample)
}

func (s *Service) candidate(ctx context.Context, a *analysis.Analysis) (c Candidate, err error) {
	c = Candidate{ID: a.ID, Hash: a.Hash, SampleName: a.SampleName, Type: a.SampleType, Run: a.Run}
	refuse := func(reason *problem.Problem) Candidate {
		c.Refusal = reason.With("sample", a.SampleName)
		return c
	}
	if !a.Type().FromReads() {
		return refuse(problem.Invalid("cnv_no_reads_error", "%s has no DNA sequence: it was uploaded as variant files.", a.SampleName)), nil
	} else if a.State != analysis.StateDone {
		return refuse(problem.Invalid("cnv_sample_not_done_error", "The analysis of %s has not finished.", a.SampleName)), nil
	}
	annotation, tagErr := s.Analyses.Annotation(ctx, a, "")
	measured, measuredErr := s.Quality.Measured(ctx, a, "")
	if c.Uses, err = uses(ctx, s.DB.Conn, a.ID); cmp.Or(err, tagErr, measuredErr) != nil {
		return c, cmp.Or(err, tagErr, measuredErr)
	}
	if measured == nil || measured.Alignment == nil || annotation.AnnotatorVersion < annotate.Version {
		return refuse(problem.Invalid("cnv_version_error", "The analysis version of %s is not suitable for CNV analysis. Reanalyse it first.", a.SampleName)), nil
	}
	switch c.Reads = int(float64(measured.Alignment.Reads)*measured.Alignment.Mapped/100 + 0.5); {
	case a.Alignments != analysis.AlignmentsAvailable:
		return refuse(analysis.ErrArchived), nil
	case c.Uses >= MaxPerSample:
		return refuse(quotaReached(a.SampleName)), nil
	}
	return c, nil
}

func (s *Service) candidates(ctx context.Context, analyses []analysis.Analysis) (all []Candidate, err error) {
	all = make([]Candidate, len(analyses))
	for i := 0; i < len(analyses) && err == nil; i++ {
		all[i], err = s.candidate(ctx, &analyses[i])
	}
	return all, err
}

// OfKit returns the newest samples that were sequenced with a kit.
func (s *Service) OfKit(ctx context.Context, caller identity.Caller, slug string) ([]Candidate, error) {
	k, err := kit.Get(ctx, s.DB.Conn, caller.SiteID, slug)
	if err != nil {
		return nil, err
	}
	var ids []string
	if err := s.DB.Select(ctx, &ids, `
		SELECT a.id FROM analyses a JOIN runs r ON r.id = a.run_id JOIN uploads up ON up.id = r.upload_id
		WHERE up.kit_id = ? AND a.type IN ('germline', 'somatic') ORDER BY a.id DESC LIMIT ?`, k.ID, mostOffered); err != nil {
		return nil, err
	}
	analyses, err := s.Analyses.ByIdentifiers(ctx, caller, ids)
	if err != nil {
		return nil, err
	}
	return s.candidates(ctx, analyses)
}

// Group is the samples of a run that can be compared with each other.
type Group struct {
	Kit     kit.Name         `json:"kit"`
	Type    string           `json:"analysis_type"`
	Samples []Candidate      `json:"samples"`
	Refusal *problem.Problem `json:"refusal,omitempty" doc:"Why the kit cannot be used"`
}

// Groups returns one group for a run of reads with a kit, because a run has one kit and one type, and otherwise none.
func (s *Service) Groups(ctx context.Context, caller identity.Caller, run analysis.Run) ([]Group, error) {
	if run.Kit == nil || !run.Type.FromReads() {
		return []Group{}, nil
	}
	group := Group{Kit: *run.Kit, Type: string(run.Type)}
	_, err := s.CheckKit(ctx, run.SiteID, run.Kit.Slug)
	if group.Refusal, _ = errors.AsType[*problem.Problem](err); err != nil && group.Refusal == nil {
		return nil, err
	}
	analyses, err := s.Analyses.OfUpload(ctx, caller, run.UploadID)
	if err == nil {
		group.Samples, err = s.candidates(ctx, analyses)
	}
	return []Group{group}, err
}
