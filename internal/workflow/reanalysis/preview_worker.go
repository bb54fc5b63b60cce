package reanalysis

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/outage"
	"github.com/variantry/variantry/internal/platform/problem"
)

// previewStep is how long a preview's job runs before it lets other jobs go first.
const previewStep = 10 * time.Second

// sights keeps, between the steps of the last preview, what its release makes of the alleles that it has seen.
type sights struct {
	mutex     sync.Mutex
	previewID int64
	planner   *analysis.Planner
	byOptions map[string]*review.Foresight
}

func (s *Service) preview(ctx context.Context, job *river.Job[jobs.Preview]) error {
	found, err := s.previews(ctx, `p.id = ? AND p.status = 'running'`, job.Args.PreviewID)
	if err != nil || len(found) == 0 {
		return err
	}
	p, kept, more := &found[0], &s.sights, false
	kept.mutex.Lock()
	defer kept.mutex.Unlock()
	if kept.previewID != p.ID {
		kept.previewID, kept.planner, kept.byOptions = p.ID, s.Analyses.Planner(analysis.Recipe{Release: p.Release}), map[string]*review.Foresight{}
	}
	err = jobs.Attempt(ctx, job.JobRow, s.Logger, errFailed, func() (err error) {
		more, err = s.step(ctx, p)
		return err
	}, func(ctx context.Context, reason *problem.Problem) error {
		return s.DB.Exec(ctx, `UPDATE release_previews SET status = 'failed', failure = ? WHERE id = ?`, database.AsJSON(reason), p.ID)
	})
	if more && err == nil {
		return river.JobSnooze(0)
	}
	kept.previewID, kept.planner, kept.byOptions = 0, nil, nil
	return err
}

// step looks at cases for a while, and reports whether some are left.
func (s *Service) step(ctx context.Context, p *Preview) (bool, error) {
	const batch = 25
	release, err := s.Analyses.Sites.Catalog.Used(p.Release)
	if err != nil {
		return false, err
	}
	lab := identity.System(p.SiteID)
	lab.SubSites, err = site.SubSites(ctx, s.DB.Conn, p.SiteID)
	if err != nil {
		return false, err
	}
	for until := time.Now().Add(previewStep); time.Now().Before(until); {
		var hashes []string
		err := s.DB.Select(ctx, &hashes, `SELECT a.hash`+fromPreviewed+` AND a.id > ? ORDER BY a.id LIMIT ?`, lab.Sites(), release.Assemblies(), release.Synthetic, p.Reached, batch)
		if err != nil {
			return false, err
		} else if len(hashes) == 0 {
			return false, s.DB.Exec(ctx, `UPDATE release_previews SET status = 'done', total = done WHERE id = ?`, p.ID)
		}
		analyses, err := s.Analyses.ByIdentifiers(ctx, lab, hashes)
		if err != nil {
			return false, err
		}
		var items []Item
		for i := 0; i < len(analyses) && (i == 0 || time.Now().Before(until)); i++ {
			item, err := s.foresee(ctx, &analyses[i])
			if err != nil && (ctx.Err() != nil || outage.Of(err) != nil) {
				return false, err
			} else if err != nil { // one damaged case must neither stop the others nor pass for unaffected
				s.Logger.Error("previewing a case failed", "analysis", analyses[i].ID, "error", err)
				item.Failure = errFailed
			}
			items = append(items, item)
		}
		if current, err := s.advance(ctx, p, items); err != nil || !current {
			return false, err
		}
	}
	return true, nil
}

// advance stores some items. It reports false if the preview was replaced, or another process has stored them.
func (s *Service) advance(ctx context.Context, p *Preview, items []Item) (current bool, err error) {
	if len(items) == 0 {
		return true, nil
	}
	from := p.Reached
	p.Reached = items[len(items)-1].AnalysisID
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		current, err = tx.Change(ctx, `UPDATE release_previews SET reached = ?, done = done + ? WHERE id = ? AND reached = ?`, p.Reached, len(items), p.ID, from)
		for _, item := range items {
			var there bool // it may have been erased meanwhile
			if err == nil && current && (len(item.Changes) > 0 || item.Failure != nil) {
				err = tx.Get(ctx, &there, `SELECT EXISTS (SELECT 1 FROM analyses WHERE id = ?)`, item.AnalysisID)
			}
			if there {
				var failure any
				if item.Failure != nil {
					failure = database.AsJSON(item.Failure)
				}
				err = tx.Exec(ctx, `INSERT INTO preview_items (changes, change_count, plain_count, preview_id, analysis_id, version_id, failure) VALUES (?, ?, ?, ?, ?, ?, ?)`,
					append(stored(item.Changes), p.ID, item.AnalysisID, item.VersionID, failure)...)
			}
		}
		return err
	})
	return current, err
}

// foresee compares the release with the annotation behind the case's report or, without one, with its current one.
func (s *Service) foresee(ctx context.Context, a *analysis.Analysis) (item Item, err error) {
	item.AnalysisID = a.ID
	issued, err := s.Reports.InForce(ctx, a)
	if err != nil {
		return item, err
	}
	basis := *a
	if item.VersionID = issued.VersionID(); issued != nil {
		basis.AnnotationTag = issued.Tag
	}
	plan, err := s.sights.planner.Plan(ctx, &basis)
	if err != nil || !slices.ContainsFunc(plan.Differs, func(what string) bool { return what != "geneset" }) {
		return item, err
	}
	sight, err := s.foresight(a, plan)
	if err != nil {
		return item, err
	}
	changes, err := s.Review.Foresee(ctx, &basis, sight, issued.Hashes())
	if err != nil {
		return item, err
	}
	if len(changes) == 0 {
		return item, nil
	}
	settled, err := s.settled(ctx, a)
	item.Changes = slices.DeleteFunc(changes, func(c review.Shift) bool {
		withinVUS := slices.Equal(c.Kinds, []string{review.OtherClass}) && content.GuidelineClass(c.Before.Class) == content.GuidelineClass(c.After.Class)
		return withinVUS || settled[stance(c.After)]
	})
	noteReported(item.Changes, issued)
	return item, err
}

func (s *Service) foresight(a *analysis.Analysis, plan analysis.Plan) (*review.Foresight, error) {
	plan.Options.Thresholds = ingest.Thresholds{}
	key := string(a.Assembly) + plan.Options.Digest()
	if sight := s.sights.byOptions[key]; sight != nil {
		return sight, nil
	}
	release, err := s.Analyses.Sites.Catalog.Open(plan.Release, a.Assembly)
	if err != nil {
		return nil, err
	}
	sight, err := review.NewForesight(release, plan.Options)
	if err == nil {
		s.sights.byOptions[key] = sight
	}
	return sight, err
}

// stance is what a person weighs of a changed variant.
func stance(v *review.Snapshot) string {
	if v == nil {
		return ""
	}
	return fmt.Sprint(v.Hash, v.Name(), v.Transcript, v.HGVSp, content.GuidelineClass(v.Class), v.ClinVar)
}

// settled returns the stances that a person has found to need no amendment in a case, so that the next release does not bring them up again.
func (s *Service) settled(ctx context.Context, a *analysis.Analysis) (map[string]bool, error) {
	var closed []database.JSON[[]review.Shift]
	err := s.DB.Select(ctx, &closed, `SELECT changes FROM review_tasks WHERE analysis_id = ? AND cause = ? AND status = 'closed'`, a.ID, byRelease)
	stances := map[string]bool{}
	for _, changes := range closed {
		for _, c := range changes.V {
			stances[stance(c.After)] = c.After != nil
		}
	}
	return stances, err
}
