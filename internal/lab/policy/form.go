package policy

import (
	"fmt"
	"strings"

	"github.com/variantry/variantry/internal/format/pdf"
)

const (
	ink   pdf.Color = "#181d27"
	muted pdf.Color = "#5c6574"
	rule  pdf.Color = "#c9ced7"
)

// form draws a text as a PDF to fill in by hand. A list's items are boxes to tick, and a table's rows are fields.
func (t Text) form() ([]byte, error) {
	body := pdf.Style{Size: 9.5, Color: ink}
	document := pdf.New()
	document.Write(pdf.Text{Style: pdf.Style{Size: 17, Bold: true, Color: ink}, Value: t.Title})
	for _, block := range t.Blocks {
		switch block.Kind {
		case "heading":
			document.Space(4.5)
			document.Hold(func() {
				document.Write(pdf.Text{Style: pdf.Style{Size: 11, Bold: true, Color: ink}, Value: block.Text})
			})
		case "paragraph":
			document.Space(2)
			document.Write(pdf.Text{Style: body, Value: block.Text})
		case "list":
			document.Space(1)
			table := pdf.Table{Widths: []float64{0.04, 0.96}, Padding: 0.6}
			for _, item := range block.Rows {
				table.Rows = append(table.Rows, []pdf.Cell{{{Style: body, Value: "□"}}, {{Style: body, Value: strings.TrimPrefix(item[0], "[ ] ")}}})
			}
			document.Table(table)
		case "table":
			document.Space(2)
			for _, labels := range block.Rows {
				document.Together(func() { fields(document, labels) })
			}
		}
	}
	small := pdf.Style{Size: 7.5, Color: muted}
	pages := document.Finish(pdf.Frame{
		Head: pdf.Text{Style: small, Value: t.Title}, Title: pdf.Text{Style: small}, Foot: pdf.Text{Style: small, Value: t.Title}, Rule: rule,
		Number: func(page, pages int) pdf.Text { return pdf.Text{Style: small, Value: fmt.Sprint(page, " / ", pages)} },
	})
	return pdf.File{Title: t.Title, Language: t.Language, Created: t.updated(), Pages: pages}.Bytes()
}

// fields draws labels side by side, with room to write below them.
func fields(document *pdf.Document, labels []string) {
	row := pdf.Table{Rows: make([][]pdf.Cell, 1), Padding: 0.8}
	for _, label := range labels {
		row.Widths = append(row.Widths, 1/float64(len(labels)))
		row.Rows[0] = append(row.Rows[0], pdf.Cell{{Style: pdf.Style{Size: 8, Color: muted}, Value: label}})
	}
	document.Table(row)
	document.Space(7)
	document.Rule(0.2, rule)
}
