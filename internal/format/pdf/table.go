package pdf

import "slices"

// Cell is paragraphs above each other.
type Cell []Text

// Table is rows of cells. Its header, if it has one, is repeated on every page.
type Table struct {
	// Widths are the columns' shares of the page's width.
	Widths []float64
	Header []Cell
	Rows   [][]Cell
	// Rule, if it is set, is the color of a line below each row.
	Rule *Color
	// Padding is the room above and below a row's text.
	Padding float64
}

const columnGap = 3.0

// Table adds a table. A row stays on one page unless it is taller than half a page.
func (d *Document) Table(t Table) {
	header := d.wrapRow(t, t.Header)
	startPage := func() {
		d.newPage()
		d.drawRow(t, slices.Clone(header))
	}
	for i, cells := range t.Rows {
		row := d.wrapRow(t, cells)
		needed := rowHeight(t, row)
		if needed > pageBottom/2 {
			needed = 30
		}
		switch {
		case i == 0:
			d.Reserve(needed + rowHeight(t, header))
			d.drawRow(t, slices.Clone(header))
		case d.y+needed > pageBottom:
			startPage()
		}
		for d.drawRow(t, row) {
			startPage()
		}
	}
}

func (d *Document) wrapRow(t Table, cells []Cell) [][]Text {
	row := make([][]Text, len(cells))
	for i, cell := range cells {
		row[i] = d.wrap(t.Widths[i]*Width-columnGap, cell...)
	}
	return row
}

func rowHeight(t Table, row [][]Text) (height float64) {
	for _, lines := range row {
		height = max(height, heightOf(lines)+2*t.Padding)
	}
	return height
}

// drawRow draws the lines that fit on the page and takes them from the row. It reports whether any are left.
func (d *Document) drawRow(t Table, row [][]Text) (more bool) {
	if len(row) == 0 {
		return false
	}
	x, bottom := margin, d.y
	for i := range row {
		y := d.y + t.Padding
		for ; len(row[i]) > 0 && y+row[i][0].Style.lineHeight() <= pageBottom; row[i] = row[i][1:] {
			d.drawLine(row[i][0], x, y)
			y += row[i][0].Style.lineHeight()
		}
		x, bottom, more = x+t.Widths[i]*Width, max(bottom, y), more || len(row[i]) > 0
	}
	if d.y = bottom + t.Padding; t.Rule != nil {
		d.Rule(0.2, *t.Rule)
	}
	return more
}
