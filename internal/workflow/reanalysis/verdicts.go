package reanalysis

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

// followVerdicts opens a task for each signed report that prints another class than a variant now has, and for each watched
// case that has a variant which the site newly calls pathogenic. It withdraws the tasks that no longer have a cause.
func (s *Service) followVerdicts(ctx context.Context, job *river.Job[jobs.FollowVerdicts]) error {
	first, last := job.Args.First, job.Args.Last
	const judged = `
		SELECT j.variant_hash AS hash, j.pathogenicity FROM verdicts j WHERE j.id BETWEEN ? AND ?
		UNION SELECT t.twin, j.pathogenicity FROM verdicts j JOIN variant_twins t ON t.hash = j.variant_hash WHERE j.id BETWEEN ? AND ?`
	var all, grave []string
	err := errors.Join(
		s.DB.Select(ctx, &all, `SELECT DISTINCT hash FROM (`+judged+`) j`, first, last, first, last),
		s.DB.Select(ctx, &grave, `SELECT DISTINCT hash FROM (`+judged+`) j WHERE pathogenicity IN ('P', 'LP')`, first, last, first, last))
	if err != nil || len(all) == 0 {
		return err
	}
	var watched []struct {
		ID, Site int64
		Hash     string
	}
	err = s.DB.Select(ctx, &watched, `SELECT a.id, a.site_id AS site, a.hash FROM analyses a JOIN cases c ON c.id = a.case_id WHERE`+isWatched)
	if err != nil || len(watched) == 0 {
		return err
	}
	var pairs []struct {
		ID   int64
		Hash string
	}
	err = s.DB.Select(ctx, &pairs, `
		SELECT a.id, m.variant_hash AS hash FROM report_marks m JOIN analyses a ON a.case_id = m.case_id WHERE m.variant_hash IN (?)
		UNION SELECT analysis_id, subject FROM review_tasks WHERE status = 'open' AND subject IN (?)`, all, all)
	if err != nil {
		return err
	}
	concerned := map[int64][]string{}
	for _, pair := range pairs {
		concerned[pair.ID] = append(concerned[pair.ID], pair.Hash)
	}
	mayCarry, err := s.Occurrences.MayCarry(ctx, grave)
	if err != nil {
		return err
	}
	for _, w := range watched {
		if hashes := slices.Concat(concerned[w.ID], mayCarry(w.ID)); len(hashes) > 0 && ctx.Err() == nil {
			if failure := s.follow(ctx, w.Site, w.Hash, hashes, first); problem.CodeOf(failure) != "not_found" {
				err = errors.Join(err, failure)
			}
		}
	}
	if wait := jobs.AwaitOutage(job.JobRow, s.Logger, err); wait != nil {
		return wait
	}
	return cmp.Or(err, ctx.Err())
}

// follow weighs the verdicts from an id on, on some variants that a case may have.
func (s *Service) follow(ctx context.Context, siteID int64, hash string, hashes []string, first int64) error {
	lab := identity.System(siteID)
	a, err := s.Analyses.Get(ctx, lab, hash)
	if err != nil {
		return err
	}
	histories, err := s.Review.Verdicts(ctx, a, hashes)
	if err != nil {
		return err
	}
	maps.DeleteFunc(histories, func(_ string, history []review.Verdict) bool { return history[0].ID < first }) // they hold elsewhere
	found, err := s.Review.Snapshots(ctx, a, slices.Collect(maps.Keys(histories)))
	if err != nil || len(found) == 0 {
		return err
	}
	issued, err := s.Reports.InForce(ctx, a)
	if err != nil {
		return err
	}
	var refuses bool
	err = s.DB.Get(ctx, &refuses, `SELECT secondary_consent = 'refused' FROM cases WHERE id = ?`, a.CaseID)
	if err != nil {
		return err
	}
	for hash, now := range found {
		before := *now
		if before.Verdict = ""; histories[hash][len(histories[hash])-1].ID < first {
			before.Verdict = histories[hash][slices.IndexFunc(histories[hash], func(v review.Verdict) bool { return v.ID < first })].Pathogenicity
		}
		changes := []review.Shift{review.ShiftOf(&before, now)}
		changes[0].Kinds = []string{review.OtherVerdict}
		noteReported(changes, issued)
		switch c := changes[0]; {
		case c.Reported != "" && content.GuidelineClass(c.Reported) != content.GuidelineClass(now.Shown()),
			c.Reported == "" && review.Pathogenic(now.Verdict) && !review.Pathogenic(before.Verdict) && !now.OffSet && (!refuses || !c.Secondary):
			_, err = s.open(ctx, lab, a, byVerdict, hash, issued.VersionID(), changes)
		case c.Reported != "" || !review.Pathogenic(now.Verdict):
			err = s.withdraw(ctx, a, hash)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) withdraw(ctx context.Context, a *analysis.Analysis, hash string) error {
	var ids []int64
	if err := s.DB.Select(ctx, &ids, `SELECT id FROM review_tasks WHERE analysis_id = ? AND subject = ? AND status = 'open'`, a.ID, hash); err != nil || len(ids) == 0 {
		return err
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		_, err := endTask(ctx, tx, identity.System(a.SiteID), a.CaseID, ids[0], "withdrawn", "")
		return err
	})
}
