// Package report turns a case's marked variants into a clinical report. A draft shows the case and its template as they
// stand, with people's edits. Freezing stores a copy of all that a version shows and its PDF, and neither ever changes.
package report

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/cnv"
	"github.com/variantry/variantry/internal/lab/family"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/lab/phenotyping"
	"github.com/variantry/variantry/internal/lab/quality"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/picture"
	"github.com/variantry/variantry/internal/lab/report/template"
	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/version"
)

// Service makes and serves reports.
type Service struct {
	DB       *database.DB
	Blobs    blob.Store
	Accounts *account.Service
	Analyses *analysis.Service
	Review   *review.Service
	Quality  *quality.Service
	Families *family.Service
	CNVs     *cnv.Service
	// Approved runs in the transaction in which a version is signed or frozen. The action says which.
	Approved func(ctx context.Context, tx *database.Tx, v *Version, action string) error
}

func (s *Service) pictures() *picture.Service { return &picture.Service{DB: s.DB, Blobs: s.Blobs} }

func (s *Service) templates() *template.Service {
	return &template.Service{DB: s.DB, Pictures: s.pictures()}
}

// Data is all that a report shows.
type Data = content.Data

// Request says which report to make of an analysis. What it leaves out is the draft's or, without one, the default.
type Request struct {
	AnnotationTag string         `json:"annotation_tag,omitempty" doc:"The analysis's current one if it is left out"`
	Lang          string         `json:"lang,omitempty" enum:"en,tr,de,vi,it,es" doc:"The template's if it is left out"`
	Template      int64          `json:"template,omitempty" doc:"The site's default if it is left out"`
	Kind          string         `json:"kind,omitempty" enum:"findings,negative,failed" doc:"A report of findings needs a marked variant"`
	Edits         *content.Edits `json:"edits,omitempty" doc:"Replaces all of a draft's edits"`

	Columns            []content.Column            `json:"variant_columns,omitempty" maxItems:"100"`
	CoverageParameters *content.CoverageParameters `json:"gene_coverage_parameters,omitempty"`
	GeneListCount      *int                        `json:"geneset_list_count,omitempty" minimum:"0" maximum:"50000"`
}

// edits returns the request's checked edits, with its three short forms made part of them.
func (r Request) edits() (content.Edits, error) {
	edits := *cmp.Or(r.Edits, &content.Edits{})
	edits.CoverageParameters, edits.GeneListCount = cmp.Or(r.CoverageParameters, edits.CoverageParameters), cmp.Or(r.GeneListCount, edits.GeneListCount)
	if r.Columns != nil {
		edits.Columns = r.Columns
	}
	err := edits.Check()
	return edits, err
}

// Collect gathers a report's data from the case as it stands.
func (s *Service) Collect(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request Request) (*Data, error) {
	d, err := s.gather(ctx, caller, a, request)
	if err != nil {
		return nil, err
	}
	if d.Kind == content.KindFindings && len(d.Variants)+len(d.Secondary)+len(d.Incidental)+len(d.CNVs)+len(d.Structural)+d.WithheldEvents == 0 {
		return nil, problem.Invalid("no_variants_reported_error", "Please select variants to report")
	}
	return d, d.Seal()
}

