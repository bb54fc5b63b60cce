// Package revalidation reruns a site's known cases, and records where the results agree with those that are expected.
package revalidation

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/workflow/intake"
)

// Service keeps known cases and reruns them.
type Service struct {
	DB       *database.DB
	Jobs     *jobs.Queue
	Analyses *analysis.Service
	Review   *review.Service
	Reports  *report.Service
	Intake   *intake.Worker
	Logger   *slog.Logger
	// Doom has files removed if the transaction commits.
	Doom func(context.Context, *database.Tx, []string) error
}

// Expected is a finding that a rerun must give again.
type Expected struct {
	review.Snapshot
	Reported string `json:"reported_as" doc:"The class that was reported or confirmed, or none"`
}

// KnownCase is an analysis with its expected findings. A negative case has none.
type KnownCase struct {
	analysis.Brief `json:"analysis"`
	VersionNumber  *int          `json:"report_version" db:"number" doc:"The report whose findings are expected; null if they are the case's marks"`
	Superseded     bool          `json:"report_superseded" doc:"That report has been amended since"`
	Expected       []Expected    `json:"expected" db:"-"`
	CreatedBy      string        `json:"created_by" db:"created_by"`
	Created        database.Time `json:"creation_timestamp" db:"created_at"`

	Stored database.JSON[[]Expected] `json:"-" db:"expected"`
}

// MaxKnown is the most known cases that a site keeps.
const MaxKnown = 500

// KnownCases returns those of the caller's sites.
func (s *Service) KnownCases(ctx context.Context, caller identity.Caller) ([]KnownCase, error) {
	known := []KnownCase{}
	err := s.DB.Select(ctx, &known, `
		SELECT v.number, v.superseded_by IS NOT NULL AS superseded, x.expected, x.created_at, u.username AS created_by,`+analysis.SelectBrief+` FROM known_cases x`+analysis.JoinBrief+`
		JOIN users u ON u.id = x.created_by LEFT JOIN report_versions v ON v.id = x.version_id
		WHERE a.site_id IN (?) AND`+analysis.NotBlind+` ORDER BY a.id`, caller.Sites(), caller.UserID)
	for i := range known {
		known[i].Expected = known[i].Stored.V
	}
	return known, err
}

// Keep makes a case a known one, or renews what is expected of it: the findings of its report in force or, without one, its marks.
func (s *Service) Keep(ctx context.Context, caller identity.Caller, a *analysis.Analysis) error {
	if a.Blind != 0 {
		return analysis.ErrBlind
	}
	issued, err := s.Reports.InForce(ctx, a)
	if err != nil {
		return err
	}
	classes := map[string]string{}
	if issued != nil {
		classes = issued.Classes
		a, err = s.Analyses.At(ctx, a, issued.Tag)
		if err != nil {
			return err
		}
	} else {
		marks, err := s.Review.Marks(ctx, a)
		if err != nil {
			return err
		}
		for _, mark := range marks {
			classes[mark.VariantHash] = cmp.Or(mark.Pathogenicity, "none")
		}
		if len(marks) == 0 {
			return problem.Conflict("known_case_empty_error", "A known case needs an issued report, or marked variants.")
		}
	}
	found, err := s.Review.Snapshots(ctx, a, slices.Collect(maps.Keys(classes)))
	if err != nil {
		return err
	}
	expected := []Expected{}
	for hash, class := range classes {
		if found[hash] == nil {
			return problem.Conflict("marked_variant_missing_error", "A marked variant is not in this annotation of the analysis.")
		}
		expected = append(expected, Expected{*found[hash], class})
	}
	slices.SortFunc(expected, func(a, b Expected) int { return cmp.Compare(a.Name(), b.Name()) })
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		var others int
		err := errors.Join(tx.Exec(ctx, `DELETE FROM known_cases WHERE analysis_id = ?`, a.ID),
			tx.Get(ctx, &others, `SELECT count(*) FROM known_cases x JOIN analyses a ON a.id = x.analysis_id WHERE a.site_id = ?`, a.SiteID))
		if err != nil {
			return err
		} else if others >= MaxKnown {
			return problem.Conflict("known_cases_limit_error", "A site keeps at most %d known cases.", MaxKnown).With("limit", MaxKnown)
		}
		return errors.Join(
			tx.Exec(ctx, `INSERT INTO known_cases (analysis_id, tag, version_id, expected, created_by, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
				a.ID, a.AnnotationTag, issued.VersionID(), database.AsJSON(expected), caller.UserID, database.Now()),
			audit.Record(ctx, tx, caller, audit.Event{Kind: "known_case", ID: a.ID, Action: "created", CaseID: a.CaseID}))
	})
}

// Drop takes a case off the list. Earlier revalidations keep it.
func (s *Service) Drop(ctx context.Context, caller identity.Caller, a *analysis.Analysis) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if known, err := tx.Change(ctx, `DELETE FROM known_cases WHERE analysis_id = ?`, a.ID); err != nil || !known {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "known_case", ID: a.ID, Action: "removed", CaseID: a.CaseID})
	})
}
