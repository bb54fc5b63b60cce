package reanalysis

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"golang.org/x/sync/errgroup"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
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
	// planning guards the rest within a step.
	planning  sync.Mutex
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
	const batch = 50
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
		items, err := s.foreseeSome(ctx, analyses, until)
		if err != nil {
			return false, err
		}
		if current, err := s.advance(ctx, p, items); err != nil || !current {
			return false, err
		}
	}
	return true, nil
}

// foreseeSome looks at the first of some cases, and at as many more as it can start in time.
func (s *Service) foreseeSome(ctx context.Context, analyses []analysis.Analysis, until time.Time) ([]Item, error) {
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	items, started := make([]Item, len(analyses)), 0
	for ; started < len(analyses) && (started == 0 || time.Now().Before(until)); started++ {
		a, item := &analyses[started], &items[started]
		item.AnalysisID = a.ID
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%v\n%s", cause, debug.Stack())
				}
				if err != nil && ctx.Err() == nil && outage.Of(err) == nil { // one damaged case must neither stop the others nor pass for unaffected
					s.Logger.Error("previewing a case failed", "analysis", a.ID, "error", err)
					item.Failure, err = errFailed, nil
				}
			}()
			item.VersionID, item.Changes, err = s.foresee(ctx, a)
			return err
		})
	}
	return items[:started], group.Wait()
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
func (s *Service) foresee(ctx context.Context, a *analysis.Analysis) (versionID *int64, changes []review.Shift, err error) {
	issued, err := s.Reports.InForce(ctx, a)
	if err != nil {
		return nil, nil, err
	}
	basis := *a
	if issued != nil {
		basis.AnnotationTag = issued.Tag
	}
	sight, err := s.foresight(ctx, &basis)
	if err != nil || sight == nil {
		return nil, nil, err
	}
	findings, err := s.findings(ctx, a, issued)
	if err != nil {
		return nil, nil, err
	}
	if changes, err = s.Review.Foresee(ctx, &basis, sight, findings); err != nil || len(changes) == 0 {
		return nil, nil, err
	}
	settled, err := s.stances(ctx, a, "closed")
	changes = slices.DeleteFunc(changes, func(c review.Shift) bool { return withinVUS(c) || settled[stance(c.After)] })
	noteReported(changes, issued)
	return issued.VersionID(), changes, err
}

// findings returns the hashes of what a report has or, if that is nil, of what is marked.
func (s *Service) findings(ctx context.Context, a *analysis.Analysis, issued *report.Issued) (hashes []string, err error) {
	if issued != nil {
		return issued.Hashes(), nil
	}
	marks, err := s.Review.Marks(ctx, a)
	for _, mark := range marks {
		hashes = append(hashes, mark.VariantHash)
	}
	return hashes, err
}

// foresight returns nil for an annotation that is already what the release would make.
func (s *Service) foresight(ctx context.Context, a *analysis.Analysis) (*review.Foresight, error) {
	kept := &s.sights
	kept.planning.Lock()
	defer kept.planning.Unlock()
	plan, err := kept.planner.Plan(ctx, a)
	if err != nil || !slices.ContainsFunc(plan.Differs, func(what string) bool { return what != "geneset" }) {
		return nil, err
	}
	plan.Options.Thresholds = ingest.Thresholds{}
	key := string(a.Assembly) + plan.Options.Digest()
	if sight := kept.byOptions[key]; sight != nil {
		return sight, nil
	}
	release, err := s.Analyses.Sites.Catalog.Open(plan.Release, a.Assembly)
	if err != nil {
		return nil, err
	}
	sight, err := review.NewForesight(release, plan.Options)
	if err == nil {
		kept.byOptions[key] = sight
	}
	return sight, err
}
