package revalidation

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/version"
)

var errFailed = problem.New(http.StatusInternalServerError, "reanalysis_failed_error", "This failed on the server, and the case is as it was. The server's log has the cause.")

// Rerun annotates a known case's calls anew under a tag of its own, even if nothing seems to have changed, and then removes that.
func (s *Service) Rerun(ctx context.Context, job *river.Job[jobs.Revalidate]) error {
	const which = ` WHERE revalidation_id = ? AND analysis_id = ? AND outcome IS NULL`
	id, tag := job.Args.RevalidationID, fmt.Sprint("revalidation-", job.Args.RevalidationID)
	var found []Rerun
	if err := s.DB.Select(ctx, &found, selectReruns+which, id, job.Args.AnalysisID); err != nil || len(found) == 0 {
		return err
	}
	known := &found[0]
	a, err := s.Analyses.Get(ctx, identity.System(known.SiteID), known.Hash)
	if err != nil {
		return err
	}
	outcome := &Outcome{Software: "Variantry " + version.Number(), FromReads: a.Type().FromReads(), Sources: []string{}, Findings: []Finding{}, Unexpected: []review.Shift{}}
	end := func(ctx context.Context, failure *problem.Problem) error {
		outcome.Failure = failure
		return s.DB.InTx(ctx, func(tx *database.Tx) error {
			files, err := analysis.DropAnnotation(ctx, tx, a, tag)
			return errors.Join(err, s.Doom(ctx, tx, files), tx.Exec(ctx, `UPDATE revalidation_cases SET outcome = ?`+which, database.AsJSON(outcome), id, a.ID))
		})
	}
	return jobs.Attempt(ctx, job.JobRow, s.Logger, errFailed, func() error {
		if err := s.rerun(ctx, known, a, tag, outcome); err != nil {
			return err
		}
		return end(ctx, nil)
	}, end)
}

func (s *Service) rerun(ctx context.Context, known *Rerun, a *analysis.Analysis, tag string, o *Outcome) error {
	before, err := s.Analyses.At(ctx, a, known.Tag)
	if err != nil {
		return err
	}
	release, err := s.Analyses.Sites.Release(ctx, a.SiteID, a.Assembly, a.Synthetic)
	if err != nil {
		return err
	}
	plan, err := s.Analyses.Planner(analysis.Recipe{Release: release.ID}).Plan(ctx, before)
	if err != nil {
		return err
	}
	plan.GeneSet, o.Baseline, o.Release, o.Rules = before.OrderedSet(), before.AnnotationName, plan.Release.ID, plan.Options.RulesName()
	for _, source := range site.SourcesOf(plan.Release, a.Assembly) {
		if name := source.Name + " " + source.Version; !slices.Contains(o.Sources, name) {
			o.Sources = append(o.Sources, name)
		}
	}
	err = s.DB.Get(ctx, &o.Superseded, `
		SELECT EXISTS (SELECT 1 FROM known_cases x JOIN report_versions v ON v.id = x.version_id WHERE x.analysis_id = ? AND v.superseded_by IS NOT NULL)`, a.ID)
	if err != nil {
		return err
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		_, err := analysis.DropAnnotation(ctx, tx, a, tag) // an earlier attempt's, whose files are written over
		return errors.Join(err, plan.Add(ctx, tx, a, tag))
	})
	if err != nil {
		return err
	}
	after, err := s.Intake.Again(ctx, a, tag)
	if err != nil {
		return err
	}
	var hashes []string
	for _, e := range known.Expected.V {
		hashes = append(hashes, e.Hash)
	}
	earlier, later, err := s.Review.Lenses(ctx, before, after)
	if err != nil {
		return err
	}
	was, err := earlier.Snapshots(ctx, hashes)
	if err != nil {
		return err
	}
	is, err := later.Counterparts(ctx, was)
	if err != nil {
		return err
	}
	for _, e := range known.Expected.V {
		o.Findings = append(o.Findings, compare(e, is[e.Hash]))
	}
	shifts, err := review.Compare(ctx, earlier, later)
	for _, c := range shifts {
		if c.Raises() && (c.Before == nil || !slices.Contains(hashes, c.Before.Hash)) {
			o.Unexpected = append(o.Unexpected, c)
		}
	}
	return err
}

func compare(e Expected, found *review.Snapshot) Finding {
	if found == nil {
		return Finding{e, nil, []string{"missing"}}
	}
	f := Finding{e, found, []string{}}
	note := func(what string, differs bool) {
		if differs {
			f.Differences = append(f.Differences, what)
		}
	}
	note("genotype", found.Genotype != e.Genotype)
	note("filter", found.Failed != e.Failed)
	kinds := review.ShiftOf(&e.Snapshot, found).Kinds
	note("name", slices.Contains(kinds, review.OtherName))
	note("computed", content.GuidelineClass(found.Class) != content.GuidelineClass(e.Class))
	note("class", content.GuidelineClass(found.Shown()) != content.GuidelineClass(e.Reported))
	note("tier", slices.Contains(kinds, review.OtherTier))
	return f
}
