package demo

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/variantry/variantry/internal/engine/synthetic"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
)

func (t tour) reported(ctx context.Context) error {
	const gene = 27
	made, err := t.analyse(ctx, "Invented solved case", upload.GermlineVCF, files{"small.vcf.gz": t.smallVariants(14, gene)},
		t.person("INVENTED-REPORTED", "Invented person 7", "male", 28, gene, "Invented case. Solved by a frameshift in DEMO27. Its report is frozen: open it under Report."))
	if err != nil {
		return err
	}
	_, err = t.issue(ctx, made[0], "P", "An invented verdict: a known frameshift in the gene that fits the signs.", "diagnosed")
	return err
}

// reclassified leaves a task, because a verdict changes after the report.
func (t tour) reclassified(ctx context.Context) error {
	const gene = 98 // in which this seed gives a private missense change
	write := func(out io.Writer, name string) error {
		return t.world.WriteSample(out, synthetic.Sample{Name: name, Seed: 15, PrivatePerGene: 0.3})
	}
	made, err := t.analyse(ctx, "Invented reopened case", upload.GermlineVCF, files{"small.vcf.gz": write},
		t.person("INVENTED-RECLASSIFIED", "Invented person 8", "female", 12, gene,
			"Invented case. A change in DEMO98 was reported as uncertain, and the site has since found it likely pathogenic. Follow its task to an amendment."))
	if err != nil {
		return err
	}
	variant, err := t.issue(ctx, made[0], "VUS", "An invented verdict: rare and in the gene that fits the signs, with no other evidence.", "undiagnosed")
	if err != nil {
		return err
	}
	_, err = t.Review.SetVerdict(ctx, t.caller, made[0], review.NewVerdict{
		Subject: variant, Pathogenicity: "LP", Rationale: "An invented verdict: an assay has since shown a loss of function.",
	})
	return err
}

// issue classifies a case's best-ranked variant, freezes a report of it, and closes the case.
func (t tour) issue(ctx context.Context, a *analysis.Analysis, class, rationale, outcome string) (best review.Subject, err error) {
	page, err := t.Review.Page(ctx, a, review.PageRequest{Ordering: []string{"rank"}, Fields: []string{"variant_hash"}, Page: 1, PageSize: 1})
	if err != nil {
		return best, err
	}
	best.VariantHash = fmt.Sprint(page.Results[0]["variant_hash"])
	_, verdictErr := t.Review.SetVerdict(ctx, t.caller, a, review.NewVerdict{Subject: best, Pathogenicity: class, Rationale: rationale})
	_, markErr := t.Review.SetMark(ctx, t.caller, a, review.NewMark{Subject: best, ReportCheckbox: true})
	draft, err := t.Reports.Draft(ctx, t.caller, a, report.Request{})
	if err = errors.Join(verdictErr, markErr, err); err != nil {
		return best, err
	}
	if _, err = t.Reports.Freeze(ctx, t.caller, draft, ""); err == nil {
		_, err = t.Analyses.Resolve(ctx, t.caller, analysis.Resolution{Inspected: analysis.Inspected{SMAHash: a.Hash}, ComingTo: outcome})
	}
	return best, err
}
