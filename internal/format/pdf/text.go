package pdf

import (
	_ "embed" // the fonts
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/norm"
)

var (
	//go:embed fonts/Inter-Regular.ttf
	regularFont []byte
	//go:embed fonts/Inter-SemiBold.ttf
	boldFont []byte

	glyphs = sync.OnceValue(func() *sfnt.Font {
		font, err := sfnt.Parse(regularFont)
		if err != nil {
			panic(err) // the font is part of the program
		}
		return font
	})
)

// Missing is drawn in place of a character that the font lacks, so that the loss can be seen.
const Missing = '□'

// drawable composes accents, which the writer cannot stack, and replaces what the font cannot draw.
func drawable(text string) string {
	var buffer sfnt.Buffer
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || (r >= ' ' && r <= '~'):
			return r
		case r == '\r' || unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsSpace(r):
			return ' '
		}
		// The writer's glyph table ends at U+FFFF.
		if glyph, _ := glyphs().GlyphIndex(&buffer, r); glyph == 0 || r > 0xFFFF {
			return Missing
		}
		return r
	}, norm.NFC.String(text))
}

// Unprintable returns the characters of a text that would be drawn as Missing, each once.
func Unprintable(text string) string {
	var lost []rune
	for _, r := range norm.NFC.String(text) {
		if r != Missing && drawable(string(r)) == string(Missing) && !slices.Contains(lost, r) {
			lost = append(lost, r)
		}
	}
	return string(lost)
}

// Color is red, green and blue from 0 to 255.
type Color struct{ R, G, B int }

// Style is how text looks. Size is in points.
type Style struct {
	Size  float64
	Bold  bool
	Color Color
}

// Text is a paragraph. It wraps at spaces, and inside a word that is wider than the line.
type Text struct {
	Style Style
	Value string
}

func (s Style) lineHeight() float64 {
	const millimetresPerPoint, leading = 25.4 / 72, 1.42
	return s.Size * millimetresPerPoint * leading
}

func (d *Document) use(style Style) {
	weight := ""
	if style.Bold {
		weight = "B"
	}
	d.out.SetFont(fontFamily, weight, style.Size)
	d.out.SetTextColor(style.Color.R, style.Color.G, style.Color.B)
}

// wrap returns paragraphs as lines that fit a width. Empty paragraphs take no room.
func (d *Document) wrap(width float64, paragraphs ...Text) []Text {
	var lines []Text
	for _, paragraph := range paragraphs {
		if paragraph.Value == "" {
			continue
		}
		d.use(paragraph.Style)
		for part := range strings.SplitSeq(drawable(paragraph.Value), "\n") {
			for first := true; first || part != ""; first = false {
				end := d.fit(part, width)
				lines, part = append(lines, Text{paragraph.Style, part[:end]}), strings.TrimLeft(part[end:], " ")
			}
		}
	}
	return lines
}

// fit returns the length of the start of text that makes one line.
func (d *Document) fit(text string, width float64) int {
	used, lastSpace := 0.0, 0
	for i, r := range text {
		if r == ' ' {
			lastSpace = i
		}
		if used += d.out.GetStringWidth(string(r)); used > width && i > 0 {
			if lastSpace > 0 {
				return lastSpace
			}
			return i
		}
	}
	return len(text)
}

func (d *Document) drawLine(line Text, x, top float64) {
	const baseline = 0.74
	d.use(line.Style)
	d.out.Text(x, top+baseline*line.Style.lineHeight(), line.Value)
}

func heightOf(lines []Text) (height float64) {
	for _, line := range lines {
		height += line.Style.lineHeight()
	}
	return height
}
