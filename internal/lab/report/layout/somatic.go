package layout

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
)

func (s sheet) alterations() {
	d := s.data
	counts := d.AlterationCounts
	if counts == nil {
		s.nothing("none.therapy_data")
		return
	}
	s.Hold(func() {
		s.grid(5, []pdf.Cell{
			s.figure("count.total", s.Count(counts.Total)),
			s.figure("count.actionable", s.Count(counts.Actionable)+" ("+s.Percent(float64(counts.Percent))+")"),
			s.figure("count.sensitive", s.Count(counts.Sensitive)), s.figure("count.resistance", s.Count(counts.Resistance)),
			s.figure("count.other", s.Count(counts.Prognostic)+" / "+s.Count(counts.Diagnostic)),
		})
		s.Space(1.5)
	})
	table, used := s.table("alteration", "level", "therapies"), map[string]bool{}
	table.Widths = []float64{0.19, 0.24, 0.57}
	for _, alteration := range d.Alterations {
		table.Rows = append(table.Rows, s.alterationRows(alteration)...)
		for _, level := range alteration.Levels() {
			used[level.Name] = true
		}
	}
	if s.Table(table); table.Rows == nil {
		s.nothing("none.alterations")
	}
	var notes []string
	for _, level := range slices.Sorted(maps.Keys(used)) {
		notes = append(notes, level+":\u00a0"+s.Say("level."+level))
	}
	if notes != nil {
		notes = append(notes, s.Say("level.note"))
	}
	if d.KnowledgeDate != "" {
		notes = append(notes, s.Say("weighed", "date", d.KnowledgeDate, "tumour", cmp.Or(d.TumourType, s.Say("weighed.unknown"))))
	}
	if a := d.Analysed; a != nil {
		if notes = append(notes, d.AnalysedNote(s.Words)); a.TMBWithheld && !d.HasTMB() {
			notes = append(notes, s.Say("biomarker.withheld"))
		}
	}
	s.Space(1.5)
	s.Write(text(small, strings.Join(notes, " ")))
}

// figure is a number above its label, so that numbers line up however their labels wrap.
func (s sheet) figure(key, value string, values ...any) pdf.Cell {
	return pdf.Cell{text(pdf.Style{Size: 12, Bold: true, Color: ink}, value), text(small, s.Say(key, values...))}
}

func (s sheet) tier(tier string) string { return content.TierName(s.Words, tier) }

// alterationRows names the alteration in each row, because a page can break between any two.
func (s sheet) alterationRows(a content.Alteration) (rows [][]pdf.Cell) {
	add := func(color pdf.Color, heading string, lines pdf.Cell) {
		name := pdf.Cell{text(strongCell, a.Symbol+" "+a.Alteration)}
		if rows == nil {
			name = append(name, text(small, s.tier(a.Tier)))
		}
		rows = append(rows, []pdf.Cell{name, {text(pdf.Style{Size: 8, Bold: true, Color: color}, heading)}, lines})
	}
	for _, level := range a.Levels() {
		if strings.HasPrefix(level.Name, "R") {
			add(classColors["P"], level.Name+dot+s.Say("level.resistant"), s.therapies(level))
		} else {
			add(classColors["B"], level.Name+dot+s.Say("level.sensitive"), s.therapies(level))
		}
	}
	var outweighed pdf.Cell
	for _, o := range a.Outweighed {
		outweighed = append(outweighed, text(group, s.Say("overruled.by", "alterations", o.By)), text(cell, strings.Join(o.Therapies, "; ")))
	}
	if outweighed != nil {
		add(amber, s.Say("level.overruled"), outweighed)
	}
	for _, kind := range []string{"D", "Px"} {
		var lines pdf.Cell
		for _, i := range a.Implications {
			if i.Kind == kind {
				lines = append(lines, text(cell, words.Join(" ", i.Disease+":", s.Term("implication.", i.Significance), s.citations(i.Citations))))
			}
		}
		if lines != nil {
			add(muted, kind+dot+s.Say("indication."+kind), lines)
		}
	}
	return rows
}

// therapies gives each a line, unless they are many.
func (s sheet) therapies(level content.Level) (lines pdf.Cell) {
	const many = 6
	for _, tumour := range slices.Sorted(maps.Keys(level.ByTumour)) {
		var names []string
		for _, t := range level.ByTumour[tumour] {
			name := words.Join("\u00a0", t.Drug, s.citations(t.Citations))
			if t.Own {
				name += " (" + s.Say("therapy.own") + ")"
			}
			if t.Disputed {
				name += " (" + s.Say("therapy.disputed") + ")"
			}
			names = append(names, name)
		}
		separator := map[bool]string{true: "; ", false: "\n"}[len(names) > many]
		lines = append(lines, text(group, tumour), text(cell, strings.Join(names, separator)))
	}
	return lines
}

// citations gives the numbers of some publications or, in a report without their list, their PubMed ids.
func (s sheet) citations(ids []string) string {
	if len(ids) == 0 {
		return ""
	} else if !s.data.Shows(content.SomaticLiterature) {
		return "[PMID " + strings.Join(ids, ", ") + "]"
	}
	return s.data.Numbers(ids)
}

// biomarkerLines is for the result: a biomarker can guide therapy where no alteration does.
func (s sheet) biomarkerLines() []pdf.Text {
	var markers []string
	for _, marker := range s.data.Biomarkers {
		markers = append(markers, marker.Name+" – "+s.Term("biomarker.level.", marker.Level))
	}
	if markers == nil {
		return nil
	}
	return []pdf.Text{spaced(label, s.Say("patient.biomarkers")), text(strong, strings.Join(markers, dot))}
}

// resistanceLines names what outweighs a therapy, for a result whose report has no table of therapies.
func (s sheet) resistanceLines() (lines []pdf.Text) {
	for _, a := range s.data.Alterations {
		for _, o := range a.Outweighed {
			lines = append(lines, text(strong, a.Symbol+" "+a.Alteration+dot+s.Say("overruled.by", "alterations", o.By)), text(quiet, strings.Join(o.Therapies, "; ")))
		}
	}
	if lines == nil {
		return nil
	}
	return append([]pdf.Text{spaced(label, s.Say("level.overruled"))}, lines...)
}
