package sheets

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/variantry/variantry/internal/format/table"
	"github.com/variantry/variantry/internal/genetics/phenotype"
	"github.com/variantry/variantry/internal/genetics/somatic"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/problem"
)

// caseColumns has the fields of a case by their names in the API, with their labels where those differ.
var caseColumns = []table.Column{
	{Name: "sample_name", Aliases: []string{"sample", "sample id"}, Required: true},
	{Name: "case_id", Required: true},
	{Name: "name", Aliases: []string{"case name", "patient name"}},
	{Name: "identification_number"},
	{Name: "file_number"},
	{Name: "sex", Aliases: []string{"gender"}},
	{Name: "age"},
	{Name: "doctor"},
	{Name: "reason_for_application"},
	{Name: "secondary_findings_consent", Aliases: []string{"consent to secondary findings"}},
	{Name: "phenotypes", Aliases: []string{"hpo", "hpo ids", "hpo terms"}},
	{Name: "ethnicity"},
	{Name: "inheritance_mode", Aliases: []string{"inheritance"}},
	{Name: "onset"},
	{Name: "pre_diagnosis"},
	{Name: "cancer_type"},
	{Name: "purity", Aliases: []string{"tumour purity", "tumor purity", "tumour content", "tumor content"}},
	{Name: "msi"},
	{Name: "tmb"},
	{Name: "biomarkers"},
	{Name: "tags"},
	{Name: "tumour_type", Aliases: []string{"tumor type", "oncotree", "oncotree code"}},
}

var (
	sexes    = map[string]string{"f": "female", "female": "female", "m": "male", "male": "male", "u": "unknown", "unknown": "unknown", "na": "unknown"}
	consents = map[string]string{
		"given": "given", "yes": "given", "true": "given", "refused": "refused", "no": "refused", "false": "refused",
		"unknown": "unknown", "notrecorded": "unknown", "na": "unknown",
	}
	// shortForms are read besides the values that the API has.
	shortForms = map[string]string{
		"ad": "autosomal_dominant", "ar": "autosomal_recessive", "xld": "x_linked_dominant", "xlr": "x_linked_recessive", "denovo": "sporadic",
		"mss": "stable", "msil": "low", "msih": "high",
	}
)

const oldest = 120

func blankCases() string {
	var names []string
	for _, column := range caseColumns {
		names = append(names, column.Name)
	}
	return strings.Join(names, "\t") + "\r\n"
}

// Cases is a case file. Its cases can be sent with an upload as they are.
type Cases struct {
	Reading  table.Reading     `json:"reading"`
	Cases    []analysis.Case   `json:"cases"`
	Warnings []problem.Problem `json:"warnings"`
}

func readCases(_ context.Context, file File) (Cases, error) {
	if !endsIn(file.Name, ".tsv", ".txt") {
		return Cases{}, problem.Invalid("case_file_extension_error", "A case file must be a TSV file.")
	}
	read, err := table.Read(file.open(), table.Layout{Columns: caseColumns, CodePage: file.CodePage})
	if err != nil {
		return Cases{}, err
	}
	found := Cases{read.Reading, []analysis.Case{}, []problem.Problem{}}
	samples, ids := map[string]bool{}, map[string]bool{}
	for _, row := range read.Rows {
		name, id := row.Get("sample_name"), database.Fold(row.Get("case_id"))
		switch {
		case name == "":
			return found, row.Invalid("sample_name")
		case samples[name]:
			return found, row.Repeated("sample_name")
		case id == "" || ids[id]:
			return found, problem.Invalid("case_file_id_error", "Line %d: Case id is empty or not unique. Please enter a valid id", row.Line).With("line", row.Line)
		}
		samples[name], ids[id] = true, true
		next, err := caseOf(row)
		if err != nil {
			return found, err
		}
		found.Cases = append(found.Cases, next)
		found.Warnings = append(found.Warnings, row.Mangled("sample_name", "case_id", "identification_number", "file_number")...)
	}
	return found, nil
}

