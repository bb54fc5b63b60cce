package pdf_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/platform/testenv"
)

func longDocument(t *testing.T) []byte {
	text := func(value string) pdf.Text { return pdf.Text{Style: pdf.Style{Size: 9}, Value: value} }
	table := pdf.Table{Widths: []float64{0.5, 0.5}, Header: []pdf.Cell{{text("Heading")}, {text("Other")}}}
	for i := range 120 {
		table.Rows = append(table.Rows, []pdf.Cell{{text(fmt.Sprintf("row%03d", i))}, {text("x")}})
	}
	table.Rows = append(table.Rows, []pdf.Cell{{text(strings.Repeat("Q", 9000))}, {text("last")}})
	document := pdf.New("Title", "en", time.Unix(0, 0).UTC())
	document.Write(text("Şahin Nguye\u0302\u0303n Ωμέγα Иванов (a\\b) 山 😀"))
	document.Table(table)
	file, err := document.Finish(pdf.Color{}, text("footer"), func(page, pages int) pdf.Text { return text(fmt.Sprintf("%d/%d", page, pages)) })
	require.NoError(t, err)
	return file
}

func TestNothingIsLostAcrossPages(t *testing.T) {
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "pdftotext"), "-", "-")
	command.Stdin = bytes.NewReader(longDocument(t))
	output, err := command.Output()
	require.NoError(t, err)
	text := string(output)
	pages := strings.Count(text, "\f")
	assert.Greater(t, pages, 4)
	assert.Contains(t, text, "Şahin Nguyễn Ωμέγα Иванов (a\\b) □ □")
	assert.Contains(t, text, fmt.Sprintf("%d/%[1]d", pages))
	for word, count := range map[string]int{"row": 120, "Q": 9000, "Heading": pages, "footer": pages} {
		assert.Equal(t, count, strings.Count(text, word), word)
	}
}

func TestTheSameContentGivesTheSameBytes(t *testing.T) {
	assert.True(t, bytes.Equal(longDocument(t), longDocument(t)))
}
