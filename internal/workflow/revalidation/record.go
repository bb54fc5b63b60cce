package revalidation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
)

var (
	plain   = pdf.Style{Size: 8.5, Color: "#181d27"}
	strong  = pdf.Style{Size: 8.5, Bold: true, Color: "#181d27"}
	small   = pdf.Style{Size: 7.5, Color: "#5c6574"}
	heading = pdf.Style{Size: 11.5, Bold: true, Color: "#181d27"}
	good    = pdf.Style{Size: 8.5, Bold: true, Color: "#14663a"}
	bad     = pdf.Style{Size: 8.5, Bold: true, Color: "#a01c1c"}
)

const (
	rule   pdf.Color = "#d9dde4"
	ground pdf.Color = "#f3f5f8"
)

// sheet draws a revalidation in one language.
type sheet struct {
	*pdf.Document
	words.Words
}

func text(style pdf.Style, value string) pdf.Text { return pdf.Text{Style: style, Value: value} }

func (s sheet) say(key string, values ...any) string { return s.Say("revalidation."+key, values...) }

func (s sheet) section(title string) {
	s.Space(6)
	s.Hold(func() {
		s.Write(text(heading, title))
		s.Space(1.5)
	})
}

// file returns the record for the accreditation file. The same results give the same bytes.
func (r *Revalidation) file(lang string) ([]byte, error) {
	s := sheet{pdf.New(), words.In(lang)}
	title := s.say("title", "number", r.ID)
	s.Write(text(pdf.Style{Size: 18, Bold: true, Color: plain.Color}, title),
		text(pdf.Style{Size: 9.5, Color: small.Color}, r.Site+" · "+s.say("started", "user", r.CreatedBy, "date", r.Created.Format("2006-01-02 15:04 MST"))))
	s.Space(4)
	s.summary(r)
	s.basis(r)
	for _, agreeing := range []bool{false, true} {
		cases := slices.DeleteFunc(slices.Clone(r.Cases), func(c Rerun) bool { return c.Outcome.Agrees != agreeing })
		if len(cases) > 0 {
			s.section(s.say(map[bool]string{false: "differences", true: "agreements"}[agreeing]))
			s.cases(cases)
		}
	}
	s.section(s.say("method"))
	s.Write(text(plain, s.say("method_text")+" "+s.say("method_tumour")))
	s.Space(8)
	s.Together(func() {
		s.Table(pdf.Table{Widths: []float64{0.4, 0.2, 0.4}, Rows: [][]pdf.Cell{{{text(small, s.say("reviewed_by"))}, {text(small, s.say("date"))}, {text(small, s.say("signature"))}}}})
		s.Space(10)
		s.Rule(0.2, small.Color)
	})
	pages := s.Finish(pdf.Frame{
		Head: text(small, r.Site), Title: text(small, title), Foot: text(small, title), Rule: rule,
		Number: func(page, pages int) pdf.Text { return text(small, fmt.Sprint(page, " / ", pages)) },
	})
	return pdf.File{Title: title, Language: lang, Created: r.Created.Time, Pages: pages}.Bytes()
}

func (s sheet) summary(r *Revalidation) {
	var expected, agreeing, unexpected int
	for _, c := range r.Cases {
		expected, unexpected = expected+len(c.Expected.V), unexpected+len(c.Outcome.Unexpected)
		for _, f := range c.Outcome.Findings {
			agreeing += 1 - min(len(f.Differences), 1)
		}
	}
	style, tint := good, pdf.Color("#eaf7ef")
	if r.Agreeing < r.Total {
		style, tint = bad, "#fdf0f0"
	}
	style.Size = 12
	lines := []pdf.Text{
		text(style, s.say("cases_agree", "agreeing", r.Agreeing, "total", r.Total)),
		text(plain, s.say("findings_agree", "agreeing", agreeing, "total", expected, "unexpected", unexpected)),
	}
	if gone := r.Total - len(r.Cases); gone > 0 {
		lines = append(lines, text(plain, s.say("left_out", "number", gone)))
	}
	s.Callout(tint, style.Color, lines...)
}

