package exchange_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/example"
	"github.com/variantry/variantry/internal/lab/report/exchange"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/database"
)

func TestTheBundleFollowsTheGuide(t *testing.T) {
	d := example.Data("germline", "en")
	d.CNVs, d.Secondary = []content.CNV{{Identifier: "22:1-2", CopyNumber: new(1), Pathogenicity: "P"}}, example.Data("somatic", "en").Variants[:1]
	issue := exchange.Issue{Number: 1, At: time.Unix(0, 0).UTC(), SignedBy: new("rita"), PDF: []byte("%PDF")}
	file, err := exchange.Bundle(d, issue)
	require.NoError(t, err)
	if folder := os.Getenv("VARIANTRY_TEST_PDFS"); folder != "" {
		require.NoError(t, os.WriteFile(filepath.Join(folder, "bundle.json"), file, 0o600))
	}
	again, _ := exchange.Bundle(d, issue)
	assert.Equal(t, file, again)
	assert.NotRegexp(t, `: (null|""|\[\]|\{\})`, string(file), "FHIR allows no empty value")
	for _, reference := range regexp.MustCompile(`"reference": ("[^"]+")`).FindAllStringSubmatch(string(file), -1) {
		assert.Contains(t, string(file), `"fullUrl": `+reference[1])
	}

	type concept struct{ Coding []struct{ Code string } }
	var bundle struct {
		Entry []struct {
			Resource struct {
				ResourceType string
				Result       []any
				Component    []struct{ Code, ValueCodeableConcept concept }
			}
		}
	}
	require.NoError(t, json.Unmarshal(file, &bundle))
	var coded []string
	for _, entry := range bundle.Entry {
		for _, part := range entry.Resource.Component {
			for _, value := range part.ValueCodeableConcept.Coding {
				coded = append(coded, part.Code.Coding[0].Code+"="+value.Code)
			}
		}
	}
	assert.Equal(t, []any{"DiagnosticReport", 6}, []any{bundle.Entry[0].Resource.ResourceType, len(bundle.Entry[0].Resource.Result)})
	assert.Subset(t, coded, strings.Fields(`48018-6=HGNC:1884 48004-6=NM_000492.4:c.1408G>A 81290-9=NC_000007.14:g.117559479G>A 48013-7=NC_000007.14
		62374-4=LA26806-2 53034-5=LA6706-1 48002-0=LA6683-2 53037-8=LA6675-8 53037-8=LA6668-3`))

	d.PatientDetails.SecondaryConsent = "refused"
	file, _ = exchange.Bundle(d, issue)
	assert.NotContains(t, string(file), "BRAF")
}

func TestATumoursBundleHasOncogenicityTherapiesAndBiomarkers(t *testing.T) {
	d := example.Data("somatic", "en")
	d.Oncogenicity, d.Variants[0].Pathogenicity, d.Variants[0].Tier = true, "P", "IA"
	file, err := exchange.Bundle(d, exchange.Issue{Number: 1, PDF: []byte("%PDF")})
	require.NoError(t, err)
	assert.NotRegexp(t, "LA6668-3|LA26332-9", string(file))
	for _, part := range []string{`"text": "Oncogenic"`, "AMP/ASCO/CAP tier IA", "MSI: Stable", "Sensitivity (1): ", "Resistance (R1): "} {
		assert.Contains(t, string(file), part)
	}
}

func TestTheSubmissionHoldsWhatClinVarTakes(t *testing.T) {
	verdict := func(class, alt string, synthetic bool) review.SiteVerdict {
		v := review.SiteVerdict{VariantHash: "h", Name: "GENE c.1del", Assembly: "GRCh38", Chrom: "X", Pos: 10, Ref: "AC", Alt: alt, Synthetic: synthetic}
		v.Pathogenicity, v.Condition, v.Evidence, v.Rationale = class, "A disease (ORPHA:586)", []string{"PM2"}, "Seen in a patient"
		v.Created = database.Time{Time: time.Unix(0, 0).UTC()}
		return v
	}
	verdicts := []review.SiteVerdict{verdict("VUS+", "A", false), verdict("N", "A", false), verdict("P", "A", true), verdict("P", strings.Repeat("A", 51), false)}
	file, records, err := exchange.Submission(verdicts, false)
	require.NoError(t, err)
	assert.Equal(t, 1, records)
	assert.JSONEq(t, `{"assertionCriteria": {"db": "PubMed", "id": "25741868"}, "germlineSubmission": [{
		"recordStatus": "novel", "localID": "h", "localKey": "h", "conditionSet": {"condition": [{"db": "Orphanet", "id": "ORPHA586"}]},
		"variantSet": {"variant": [{"gene": [{"symbol": "GENE"}], "chromosomeCoordinates":
			{"assembly": "GRCh38", "chromosome": "X", "start": 10, "stop": 11, "referenceAllele": "AC", "alternateAllele": "A"}}]},
		"germlineClassification": {"germlineClassificationDescription": "Uncertain significance", "dateLastEvaluated": "1970-01-01", "comment": "ACMG/AMP criteria applied: PM2."},
		"observedIn": [{"alleleOrigin": "germline", "affectedStatus": "unknown", "collectionMethod": "clinical testing"}]}]}`, string(file))
	file, _, _ = exchange.Submission(verdicts, true)
	assert.Contains(t, string(file), "Seen in a patient")
}

func TestTheConclusionHasCaveatsButAnOlderVersionKeepsItsWords(t *testing.T) {
	d := example.Data("somatic", "en")
	conclusion := func() string {
		file, err := exchange.Bundle(d, exchange.Issue{Number: 1, PDF: []byte("%PDF")})
		require.NoError(t, err)
		return string(regexp.MustCompile(`"conclusion": "(.*)"`).FindSubmatch(file)[1])
	}
	d.Kind, d.Variants, d.Biomarkers, d.Summary, d.ImportSummary.Variants = content.KindNegative, nil, nil, "", 1
	d.Analysis.PartialSequence, d.Quality.Figures = true, []content.QualityFigure{{Metric: "q30", Value: "50%", Limit: "80%", Failed: true}}
	d.Alterations = []content.Alteration{{Symbol: "EGFR", Alteration: "L858R"}}
	d.Alterations[0].Overrule("Erlotinib", "EGFR T790M")
	assert.Regexp(t, `sample’s cells carry.*50%.*part of the genome.*MSI.*Erlotinib. Resistance from EGFR T790M$`, conclusion())

	d.Scope, d.Alterations[0].Outweighed = nil, nil
	assert.Equal(t, `No variant that bears on the reason for the test was found. This does not rule out a genetic cause.\n`+
		`Single-base changes and small insertions and deletions were assessed (1 calls in the whole sample). `+
		`They come from the laboratory’s variant file, whose target regions were not recorded. Copy-number changes were assessed.\n`+
		`Variant calls alone do not show which regions were sequenced well enough, so a variant that is not reported is not ruled out. `+
		`The sample did not meet all of the laboratory’s quality limits. Structural variants and repeat expansions were not assessed.\n`+
		`EGFR L858R, Outweighed by resistance: Erlotinib`, conclusion())
}
