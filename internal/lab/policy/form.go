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
			table := pdf.Table{Rule: rule, Padding: 1}
			for _, row := range block.Rows {
				var cells []pdf.Cell
				for _, label := range row {
					cells = append(cells, pdf.Cell{{Style: pdf.Style{Size: 8, Color: muted}, Value: label}, {Style: pdf.Style{Size: 14, Color: ink}, Value: "\u00a0"}})
				}
				table.Rows = append(table.Rows, cells)
			}
			for range block.Rows[0] {
				table.Widths = append(table.Widths, 1/float64(len(block.Rows[0])))
			}
			document.Space(1)
			document.Table(table)
		}
	}
	small := pdf.Style{Size: 7.5, Color: muted}
	pages := document.Finish(pdf.Frame{
		Head: pdf.Text{Style: small, Value: t.Title}, Title: pdf.Text{Style: small}, Foot: pdf.Text{Style: small, Value: t.Title}, Rule: rule,
		Number: func(page, pages int) pdf.Text { return pdf.Text{Style: small, Value: fmt.Sprint(page, " / ", pages)} },
	})
	return pdf.File{Title: t.Title, Language: t.Language, Created: t.updated(), Pages: pages}.Bytes()
}
