package review

import (
	"cmp"
	"strings"

	"github.com/variantry/variantry/internal/genetics/acmg"
)

// Snapshot is what is said of a variant of any size at one time. It is stored, so fields are only ever added.
type Snapshot struct {
	Hash       string   `json:"variant_hash"`
	ID         string   `json:"variant_id"`
	Form       string   `json:"form,omitempty" doc:"The table of a variant that is not small"`
	Gene       string   `json:"gene_symbol,omitempty"`
	Transcript string   `json:"transcript,omitempty"`
	HGVSc      string   `json:"hgvsc,omitempty"`
	HGVSp      string   `json:"hgvsp,omitempty"`
	Genotype   string   `json:"genotype_type,omitempty"`
	Failed     bool     `json:"failed,omitempty" doc:"The call fails a filter or a threshold"`
	Class      string   `json:"acmg,omitempty" doc:"The computed class"`
	ClinVar    []string `json:"clinvar,omitempty"`
	Verdict    string   `json:"my_verdict,omitempty"`
	Marked     bool     `json:"marked,omitempty"`
	OffSet     bool     `json:"off_geneset,omitempty" doc:"It lies outside the analysis's gene set"`

	Actionability *Actionability `json:"actionability,omitempty" doc:"Only in a tumour"`

	call storedCall
	// unordered means that a rule for secondary findings is about it, in a gene that the test was not ordered for.
	unordered, named bool
}

// Name is the gene and the c. name or, without one, the place.
func (v *Snapshot) Name() string { return strings.TrimSpace(v.Gene + " " + cmp.Or(v.HGVSc, v.ID)) }

// Shown is the class that a person sees.
func (v *Snapshot) Shown() string { return cmp.Or(v.Verdict, v.Class) }

// Pathogenic reports whether a class is P or LP.
func Pathogenic(class string) bool { return acmg.ParseClass(class).Side() > 0 }

func (v *Snapshot) inClinVar() bool {
	side, _ := acmg.ClinVarSide(v.ClinVar)
	return side > 0
}

// grave reports whether anyone calls the variant pathogenic.
func (v *Snapshot) grave() bool {
	return v != nil && (Pathogenic(v.Class) || Pathogenic(v.Verdict) || v.inClinVar())
}
