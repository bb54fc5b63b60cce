// Package content holds the shapes of what a report shows, and drafts its texts. It reads no records. Frozen versions
// store these shapes as JSON, so fields are only ever added.
package content

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/lab/upload"
)

// Format is the version of Data. Format 1 had no templates.
const Format = 2

// The kinds of report.
const (
	KindFindings = "findings"
	KindNegative = "negative"
	KindFailed   = "failed"
)

// Data is all that a report shows.
type Data struct {
	Format        int    `json:"format" doc:"The version of this shape"`
	Lang          string `json:"lang"`
	Type          string `json:"type" doc:"The analysis type, with germline_fastq and somatic_fastq for reads"`
	Kind          string `json:"kind,omitempty" enum:"findings,negative,failed"`
	Example       bool   `json:"example,omitempty" doc:"It is a demo report"`
	Template      int64  `json:"template"`
	Theme         int    `json:"theme"`
	Title         string `json:"report_title"`
	Subtitle      string `json:"report_subtitle" doc:"The site's name, unless the template has another"`
	Logo          *Image `json:"report_logo,omitempty"`
	Laboratory    string `json:"laboratory"`
	Footer        Footer `json:"footer_info"`
	VUSSubclasses bool   `json:"vus_subclasses"`

	Components []Section `json:"components"`
	Columns    []Column  `json:"variant_columns"`

	PatientInfo    []PatientEntry `json:"patient_info"`
	PatientDetails PatientDetails `json:"patient_details"`
	Phenotypes     []Phenotype    `json:"phenotypes"`
	Analysis       Analysis       `json:"analysis_data"`
	Analyst        Analyst        `json:"sma_user_data"`
	Family         *Family        `json:"family,omitempty" doc:"The multisample analysis in force"`
	Identity       *Identity      `json:"identity,omitempty" doc:"Present if a sample's identity is in doubt"`

	Summary       string            `json:"summary" doc:"The laboratory's own words on the result"`
	FailureReason string            `json:"failure_reason,omitempty"`
	Variants      []Finding         `json:"variants" doc:"Primary findings"`
	Secondary     []Finding         `json:"secondary_findings"`
	Incidental    []Finding         `json:"incidental_findings"`
	Genes         map[string]string `json:"genes" doc:"A text for each gene symbol"`
	Literature    []Publication     `json:"literature"`
	Method        Method            `json:"method_n_limitations_json"`
	Scope         *Scope            `json:"scope,omitempty" doc:"Absent from a failed test's report, and from versions that were frozen without it"`
	Events
	Coverage
	Somatic

	ImportSummary ingest.Summary `json:"import_summary"`
	Release       string         `json:"release"`
	Sources       []site.Source  `json:"sources"`
	Software      string         `json:"software"`
	RuleSet       string         `json:"rule_set,omitempty" enum:"standard,clingen" doc:"The ACMG rule set of the computed classes, if the analysis has them"`
	RulesVersion  int            `json:"rules_version,omitempty"`
	OpeningSteps  []string       `json:"opening_steps,omitempty" doc:"The names of the opening filter's steps"`
	FilterSets    []string       `json:"filtersets,omitempty" doc:"The filter sets that the case was reviewed with: each with its version and, in brackets, its gene sets"`

	Amendment   *Amendment `json:"amendment,omitempty" doc:"Present if the version replaces an earlier one"`
	Unprintable string     `json:"unprintable,omitempty" doc:"The characters that the PDF can show only as boxes"`
	ContentHash string     `json:"content_hash" doc:"Changes whenever anything else here does, but for the date of issue"`
}

// Analysis is the analysis behind a report.
type Analysis struct {
	analysis.Analysis
	Version         AnalysisVersion `json:"analysis_version"`
	GeneSetName     string          `json:"geneset_name"`
	ShowParameters  bool            `json:"show_report_on_pdf" doc:"The PDF has the analysis parameters"`
	Hotspots        *int            `json:"numberofhotspots"`
	Reads           *int            `json:"numberofreads_bam"`
	OnTargetPercent *float64        `json:"ontarget_percent"`
	Tools           []string        `json:"pipeline_tools,omitempty" doc:"The programs that made the calls from reads, each with its version"`
	PartialSequence bool            `json:"partial_sequence,omitempty" doc:"The reads were aligned to a part of the genome only"`

	Parameters AnalysisParameters `json:"analysis_parameters"`
	Date       string             `json:"date,omitempty" doc:"The day of the upload, in UTC"`
	Patient    string             `json:"patient,omitempty" doc:"The case id"`
	Sequence   int64              `json:"sequence,omitempty" doc:"The id of the uploaded sample"`
	Workflow   string             `json:"workflow,omitempty" doc:"The analysis engine"`
	Kind       string             `json:"sequencemutationanalysistype,omitempty" doc:"The analysis type"`
}

