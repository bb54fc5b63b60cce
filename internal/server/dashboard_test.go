package server_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/dashboard"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/server"
)

func (l lab) exec(statement string, args ...any) {
	l.Helper()
	require.NoError(l, l.db.Exec(l.Context(), statement, args...))
}

func march(day, hour int) int64 {
	return time.Date(2025, time.March, day, hour, 0, 0, 0, time.UTC).UnixMilli()
}

// figures words each chart of a summary: its rows that have cases, each with its value, its parts and the samples behind it.
func (u user) figures(summary, period string) map[string]string {
	behind := func(chart, row, part string) string {
		var names []string
		query := url.Values{"summary": {summary}, "chart": {chart}, "row": {row}, "part": {part}}
		for _, a := range ask[api.List[analysis.Analysis]](u, "GET dashboard/cases/?"+period+"&"+query.Encode(), nil).Results {
			names = append(names, a.SampleName[2:])
		}
		return strings.Join(names, "")
	}
	charts := map[string]string{}
	for _, chart := range ask[dashboard.Summary](u, "GET dashboard/"+summary+"/?"+period, nil).Charts {
		var rows []string
		for _, row := range chart.Rows {
			if row.Cases == 0 {
				continue
			}
			samples := behind(chart.Name, row.Key, "")
			assert.Len(u, samples, row.Cases)
			var text strings.Builder
			fmt.Fprintf(&text, "%s %.3g %s", strings.TrimPrefix(row.Key, "="), *row.Value, samples)
			for _, part := range chart.Parts {
				if row.Parts[part] > 0 {
					fmt.Fprintf(&text, " (%s %d %s)", part, row.Parts[part], behind(chart.Name, row.Key, part))
				}
			}
			rows = append(rows, text.String())
		}
		if assert.Len(u, behind(chart.Name, "", ""), chart.Cases); chart.Cases > 0 {
			charts[chart.Name] = fmt.Sprintf("%.3g: %s", *chart.Value, strings.Join(rows, "; "))
		}
	}
	return charts
}

