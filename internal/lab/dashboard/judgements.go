package dashboard

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/platform/database"
)

var directions = []string{"raised", "confirmed", "lowered", "not_compared"}

// direction compares a verdict with the computed class on the five-step scale, where every VUS is one step.
func direction(computed, given string) string {
	scale := []string{"B", "LB", "VUS", "LP", "P"}
	from, to := slices.Index(scale, strings.TrimRight(computed, "+")), slices.Index(scale, strings.TrimRight(given, "+"))
	switch {
	case from < 0 || to < 0:
		return "not_compared"
	case to > from:
		return "raised"
	case to < from:
		return "lowered"
	}
	return "confirmed"
}

// overriddenPathogenicity counts the verdicts in force that were given in a case during the period.
func overriddenPathogenicity(ctx context.Context, s *scope) ([]*tally, error) {
	verdicts, err := read[struct {
		Analysis                       int64
		Given                          database.Time
		Class, Computed, Variant, Kind string
	}](ctx, s, query{
		columns: `j.created_at AS given, j.pathogenicity AS class, j.computed, j.variant_name AS variant, v.kind`,
		joins:   `JOIN verdicts j ON j.made_in_case_id = c.id JOIN variants v ON v.hash = j.variant_hash`, moment: "j.created_at",
		and: `j.pathogenicity <> '' AND j.id = (
			SELECT max(n.id) FROM verdicts n WHERE n.site_id = j.site_id AND n.context = j.context AND n.variant_hash = j.variant_hash)`,
	})
	trend, genes := s.timeline("overrides", count, directions...), counting("genes", directions...)
	changes := counting("changes", field.Classes...).inOrder(append(slices.DeleteFunc(slices.Clone(field.Classes), func(c string) bool { return c == "N" }), "none")...)
	for _, v := range verdicts {
		way := direction(v.Computed, v.Class)
		trend.add(v.Analysis, s.stepAt(v.Given), way)
		changes.add(v.Analysis, word(cmp.Or(v.Computed, "none")), v.Class)
		if gene, _, _ := strings.Cut(v.Variant, " "); v.Kind == "allele" {
			genes.add(v.Analysis, named(gene), way)
		} else {
			genes.add(v.Analysis, word("large_variants"), way)
		}
	}
	return []*tally{trend, changes, genes}, err
}

func notes(ctx context.Context, s *scope) ([]*tally, error) {
	written, err := read[struct {
		Analysis     int64
		Written      database.Time
		Author, Type string
	}](ctx, s, query{
		columns: `j.created_at AS written, u.username AS author, a.type`, moment: "j.created_at",
		joins: `JOIN variant_notes j ON j.made_in_case_id = c.id JOIN users u ON u.id = j.created_by`,
	})
	trend, authors := s.timeline("notes", count, "germline", "somatic"), counting("authors", "germline", "somatic")
	for _, note := range written {
		family, _, _ := strings.Cut(note.Type, "_")
		trend.add(note.Analysis, s.stepAt(note.Written), family)
		authors.add(note.Analysis, named(note.Author), family)
	}
	return []*tally{trend, authors}, err
}
