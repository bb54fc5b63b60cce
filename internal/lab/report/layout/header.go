package layout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
)

func pictureOf(image *content.Image) pdf.Picture {
	if image == nil {
		return pdf.Picture{}
	}
	return pdf.Picture{Name: image.FilePath, Width: image.Width, Height: image.Height}
}

// header is the titles and the result, which therefore starts on page one whatever the order of the sections.
func (s sheet) header() {
	d := s.data
	standing := s.Say("issued", "date", s.issue.At.Format(timestamp), "user", s.issue.By)
	if s.issue.Draft {
		standing = s.Say("draft_mark.long")
	} else if d.Example {
		standing = s.issue.At.Format("2006-01-02")
	}
	s.Masthead(pictureOf(d.Logo),
		text(pdf.Style{Size: 9.5, Bold: true, Color: s.theme.Accent}, d.Subtitle),
		text(pdf.Style{Size: 20, Bold: true, Color: ink, Above: 0.6}, d.Title),
		text(pdf.Style{Size: 8.5, Color: muted, Above: 0.6}, words.Join(dot, d.Patient(content.FieldName), s.Say("version", "number", s.issue.Number), standing)),
	)
	if s.Space(5); d.Analysis.Synthetic && !d.Example {
		s.Callout(cream, amber, text(pdf.Style{Size: 8.5, Bold: true, Color: amber}, s.Say("synthetic.long")))
		s.Space(3)
	}
	if s.result(); !d.Shows(content.CaseDetails) {
		s.overrides()
	}
	if d.Amendment != nil {
		s.amendment(d.Amendment)
	}
}

func (s sheet) result() {
	d := s.data
	headline := pdf.Style{Size: 12.5, Bold: true, Color: ink}
	lines := []pdf.Text{text(label, s.Say("result.title"))}
	if d.Amendment != nil {
		lines[0].Value += dot + s.Say("amendment.replaces", "number", d.Amendment.Replaces)
	}
	switch d.Kind {
	case content.KindFailed:
		lines = append(lines, text(headline, s.Say("result.failed")), spaced(body, s.Say("result.failed_text")), spaced(strong, d.FailureReason))
	case content.KindNegative:
		lines = append(lines, text(headline, s.Say("result.negative")), spaced(body, d.NegativeText(s.Words)))
		lines = append(append(lines, s.biomarkerLines()...), spaced(label, s.Say("result.covered")), text(body, d.Covered(s.Words)), spaced(label, s.Say("result.not_covered")))
		lines = append(lines, text(strong, strings.Join(d.Caveats(s.Words), " ")), text(body, d.NotCovered(s.Words)))
		for _, paragraph := range d.Limitations {
			lines = append(lines, spaced(body, paragraph))
		}
		if total, _ := s.tally(); total > 0 {
			lines = append(append(lines, spaced(label, s.Say("result.others"))), s.leading()...)
		}
	default:
		total, byClass := s.tally()
		key := map[bool]string{true: "result.one", false: "result.many"}[total == 1]
		lines = append(append(lines, text(headline, s.Say(key, "count", total)), text(quiet, byClass)), s.leading()...)
		if !d.Shows(content.CaseDetails) {
			lines = append(lines, s.biomarkerLines()...)
		}
		if !d.Shows(content.AlterationSummary) {
			lines = append(lines, s.resistanceLines()...)
		}
		if doubts := words.Join(" ", append(d.Caveats(s.Words), d.Depth.Doubt(s.Words))...); doubts != "" {
			lines = append(lines, spaced(strong, doubts))
		}
	}
	for _, paragraph := range content.Paragraphs(d.Summary) {
		lines = append(lines, text(pdf.Style{Size: 9, Color: ink, Above: 2.4}, paragraph))
	}
	s.Callout(s.theme.Tint, s.theme.Accent, lines...)
}

var classOrder = []string{"P", "LP", "VUS", "LB", "B", "N", "none"}

// tally counts the findings of every size, and words their number in each class.
func (s sheet) tally() (total int, byClass string) {
	counts := map[string]int{}
	for _, f := range s.data.Findings() {
		counts[content.GuidelineClass(f.Pathogenicity)]++
	}
	for _, v := range s.data.CNVs {
		counts[content.GuidelineClass(v.Pathogenicity)]++
	}
	for _, v := range s.data.Structural {
		counts[content.GuidelineClass(v.Pathogenicity)]++
	}
	var parts []string
	for _, class := range classOrder {
		if total += counts[class]; counts[class] > 0 {
			part := s.Say("result.class", "class", s.data.ClassName(s.Words, class), "count", counts[class])
			parts = append(parts, strings.ReplaceAll(part, " ", "\u00a0"))
		}
	}
	return total, strings.Join(parts, dot)
}