// marchOfWork makes five cases, A to E, and moves what was done to them into March 2025.
func (l lab) marchOfWork() (computed string) {
	bo := l.addUser("bo", identity.Reviewer, "lab") // user 2
	paths, variant := map[string]string{}, ""
	for _, name := range []string{"A", "B", "C", "D", "E"} {
		paths[name], variant = l.analyse("S-" + name)
	}
	l.addKit("Heart", nil)
	hash := func(name string) string { return strings.Split(paths[name], "/")[1] }
	resolve := func(by user, name, state string, day int) {
		by.do("POST inspection_resolution/", object{"sma_hash": hash(name), "coming_to": state})
		l.exec(`UPDATE inspection_steps SET created_at = ? WHERE created_at > ?`, march(day, 12), march(31, 0))
	}
	l.do("POST inspection_assignment/", object{"sma_hash": hash("A"), "assigned_to": 2, "due_date": "2025-03-04"})
	resolve(l.user, "A", "undiagnosed", 4)
	resolve(l.user, "A", "diagnosed", 20) // a change of finding, which moves nothing
	l.do("POST inspection_assignment/", object{"sma_hash": hash("B"), "due_date": "2025-03-10"})
	resolve(bo, "B", "diagnosed", 5)
	resolve(bo, "B", "in_review", 6)
	resolve(l.user, "B", "undiagnosed", 13)
	l.do("POST inspection_assignment/", object{"sma_hash": hash("C"), "assigned_to": 1})
	resolve(l.user, "C", "diagnosed", 11)
	resolve(l.user, "C", "in_review", 12)

	details := ask[review.Details](l.user, "POST "+paths["A"]+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "P"})
	bo.do("POST "+paths["B"]+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "LB"})
	for _, name := range []string{"A", "A", "C"} {
		l.do("POST "+paths[name]+"variant_note/", object{"variant_hash": variant, "note": "Seen"})
	}
	bo.do("POST "+paths["D"]+"variant_note/", object{"variant_hash": variant, "note": "Seen"})
	l.do("POST "+paths["A"]+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})
	l.do("POST "+paths["A"]+"report_versions/", object{})
	l.do("POST report_versions/1/download/", nil)
	l.do("POST "+paths["C"]+"patientinfo/", object{"cancer_type": "Lung", "msi": "high", "tmb": 10, "biomarkers": []object{
		{"name": "PDL1", "level": "50%"}, {"name": "erbb2", "level": "3+"}, {"name": "Purity", "level": "40"},
	}})
	l.do("POST "+paths["D"]+"patientinfo/", object{"cancer_type": "lung", "tmb": 9.9, "biomarkers": []object{{"name": "HER2", "level": "3+"}}})

	for id, uploaded := range map[int]int64{1: march(3, 12), 2: march(3, 12), 3: march(10, 12), 4: march(10, 23), 5: march(11, 12)} {
		l.exec(`UPDATE analyses SET created_at = ? WHERE id = ?`, uploaded, id)
	}
	l.exec(`UPDATE analyses SET type = 'somatic_vcf' WHERE id IN (3, 4)`)
	l.exec(`UPDATE analyses SET status = 'failed' WHERE id = 5`)
	l.exec(`UPDATE uploads SET kit_id = 1, geneset = 'Cardio' WHERE id IN (1, 3)`)
	l.exec(`UPDATE verdicts SET created_at = ?`, march(5, 12))
	l.exec(`UPDATE variant_notes SET created_at = ? + id * ?`, march(4, 12), int64(24*60*60*1000))
	l.exec(`UPDATE report_versions SET frozen_at = ?, signed_by = 2, signed_at = 0`, march(6, 12))
	l.exec(`INSERT INTO case_phenotypes (case_id, term_id, name, observed, onset) VALUES
		(1, 'HP:1', 'One', TRUE, ''), (2, 'HP:1', 'One', TRUE, ''), (2, 'HP:2', 'Two', TRUE, ''), (3, 'HP:1', 'One', FALSE, '')`)
	l.exec(`INSERT INTO case_diseases (case_id, disease_id, name, onset) VALUES (1, 'OMIM:1', 'First', '')`)
	return details.Variant["acmg"].(string)
}