// AnalysisParameters are those of the upload, with what follows from them.
type AnalysisParameters struct {
	upload.Parameters
	CoverageThresholds []int `json:"gene_coverage_thresholds,omitempty" doc:"The four depths at which coverage is given"`
}

// AnalysisVersion is the type of an analysis, and the version of the software that reports on it.
type AnalysisVersion struct {
	analysis.Version
	Number string `json:"analysis_version"`
	Series string `json:"analysis_version_family"`
}

// AnalysisOf describes an analysis for a report.
func AnalysisOf(a analysis.Analysis, software string, showParameters bool) Analysis {
	a.Inspection, a.Tags, a.Alignments = analysis.Inspection{}, nil, "" // the laboratory's own notes, whose changes must not undo a signature
	return Analysis{
		Analysis: a, Version: AnalysisVersion{a.Version, software, software}, GeneSetName: a.GeneSetLabel(), ShowParameters: showParameters,
		Parameters: AnalysisParameters{a.Parameters, []int{1, 5, cmp.Or(a.Parameters.GeneCoverageDepth0, 20), cmp.Or(a.Parameters.GeneCoverageDepth1, 50)}},
		Date:       a.Created.UTC().Format(time.DateOnly), Patient: a.CaseLabel, Sequence: a.SequenceID, Workflow: a.Version.Engine, Kind: a.SampleType,
	}
}

// Analyst is who started the analysis.
type Analyst struct {
	Username string `json:"username"`
	SiteName string `json:"site_name"`
}

// Image is a stored picture and its size in pixels.
type Image struct {
	FilePath string `json:"file_path" db:"file_path"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
}

// Publication is an article, as PubMed sums it up or as a person typed it in.
type Publication struct {
	UID     string `json:"uid" required:"false" pattern:"^\\d{0,9}$" doc:"The PubMed id, if it has one"`
	Title   string `json:"title" maxLength:"2000"`
	Date    string `json:"date" required:"false" maxLength:"40"`
	Author  string `json:"author" required:"false" maxLength:"2000"`
	Journal string `json:"journal" required:"false" maxLength:"500"`
	Manual  bool   `json:"manual,omitempty" doc:"It was typed in"`
}

// Method is the paragraphs on the test and its limits.
type Method struct {
	Fixed    []string `json:"fixed" doc:"Written from the analysis"`
	Variable []string `json:"variable" doc:"The laboratory's own"`
}

// IsSomatic reports whether the sample is a tumour.
func (d *Data) IsSomatic() bool { return d.Analysis.Type().IsSomatic() }

// ConsentGiven reports whether secondary findings may be reported.
func (d *Data) ConsentGiven() bool { return d.PatientDetails.SecondaryConsent == "given" }

// Findings returns the small variants that may be printed: secondary ones only with consent.
func (d *Data) Findings() []Finding {
	if !d.ConsentGiven() {
		return slices.Concat(d.Variants, d.Incidental)
	}
	return slices.Concat(d.Variants, d.Secondary, d.Incidental)
}

// Shows reports whether a component is printed.
func (d *Data) Shows(component string) bool {
	return slices.ContainsFunc(d.Components, func(s Section) bool { return s.Component == component && !s.Hidden })
}

// Seal completes the data and gives it its hash. Of an amendment the hash covers the reason, from which and the rest
// all else of it follows.
func (d *Data) Seal() error {
	d.Complete()
	hashed, reason := *d, ""
	if hashed.Amendment, hashed.Unprintable, hashed.ContentHash = nil, "", ""; d.Amendment != nil {
		reason = d.Amendment.Reason
	}
	text, err := json.Marshal(hashed)
	text = append(text, reason...)
	d.Unprintable, d.ContentHash = pdf.Unprintable(string(text)), fmt.Sprintf("%x", sha256.Sum256(text))
	return err
}

// Complete makes every missing list and map an empty one, as the API promises.
func (d *Data) Complete() { complete(reflect.ValueOf(d)) }

func complete(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		complete(value.Elem())
	case reflect.Struct:
		for _, part := range value.Fields() {
			if part.CanSet() {
				complete(part)
			}
		}
	case reflect.Slice:
		if value.IsNil() {
			value.Set(reflect.MakeSlice(value.Type(), 0, 0))
		}
		for i := range value.Len() {
			complete(value.Index(i))
		}
	case reflect.Map:
		if value.IsNil() {
			value.Set(reflect.MakeMap(value.Type()))
		}
	}
}
