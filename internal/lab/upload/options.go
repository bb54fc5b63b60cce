package upload

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genetics/consequence"
	"github.com/variantry/variantry/internal/genetics/gene"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Type is a type of analysis.
type Type string

// The types.
const (
	Germline     Type = "germline"
	Somatic      Type = "somatic"
	GermlineVCF  Type = "germline_vcf"
	SomaticVCF   Type = "somatic_vcf"
	GermlineGVCF Type = "germline_gvcf"
	SomaticGVCF  Type = "somatic_gvcf"
)

// Types lists every type.
var Types = []Type{Germline, Somatic, GermlineVCF, SomaticVCF, GermlineGVCF, SomaticGVCF}

// IsSomatic reports whether the samples are tumours.
func (t Type) IsSomatic() bool { return strings.HasPrefix(string(t), string(Somatic)) }

// FromReads reports whether the analysis starts from FASTQ files.
func (t Type) FromReads() bool { return t == Germline || t == Somatic }

// NeedsGVCF reports whether every sample must have a gVCF.
func (t Type) NeedsGVCF() bool { return t == GermlineGVCF || t == SomaticGVCF }

// IsBeta reports whether the type has yet to be tried on a wide range of real files.
func (t Type) IsBeta() bool { return t == Somatic || t == SomaticGVCF }

// Warnings returns what to know before an upload of the type.
func (t Type) Warnings() []problem.Problem {
	warnings := []problem.Problem{}
	if t.IsBeta() {
		warnings = append(warnings, *problem.Invalid("beta_analysis", "This type of analysis is in beta. Check its results with particular care."))
	}
	return warnings
}

// TakesReads reports whether the pipeline has all its tools.
func (s *Service) TakesReads() bool { return s.MissingTools == nil || s.MissingTools() == nil }

// warnings adds what to install to a type's own, if it is of reads and the pipeline lacks a tool.
func (s *Service) warnings(t Type) []problem.Problem {
	if t.FromReads() && s.MissingTools != nil {
		if missing := s.MissingTools(); missing != nil {
			return append(t.Warnings(), *missing)
		}
	}
	return t.Warnings()
}

// Engine is the only analysis engine that is supported.
const Engine = "variantry"

// OpeningFilter holds the parameters of the filter with which an analysis opens. One that is left out hides nothing.
type OpeningFilter struct {
	MaxFrequency *float64 `json:"max_allele_frequency,omitempty" doc:"In the population, from 0 to 1"`
	MaxLOEUF     *float64 `json:"loeuf_threshold,omitempty"`
	DiseaseGenes bool     `json:"gene_disease_cooccurrence,omitempty" doc:"Only genes with a known disease"`
	MinStars     *int     `json:"clinvar_min_star,omitempty"`
	Validities   []string `json:"clingen_classifications,omitempty" maxItems:"100"`
	Classes      []string `json:"acmg_classes,omitempty" maxItems:"100"`
	Consequences []string `json:"consequences,omitempty" maxItems:"100"`
}

var choices = map[string][]string{
	"clingen_classifications": gene.Validities, "acmg_classes": field.Classes[:len(field.Classes)-1], "consequences": consequence.AllTerms.Names(),
}

func (f OpeningFilter) check() error {
	among := func(name string, values []string) error { return site.CheckChoices(name, choices[name], values...) }
	return cmp.Or(
		site.CheckRange("max_allele_frequency", f.MaxFrequency), site.CheckRange("loeuf_threshold", f.MaxLOEUF), site.CheckRange("clinvar_min_star", f.MinStars),
		among("clingen_classifications", f.Validities), among("acmg_classes", f.Classes), among("consequences", f.Consequences),
	)
}

// Parameters are all that an upload's analyses are made with. An analysis from before they were kept has zeros.
type Parameters struct {
	site.Calling
	OpeningFilter
	FilterNonPassed bool `json:"filter_non_passed_variants" doc:"The opening filter hides failed calls"`
}

// ParameterChanges holds the parameters in which an upload differs from the site's settings for its machine.
type ParameterChanges struct {
	site.CallingChanges
	OpeningFilter
	FilterNonPassed *bool `json:"filter_non_passed_variants,omitempty"`
}

// TypeOption says whether the caller can upload a type now.
type TypeOption struct {
	Type     Type              `json:"type" enum:"germline,somatic,germline_vcf,somatic_vcf,germline_gvcf,somatic_gvcf"`
	Somatic  bool              `json:"somatic"`
	Reads    bool              `json:"reads" doc:"It takes FASTQ files"`
	Beta     bool              `json:"beta"`
	Warnings []problem.Problem `json:"warnings"`
	Refusal  *problem.Problem  `json:"refusal,omitempty" doc:"Why it cannot be uploaded now"`
}

// Options is what an upload form needs, besides kits, machines and providers.
type Options struct {
	Types        []TypeOption          `json:"analysis_types"`
	GeneSets     []string              `json:"genesets"`
	Ranges       map[string]site.Range `json:"ranges" doc:"By the name of a numeric parameter"`
	Choices      map[string][]string   `json:"choices" doc:"By the name of a parameter that is a list"`
	MaxVCFSize   int64                 `json:"max_vcf_size"`
	MaxFASTQSize int64                 `json:"max_fastq_size"`
	MaxFiles     int                   `json:"max_files"`
}

// Options returns the caller's options.
func (s *Service) Options(ctx context.Context, caller identity.Caller) (Options, error) {
	gates, err := site.LoadGates(ctx, s.DB.Conn)
	options := Options{nil, slices.Clone(BuiltInGeneSets), site.Ranges, choices, gates.MaxVCFSize, maxFASTQSize, maxFiles}
	own, setsErr := s.GeneSets(ctx, caller.SiteID)
	for _, set := range own {
		options.GeneSets = append(options.GeneSets, set.Name)
	}
	err = errors.Join(err, setsErr)
	for _, t := range Types {
		_, closed := site.Admit(ctx, s.DB.Conn, caller.SiteID, "", t.IsSomatic())
		refusal, refused := errors.AsType[*problem.Problem](closed)
		if !refused {
			err = errors.Join(err, closed)
		}
		options.Types = append(options.Types, TypeOption{t, t.IsSomatic(), t.FromReads(), t.IsBeta(), s.warnings(t), refusal})
	}
	return options, err
}