// leading names the findings of the gravest classes, whatever their size, and among P and LP first the primary ones. In a
// tumour the tier comes first.
func (s sheet) leading() (lines []pdf.Text) {
	const usual, most = 5, 20
	d, likelyPathogenic := s.data, slices.Index(classOrder, "LP")
	type entry struct {
		tier, class int
		aside       bool // it is a secondary or an incidental finding
		line        string
	}
	var entries []entry
	add := func(name, class, tier, role string, facts ...string) {
		entries = append(entries, entry{
			oncology.Tier(cmp.Or(tier, "III")).Rank(), slices.Index(classOrder, content.GuidelineClass(class)), role != "",
			words.Join(dot, name, role, words.Join(dot, facts...), d.ClassName(s.Words, class)),
		})
	}
	small := func(findings []content.Finding, role string) {
		for _, f := range findings {
			add(words.Join(" ", shortened(f.Name()), shortened(f.HGVSp)), f.Pathogenicity, f.Tier, role, s.state(f), s.tier(f.Tier), s.otherCopy(f), strings.Join(f.Standing(s.Words), dot))
		}
	}
	small(d.Variants, "")
	for _, v := range d.CNVs {
		add(v.Identifier, v.Pathogenicity, v.Tier, v.RoleName(s.Words), shortened(v.GeneSymbol), s.tier(v.Tier), s.eventState(v.Judged))
	}
	for _, v := range d.Structural {
		add(v.Identifier, v.Pathogenicity, v.Tier, v.RoleName(s.Words), s.Term("sv.", v.Type), shortened(v.GeneInfo), s.tier(v.Tier), s.eventState(v.Judged))
	}
	if d.ConsentGiven() {
		small(d.Secondary, s.Say("result.secondary"))
	}
	small(d.Incidental, s.Say("result.incidental"))
	slices.SortStableFunc(entries, func(a, b entry) int {
		switch {
		case d.IsSomatic() && a.tier != b.tier:
			return a.tier - b.tier
		case a.aside != b.aside && max(a.class, b.class) <= likelyPathogenic:
			return map[bool]int{true: 1, false: -1}[a.aside]
		}
		return a.class - b.class
	})
	shown := usual
	for i, e := range entries {
		if lines = append(lines, text(body, e.line)); e.class <= likelyPathogenic && i < most {
			shown = max(shown, i+1)
		}
	}
	if len(lines) > shown+1 {
		lines = append(lines[:shown], text(quiet, s.Say("more", "count", s.Count(len(lines)-shown))))
	}
	if len(lines) > 0 && d.Kind != content.KindNegative {
		lines[0] = spaced(body, lines[0].Value)
	}
	return lines
}

// state is the zygosity or, in a tumour, the allele's fraction.
func (s sheet) state(f content.Finding) string {
	if s.data.IsSomatic() {
		return s.fraction(f)
	} else if f.Genotype == "" {
		return ""
	}
	return f.State(s.Words)
}

// shortened cuts a name that would swamp a summary. The findings' own sections print it whole.
func shortened(name string) string {
	if letters := []rune(name); len(letters) > 60 {
		start := string(letters[:58])
		if end := strings.LastIndex(start, ", "); end > 0 { // half a symbol could be another gene's
			start = start[:end+2]
		}
		return start + "…"
	}
	return name
}

func (s sheet) amendment(amendment *content.Amendment) {
	s.heading(s.Say("amendment.title"))
	s.Write(text(body, s.Say("amendment.text", "number", amendment.Replaces)))
	if amendment.Reason != "" {
		s.subheading(1.8, text(small, s.Say("amendment.reason")))
		s.prose(body, amendment.Reason)
	}
	if s.Space(2); len(amendment.Differences) == 0 {
		s.nothing("amendment.same")
	}
	table := s.table("subject", "before", "after")
	for _, d := range amendment.Differences {
		table.Rows = append(table.Rows, []pdf.Cell{{text(strongCell, d.Subject)}, {text(cell, cmp.Or(d.Before, "–"))}, {text(cell, d.After)}})
	}
	s.Table(table)
}
