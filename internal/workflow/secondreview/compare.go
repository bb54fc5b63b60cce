package secondreview

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Comparison holds only where the two analysts disagree. It is stored.
type Comparison struct {
	Agreements    int            `json:"agreements" doc:"The number of variants on which they agree"`
	Disagreements []Disagreement `json:"disagreements"`
}

// Disagreement is one variant as each analyst has it.
type Disagreement struct {
	Kinds     []string        `json:"kinds" enum:"class,report"`
	First     review.Snapshot `json:"first"`
	Second    review.Snapshot `json:"second"`
	Grounds   [2]string       `json:"grounds" doc:"The evidence and the rationale of the first verdict, and of the second"`
	Secondary bool            `json:"secondary_finding,omitempty"`
}

// Submit ends the blind part, and compares the reviewer's classes and marks with the case's as they are now.
func (s *Service) Submit(ctx context.Context, caller identity.Caller, blind *analysis.Analysis) error {
	reviews, err := s.read(ctx, caller, `x.id = ?`, blind.Blind)
	if err != nil || len(reviews) == 0 {
		return cmp.Or(err, error(review.ErrReviewEnded))
	}
	checklist, err := s.checklist(ctx, blind, &reviews[0])
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(checklist, func(v review.Snapshot) bool { return v.Verdict == "" }); i >= 0 {
		return problem.Conflict("second_review_incomplete_error", "%s has no class of yours yet.", checklist[i].Name()).With("variant", checklist[i].Name())
	}
	open := *blind
	open.Blind = 0
	var hashes []string
	firstWork, err := s.firstWork(ctx, &open)
	err = errors.Join(err, s.DB.Select(ctx, &hashes, `
		SELECT variant_hash FROM second_verdicts WHERE review_id = ? UNION SELECT variant_hash FROM second_marks WHERE review_id = ?`, blind.Blind, blind.Blind))
	if err != nil {
		return err
	}
	comparison, err := s.compare(ctx, &open, blind, append(hashes, firstWork...), reviews[0].Refuses)
	if err != nil {
		return err
	}
	status := "agreed"
	if len(comparison.Disagreements) > 0 {
		status = "compared"
	}
	return s.move(ctx, caller, blind, "open", status, "handed_in", "comparison", database.AsJSON(comparison))
}

func (s *Service) compare(ctx context.Context, open, blind *analysis.Analysis, hashes []string, refuses bool) (*Comparison, error) {
	c := &Comparison{Disagreements: []Disagreement{}}
	if len(hashes) == 0 {
		return c, nil
	}
	first, firstErr := s.Review.Snapshots(ctx, open, hashes)
	second, secondErr := s.Review.Snapshots(ctx, blind, hashes)
	firstVerdicts, firstVerdictErr := s.Review.Verdicts(ctx, open, hashes)
	secondVerdicts, secondVerdictErr := s.Review.Verdicts(ctx, blind, hashes)
	if err := errors.Join(firstErr, secondErr, firstVerdictErr, secondVerdictErr); err != nil {
		return nil, err
	}
	for hash, one := range first {
		two := second[hash]
		d := Disagreement{First: *one, Second: *two, Grounds: [2]string{grounds(firstVerdicts[hash]), grounds(secondVerdicts[hash])}}
		if d.Secondary = review.ShiftOf(two, one).Secondary; refuses && (d.Secondary || two.Verdict == "" && review.ShiftOf(two, two).Secondary) {
			continue
		}
		if classesDiffer(one, two) {
			d.Kinds = append(d.Kinds, "class")
		}
		if one.Marked != two.Marked {
			d.Kinds = append(d.Kinds, "report")
		}
		if len(d.Kinds) == 0 {
			c.Agreements++
		} else {
			c.Disagreements = append(c.Disagreements, d)
		}
	}
	slices.SortFunc(c.Disagreements, func(a, b Disagreement) int { return cmp.Compare(a.First.Name(), b.First.Name()) })
	return c, nil
}

// classesDiffer compares by the guideline's five classes. Where one analyst has neither classified nor marked a variant,
// the computed class stands for theirs, and only pathogenic against not pathogenic counts.
func classesDiffer(one, two *review.Snapshot) bool {
	if judged := func(v *review.Snapshot) bool { return v.Verdict != "" || v.Marked }; !judged(one) || !judged(two) {
		return review.Pathogenic(one.Shown()) != review.Pathogenic(two.Shown())
	}
	return content.GuidelineClass(one.Shown()) != content.GuidelineClass(two.Shown())
}

func grounds(history []review.Verdict) string {
	if len(history) == 0 {
		return ""
	}
	return words.Join("\n", history[0].Condition, strings.Join(history[0].Evidence, ", "), history[0].Rationale)
}
