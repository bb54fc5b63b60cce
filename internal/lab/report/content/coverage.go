package content

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Coverage is what was sequenced, and how well.
type Coverage struct {
	Quality            QualityMetrics     `json:"quality_metrics"`
	CoverageParameters CoverageParameters `json:"gene_coverage_parameters"`
	MorbidGeneCoverage string             `json:"morbid_gene_coverage" doc:"Empty if coverage is unknown"`
	ACMGGeneCoverage   string             `json:"acmg_gene_coverage"`
	Limitations        []string           `json:"coverage_limitations,omitempty" doc:"Paragraphs on the hotspots, amplicons and known sites that could not be assessed, and on poorly covered and unreliable genes"`
	Dropouts           int                `json:"dropouts,omitempty" doc:"The number of those hotspots and amplicons"`
	GeneSet            GeneSet            `json:"geneset_details"`
	GeneListCount      int                `json:"geneset_list_count" doc:"The most genes that a printed list names"`
}

// QualityMetrics is the depth over the target.
type QualityMetrics struct {
	Coverage   *TargetCoverage `json:"coverage,omitempty" doc:"Absent if the analysis has no depths"`
	Thresholds []int           `json:"thresholds" doc:"The four depths: 1, 5 and the two that can be set"`
	Figures    []QualityFigure `json:"figures,omitempty" doc:"Further metrics, worded"`
}

// Name words the metric of one of the figures.
func (q *QualityMetrics) Name(w words.Words, f QualityFigure) string {
	if f.Metric == "coverage_c1x" {
		return w.Say("quality.target", "depth", q.Thresholds[2])
	}
	return w.Say("quality." + cmp.Or(map[string]string{"average_depth": "average"}[f.Metric], f.Metric))
}

// FailedLimits words the figures that are outside the site's limits. It is empty if none is.
func (q *QualityMetrics) FailedLimits(w words.Words) string {
	var failed []string
	for _, f := range q.Figures {
		if f.Failed {
			failed = append(failed, w.Say("quality.failed", "metric", q.Name(w, f), "value", f.Value, "limit", f.Limit))
		}
	}
	return strings.Join(failed, "; ")
}

// QualityFigure is a metric with the site's limit on it.
type QualityFigure struct {
	Metric string `json:"metric"`
	Value  string `json:"value"`
	Limit  string `json:"limit,omitempty"`
	Failed bool   `json:"failed,omitempty"`
}

// TargetCoverage gives the percentage of the target at each of the four depths.
type TargetCoverage struct {
	AverageDepth float64 `json:"average_depth"`
	At1          float64 `json:"target_coverage_1x"`
	At5          float64 `json:"target_coverage_5x"`
	AtThird      float64 `json:"target_coverage_c1x"`
	AtFourth     float64 `json:"target_coverage_c2x"`
}

// GeneSet is the genes that the test was about.
type GeneSet struct {
	Name  string   `json:"name"`
	Genes []string `json:"genes" doc:"Empty if the set leaves out no gene"`
}

// CoverageParameters say how the coverage of genes is summed up.
type CoverageParameters struct {
	Primary   Whole `json:"primary_thresholds" doc:"A percentage of a gene's bases"`
	Secondary Whole `json:"secondary_thresholds" doc:"A higher one"`
	Depth     Whole `json:"depths"`
}

// DefaultCoverageParameters are those of a template that names none.
var DefaultCoverageParameters = CoverageParameters{95, 99, 5}

// Check refuses values that are out of range or out of order.
func (p CoverageParameters) Check() error {
	if p.Primary < 0 || p.Secondary > 10000 || p.Primary >= p.Secondary || p.Depth < 1 || p.Depth > 5000 {
		return problem.Invalid("report_coverage_error", "Gene coverage thresholds are 0 to 10000, the primary below the secondary, and the depth is 1 to 5000.")
	}
	return nil
}

// Describe words how many of some genes reach the two thresholds. group is morbid or acmg.
func (p CoverageParameters) Describe(w words.Words, group string, genes, atPrimary, atSecondary int) string {
	return w.Say("coverage."+group, "genes", w.Count(genes)) + " " + w.Say("coverage.reached", "depth", p.Depth,
		"first", w.Count(atPrimary), "primary", w.Percent(float64(p.Primary)), "second", w.Count(atSecondary), "secondary", w.Percent(float64(p.Secondary)))
}

// Whole is a whole number, which a client may also send as text.
type Whole int

// Schema admits both forms.
func (Whole) Schema(huma.Registry) *huma.Schema {
	text := &huma.Schema{Type: huma.TypeString, Pattern: `^\d{1,9}$`}
	text.PrecomputeMessages()
	return &huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeInteger}, text}}
}

// UnmarshalJSON reads both forms.
func (n *Whole) UnmarshalJSON(text []byte) error {
	if value, err := strconv.Atoi(strings.Trim(string(text), `"`)); err == nil {
		*n = Whole(value)
		return nil
	}
	return json.Unmarshal(text, (*int)(n))
}
