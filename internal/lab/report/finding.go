package report

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genetics/somatic"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/problem"
)

// addFindings adds the marked variants, the most pathogenic first, and their genes.
func (s *Service) addFindings(ctx context.Context, a *analysis.Analysis, d *Data) error {
	marks, err := s.Review.Marks(ctx, a)
	if err != nil || len(marks) == 0 {
		return err
	} else if len(marks) > review.MaxPageSize {
		return review.ErrTooManyMarks
	}
	byHash, hashes := map[string]review.Mark{}, []string{}
	for _, mark := range marks {
		byHash[mark.VariantHash], hashes = mark, append(hashes, mark.VariantHash)
	}
	variants, err := s.Review.Lookup(ctx, a, d.Analysis.AnnotationTag, hashes)
	if err != nil {
		return err
	}
	isSmall := func(hash string) bool {
		return slices.ContainsFunc(variants, func(v review.Variant) bool { return v[field.Hash] == hash })
	}
	large, err := s.Review.LookupEvents(ctx, a, d.Analysis.AnnotationTag, slices.DeleteFunc(slices.Clone(hashes), isSmall))
	if err == nil {
		err = s.addEvents(ctx, a, d, large, byHash)
	}
	if err != nil {
		return err
	} else if len(variants)+len(large) != len(marks) {
		return problem.Conflict("marked_variant_missing_error", "A marked variant is not in this annotation of the analysis.")
	}
	verdicts, verdictErr := s.Review.Verdicts(ctx, a, hashes)
	forCase, evidenceErr := s.Review.CaseCalculations(ctx, a, d.Analysis.AnnotationTag, hashes)
	evaluations, evaluationErr := s.Review.Evaluations(ctx, a, hashes)
	inTumour, tumourErr := s.Review.CaseOncogenicities(ctx, a, d.Analysis.AnnotationTag, hashes)
	if err := cmp.Or(verdictErr, evidenceErr, evaluationErr, tumourErr); err != nil {
		return err
	}
	lists := map[string]*[]content.Finding{"primary": &d.Variants, "secondary": &d.Secondary, "incidental": &d.Incidental}
	for _, variant := range variants {
		mark := byHash[variant[field.Hash].(string)]
		finding, err := newFinding(variant, mark, verdicts[mark.VariantHash])
		if err != nil {
			return err
		}
		if scored := inTumour[mark.VariantHash]; scored != nil {
			finding.CaseEvidence = &content.CaseEvidence{Codes: scored.Codes, Class: scored.Letters, Differs: scored.Letters != content.GuidelineClass(finding.Pathogenicity)}
		} else if calculation, saved := forCase[mark.VariantHash]; saved && !d.Oncogenicity {
			finding.CaseEvidence = caseEvidenceOf(calculation, finding.Pathogenicity)
		}
		for _, e := range evaluations {
			if e.VariantHash == mark.VariantHash {
				finding.Checks = append(finding.Checks, content.Check{Method: e.Method, Result: e.Evaluation})
			}
		}
		*lists[mark.Type] = append(*lists[mark.Type], finding)
	}
	pairWithEvents(d, large)
	rank := func(f content.Finding) uint { return uint(slices.Index(field.Classes, f.Pathogenicity)) } // no class sorts last
	for _, list := range lists {
		slices.SortStableFunc(*list, func(a, b content.Finding) int { return cmp.Compare(rank(a), rank(b)) })
	}
	return s.addGenes(ctx, a, d)
}

// storedVariant is what a finding takes from a variant's row.
type storedVariant struct {
	Chrom, Ref, Alt, DBSNP, HGVSg, Confidence, Label string
	Pos                                              int
	Depth                                            *int
	Fraction                                         *float64
	ClinVar, Flags                                   []string
	Frequencies                                      []content.Frequency
	AltDepth                                         *int     `json:"alt_depth"`
	Consequence                                      []string `json:"seq_ontology"`
	ChangeType                                       string   `json:"change_type"`
	Zygosity                                         string   `json:"genotype_type"`
	ByFraction                                       string   `json:"zygosity_by_fraction"`
	OtherCopy                                        string   `json:"other_copy"`
	Frequency                                        *float64 `json:"public_freq"`
	ClinVarID                                        string   `json:"clinvar_id"`
	Stars                                            *int     `json:"clinvar_stars"`
	Codes                                            []string `json:"acmg_codes"`
	Oncogenicity                                     string
	OncogenicityCodes                                []string `json:"oncogenicity_codes"`
	Transcripts                                      []struct {
		Transcript, HGVSc, HGVSp, Flags string
		Gene                            string `json:"gene_symbol"`
		Consequence                     string `json:"seq_ontology"`
		Exon                            string `json:"exonic_pos"`
		Intron                          string `json:"intronic_pos"`
		JointHGVSp                      string `json:"joint_hgvsp"`
		JointTerms                      string `json:"joint_seq_ontology"`
		JointWith                       string `json:"joint_with"`
	}
}

