package compiled

import (
	"github.com/variantry/variantry/internal/genetics/clinvar"
	"github.com/variantry/variantry/internal/platform/opt"
	"github.com/variantry/variantry/internal/platform/pack"
)

// Frequency is what one population source says of an allele.
type Frequency struct {
	AF                  float64
	AC, AN, Homozygotes opt.Value[int]
	// Filtered means that the allele failed the source's own quality filters.
	Filtered bool
}

// PackFrequency appends the value of a frequency file.
func PackFrequency(dst []byte, f Frequency) []byte {
	dst = pack.Int(pack.Int(pack.Int(pack.Float(dst, f.AF), f.AC.Or(-1)), f.AN.Or(-1)), f.Homozygotes.Or(-1))
	return pack.Bool(dst, f.Filtered)
}

// UnpackFrequency reverses PackFrequency.
func UnpackFrequency(r pack.Reader) Frequency {
	return Frequency{r.Float(), opt.Count(r.Int()), opt.Count(r.Int()), opt.Count(r.Int()), r.Bool()}
}

// PackClinVar appends the value of a ClinVar file.
func PackClinVar(dst []byte, c clinvar.Record) []byte {
	dst = pack.Int(pack.Texts(pack.Text(dst, c.VariationID), c.Terms), c.Stars)
	return pack.Text(pack.Texts(dst, c.Conditions), c.RS)
}

// UnpackClinVar reverses PackClinVar.
func UnpackClinVar(r pack.Reader) *clinvar.Record {
	return &clinvar.Record{VariationID: r.Text(), Terms: r.Texts(), Stars: r.Int(), Conditions: r.Texts(), RS: r.Text()}
}
