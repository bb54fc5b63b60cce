package template

import (
	"cmp"
	"slices"

	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
)

// The families of analyses, each of which has its own templates.
const (
	Germline = "germline"
	Somatic  = "somatic"
)

// Texts is a template's texts and settings.
type Texts struct {
	Title              string                      `json:"report_title" required:"false" maxLength:"200" doc:"The usual title if it is empty"`
	Subtitle           string                      `json:"report_subtitle" required:"false" maxLength:"200" doc:"The site's name if it is empty"`
	Logo               string                      `json:"report_logo" required:"false" maxLength:"100" pattern:"^[\\w./]*$" doc:"The file_path of an image"`
	Footer             content.Footer              `json:"footer_info" required:"false"`
	Method             string                      `json:"method,omitempty" maxLength:"100000" doc:"The laboratory's own paragraphs on the method"`
	CoverageParameters *content.CoverageParameters `json:"gene_coverage_parameters,omitempty"`
	GeneListCount      *int                        `json:"geneset_list_count,omitempty" minimum:"0" maximum:"50000"`
	VUSSubclasses      bool                        `json:"vus_subclasses,omitempty" doc:"Print VUS+ and VUS++ as such"`
}

// Design is all that a template decides.
type Design struct {
	Lang       string            `json:"lang" enum:"en,tr,de,vi,it,es"`
	Theme      int               `json:"theme"`
	Data       Texts             `json:"template_data"`
	Columns    []content.Column  `json:"variant_columns"`
	Components []content.Section `json:"components" doc:"In order, from the header to the footer"`
}

const defaultGeneListCount = 20

var fullGermline = []string{
	content.CaseDetails, content.SecondaryFindings, content.Variants, content.CopyNumber, content.StructuralVariants, content.Phenotypes,
	content.IncidentalFindings, content.GeneDetails, content.QualityControl, content.GeneCoverage, content.Literature, content.MethodAndLimits, content.Parameters,
}

type builtIn struct {
	key, name, family string
	components        []string
}

// builtIns lists each family's default first.
var builtIns = []builtIn{
	{"germline", "Full germline", Germline, fullGermline},
	{"germline_short", "Short germline", Germline, slices.DeleteFunc(slices.Clone(fullGermline), func(component string) bool {
		return component == content.StructuralVariants || component == content.QualityControl || component == content.GeneCoverage
	})},
	{"somatic", "Somatic", Somatic, []string{
		content.CaseDetails, content.AlterationSummary, content.Variants, content.GeneDetails, content.DrugDetails, content.SomaticLiterature, content.Parameters,
	}},
	{"somatic_full", "Full somatic", Somatic, []string{
		content.CaseDetails, content.AlterationSummary, content.Variants, content.GeneDetails, content.DrugDetails, content.QualityControl,
		content.SomaticLiterature, content.MethodAndLimits, content.Parameters,
	}},
}

func (b builtIn) design(lang string) Design {
	w, columns := words.In(lang), content.DefaultColumns
	if b.family == Somatic { // a tumour's variants have no zygosity, and inherited diseases are beside the point
		columns = []string{"pathogenicity", "gene_symbol", "hgvsc", "consequence", "fraction", "allele_count", "max_allele_frequency"}
	}
	return Design{
		Lang: lang, Theme: 1, Columns: content.Columns(w, columns), Components: content.Outline(w, content.SectionsOf(b.components...), b.family),
		Data: Texts{
			Title: w.Say("title." + b.family), Footer: content.Footer{Signatories: []content.Signatory{}},
			CoverageParameters: new(content.DefaultCoverageParameters), GeneListCount: new(defaultGeneListCount),
		},
	}
}

// Defaults returns what a new template of a family starts with.
func Defaults(family, lang string) Design {
	return builtIns[slices.IndexFunc(builtIns, func(b builtIn) bool { return b.family == family })].design(lang)
}

// Apply gives data, which has its language, type and laboratory, all of the design but the logo. The template's own
// texts stay in its language.
func (design Design) Apply(d *content.Data, family string) {
	w, own := words.In(d.Lang), design.Data
	if own.Title == "" || own.Title == words.In(design.Lang).Say("title."+family) {
		own.Title = w.Say("title." + family)
	}
	sections, _ := content.CheckSections(design.Components)
	keys, _ := content.CheckColumns(design.Columns)
	d.Title, d.Subtitle, d.Theme, d.Footer = own.Title, cmp.Or(own.Subtitle, d.Laboratory), design.Theme, own.Footer
	d.Components, d.Columns, d.VUSSubclasses = content.Outline(w, sections, d.Type), content.Columns(w, keys), own.VUSSubclasses
	d.CoverageParameters = *cmp.Or(own.CoverageParameters, &content.DefaultCoverageParameters)
	d.GeneListCount, d.Method.Variable = *cmp.Or(own.GeneListCount, new(defaultGeneListCount)), content.Paragraphs(own.Method)
}