// basis names each software, rule set and release that the cases were rerun with.
func (s sheet) basis(r *Revalidation) {
	table, seen := pdf.Table{Widths: []float64{0.2, 0.8}, Padding: 0.8}, map[string]bool{}
	add := func(key, value, more string) {
		if value != "" && !seen[key+value+more] {
			seen[key+value+more] = true
			cell := pdf.Cell{text(plain, value)}
			if more != "" {
				cell = append(cell, text(small, more))
			}
			table.Rows = append(table.Rows, []pdf.Cell{{text(strong, s.say(key))}, cell})
		}
	}
	for _, c := range r.Cases {
		add("software", c.Outcome.Software, "")
		add("rules", c.Outcome.Rules, "")
		add("release", c.Outcome.Release, strings.Join(c.Outcome.Sources, "; "))
	}
	s.Space(4)
	s.Table(table)
}

func (s sheet) cases(cases []Rerun) {
	table := pdf.Table{Widths: []float64{0.19, 0.3, 0.3, 0.21}, Rule: rule, Ground: ground, Padding: 1.5}
	for _, key := range []string{"case", "expected", "found", "result"} {
		table.Header = append(table.Header, pdf.Cell{text(strong, s.say(key))})
	}
	for _, c := range cases {
		o := c.Outcome
		name := pdf.Cell{text(strong, c.CaseLabel), text(small, o.Baseline)}
		if o.FromReads {
			name = append(name, text(small, s.say("from_reads")))
		}
		if o.Superseded {
			name = append(name, text(small, s.say("superseded")))
		}
		classes := &content.Data{}
		classes.Oncogenicity = upload.Type(c.SampleType).IsSomatic()
		add := func(expected, found pdf.Cell, differences ...string) {
			result := pdf.Cell{text(good, s.say("agrees"))}
			if len(differences) > 0 {
				result = pdf.Cell{text(bad, s.List("revalidation.differs.", differences, "\n"))}
			}
			table.Rows, name = append(table.Rows, []pdf.Cell{name, expected, found, result}), pdf.Cell{text(small, c.CaseLabel)}
		}
		none := pdf.Cell{text(plain, s.say("none"))}
		if o.Failure != nil {
			add(nil, pdf.Cell{text(plain, o.Failure.Detail)}, "failed")
			continue
		} else if len(o.Findings)+len(o.Unexpected) == 0 {
			add(none, none)
		}
		for _, f := range o.Findings {
			if expected := s.variant(classes, &f.Expected.Snapshot, f.Expected.Reported); f.Found == nil {
				add(expected, none, f.Differences...)
			} else {
				add(expected, s.variant(classes, f.Found, f.Found.Shown()), f.Differences...)
			}
		}
		for _, shift := range o.Unexpected {
			add(none, s.variant(classes, shift.After, shift.After.Shown()), "unexpected")
		}
	}
	s.Table(table)
}

var genotypes = map[string]string{"heterozygous": "het", "homozygous": "hom", "hemizygous": "hemi"}

// variant names the classes as a report with some data would.
func (s sheet) variant(classes *content.Data, v *review.Snapshot, class string) pdf.Cell {
	named := func(class string) string { return classes.ClassName(s.Words, content.GuidelineClass(class)) }
	cell := pdf.Cell{text(strong, v.Name()), text(plain, words.Join(", ", named(class), s.Term("genotype.", cmp.Or(genotypes[v.Genotype], v.Genotype))))}
	details := []string{words.Join(" ", v.Transcript, v.HGVSp), s.say("computed", "class", named(v.Class))}
	if len(v.ClinVar) > 0 {
		details = append(details, "ClinVar: "+s.List("clinvar.", v.ClinVar, ", "))
	}
	if x := v.Actionability; x != nil && x.Tier != "" {
		details = append(details, words.Join(" · ", s.Say("tier", "tier", x.Tier), string(x.Level)))
	}
	if v.Failed {
		details = append(details, "FAIL")
	}
	return append(cell, text(small, words.Join("\n", details...)))
}