func TestEveryDashboardFigureAndItsCases(t *testing.T) {
	eachLabWith(t, server.Config{}, func(l lab) {
		computed := l.marchOfWork()
		outsider := l.addUser("otto", identity.SystemAdmin, "elsewhere")
		const month = "from=2025-03-01&to=2025-03-31"
		for summary, expected := range map[string]map[string]string{
			"sample_status": {
				"uploads":  "5: 2025-03-03 2 BA (diagnosed 1 A) (undiagnosed 1 B); 2025-03-10 2 DC (open 2 DC); 2025-03-11 1 E (failed 1 E)",
				"progress": "5: done 4 DCBA; failed 1 E",
				"review":   "4: new 1 D; in_review 1 C; diagnosed 1 A; undiagnosed 1 B",
			},
			"team_performance": {
				"finished": "2: ada 1 B (undiagnosed 1 B); bo 1 A (diagnosed 1 A)",
				"workload": "2: ada 1 C (in_review 1 C); unassigned 1 D (new 1 D)",
				"verdicts": "2: ada 1 A; bo 1 B",
				"reports":  "2: ada 1 A (frozen 1 A); bo 1 A (signed 1 A)",
			},
			"resolution_times": {
				"turnaround":      "5.5: 2025-03-04 1 A; 2025-03-13 10 B",
				"spans":           "2: within_1 1 A (diagnosed 1 A); within_14 1 B (undiagnosed 1 B)",
				"deadlines":       "2: on_time 1 A; late 1 B",
				"kit_turnaround":  "5.5: Heart 1 A; VCF Kit 10 B",
				"user_turnaround": "5.5: ada 10 B; bo 1 A",
			},
			"panel_performance": {
				"kits":           "5: VCF Kit 3 EDB (undiagnosed 1 B) (open 1 D) (failed 1 E); Heart 2 CA (diagnosed 1 A) (open 1 C)",
				"kit_yield":      "0.5: Heart 1 A; VCF Kit 0 B",
				"gene_sets":      "5: VCF GENE SET 3 EDB (undiagnosed 1 B) (open 1 D) (failed 1 E); Cardio 2 CA (diagnosed 1 A) (open 1 C)",
				"gene_set_yield": "0.5: Cardio 1 A; VCF GENE SET 0 B",
			},
			"overridden_pathogenicity": {
				"overrides": "1: 2025-03-05 1 B (lowered 1 B)", "changes": "1: " + computed + " 1 B (LB 1 B)", "genes": "1: DEMO7 1 B (lowered 1 B)",
			},
			"notes": {
				"notes":   "4: 2025-03-05 1 A (germline 1 A); 2025-03-06 1 A (germline 1 A); 2025-03-07 1 C (somatic 1 C); 2025-03-08 1 D (somatic 1 D)",
				"authors": "4: ada 3 CA (germline 2 A) (somatic 1 C); bo 1 D (somatic 1 D)",
			},
			"phenotype_counts": {
				"observed": "3: HP:1 2 BA (diagnosed 1 A) (undiagnosed 1 B); HP:2 1 B (undiagnosed 1 B)",
				"excluded": "1: HP:1 1 C (open 1 C)", "diseases": "1: OMIM:1 1 A (diagnosed 1 A)",
			},
			"biomarker_stats": {
				"tumour_types": "2: lung 2 DC", "msi": "2: high 1 C; none 1 D", "tmb": "2: high 1 C; low 1 D",
				"pd_l1": "2: from_50 1 C; none 1 D", "other_biomarkers": "2: her2: 3+ 2 DC",
			},
		} {
			assert.Equal(l, expected, l.figures(summary, month), summary)
			assert.Empty(l, outsider.figures(summary, month), summary)
			earlier := l.figures(summary, "from=2025-02-01&to=2025-03-02")
			delete(earlier, "workload") // which is today's
			assert.Empty(l, earlier, summary)
		}

		for period, expected := range map[string]string{
			"from=2025-03-10&to=2025-03-10":                          "2: 2025-03-10 2 DC (open 2 DC)",
			"from=2025-03-11&to=2025-03-11&timezone=Europe/Istanbul": "2: 2025-03-11 2 ED (open 1 D) (failed 1 E)",
			"from=2025-03-04&to=2025-05-31":                          "3: 2025-03-10 3 EDC (open 2 DC) (failed 1 E)",
			"to=2025-12-31&family=somatic":                           "2: 2025-03-01 2 DC (open 2 DC)",
			"from=2020-06-01&family=somatic":                         "2: 2025-01-01 2 DC (open 2 DC)",
		} {
			assert.Equal(l, expected, l.figures("sample_status", period)["uploads"], period)
		}
		assert.Len(l, ask[dashboard.Summary](l.user, "GET dashboard/notes/?"+month, nil).Charts[0].Rows, 31)
		page := ask[api.List[analysis.Analysis]](l.user, "GET dashboard/cases/?summary=sample_status&chart=uploads&page=3&pagesize=2", nil)
		assert.Equal(l, []any{5, 1, "S-A"}, []any{page.Count, len(page.Results), page.Results[0].SampleName})
		for _, period := range []string{"from=2025-03-02&to=2025-03-01", "from=1.3.2025", "to=9999-01-01"} {
			l.refused("400 invalid_period_error", "GET dashboard/notes/?"+period, nil)
		}
		l.refused("400 invalid_timezone_error", "GET dashboard/notes/?timezone=Mars/Olympus", nil)

		outsider.analyse("S-F")
		l.exec(`UPDATE sites SET parent_id = 1 WHERE slug = 'elsewhere'`)
		assert.Equal(l, "6: done 5 FDCBA; failed 1 E", l.figures("sample_status", "")["progress"], "a site counts its sub-sites' cases")
		assert.Equal(l, "1: done 1 F", outsider.figures("sample_status", "")["progress"])
	})
}
