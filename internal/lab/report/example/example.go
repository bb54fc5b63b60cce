// Package example holds the two demo reports. Their patients and measurements are invented; the genes, the variants,
// the drugs and the publications are real.
package example

import (
	"embed"
	"encoding/json"
	"fmt"
	"time"

	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/layout"
	"github.com/variantry/variantry/internal/lab/report/template"
	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/version"
)

// publications.json holds PubMed's facts on each article.
//
//go:embed locales/*.json publications.json
var files embed.FS

func load[T any](name string) (value T) {
	text, err := files.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	if err != nil {
		panic(err) // the files are part of the program
	}
	return value
}

// texts are the demos' own, in one language.
type texts map[string]string

var issue = layout.Issue{Number: 1, At: time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)}

// Data returns the germline or the somatic demo in one of the report's languages.
func Data(family, lang string) *content.Data {
	w, t := words.In(lang), load[texts]("locales/"+lang+".json")
	d := common(family, lang, t)
	if family == template.Somatic {
		somatic(d, w, t)
	} else {
		germline(d, w, t)
	}
	d.GeneSet.Name, d.Analysis.Variants = d.Analysis.GeneSet, &d.ImportSummary.Variants
	d.Analysis.GeneSetName = d.Analysis.GeneSet
	d.DraftMethod(w)
	d.DraftInterpretations(w)
	if err := d.Seal(); err != nil {
		panic(err) // the data is part of the program
	}
	return d.Dated(issue.At.Format(time.DateOnly))
}

// Pages returns a demo and its pages.
func Pages(family, lang string) (*content.Data, []pdf.Page) {
	d := Data(family, lang)
	return d, layout.Pages(d, issue)
}

// PDF returns a demo's file.
func PDF(family, lang string) ([]byte, error) {
	d, pages := Pages(family, lang)
	return layout.File(d, issue, pages, nil)
}

func common(family, lang string, t texts) *content.Data {
	kind := family + "_vcf"
	d := &content.Data{
		Format: content.Format, Lang: lang, Type: kind, Kind: content.KindFindings, Example: true, Scope: &content.Scope{}, Laboratory: t["laboratory"],
		Analyst: content.Analyst{Username: "demo", SiteName: t["laboratory"]},
		Release: "example", Software: "Variantry " + version.Number(), RuleSet: string(acmg.Standard), RulesVersion: acmg.Version,
	}
	for _, source := range [][3]string{{"transcripts", "MANE", "1.4"}, {"genes", "HGNC", "2023-10"}, {"frequency", "gnomAD", "2.1.1"}, {"hpo", "HPO", "2025-05-06"}} {
		d.Sources = append(d.Sources, site.Source{Kind: source[0], Assembly: genome.GRCh38, Name: source[1], Version: source[2], Scope: "complete"})
	}
	a := analysis.Analysis{
		Hash: "example", SampleType: kind, Run: analysis.RunName{Name: "EXAMPLE RUN"}, SiteSlug: "example", Assembly: genome.GRCh38, GenomeVersion: "hg38",
		AnnotationTag: "example", AnnotationName: "example", State: analysis.StateDone, Status: analysis.Completed,
		StatusObj: analysis.StatusText{S: analysis.StateDone, Exp: analysis.Completed, Verbose: t["done"]}, CreatedBy: "demo", Created: database.Time{Time: issue.At},
		Version: analysis.Version{Type: upload.Type(kind), ShortName: kind + "_hg38", GenomeVersion: "hg38", Family: family, Engine: upload.Engine},
	}
	a.Kit, a.Parameters.Calling = &kit.Name{Slug: "vcf-kit", Name: "VCF Kit"}, site.Calling{
		MinimumDepth: 5, ConfidentDepth: 50, MinimumPercent: 20, MaximumStrandBias: 8, HomozygousPercent: 95, GeneCoverageDepth0: 20, GeneCoverageDepth1: 50,
	}
	d.Analysis, d.Quality.Thresholds = content.AnalysisOf(a, "31.0.0", true), []int{1, 5, 20, 50}
	template.Defaults(family, lang).Apply(d, family)
	d.Footer = content.Footer{
		Notes: t["notes"], Contact: t["laboratory"] + "  ·  reports@laboratory.example",
		Signatories: []content.Signatory{
			{Name: t["signatory.first"], Title: t["signatory.first_title"]}, {Name: t["signatory.second"], Title: t["signatory.second_title"]},
		},
	}
	return d
}

func describe(d *content.Data, w words.Words, t texts, number string, age int, reason string) {
	d.Analysis.CaseLabel, d.Analysis.SampleName = "EXAMPLE-"+number, "SAMPLE-"+number
	details := person.Details{Name: t["patient"], IdentificationNumber: "000000" + number, Sex: "female", Age: &age, Doctor: t["doctor"], FileNumber: "2026-" + number}
	d.PatientInfo = content.PatientInfo(w, details, d.IsSomatic())
	d.PatientDetails = content.PatientDetails{ReasonForApplication: reason, SecondaryConsent: "given", Sex: details.Sex}
}

// withReads completes a substitution on chromosome 7, where all the demos' variants lie.
func withReads(f content.Finding, allele, depth int) content.Finding {
	f.Position.Chromosome, f.ChangeType, f.Genotype, f.Confirmed, f.ClassOrigin = "7", "snv", "het", true, "verdict"
	f.AlleleCount, f.Depth, f.Fraction = &allele, &depth, new(float64(allele)/float64(depth))
	f.HGVSg = fmt.Sprintf("NC_000007.14:g.%d%s", f.Position.Position, f.NucleotideChange)
	f.Hash = fmt.Sprintf("%032d", f.Position.Position)
	if f.Confidence == "" {
		f.Confidence = "High"
	}
	if f.Consequence == nil {
		f.Consequence = []string{"missense_variant"}
	}
	if f.MaxAlleleFrequency != nil {
		f.Frequencies = []content.Frequency{{Source: "gnomAD", AF: *f.MaxAlleleFrequency}}
	}
	return f
}
