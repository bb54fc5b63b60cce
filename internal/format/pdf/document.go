// Package pdf lays out A4 documents of paragraphs and tables in the Inter typeface. Lengths are in millimetres. The
// same content gives the same bytes.
package pdf

import (
	"bytes"
	"slices"
	"time"

	"codeberg.org/go-pdf/fpdf"
)

const (
	fontFamily = "Inter"
	margin     = 18.0
	pageBottom = 297 - 22.0
	// Width is the room between the margins.
	Width = 210 - 2*margin
)

// Document is filled from top to bottom.
type Document struct {
	out *fpdf.Fpdf
	y   float64
}

// New starts a document on its first page.
func New(title, language string, created time.Time) *Document {
	out := fpdf.New("P", "mm", "A4", "")
	// The writer changes a font's bytes while it embeds them.
	out.AddUTF8FontFromBytes(fontFamily, "", slices.Clone(regularFont))
	out.AddUTF8FontFromBytes(fontFamily, "B", slices.Clone(boldFont))
	out.SetAutoPageBreak(false, 0)
	out.SetCatalogSort(true)
	out.SetCreationDate(created)
	out.SetModificationDate(created)
	out.SetTitle(drawable(title), true)
	out.SetLang(language)
	out.SetProducer("Variantry", true)
	d := &Document{out: out}
	d.newPage()
	return d
}

func (d *Document) newPage() {
	d.out.AddPage()
	d.y = margin
}

// Space moves down.
func (d *Document) Space(height float64) { d.y += height }

// Reserve starts a new page unless this one has so much room left. It keeps a heading with what follows it.
func (d *Document) Reserve(height float64) {
	if d.y+height > pageBottom {
		d.newPage()
	}
}

// Write adds paragraphs.
func (d *Document) Write(paragraphs ...Text) {
	for _, line := range d.wrap(Width, paragraphs...) {
		d.Reserve(line.Style.lineHeight())
		d.drawLine(line, margin, d.y)
		d.y += line.Style.lineHeight()
	}
}

// Rule draws a line across the page.
func (d *Document) Rule(thickness float64, color Color) { d.band(d.y, Width, thickness, color) }

// band fills a rectangle that starts at the left margin.
func (d *Document) band(y, width, height float64, color Color) {
	d.out.SetFillColor(color.R, color.G, color.B)
	d.out.Rect(margin, y, width, height, "F")
}

// Callout adds short paragraphs on a tinted ground, with a bar at their left.
func (d *Document) Callout(ground, bar Color, paragraphs ...Text) {
	const padding = 3.5
	lines := d.wrap(Width-3*padding, paragraphs...)
	height := heightOf(lines) + 2*padding
	d.Reserve(height)
	d.band(d.y, Width, height, ground)
	d.band(d.y, 1, height, bar)
	d.y += padding
	for _, line := range lines {
		d.drawLine(line, margin+1.5*padding, d.y)
		d.y += line.Style.lineHeight()
	}
	d.y += padding
}

// Finish puts a footer on every page and returns the file. Of the left part, two lines fit.
func (d *Document) Finish(rule Color, left Text, pageNumber func(page, pages int) Text) ([]byte, error) {
	const top, numberWidth = pageBottom + 6, 30
	pages := d.out.PageCount()
	for page := 1; page <= pages; page++ {
		d.out.SetPage(page)
		// The writer skips a font change that it takes to be in force, but on an earlier page it is not.
		d.use(Style{Size: 1})
		d.band(top-2, Width, 0.2, rule)
		lines := d.wrap(Width-numberWidth, left)
		for i, line := range lines[:min(len(lines), 2)] {
			d.drawLine(line, margin, top+float64(i)*line.Style.lineHeight())
		}
		number := pageNumber(page, pages)
		d.use(number.Style)
		number.Value = drawable(number.Value)
		d.drawLine(number, margin+Width-d.out.GetStringWidth(number.Value), top)
	}
	var file bytes.Buffer
	err := d.out.Output(&file)
	return file.Bytes(), err
}