// gather is Collect, whether or not there is anything to report.
func (s *Service) gather(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request Request) (*Data, error) {
	edits, err := request.edits()
	if err != nil {
		return nil, err
	} else if a.Blind != 0 {
		return nil, analysis.ErrBlind
	} else if a, err = s.Analyses.At(ctx, a, request.AnnotationTag); err != nil {
		return nil, err
	}
	chosen, err := s.template(ctx, a, request.Template)
	if err != nil {
		return nil, err
	}
	d := &Data{Format: content.Format, Lang: cmp.Or(request.Lang, chosen.Lang), Kind: cmp.Or(request.Kind, content.KindFindings), Template: chosen.ID}
	if err := s.addAnalysis(ctx, caller, a, request.AnnotationTag, d); err != nil {
		return nil, err
	}
	var logoErr, pedigreeErr error
	d.Logo, logoErr = s.pictures().Get(ctx, caller, chosen.Data.Logo)
	caseErr := s.addCase(ctx, caller, a, d)
	d.PatientDetails.Pedigree, pedigreeErr = s.pictures().Get(ctx, caller, edits.Pedigree)
	if err := cmp.Or(logoErr, caseErr, pedigreeErr); err != nil {
		return nil, err
	}
	if d.Kind != content.KindFailed {
		if err := cmp.Or(s.addAssessed(ctx, a, d), s.addFindings(ctx, a, d)); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(s.addFamily(ctx, a, d), s.addTumour(ctx, a, d)); err != nil {
		return nil, err
	}
	w := words.In(d.Lang)
	chosen.Apply(d, chosen.Type)
	if edits.Shape(w, d); d.Analysed != nil {
		d.Analysed.Biomarkers = len(d.Biomarkers)
	}
	if err := s.addCoverage(ctx, a, w, d); err != nil {
		return nil, err
	}
	d.DraftEvents(w)
	d.DraftMethod(w)
	d.DraftInterpretations(w)
	edits.Reword(d)
	return d, nil
}

func (s *Service) template(ctx context.Context, a *analysis.Analysis, id int64) (template.Template, error) {
	if id == 0 {
		return s.templates().Default(ctx, a.SiteID, a.Version.Family)
	}
	chosen, err := s.templates().Get(ctx, identity.System(a.SiteID), id)
	if err == nil && chosen.Type != a.Version.Family {
		err = problem.Invalid("template_family_error", "This template is for another type of analysis.")
	}
	return chosen, err
}

func (s *Service) addAnalysis(ctx context.Context, caller identity.Caller, a *analysis.Analysis, tag string, d *Data) error {
	metadata, err := s.Analyses.Metadata(ctx, caller, a, tag)
	if err != nil {
		return err
	}
	if metadata.ImportSummary != nil {
		d.ImportSummary = *metadata.ImportSummary
	} else if d.Kind != content.KindFailed || a.State != analysis.StateFailed {
		return analysis.ErrNotDone
	}
	laboratory, siteErr := site.Get(ctx, s.DB.Conn, a.SiteID)
	chosen, settingsErr := s.Settings(ctx, a.SiteID)
	annotation, tagErr := s.Analyses.Annotation(ctx, a, metadata.AnnotationTag)
	if d.Type = a.SampleType; a.Type().FromReads() {
		d.Type += "_fastq"
	}
	d.Analysis = content.AnalysisOf(*a, version.Number(), chosen.ShowParameters)
	d.Analysis.Parameters.MinimumDepth = a.Parameters.Thresholds().For(ingest.Caller(d.ImportSummary.Caller)).MinimumDepth
	d.Analysis.AnnotationTag, d.Analysis.AnnotationName = metadata.AnnotationTag, metadata.Release
	d.Laboratory, d.Analyst, d.GeneSet.Name = laboratory.Name, content.Analyst{Username: a.CreatedBy, SiteName: laboratory.Name}, a.GeneSetLabel()
	var setErr error
	d.GeneSet.Genes, setErr = s.Review.GeneSetSymbols(ctx, a, d.GeneSet.Genes)
	d.Release, d.Sources, d.Software = metadata.Release, metadata.Sources, "Variantry "+version.Number()
	d.Quality.Thresholds = d.Analysis.Parameters.CoverageThresholds
	if options := annotation.Options.V; options.Somatic {
		d.Oncogenicity = true
	} else if options.RulesVersion > 0 {
		d.RuleSet, d.RulesVersion = string(options.RuleSet()), options.RulesVersion
	}
	filterSets, filterErr := s.Review.ReportedSets(ctx, a)
	for _, set := range filterSets {
		d.FilterSets = append(d.FilterSets, set.String())
	}
	opening, openingErr := s.Review.Opening(ctx, a)
	for _, step := range opening.Steps {
		d.OpeningSteps = append(d.OpeningSteps, step.Name)
	}
	run, runErr := s.Analyses.Pipeline(ctx, a)
	for name, number := range run.Tools {
		d.Analysis.Tools = append(d.Analysis.Tools, name+" "+number)
	}
	slices.Sort(d.Analysis.Tools)
	d.Analysis.PartialSequence = run.PartialSequence
	return errors.Join(siteErr, settingsErr, tagErr, setErr, filterErr, openingErr, runErr)
}

func (s *Service) addCase(ctx context.Context, caller identity.Caller, a *analysis.Analysis, d *Data) error {
	details, err := person.CaseDetails(ctx, s.DB.Conn, caller, a.CaseID)
	if err != nil {
		return err
	}
	d.PatientInfo = content.PatientInfo(words.In(d.Lang), details, d.IsSomatic())
	if d.IsSomatic() {
		d.Biomarkers = content.BiomarkersOf(words.In(d.Lang), details)
	}
	d.PatientDetails = content.PatientDetails{ReasonForApplication: details.ReasonForApplication, SecondaryConsent: details.SecondaryConsent, Sex: details.Sex}
	signs, err := (&phenotyping.Service{DB: s.DB, Analyses: s.Analyses}).Phenotypes(ctx, a, d.Lang)
	for _, sign := range signs {
		d.Phenotypes = append(d.Phenotypes, content.Phenotype{TermID: sign.TermID, Name: sign.Name, Status: sign.Status, Onset: sign.Onset, OnsetName: sign.OnsetName})
	}
	return err
}
