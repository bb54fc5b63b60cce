package content

import (
	"cmp"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Edits is what people have changed in a draft. Whatever it leaves out follows the case and the template.
type Edits struct {
	Title         *string `json:"report_title,omitempty" maxLength:"200"`
	Subtitle      *string `json:"report_subtitle,omitempty" maxLength:"200"`
	Summary       string  `json:"summary,omitempty" maxLength:"20000"`
	FailureReason string  `json:"failure_reason,omitempty" maxLength:"4000"`

	Components         *[]Section          `json:"components,omitempty" maxItems:"60"`
	Columns            []Column            `json:"variant_columns,omitempty" maxItems:"100"`
	CoverageParameters *CoverageParameters `json:"gene_coverage_parameters,omitempty"`
	GeneListCount      *int                `json:"geneset_list_count,omitempty" minimum:"0" maximum:"50000"`
	GeneList           *string             `json:"geneset_genes,omitempty" maxLength:"500000" doc:"The genes studied: one a line, or separated by commas"`

	PatientInfo *[]EntryEdit `json:"patient_info,omitempty" maxItems:"40" doc:"All entries, in order"`
	Reason      *string      `json:"reason_for_application,omitempty" maxLength:"10000"`
	Pedigree    string       `json:"pedigree_file,omitempty" maxLength:"100" pattern:"^[\\w./]*$" doc:"The file_path of an image"`
	Biomarkers  []Biomarker  `json:"biomarkers,omitempty" maxItems:"40" doc:"Added to the analysis's own"`

	Interpretations map[string]Interpretation `json:"interpretations,omitempty" maxProperties:"2000" doc:"By variant hash"`
	Genes           map[string]Passage        `json:"genes,omitempty" maxProperties:"2000" doc:"By symbol"`
	Drugs           map[string]Passage        `json:"drugs,omitempty" maxProperties:"500" doc:"By name"`
	Literature      []Publication             `json:"literature,omitempty" maxItems:"500"`
	Method          *string                   `json:"method,omitempty" maxLength:"100000" doc:"The laboratory's own paragraphs on the method"`
	Footer          *Footer                   `json:"footer_info,omitempty"`
}

// EntryEdit is a fixed entry, which has a field, or one of the person's own, which has a key.
type EntryEdit struct {
	Field string  `json:"field,omitempty" enum:"name,identification_number,age_sex,doctor,cancer_name,age,sex,doctor_clinic,file_number,report_date"`
	Key   string  `json:"key,omitempty" maxLength:"100"`
	Value *string `json:"value,omitempty" maxLength:"1000" doc:"A fixed entry without one shows the case's"`

	Fixed     bool `json:"fixed,omitempty" doc:"Ignored, so that a report's entries can be sent back"`
	Removable bool `json:"removable,omitempty" doc:"Ignored too"`
}

// Passage is a text in place of a drafted one. An empty one prints nothing.
type Passage struct {
	Text string `json:"text" maxLength:"100000"`
	Lang string `json:"lang,omitempty" maxLength:"2" doc:"The report's language when it was written; the present one if it is left out"`
}

// Interpretation is a person's text on a variant.
type Interpretation struct {
	Passage
	Basis string `json:"basis,omitempty" maxLength:"100000" doc:"The drafted interpretation that the person saw; the present one if it is left out"`
}

// Check refuses edits that break a rule, and brings the others into the form in which they are stored.
func (e *Edits) Check() error {
	if e.Components != nil {
		sections, err := CheckSections(*e.Components)
		if e.Components = &sections; err != nil {
			return err
		}
	}
	if e.Columns != nil {
		if _, err := CheckColumns(e.Columns); err != nil {
			return err
		}
	}
	if e.PatientInfo != nil && !slices.ContainsFunc(*e.PatientInfo, func(entry EntryEdit) bool { return entry.Field == FieldName }) {
		return problem.Invalid("patient_name_error", "The case name cannot be removed from a report.")
	}
	if e.CoverageParameters != nil {
		return e.CoverageParameters.Check()
	}
	return nil
}

// Shape applies checked edits, but for the texts on variants, genes and drugs, to data that has its case and its template.
func (e *Edits) Shape(w words.Words, d *Data) {
	d.Title, d.Subtitle, d.Summary = *cmp.Or(e.Title, &d.Title), *cmp.Or(e.Subtitle, &d.Subtitle), e.Summary
	d.Footer, d.Literature = *cmp.Or(e.Footer, &d.Footer), d.References.describe(e.Literature)
	d.CoverageParameters, d.GeneListCount = *cmp.Or(e.CoverageParameters, &d.CoverageParameters), *cmp.Or(e.GeneListCount, &d.GeneListCount)
	d.PatientDetails.ReasonForApplication = *cmp.Or(e.Reason, &d.PatientDetails.ReasonForApplication)
	if d.Kind == KindFailed {
		d.FailureReason = strings.TrimSpace(e.FailureReason)
	}
	if e.Components != nil {
		d.Components = Outline(w, *e.Components, d.Type)
	}
	if keys, err := CheckColumns(e.Columns); err == nil {
		d.Columns = Columns(w, keys)
	}
	if e.GeneList != nil {
		d.GeneSet.Genes = GeneEntries(*e.GeneList)
	}
	if e.Method != nil {
		d.Method.Variable = Paragraphs(*e.Method)
	}
	for _, biomarker := range e.Biomarkers {
		if biomarker.User = true; strings.TrimSpace(biomarker.Name) != "" {
			d.Biomarkers = append(d.Biomarkers, biomarker)
		}
	}
	if e.PatientInfo != nil {
		d.PatientInfo = editedEntries(d.PatientInfo, *e.PatientInfo)
	}
}

func editedEntries(fixed []PatientEntry, edits []EntryEdit) (entries []PatientEntry) {
	for _, edit := range edits {
		if edit.Field == "" {
			entries = append(entries, PatientEntry{Key: edit.Key, Value: edit.Value, Removable: true})
		} else if i := slices.IndexFunc(fixed, func(entry PatientEntry) bool { return entry.Field == edit.Field }); i >= 0 {
			entry := fixed[i]
			entry.Value = cmp.Or(edit.Value, entry.Value)
			entries = append(entries, entry)
		}
	}
	return entries
}

// Reword puts people's texts in place of the drafted ones.
func (e *Edits) Reword(d *Data) {
	for _, list := range [][]Finding{d.Variants, d.Secondary, d.Incidental} {
		for i := range list {
			if edited, found := e.Interpretations[list[i].Hash]; found {
				list[i].Interpretation, list[i].Outdated = edited.Text, edited.Basis != "" && edited.Basis != list[i].Drafted
			}
		}
	}
	replace := func(texts map[string]string, edited map[string]Passage) {
		for name := range texts {
			if passage, found := edited[name]; found {
				texts[name] = passage.Text
			}
		}
	}
	replace(d.Genes, e.Genes)
	replace(d.Drugs, e.Drugs)
}

// Anchor notes, where a text does not say, which drafted interpretation it replaces or in which language it was written.
func (e *Edits) Anchor(d *Data) {
	for symbol, passage := range e.Genes {
		e.Genes[symbol] = Passage{passage.Text, cmp.Or(passage.Lang, d.Lang)}
	}
	for _, f := range slices.Concat(d.Variants, d.Secondary, d.Incidental) {
		if edited, found := e.Interpretations[f.Hash]; found && edited.Basis == "" {
			e.Interpretations[f.Hash] = Interpretation{edited.Passage, f.Drafted}
		}
	}
}

// GeneEntries reads genes that stand one on a line, or between commas. Each is listed once, whatever its letter case.
func GeneEntries(text string) (genes []string) {
	seen := map[string]bool{}
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;\r\n\t ", r) }) {
		if key := strings.ToUpper(entry); !seen[key] {
			seen[key], genes = true, append(genes, entry)
		}
	}
	return genes
}

// Paragraphs splits a text at its empty lines.
func Paragraphs(text string) (paragraphs []string) {
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\r", ""), "\n\n") {
		if paragraph = strings.TrimSpace(paragraph); paragraph != "" {
			paragraphs = append(paragraphs, paragraph)
		}
	}
	return paragraphs
}
