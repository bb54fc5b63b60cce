package review

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/analysis"
)

// Undecided counts the strong candidates in the gene set that are neither marked nor dismissed, and names the first few.
// Strong is tier I, or tier II with a class of P or LP.
func (s *Service) Undecided(ctx context.Context, a *analysis.Analysis, tag string) (names []string, total int, err error) {
	all := []variantstore.Filter{
		{Any: []variantstore.Filter{knownAs(field.Tier, "IA", "IB", "IIA"), {All: []variantstore.Filter{knownAs(field.Tier, "IIB"), knownAs(field.Class, "P", "LP")}}}},
		{Field: field.ReportType, Known: new(false)},
		{Field: field.Dismissal, Known: new(false)},
	}
	if a.GeneSetID != 0 {
		all = append(all, variantstore.Filter{Field: "genes", GeneSet: a.GeneSetID, Version: a.GeneSetVersion})
	}
	page, err := s.Page(ctx, a, PageRequest{
		AnnotationTag: tag, Filter: variantstore.Filter{All: all}, Ordering: []string{field.Rank}, Fields: []string{"gene_symbol", "hgvsc", "variant_id"}, Page: 1, PageSize: 3,
	})
	for _, v := range page.Results {
		names = append(names, shortName(v))
	}
	return names, page.Count, err
}

func knownAs(name string, values ...string) variantstore.Filter {
	return variantstore.Filter{Field: name, In: values, DropUnknown: true}
}

func shortName(v Variant) string {
	text := func(name string) string { value, _ := v[name].(string); return value }
	return strings.TrimSpace(text("gene_symbol") + " " + cmp.Or(text("hgvsc"), text("variant_id")))
}

// driver is an alteration that a tumour's report should not pass over.
type driver struct {
	hash, name string
	failed     bool
}

// UndecidedAlterations names a tumour's passing alterations that are oncogenic or likely so, are of tier I or resist a drug,
// and are neither marked nor dismissed. A negative result denies more, so for one it adds those of tier II, where a missing
// tumour type puts nearly all, and then the failed calls that nobody has found to be false.
func (s *Service) UndecidedAlterations(ctx context.Context, a *analysis.Analysis, tag string, negative bool) (names []string, err error) {
	t, err := s.tumourOf(ctx, a, tag)
	if err != nil {
		return nil, err
	}
	marks, markErr := marksOf(a).values(ctx, s.DB.Conn, nil)
	dismissals, dismissalErr := dismissalsOf(a).values(ctx, s.DB.Conn, nil)
	judged, judgedErr := s.JudgedCalls(ctx, a)
	classed, classErr := s.classedAsDrivers(ctx, a, tag)

	least, drivers := map[bool]oncology.Tier{false: "IB", true: "IID"}[negative], []driver{}
	for _, w := range t.weighed(slices.Collect(maps.Keys(t.keys))) {
		if w.Tier.Rank() <= least.Rank() || w.Resistance != "" || t.calls[w.Key].Class.Oncogenic() {
			drivers = append(drivers, driver{w.Hash, w.Symbol() + " " + w.Name, w.Alone})
			classed = slices.DeleteFunc(classed, func(d driver) bool { return d.hash == w.Hash })
		}
	}
	var failed []string
	for _, d := range slices.Concat(drivers, classed) {
		switch isReal, known := judged[d.hash]; {
		case marks[d.hash]+dismissals[d.hash] != "" || known && !isReal:
		case isReal || !d.failed:
			names = append(names, d.name)
		case negative:
			failed = append(failed, d.name)
		}
	}
	seen := map[string]bool{}
	names = slices.DeleteFunc(append(names, failed...), func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
	return names, cmp.Or(markErr, dismissalErr, judgedErr, classErr)
}

// classedAsDrivers returns what is oncogenic or likely so in any gene, also in one that no evidence is about.
func (s *Service) classedAsDrivers(ctx context.Context, a *analysis.Analysis, tag string) (drivers []driver, err error) {
	computed := knownAs(field.Oncogenicity, string(oncology.OncogenicClass), string(oncology.LikelyOncogenic))
	page, err := s.Page(ctx, a, PageRequest{
		AnnotationTag: tag, Ordering: []string{field.Rank}, Fields: []string{"gene_symbol", "hgvsc", "variant_id", "filter_status"}, Page: 1, PageSize: MaxPageSize,
		Filter: variantstore.Filter{Any: []variantstore.Filter{
			knownAs(field.MyVerdict, "P", "LP"), {All: []variantstore.Filter{{Field: field.MyVerdict, Known: new(false)}, computed}},
		}},
	})
	if err != nil {
		return nil, err
	}
	for _, v := range page.Results {
		drivers = append(drivers, driver{v[field.Hash].(string), shortName(v), v["filter_status"] == "FAIL"})
	}
	for _, form := range therapyForms {
		all, _, err := s.eventsOf(ctx, a, tag, form)
		if err != nil {
			return nil, err
		}
		for _, e := range all {
			if e.Verdict != "" && e.Grave() { // an event's computed class is for constitutional changes
				drivers = append(drivers, driver{e.Hash, e.Title(), e.Status == "FAIL"})
			}
		}
	}
	return drivers, nil
}

// MarkedSecondary returns the hashes of the marked variants that are secondary findings outside the ordered genes.
func (s *Service) MarkedSecondary(ctx context.Context, a *analysis.Analysis, tag string) (hashes []string, err error) {
	err = s.withTable(ctx, a, tag, func(table *variantstore.Table) error {
		findings, err := s.unordered(ctx, a, table)
		for _, f := range slices.DeleteFunc(findings, func(f SecondaryFinding) bool { return f.Variant[field.ReportType] == nil }) {
			hashes = append(hashes, f.Variant[field.Hash].(string))
		}
		return err
	})
	return hashes, err
}
