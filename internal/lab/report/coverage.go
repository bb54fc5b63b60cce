package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/coverage"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/quality"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/platform/problem"
)

// mostNamed keeps the limitations of a negative result on its first page.
const mostNamed = 100

// down keeps a figure that is short of its limit from being printed as that limit.
func down(value float64) float64 { return math.Floor(value*10+1e-9) / 10 }

// addCoverage needs the report's coverage parameters and its length of lists.
func (s *Service) addCoverage(ctx context.Context, a *analysis.Analysis, w words.Words, d *Data) error {
	tag := d.Analysis.AnnotationTag
	measured, err := s.Quality.Report(ctx, a, tag)
	if code := problem.CodeOf(err); code == quality.ErrNotMeasured.Code || code == analysis.ErrNotDone.Code {
		return nil
	} else if err != nil {
		return err
	}
	d.Quality.Figures = figures(w, measured)
	if measured.Hotspots > 0 {
		d.Analysis.Hotspots = &measured.Hotspots
	}
	if measured.Alignment != nil {
		d.Analysis.Reads = &measured.Alignment.Reads
	}
	var short []string
	if t := measured.Target; t != nil && t.Average != nil {
		d.Analysis.OnTargetPercent = t.OnTarget
		d.Quality.Coverage = &content.TargetCoverage{AverageDepth: down(*t.Average), At1: down(t.At1), At5: down(t.At5), AtThird: down(t.AtThird), AtFourth: down(t.AtFourth)}
		genes, err := s.Quality.Genes(ctx, a, tag)
		if err != nil {
			return err
		}
		d.MorbidGeneCoverage = describe(w, d.CoverageParameters, "morbid", genes, func(g *coverage.Region) bool { return g.InSet && g.Morbid })
		d.ACMGGeneCoverage = describe(w, d.CoverageParameters, "acmg", genes, func(g *coverage.Region) bool { return g.Secondary })
		short = fallingShort(w, d.CoverageParameters, genes, func(g *coverage.Region) bool { return g.InSet && (g.Morbid || a.GeneSetID != 0) })
	} else if a.GeneSetID == 0 && d.Kind != content.KindNegative { // nothing says which genes the test was about
		return nil
	}
	proof, err := s.Quality.Proof(ctx, a, tag)
	if err == nil && d.Kind != content.KindFailed {
		d.Limitations = limitations(w, proof, d.CoverageParameters, short, min(d.GeneListCount, mostNamed))
		d.Dropouts = len(proof.Hotspots) + len(proof.Amplicons)
	}
	return err
}

func describe(w words.Words, p content.CoverageParameters, group string, genes []coverage.Region, belongs func(*coverage.Region) bool) string {
	var all, atPrimary, atSecondary int
	for i := range genes {
		if !belongs(&genes[i]) {
			continue
		}
		share := genes[i].PercentAt(int(p.Depth))
		if all++; share >= float64(p.Primary) {
			atPrimary++
		}
		if share >= float64(p.Secondary) {
			atSecondary++
		}
	}
	if all == 0 {
		return ""
	}
	return p.Describe(w, group, all, atPrimary, atSecondary)
}

// fallingShort names the genes under the primary threshold, the worst first.
func fallingShort(w words.Words, p content.CoverageParameters, genes []coverage.Region, belongs func(*coverage.Region) bool) (names []string) {
	var short []*coverage.Region
	share := func(g *coverage.Region) float64 { return g.PercentAt(int(p.Depth)) }
	for i := range genes {
		if g := &genes[i]; belongs(g) && share(g) < float64(p.Primary) {
			short = append(short, g)
		}
	}
	slices.SortStableFunc(short, func(a, b *coverage.Region) int { return cmp.Compare(share(a), share(b)) })
	for _, g := range short {
		names = append(names, fmt.Sprintf("%s\u00a0(%s)", g.Gene, w.Percent(down(share(g)))))
	}
	return names
}

// figures words the metrics. The two of depth are listed only when they fail, because they stand above the list anyway.
func figures(w words.Words, measured *quality.Report) (listed []content.QualityFigure) {
	if measured.Alignment != nil {
		listed = append(listed, content.QualityFigure{Metric: "reads", Value: w.Count(measured.Alignment.Reads)})
	}
	for _, check := range measured.Checks {
		format, failed := func(value float64) string { return w.Percent(down(value)) }, check.Outcome == quality.Failed
		switch check.Metric {
		case "ti_tv", "insert_size":
			format = func(value float64) string { return w.Number(value, 2) }
		case "average_depth":
			format = func(value float64) string { return w.Number(down(value), 1) + "×" }
		}
		if (check.Metric == "average_depth" || check.Metric == "coverage_c1x") && !failed {
			continue
		}
		figure := content.QualityFigure{Metric: check.Metric, Value: format(check.Value), Failed: failed}
		switch {
		case check.Least != nil && check.Most != nil:
			figure.Limit = format(*check.Least) + "–" + format(*check.Most)
		case check.Least != nil:
			figure.Limit = "≥\u00a0" + format(*check.Least)
		case check.Most != nil:
			figure.Limit = "≤\u00a0" + format(*check.Most)
		}
		listed = append(listed, figure)
	}
	return listed
}

func limitations(w words.Words, proof *quality.Proof, p content.CoverageParameters, short []string, most int) (paragraphs []string) {
	// A full stop between a count and its names would read as a numbered list.
	naming := func(sentence string, names []string) string {
		text := strings.Join(names[:min(len(names), most)], ", ")
		if len(names) > most && text != "" {
			text += " " + w.Say("more", "count", w.Count(len(names)-most))
		}
		if text == "" {
			return sentence
		}
		return strings.TrimSuffix(sentence, ".") + " – " + text + "."
	}
	if len(proof.Hotspots) > 0 {
		paragraphs = append(paragraphs, naming(w.Say("proof.hotspots", "count", w.Count(len(proof.Hotspots))), proof.Hotspots))
	}
	if len(proof.Amplicons) > 0 {
		paragraphs = append(paragraphs, naming(w.Say("proof.amplicons", "count", w.Count(len(proof.Amplicons))), proof.Amplicons))
	}
	if proof.KnownSites > 0 {
		var genes []string
		for _, g := range proof.SitesByGene {
			genes = append(genes, fmt.Sprintf("%s\u00a0(%s)", g.Gene, w.Count(g.Count)))
		}
		paragraphs = append(paragraphs, naming(w.Say("proof.sites", "known", w.Count(proof.KnownSites), "missed", w.Count(proof.Uncallable)), genes))
	}
	if len(short) > 0 {
		paragraphs = append(paragraphs, naming(w.Say("proof.short", "primary", w.Percent(float64(p.Primary)), "depth", p.Depth, "count", w.Count(len(short))), short))
	}
	var homologous []string
	for _, g := range proof.Homologous {
		if g.Morbid || len(proof.Homologous) <= most {
			homologous = append(homologous, g.Gene)
		}
	}
	if len(homologous) > 0 {
		key := map[bool]string{true: "proof.homology", false: "proof.homology_morbid"}[len(homologous) == len(proof.Homologous)]
		paragraphs = append(paragraphs, naming(w.Say(key, "count", w.Count(len(homologous))), homologous))
	}
	if len(proof.Unmodelled) > 0 {
		paragraphs = append(paragraphs, naming(w.Say("proof.unmodelled", "count", w.Count(len(proof.Unmodelled))), proof.Unmodelled))
	}
	return paragraphs
}
