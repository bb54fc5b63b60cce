// Package clinvar reads ClinVar's classification and review wording into fixed terms. Whole terms are compared, never
// parts of text: "conflicting classifications of pathogenicity" is not pathogenic.
package clinvar

import (
	"slices"
	"strings"
)

// Record is what ClinVar says of one allele.
type Record struct {
	VariationID string
	Terms       []string // such as pathogenic and low_penetrance, in the order of the Terms list
	Stars       int
	Conditions  []string
	RS          string // the dbSNP id, with its rs
}

// Terms lists every term, from the one that most needs attention to the one that least does.
var Terms = []string{
	"pathogenic", "likely_pathogenic", "established_risk_allele", "likely_risk_allele", "conflicting",
	"uncertain_significance", "uncertain_risk_allele", "risk_factor", "drug_response", "likely_benign", "benign",
	"low_penetrance", "association", "protective", "affects", "confers_sensitivity", "association_not_found", "other",
	"not_provided",
}

var synonyms = map[string]string{
	"conflicting_classifications_of_pathogenicity": "conflicting",
	"conflicting_interpretations_of_pathogenicity": "conflicting",
	"conflicting_data_from_submitters":             "conflicting",
	"vus-high":                                     "uncertain_significance",
	"vus-mid":                                      "uncertain_significance",
	"vus-low":                                      "uncertain_significance",
	"no_classification_for_the_single_variant":     "not_provided",
	"no_interpretation_for_the_single_variant":     "not_provided",
	"no_classifications_from_unflagged_records":    "not_provided",
}

// ParseSignificance reads CLNSIG. A word that it does not know becomes "other" and is returned in unknown.
func ParseSignificance(text string) (terms, unknown []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("/|,;", r) }) {
		term := strings.Trim(strings.ReplaceAll(strings.ToLower(word), " ", "_"), "_")
		if current, ok := synonyms[term]; ok {
			term = current
		}
		if !slices.Contains(Terms, term) {
			unknown, term = append(unknown, word), "other"
		}
		terms = append(terms, term)
	}
	if len(terms) == 0 {
		return []string{"not_provided"}, nil
	}
	slices.SortFunc(terms, func(a, b string) int { return slices.Index(Terms, a) - slices.Index(Terms, b) })
	return slices.Compact(terms), unknown
}

// Stars reads CLNREVSTAT (https://www.ncbi.nlm.nih.gov/clinvar/docs/review_status/).
func Stars(reviewStatus string) int {
	switch reviewStatus {
	case "practice_guideline":
		return 4
	case "reviewed_by_expert_panel":
		return 3
	case "criteria_provided,_multiple_submitters,_no_conflicts":
		return 2
	case "criteria_provided,_single_submitter", "criteria_provided,_conflicting_classifications",
		"criteria_provided,_conflicting_interpretations":
		return 1
	}
	return 0
}

// Rank orders records by their first term. A higher number needs more attention.
func (r *Record) Rank() int { return len(Terms) - slices.Index(Terms, r.Terms[0]) }

// Pathogenic reports whether ClinVar calls the allele pathogenic or likely pathogenic.
func (r *Record) Pathogenic() bool { return r.Terms[0] == Terms[0] || r.Terms[0] == Terms[1] }
