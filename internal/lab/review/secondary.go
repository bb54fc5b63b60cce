package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/platform/identity"
)

// SecondaryFinding is a pathogenic variant in a gene of ACMG's list.
type SecondaryFinding struct {
	Variant Variant        `json:"variant"`
	Gene    string         `json:"gene_symbol"`
	Rule    acmg.Reporting `json:"rule" enum:"any,two_alleles,truncating,named_homozygous,unread"`
	Wording string         `json:"wording" doc:"The list's own words for the rule"`
	Basis   string         `json:"basis" enum:"verdict,computed,clinvar,named" doc:"Who calls the variant pathogenic"`
	// Status is carrier where the rule needs both copies and only one is known to be changed.
	Status   string   `json:"status" enum:"reportable,phase_unknown,genotype_unknown,carrier"`
	Diseases []string `json:"diseases"`

	zygosity ingest.Zygosity
}

// SecondaryFindings is what the list finds in an analysis.
type SecondaryFindings struct {
	Consent  string             `json:"consent" enum:"given,refused,unknown"`
	List     string             `json:"list" doc:"The list's name and version; empty if the analysis was made without one"`
	Findings []SecondaryFinding `json:"findings" doc:"Empty if the case records a refusal"`
}

// Tagged names one of an analysis's annotations.
type Tagged struct {
	AnnotationTag string `json:"annotation_tag,omitempty"`
}

func (s *Service) consent(ctx context.Context, a *analysis.Analysis) (string, error) {
	details, err := person.CaseDetails(ctx, s.DB.Conn, identity.System(a.SiteID), a.CaseID)
	return details.SecondaryConsent, err
}

// SecondaryFindings applies each listed gene's own rule.
func (s *Service) SecondaryFindings(ctx context.Context, a *analysis.Analysis, request Tagged) (*SecondaryFindings, error) {
	annotation, err := s.Analyses.Annotation(ctx, a, request.AnnotationTag)
	if err != nil {
		return nil, err
	}
	release, err := s.Analyses.Release(ctx, a, request.AnnotationTag)
	if err != nil {
		return nil, err
	}
	found := &SecondaryFindings{Findings: []SecondaryFinding{}}
	for _, source := range release.Manifest.Sources[release.Assembly] {
		if source.Kind == "secondary_findings" && annotation.Options.V.RulesVersion > 0 {
			found.List = source.Name + " " + source.Version
		}
	}
	if found.Consent, err = s.consent(ctx, a); err != nil || found.Consent == "refused" {
		return found, err
	}
	err = s.withTable(ctx, a, request.AnnotationTag, func(table *variantstore.Table) (err error) {
		found.Findings, err = secondaryIn(ctx, table, nil)
		return err
	})
	for i := range found.Findings {
		finding := &found.Findings[i]
		gene, _ := release.FindGene(finding.Gene)
		for _, listed := range release.Gene(gene).SecondaryFindings {
			finding.Wording, finding.Diseases = listed.Rule, append(finding.Diseases, listed.Disease)
		}
	}
	return found, err
}

// withheld returns the variants that a refusal of secondary findings keeps out of sight. It spares the genes that the test
// was ordered for, and what a person has already marked. table must hold every variant.
func (s *Service) withheld(ctx context.Context, a *analysis.Analysis, table *variantstore.Table) ([]string, error) {
	if consent, err := s.consent(ctx, a); err != nil || consent != "refused" {
		return nil, err
	}
	findings, err := s.unordered(ctx, a, table)
	var hashes []string
	for _, f := range findings {
		if f.Variant[field.ReportType] == nil {
			hashes = append(hashes, f.Variant[field.Hash].(string))
		}
	}
	return hashes, err
}

// unordered returns the findings, but for carriers, outside the genes that the test was ordered for.
func (s *Service) unordered(ctx context.Context, a *analysis.Analysis, table *variantstore.Table) ([]SecondaryFinding, error) {
	ordered, err := s.orderedGenes(ctx, a)
	if err != nil {
		return nil, err
	}
	findings, err := secondaryIn(ctx, table, []string{
		field.Hash, field.SecondaryGene, field.SecondaryKind, field.Class, field.MyVerdict, field.ReportType, "genotype_type", "clinvar",
	})
	return slices.DeleteFunc(findings, func(f SecondaryFinding) bool { return f.Status == "carrier" || slices.Contains(ordered, f.Gene) }), err
}

// secondaryIn finds the variants that a rule admits and that someone calls pathogenic. The site's verdict overrides the others.
func secondaryIn(ctx context.Context, table *variantstore.Table, fields []string) ([]SecondaryFinding, error) {
	query := variantstore.Query{Fields: fields, Limit: MaxPageSize, Filter: variantstore.Filter{All: []variantstore.Filter{
		knownAs(field.SecondaryKind, acmg.Reportings...),
		{Any: []variantstore.Filter{
			knownAs(field.Class, "P", "LP"), knownAs(field.MyVerdict, "P", "LP"), knownAs("clinvar", "pathogenic", "likely_pathogenic"),
			knownAs(field.SecondaryKind, string(acmg.ReportHomozygous)),
		}},
	}}}
	findings, inGene := []SecondaryFinding{}, map[string]int{}
	for count := 1; query.Offset < count; query.Offset += query.Limit {
		rows, total, err := table.Page(ctx, query)
		if count = total; err != nil {
			return nil, err
		}
		for _, row := range rows {
			finding, err := secondaryOf(Variant(row))
			if err != nil {
				return nil, err
			}
			if finding.Basis != "" {
				findings = append(findings, finding)
				inGene[finding.Gene]++
			}
		}
	}
	for i := range findings {
		switch f := &findings[i]; {
		case f.Rule != acmg.ReportTwo && f.Rule != acmg.ReportHomozygous, f.zygosity == ingest.Homozygous, f.zygosity == ingest.Hemizygous:
			f.Status = "reportable"
		case f.Rule == acmg.ReportTwo && inGene[f.Gene] > 1:
			f.Status = "phase_unknown"
		case f.zygosity == "":
			f.Status = "genotype_unknown"
		default:
			f.Status = "carrier"
		}
	}
	return findings, nil
}

func secondaryOf(variant Variant) (SecondaryFinding, error) {
	var v struct {
		classes
		Gene     string          `json:"secondary_gene"`
		Rule     acmg.Reporting  `json:"secondary_rule"`
		Zygosity ingest.Zygosity `json:"genotype_type"`
	}
	err := variant.Decode(&v)
	f := SecondaryFinding{Variant: variant, Gene: v.Gene, Rule: v.Rule, Diseases: []string{}, zygosity: v.Zygosity}
	switch side, _ := acmg.ClinVarSide(v.ClinVar); {
	case acmg.ParseClass(cmp.Or(v.Verdict, v.Computed)).Side() > 0:
		f.Basis = v.origin()
	case v.Verdict != "":
	case v.Rule == acmg.ReportHomozygous:
		f.Basis = "named"
	case side > 0:
		f.Basis = "clinvar"
	}
	return f, err
}
