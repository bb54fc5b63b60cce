package revalidation

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/testenv"
)

func TestTheRecordNamesClassesAsTheReportDid(t *testing.T) {
	variant := review.Snapshot{Gene: "DEMO1", HGVSc: "c.1A>G", Class: "P", Verdict: "LP"}
	for kind, expected := range map[string]string{"germline_vcf": "Likely pathogenic.*Computed: Pathogenic", "somatic": "Likely oncogenic.*Computed: Oncogenic"} {
		outcome := &Outcome{Superseded: true, Findings: []Finding{compare(Expected{variant, "LP"}, &variant)}}
		file, err := (&Revalidation{Total: 1, Cases: []Rerun{{Brief: analysis.Brief{SampleType: kind}, Outcome: outcome}}}).file("en")
		require.NoError(t, err)
		command := exec.CommandContext(t.Context(), testenv.Tool(t, "pdftotext"), "-raw", "-", "-")
		command.Stdin = bytes.NewReader(file)
		printed, err := command.Output()
		require.NoError(t, err)
		assert.Regexp(t, "since been amended.*"+expected, strings.Join(strings.Fields(string(printed)), " "))
	}
}
