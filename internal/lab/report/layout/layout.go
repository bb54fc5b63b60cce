// Package layout sets a report's data on pages.
package layout

import (
	"time"

	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
)

// Issue says which version the pages are, and who stands behind it. Its times are in the zone to print.
type Issue struct {
	Number int
	By     string
	At     time.Time
	// Draft marks every page.
	Draft    bool
	SignedBy string
	SignedAt time.Time
}

const (
	ink   pdf.Color = "#181d27"
	muted pdf.Color = "#5c6574"
	rule  pdf.Color = "#d9dde4"
	amber pdf.Color = "#8a4f00"
	cream pdf.Color = "#fff7e4"

	dot       = "  ·  "
	timestamp = "2006-01-02 15:04 MST"
)

var (
	body       = pdf.Style{Size: 9, Color: ink}
	strong     = pdf.Style{Size: 9, Bold: true, Color: ink}
	quiet      = pdf.Style{Size: 8.5, Color: muted}
	cell       = pdf.Style{Size: 8, Color: ink}
	strongCell = pdf.Style{Size: 8, Bold: true, Color: ink}
	small      = pdf.Style{Size: 7.25, Color: muted}
	label      = pdf.Style{Size: 7.25, Bold: true, Color: muted}
	group      = pdf.Style{Size: 7.25, Bold: true, Color: muted, Above: 0.8}
)

func text(style pdf.Style, value string) pdf.Text { return pdf.Text{Style: style, Value: value} }

// spaced returns a paragraph with a little room above it, for use within a cell or a callout.
func spaced(style pdf.Style, value string) pdf.Text {
	style.Above = 1.4
	return text(style, value)
}

// sheet draws one report.
type sheet struct {
	*pdf.Document
	words.Words
	data  *content.Data
	issue Issue
	theme content.Theme
}

// Pages lays out a report. The same arguments give the same pages.
func Pages(data *content.Data, issue Issue) []pdf.Page {
	s := sheet{pdf.New(), words.In(data.Lang), data.Dated(issue.At.Format(time.DateOnly)), issue, data.Colors()}
	for _, section := range data.Components {
		if s.prints(section) {
			s.section(section)
		}
	}
	return s.Finish(s.frame())
}

// File returns the PDF of some pages. pictures holds the bytes of those that they name.
func File(data *content.Data, issue Issue, pages []pdf.Page, pictures map[string][]byte) ([]byte, error) {
	return pdf.File{Title: data.Title, Language: data.Lang, Created: issue.At, Pages: pages, Pictures: pictures}.Bytes()
}

// prints leaves out of a failed test's report every section that would read as a result.
func (s sheet) prints(section content.Section) bool {
	switch section.Component {
	case content.Header, content.Closing, content.CaseDetails, content.Phenotypes, content.QualityControl, content.Custom:
		return !section.Hidden
	case content.Parameters:
		return !section.Hidden && s.data.Analysis.ShowParameters
	}
	return !section.Hidden && s.data.Kind != content.KindFailed
}

var drawers = map[string]func(sheet){
	content.Header: sheet.header, content.CaseDetails: sheet.caseDetails, content.Phenotypes: sheet.phenotypes,
	content.Variants: sheet.primary, content.SecondaryFindings: sheet.secondary, content.IncidentalFindings: sheet.incidental,
	content.CopyNumber: sheet.copyNumber, content.StructuralVariants: sheet.structural,
	content.GeneDetails: sheet.genes, content.DrugDetails: sheet.drugs, content.AlterationSummary: sheet.alterations,
	content.Literature: sheet.literature, content.SomaticLiterature: sheet.references,
	content.QualityControl: sheet.quality, content.GeneCoverage: sheet.geneCoverage,
	content.MethodAndLimits: sheet.method, content.Parameters: sheet.parameters, content.Closing: sheet.closing,
}

func (s sheet) section(section content.Section) {
	if s.Anchor(section.ID); section.Selectable {
		s.heading(section.VisibleName)
	}
	draw := drawers[section.Component]
	if s.prose(body, section.Text); draw == nil {
		if section.Text == "" {
			s.nothing("none.text")
		}
		return
	}
	if section.Text != "" {
		s.Space(2)
	}
	draw(s)
}

func (s sheet) heading(title string) {
	s.Space(6.5)
	s.Hold(func() {
		s.Write(text(pdf.Style{Size: 11, Bold: true, Color: s.theme.Accent}, title))
		s.Space(1.3)
	})
}

// subheading adds lines that stay with what follows them.
func (s sheet) subheading(room float64, lines ...pdf.Text) {
	s.Space(room)
	s.Hold(func() {
		s.Write(lines...)
		s.Space(0.6)
	})
}

// prose adds a text whose paragraphs are parted by empty lines.
func (s sheet) prose(style pdf.Style, value string) {
	for i, paragraph := range content.Paragraphs(value) {
		if i > 0 {
			s.Space(1.6)
		}
		s.Write(text(style, paragraph))
	}
}

// nothing says why a section has no content.
func (s sheet) nothing(key string) { s.Write(text(quiet, s.Say(key))) }

// table starts a table whose columns have the labels with some keys.
func (s sheet) table(keys ...string) pdf.Table {
	table := pdf.Table{Rule: rule, Ground: s.theme.Tint, Padding: 1.4}
	for _, key := range keys {
		table.Header = append(table.Header, pdf.Cell{text(label, s.Say("column."+key))})
	}
	return table
}

func (s sheet) frame() pdf.Frame {
	d := s.data
	patient := words.Join(dot, d.Patient(content.FieldName), d.Patient(content.FieldID))
	theCase, marks := s.Say("footer.case", "case", d.Analysis.CaseLabel), ""
	frame := pdf.Frame{
		Head: text(label, words.Join(dot, patient, theCase)), Title: text(small, d.Title), Rule: rule,
		Number: func(page, pages int) pdf.Text { return text(small, s.Say("footer.page", "page", page, "pages", pages)) },
	}
	if s.issue.Draft {
		marks, frame.Watermark = s.Say("draft_mark.short"), text(pdf.Style{Size: 96, Bold: true, Color: "#eceef2"}, s.Say("draft_mark.large"))
	}
	if d.Example {
		marks = words.Join(dot, marks, s.Say("example.short"))
	} else if d.Analysis.Synthetic {
		marks = words.Join(dot, marks, s.Say("synthetic.short"))
	}
	frame.Foot = text(small, words.Join(dot, marks, theCase, s.Say("version", "number", s.issue.Number), patient))
	return frame
}
