package layout

import (
	"strings"

	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
)

func (s sheet) quality() {
	if coverage, depths := s.data.Quality.Coverage, s.data.Quality.Thresholds; coverage == nil {
		s.nothing("none.quality")
	} else {
		cells := []pdf.Cell{s.figure("quality.average", s.Number(coverage.AverageDepth, 1)+"×")}
		for i, percent := range []float64{coverage.At1, coverage.At5, coverage.AtThird, coverage.AtFourth}[:min(4, len(depths))] {
			cells = append(cells, s.figure("quality.target", s.Percent(percent), "depth", depths[i]))
		}
		s.grid(5, cells)
	}
	if len(s.data.Quality.Figures) == 0 {
		return
	}
	table := s.table("metric", "value", "limit")
	table.Widths = []float64{0.4, 0.2, 0.4}
	for _, f := range s.data.Quality.Figures {
		limit := pdf.Cell{text(cell, f.Limit)}
		if f.Failed {
			limit = pdf.Cell{text(strongCell, f.Limit+" – "+s.Say("quality.not_met"))}
		}
		table.Rows = append(table.Rows, []pdf.Cell{{text(cell, s.data.Quality.Name(s.Words, f))}, {text(cell, f.Value)}, limit})
	}
	s.Space(1.8)
	s.Together(func() { s.Table(table) })
}

func (s sheet) geneCoverage() {
	d := s.data
	if coverage := words.Join("\n\n", d.MorbidGeneCoverage, d.ACMGGeneCoverage); coverage == "" {
		s.nothing("none.coverage")
	} else {
		s.prose(body, coverage)
	}
	if len(d.Limitations) > 0 && d.Kind != content.KindNegative { // a negative report has them under its result
		s.Space(1.8)
		s.prose(body, words.Join("\n\n", d.Limitations...))
	}
	if genes := d.GeneSet.Genes; len(genes) > 0 {
		listed := strings.Join(genes[:min(len(genes), d.GeneListCount)], ", ")
		if rest := len(genes) - d.GeneListCount; rest > 0 && listed != "" {
			listed += " " + s.Say("more", "count", s.Count(rest))
		}
		s.Space(1.8)
		s.Write(text(small, s.Say("coverage.genes", "count", s.Count(len(genes)))), text(cell, listed))
	}
}

// notCovered prints the limits of the test that the report's sections leave out. A negative report has them under its result.
func (s sheet) notCovered() {
	d := s.data
	var paragraphs []string
	if !d.Shows(content.MethodAndLimits) {
		paragraphs = append(paragraphs, d.NotCovered(s.Words))
	}
	if !d.Shows(content.GeneCoverage) {
		paragraphs = append(paragraphs, d.Limitations...)
	}
	if d.Kind == content.KindFindings && paragraphs != nil {
		s.heading(s.Say("result.not_covered"))
		s.prose(pdf.Style{Size: 8.5, Color: ink}, strings.Join(paragraphs, "\n\n"))
	}
}

func (s sheet) parameters() {
	a := &s.data.Analysis
	p, kit := a.Parameters, ""
	if a.Kit != nil {
		kit = a.Kit.Name
	}
	var rows [][2]string
	add := func(key, value string) {
		if value != "" {
			rows = append(rows, [2]string{s.Say("parameter." + key), value})
		}
	}
	add("assembly", string(a.Assembly))
	add("kit", kit)
	add("geneset", a.GeneSetName)
	add("caller", s.data.ImportSummary.Caller)
	// An analysis from before parameters were kept has zeros, which no valid set of parameters has here.
	if p.ConfidentDepth > 0 {
		add("minimum_depth", s.Count(p.MinimumDepth))
		add("confident_depth", s.Count(p.ConfidentDepth))
		add("minimum_fraction", s.Say("percent", "value", s.Number(p.MinimumPercent, 3)))
		add("homozygosity", s.Say("percent", "value", s.Number(p.HomozygousPercent, 3)))
		add("strand_bias", s.Number(p.MaximumStrandBias, 3))
		add("allele_ratio", s.Number(p.MinimumAlleleRatio, 3))
		add("both_strands", s.Say(map[bool]string{true: "yes", false: "no"}[p.RequireBothStrands]))
	}
	if p.ConfidentDepth > 0 && (a.Type().FromReads() || s.data.Example) { // they act on our own calling alone
		add("end_masking", s.Count(p.ReadEndMasking))
		add("mismatches", s.Number(p.MismatchPercent, 3))
	}
	table, half := pdf.Table{Widths: []float64{0.3, 0.2, 0.33, 0.17}, Rule: rule, Padding: 0.7}, (len(rows)+1)/2
	for i := range half {
		var row []pdf.Cell
		for j := i; j < len(rows); j += half {
			row = append(row, pdf.Cell{text(pdf.Style{Size: 8, Color: muted}, rows[j][0])}, pdf.Cell{text(cell, rows[j][1])})
		}
		table.Rows = append(table.Rows, row)
	}
	s.Together(func() { s.Table(table) })
}