var shortGenotypes = map[string]string{"heterozygous": "het", "homozygous": "hom", "hemizygous": "hemi", "heteroplasmic": "heteroplasmic"}

func newFinding(variant review.Variant, mark review.Mark, verdicts []review.Verdict) (content.Finding, error) {
	var v storedVariant
	standing, err := variant.Standing()
	if err := errors.Join(err, variant.Decode(&v)); err != nil {
		return content.Finding{}, err
	}
	f := content.Finding{
		Hash: mark.VariantHash, Pathogenicity: standing.Class, Confirmed: standing.Class == mark.Pathogenicity, ClassOrigin: standing.Origin, Evidence: v.Codes,
		HGVSg: v.HGVSg, Consequence: v.Consequence, Position: content.Position{Chromosome: v.Chrom, Position: v.Pos}, NucleotideChange: v.Ref + ">" + v.Alt,
		ChangeType: v.ChangeType, Genotype: shortGenotypes[v.Zygosity], Confidence: v.Confidence, Depth: v.Depth, AlleleCount: v.AltDepth, Fraction: v.Fraction,
		MaxAlleleFrequency: v.Frequency, Frequencies: v.Frequencies, ClinVar: v.ClinVar, ClinVarStars: v.Stars, ClinVarID: v.ClinVarID, DBSNP: v.DBSNP,
		Flags: v.Flags, OtherCopy: v.OtherCopy, Artefact: v.Label == "artefact",
	}
	if v.Oncogenicity != "" {
		f.Evidence = v.OncogenicityCodes
	}
	if source := variant.Source(); source == somatic.LikelyGermline || source == somatic.PossiblyGermline {
		f.Germline = source
	}
	if v.Zygosity == "heterozygous" || v.Zygosity == "homozygous" {
		f.ByFraction = shortGenotypes[v.ByFraction]
	}
	if standing.Origin == "verdict" && len(verdicts) > 0 {
		f.Evidence, f.Condition = verdicts[0].Evidence, verdicts[0].Condition
	}
	split := func(joined string) []string { return strings.FieldsFunc(joined, func(r rune) bool { return r == '&' }) }
	for i, t := range v.Transcripts {
		if i == 0 || t.Transcript == mark.TranscriptID {
			f.GeneSymbol, f.Transcript, f.HGVSc, f.HGVSp = t.Gene, t.Transcript, t.HGVSc, t.HGVSp
			f.Consequence, f.Flags, f.Position.Exon, f.Position.Intron = split(t.Consequence), split(t.Flags), t.Exon, t.Intron
			join(&f, split(t.JointWith), t.JointHGVSp, split(t.JointTerms))
		}
	}
	return f, nil
}

// join puts the joint protein change in place of the variant's own where the changes are known to be on one chromosome.
func join(f *content.Finding, with []string, protein string, terms []string) {
	if f.Joint = nil; len(with) == 0 {
		return
	}
	f.Joint = &content.Joint{With: with, Phased: slices.Contains(f.Flags, annotate.FlagPhasedInCodon), HGVSp: protein, Alone: f.HGVSp}
	if !f.Joint.Phased {
		return
	}
	if f.HGVSp = cmp.Or(protein, "p.?"); len(terms) > 0 {
		splicing := slices.DeleteFunc(f.Consequence, func(term string) bool { return !strings.HasPrefix(term, "splice_") || slices.Contains(terms, term) })
		f.Consequence = slices.Concat(terms, splicing)
	}
}

func caseEvidenceOf(calculation review.CaseCalculation, reported string) *content.CaseEvidence {
	evidence := &content.CaseEvidence{Class: calculation.Class, Differs: content.GuidelineClass(calculation.Class) != content.GuidelineClass(reported)}
	for _, counted := range calculation.Counted {
		evidence.Codes = append(evidence.Codes, counted.Notation)
	}
	return evidence
}
