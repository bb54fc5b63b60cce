package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/lab/review"
)

// resisters names, by key, the alterations that overrule a therapy of the reported ones. A secondary finding that may not
// be printed gets no name.
func (s *Service) resisters(ctx context.Context, a *analysis.Analysis, d *Data, reported []review.Weighed) (map[string]string, error) {
	var hashes []string
	for _, found := range reported {
		for _, therapy := range found.Therapies {
			for _, claim := range therapy.OverruledBy {
				for _, key := range claim.Profile() {
					hashes = append(hashes, review.HashOfKey(key))
				}
			}
		}
	}
	if hashes == nil {
		return nil, nil
	}
	evidence, err := s.Review.TumourEvidence(ctx, a, review.Subjects{AnnotationTag: d.Analysis.AnnotationTag, Identifiers: hashes})
	if err != nil {
		return nil, err
	}
	w, printed, names := words.In(d.Lang), d.TierSlots(), map[string]string{}
	for _, found := range evidence.Alterations {
		if name := found.Symbol() + " " + changeOf(w, &found); printed[found.Hash] != nil {
			names[found.Key] = name
		} else if d.WithheldEvents == 0 && !slices.ContainsFunc(d.Secondary, func(f content.Finding) bool { return f.Hash == found.Hash }) {
			names[found.Key] = w.Say("overruled.unreported", "alteration", name)
		}
	}
	return names, nil
}

// causeOf words the alterations behind some claims of resistance. A combination is left out if a part of it is enough.
func causeOf(w words.Words, claims []oncology.Claim, names map[string]string) string {
	var causes []string
	for _, claim := range claims {
		keys := claim.Profile()
		if slices.ContainsFunc(claims, func(other oncology.Claim) bool {
			part := other.Profile()
			return len(part) < len(keys) && !slices.ContainsFunc(part, func(key string) bool { return !slices.Contains(keys, key) })
		}) {
			continue
		}
		var together []string
		for _, key := range keys {
			together = append(together, cmp.Or(names[key], w.Say("overruled.unnamed")))
		}
		slices.Sort(together)
		causes = append(causes, strings.Join(together, " + "))
	}
	slices.Sort(causes)
	return strings.Join(slices.Compact(causes), ", ")
}
