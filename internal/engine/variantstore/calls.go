package variantstore

import (
	"context"
	"strconv"
	"strings"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genetics/ranking"
)

// Calls visits every row with what its class rests on, as text that SplitCall reads. Rows with equal text are classified
// alike. The text is valid for as long as it is kept, but holds on to that of thousands of other rows.
func (t *Table) Calls(ctx context.Context, visit func(call string, stored ranking.Candidate, contends bool)) error {
	s := t.statement()
	column := func(name string) string { return s.column(field.Find(name)) }
	mark := func(flag, letter string) string {
		return "if(list_contains(" + column("flags") + ", '" + flag + "'), '" + letter + "', '')"
	}
	// Long strings reach Go many times faster than rows do.
	query := "SELECT string_agg(concat(coalesce(" + column(field.Candidate) + ", -1), ' ', " + column("variant_id") + ", ' ', " +
		mark(annotate.FlagUnaligned, "u") + ", " + mark(annotate.FlagRefMismatch, "r") + ", " + mark(annotate.FlagDecomposed, "d") +
		", if(list_contains(" + column("flags") + ", '" + annotate.FlagPhasedInCodon + "'), ' ' || array_to_string(" + column("joint_with") + ", ' '), '')), ';')" +
		" FROM read_parquet(" + s.bind(t.path) + ") v GROUP BY v." + field.RowID + " >> 16"
	return t.each(ctx, query, s.args, func(values []any) {
		for line := range strings.SplitSeq(values[0].(string), ";") {
			number, call, _ := strings.Cut(line, " ")
			packed, _ := strconv.ParseInt(number, 10, 64)
			visit(call, ranking.Unpack(packed), packed >= 0)
		}
	})
}

// SplitCall returns a call's variant_id, those of its flags that bear on its class, and the changes in phase in its codon.
func SplitCall(call string) (id string, flags, with []string) {
	parts := strings.Split(call, " ")
	for letter, flag := range map[string]string{"u": annotate.FlagUnaligned, "r": annotate.FlagRefMismatch, "d": annotate.FlagDecomposed} {
		if strings.Contains(parts[1], letter) {
			flags = append(flags, flag)
		}
	}
	if len(parts) > 2 {
		flags = append(flags, annotate.FlagPhasedInCodon)
	}
	return parts[0], flags, parts[2:]
}
