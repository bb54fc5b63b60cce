package cnv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Request asks for a CNV analysis. Its two lists are joined.
type Request struct {
	Name   string   `json:"name,omitempty" maxLength:"1000" pattern:"^[^\\x00-\\x1f]*$" doc:"3 to 49 characters; generated if it is left out"`
	IDs    []int64  `json:"sma_ids,omitempty" maxItems:"2000"`
	Hashes []string `json:"analysis_hashes,omitempty" maxItems:"2000" pattern:"^[\\w-]*$"`
}

func generatedName() string {
	return fmt.Sprintf("CNV_%s_auto%06d", time.Now().UTC().Format("02-01-2006"), rand.IntN(1_000_000))
}

// A sample's read count may differ from the mean by this share of it, and by this many standard deviations.
const (
	MaxDifference = 0.75
	MaxDistance   = 3
)

// checkCounts takes the deviation to be at least 5% of the mean, so that among samples that are nearly equal none stands out.
func checkCounts(samples []Candidate) error {
	var mean, variance float64
	for _, c := range samples {
		mean += float64(c.Reads) / float64(len(samples))
	}
	for _, c := range samples {
		variance += math.Pow(float64(c.Reads)-mean, 2) / float64(len(samples)-1)
	}
	var names []string
	for _, c := range samples {
		if off := math.Abs(float64(c.Reads) - mean); off > MaxDifference*mean || off > MaxDistance*max(math.Sqrt(variance), 0.05*mean) {
			names = append(names, c.SampleName)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return problem.Invalid("cnv_read_counts_error", "The read counts differ too much. Deselect: %s.", strings.Join(names, ", ")).With("samples", strings.Join(names, ", "))
}

// batch is what the samples of a CNV analysis have in common.
type batch struct {
	kit, sampleType string
	site            int64
	synthetic       bool
}

func batchOf(a analysis.Analysis) batch {
	b := batch{sampleType: a.SampleType, site: a.SiteID, synthetic: a.Synthetic}
	if a.Kit != nil {
		b.kit = a.Kit.Slug
	}
	return b
}

func (s *Service) check(ctx context.Context, analyses []analysis.Analysis) error {
	if len(analyses) < MinSamples || len(analyses) > MaxSamples {
		return problem.Invalid("cnv_size_error", "A CNV analysis takes %d to %d samples.", MinSamples, MaxSamples).With("min", MinSamples).With("max", MaxSamples)
	}
	samples, err := s.candidates(ctx, analyses)
	if err != nil {
		return err
	}
	alike, names := map[batch]int{}, map[string]bool{}
	for _, a := range analyses {
		alike[batchOf(a)]++
	}
	usual := batchOf(slices.MaxFunc(analyses, func(a, b analysis.Analysis) int { return alike[batchOf(a)] - alike[batchOf(b)] }))
	for i, a := range analyses {
		switch {
		case samples[i].Refusal != nil:
			return samples[i].Refusal
		case batchOf(a) != usual:
			return problem.Invalid("cnv_mixed_error", "%s is not of the same kit and type as the other samples.", a.SampleName).With("sample", a.SampleName)
		case a.Kit == nil:
			return errKit
		case names[database.Fold(a.SampleName)]:
			return problem.Invalid("cnv_same_name_error", "Several samples are named %s. Deselect all but one of them.", a.SampleName).With("sample", a.SampleName)
		}
		names[database.Fold(a.SampleName)] = true
	}
	if _, err := s.CheckKit(ctx, usual.site, usual.kit); err != nil {
		return err
	}
	return checkCounts(samples)
}

// Create queues a CNV analysis.
func (s *Service) Create(ctx context.Context, caller identity.Caller, request Request) (*Analysis, error) {
	name, identifiers := cmp.Or(strings.TrimSpace(request.Name), generatedName()), slices.Clone(request.Hashes)
	if length := utf8.RuneCountInString(name); length < 3 || length >= 50 {
		return nil, problem.Invalid("cnv_name_error", "The name must have at least 3 and fewer than 50 characters.")
	}
	for _, id := range request.IDs {
		identifiers = append(identifiers, strconv.FormatInt(id, 10))
	}
	analyses, err := s.Analyses.ByIdentifiers(ctx, caller, identifiers)
	if err != nil {
		return nil, err
	}
	for _, identifier := range identifiers {
		if !slices.ContainsFunc(analyses, func(a analysis.Analysis) bool {
			return a.Hash == identifier || strconv.FormatInt(a.ID, 10) == identifier
		}) {
			return nil, problem.NotFound("analysis")
		}
	}
	if err := s.check(ctx, analyses); err != nil {
		return nil, err
	}
	hash, siteID := database.NewHash(), analyses[0].SiteID
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		k, err := kit.Get(ctx, tx.Conn, siteID, analyses[0].Kit.Slug)
		if err == nil { // the kit's row is locked, so that two requests cannot both pass the quota
			err = tx.Exec(ctx, `UPDATE kits SET name = name WHERE id = ?`, k.ID)
		}
		if err != nil {
			return err
		}
		id, err := tx.Insert(ctx, `INSERT INTO cnv_analyses (hash, site_id, name, kit_id, status, created_by, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			hash, siteID, name, k.ID, Calling, caller.UserID, database.Now())
		for i := 0; i < len(analyses) && err == nil; i++ {
			err = join(ctx, tx, caller, id, &analyses[i])
		}
		if err != nil {
			return err
		}
		return s.Jobs.Add(ctx, tx, jobs.CallCNVs{SiteID: siteID, Hash: hash})
	})
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, caller, hash)
}

func join(ctx context.Context, tx *database.Tx, caller identity.Caller, id int64, a *analysis.Analysis) error {
	if count, err := uses(ctx, tx.Conn, a.ID); err != nil {
		return err
	} else if count >= MaxPerSample {
		return quotaReached(a.SampleName)
	}
	return errors.Join(
		tx.Exec(ctx, `INSERT INTO cnv_samples (cnv_analysis_id, analysis_id) VALUES (?, ?)`, id, a.ID),
		audit.Record(ctx, tx, caller, audit.Event{Kind: "cnv_analysis", ID: id, Action: "created", CaseID: a.CaseID}),
	)
}