// caseOf takes each field's limits from person.Changes, so that the preview refuses what the upload would.
func caseOf(row table.Row) (analysis.Case, error) {
	found := analysis.Case{SampleName: row.Get("sample_name")}
	fields := reflect.ValueOf(&found.Details).Elem()
	for field := range reflect.TypeFor[person.Changes]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		cell := row.Get(name)
		if cell == "" || field.Type != reflect.TypeFor[*string]() {
			continue
		}
		if choices := strings.Split(field.Tag.Get("enum"), ","); len(choices) > 1 && choices[len(choices)-1] == "" {
			word := table.Fold(cell)
			if word == "na" || word == "unknown" {
				continue
			}
			cell = ""
			if i := slices.IndexFunc(choices, func(c string) bool { return c != "" && (table.Fold(c) == word || c == shortForms[word]) }); i >= 0 {
				cell = choices[i]
			}
		} else if words := map[string]map[string]string{"sex": sexes, "secondary_findings_consent": consents}[name]; words != nil {
			cell = words[table.Fold(cell)]
		} else if name != "reason_for_application" {
			cell = strings.Join(strings.Fields(cell), " ")
			if strings.ContainsFunc(cell, unicode.IsControl) {
				return found, row.Invalid(name)
			}
		}
		if limit, err := strconv.Atoi(field.Tag.Get("maxLength")); cell == "" || err == nil && utf8.RuneCountInString(cell) > limit {
			return found, row.Invalid(name)
		}
		fields.FieldByIndex(field.Index).Set(reflect.ValueOf(&cell))
	}
	if cell := table.Fold(row.Get("age")); cell != "" && cell != "na" {
		age, err := row.Integer("age")
		if err != nil || age < 0 || age > oldest {
			return found, problem.Invalid("case_file_age_error", "Line %d: an age is a whole number from 0 to 120.", row.Line).With("line", row.Line)
		}
		found.Details.Age = &age
	}
	if err := readLists(row, &found.Details); err != nil {
		return found, err
	}
	terms, err := phenotype.ParseIDs(row.Get("phenotypes"))
	if err != nil {
		return found, row.Invalid("phenotypes")
	}
	for _, term := range terms {
		found.Phenotypes = append(found.Phenotypes, term.String())
	}
	return found, nil
}

// readLists reads the TMB, the purity and other biomarkers such as "HER2: positive; PD-L1: 10%", and tags parted by commas or semicolons.
func readLists(row table.Row, details *person.Changes) error {
	if cell := table.Fold(row.Get("tmb")); cell != "" && cell != "na" {
		tmb, err := row.Number("tmb")
		if err != nil {
			return err
		} else if tmb < 0 || tmb > 10000 {
			return row.Invalid("tmb")
		}
		details.TMB = &tmb
	}
	items := func(name, separators string, most, longest int) (found []string, err error) {
		for _, item := range strings.FieldsFunc(row.Get(name), func(c rune) bool { return strings.ContainsRune(separators, c) }) {
			if item = strings.Join(strings.Fields(item), " "); item == "" {
				continue
			}
			if found = append(found, item); len(found) > most || utf8.RuneCountInString(item) > longest || item[0] == ':' || strings.ContainsFunc(item, unicode.IsControl) {
				return nil, row.Invalid(name)
			}
		}
		return found, nil
	}
	tags, err := items("tags", ",;\n", 50, person.MaxTagLength)
	if err != nil {
		return err
	}
	for _, tag := range tags {
		details.Tags = new(append(*cmp.Or(details.Tags, new([]person.Tag)), person.Tag(tag)))
	}
	markers, err := items("biomarkers", ";\n", 100, 100)
	if purity := row.Get("purity"); utf8.RuneCountInString(purity) > 100 || strings.ContainsFunc(purity, unicode.IsControl) || purity != "" && len(markers) == 100 ||
		somatic.ImpossibleShare(somatic.Purity, purity) {
		return row.Invalid("purity")
	} else if folded := table.Fold(purity); folded != "" && folded != "na" {
		markers = slices.Insert(markers, 0, "Purity: "+purity)
	}
	for _, marker := range markers {
		name, level, _ := strings.Cut(marker, ":")
		next := person.Biomarker{Name: strings.TrimSpace(name), Level: strings.TrimSpace(level)}
		if somatic.ImpossibleShare(next.Name, next.Level) {
			return row.Invalid("biomarkers")
		}
		details.Biomarkers = new(append(*cmp.Or(details.Biomarkers, new([]person.Biomarker)), next))
	}
	return err
}
