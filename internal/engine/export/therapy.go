package export

import (
	"bytes"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/genetics/ranking"
)

// therapyColumns depend on all of a tumour's variants, so a row alone leaves them empty.
var therapyColumns = []field.Field{
	{Name: "therapy_level", Doc: "The strongest level, in the order 1, R1, 2A, 2B, 3A, 3B, R2, 4", Kind: field.Text},
	{Name: "drugs", Doc: "The therapies that no resistance overrules, the strongest first, joined by commas; + joins a combination", Kind: field.Text},
	{Name: "resistance", Doc: "The drugs that it resists in this tumour, at R1 or R2", Kind: field.Text},
	{Name: "amp_tier", Doc: "AMP/ASCO/CAP's tier: IA, IB, IIC, IID, III or IV", Kind: field.Text},
}

// tumour gathers the variants that evidence may be about.
type tumour struct{ passed, failed []tumourCall }

type tumourCall struct {
	oncology.Alteration
	// index is its place among the variants.
	index, points int
}

func (t *tumour) add(v *annotate.Variant, index int) {
	switch call := (tumourCall{v.Alteration(), index, v.Oncogenicity.Points}); {
	case !v.Release.Cancer().Concerns(call.Gene):
	case v.Fails():
		t.failed = append(t.failed, call)
	default:
		t.passed = append(t.passed, call)
	}
}

// join adds a batch that some variants came before.
func (t *tumour) join(batch tumour, before int) {
	for _, calls := range [][]tumourCall{batch.passed, batch.failed} {
		for i := range calls {
			calls[i].index += before
		}
	}
	t.passed, t.failed = append(t.passed, batch.passed...), append(t.failed, batch.failed...)
}

// weigh ranks the variants as a tumour's, and returns those columns' cells by the variants' hashes.
func (j Job) weigh(t *tumour, placings []ranking.Placing) map[string]string {
	calls, cells, places := slices.Concat(t.passed, t.failed), map[string]string{}, map[int]oncology.Place{}
	all := make([]oncology.Alteration, len(calls))
	for i := range calls {
		all[i] = calls[i].Alteration
	}
	for n, f := range j.Release.Cancer().InterpretCalls(all[:len(t.passed)], all[len(t.passed):], oncology.Case{Tumour: j.Tumour, Roles: j.Options.GeneRoles}) {
		places[calls[n].index] = oncology.PlaceOf(&all[n], f.Tier, calls[n].points, n >= len(t.passed))
		texts := make([]string, len(therapyColumns))
		for i, column := range therapyColumns {
			if text := field.TherapyValue(column.Name, &f); text != "" {
				texts[i] = string(j.Format.defuse([]byte(text), 0))
			}
		}
		cells[f.Key] = strings.Join(texts, "\t")
	}
	oncology.Reorder(placings, func(index int) oncology.Place {
		if place, known := places[index]; known {
			return place
		}
		return oncology.Place{Group: oncology.Unremarkable}
	})
	return cells
}

// In a tumour's row, therapyMark stands for those columns. The variant's hash follows it, and the tier that it has if no
// evidence is about it.
const therapyMark = '\x02'

func appendTherapies(dst, lines []byte, cells map[string]string) []byte {
	for line := range bytes.Lines(lines) {
		row, rest, _ := bytes.Cut(line, []byte{therapyMark})
		hash, tier, _ := bytes.Cut(rest, []byte("\t"))
		if found, has := cells[string(hash)]; has {
			dst = append(append(append(dst, row...), found...), '\n')
		} else {
			dst = append(append(append(dst, row...), "\t\t\t"...), tier...)
		}
	}
	return dst
}
