package server_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/synthetic"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/cnv"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

func TestACNVAnalysisFindsAPlantedDeletionInReads(t *testing.T) {
	eachLab(t, func(l lab) {
		whole := library(1)
		var regions []synthetic.Covered
		var targets strings.Builder
		for _, gene := range whole.Regions {
			for start := gene.Start; start+450 < gene.End && start < gene.Start+12*500; start += 500 {
				regions = append(regions, synthetic.Covered{Contig: gene.Contig, Start: start, End: start + 450, Depth: 60})
				fmt.Fprintf(&targets, "%s\t%d\t%d\n", gene.Contig, start+50, start+400)
			}
		}
		l.addKit("Our kit", object{"targets": []byte(targets.String())})
		l.addKit("Tiny kit", object{})
		started := l.start(upload.Germline, object{"kit": "our-kit"})
		for i := range 8 {
			reads := synthetic.Library{Seed: uint64(i), Sequence: whole.Sequence, Invented: true, Regions: append([]synthetic.Covered{}, regions...)}
			for lost := 3; lost <= 5 && i == 0; lost++ {
				reads.Regions[lost].Depth /= 2
			}
			reads.Regions = reads.Regions[:len(regions)-1] // no sample has reads in the last target
			l.sendReads(started, fmt.Sprint("Panel", i), reads)
		}
		var ids []int64
		var carrier analysis.Analysis
		for _, a := range l.submit(started, object{}) {
			if ids = append(ids, l.await(a).ID); a.SampleName == "Panel0" {
				carrier = a
			}
		}
		path, run := "analyses/"+carrier.Hash+"/", "runs/"+carrier.Run.Hash+"/"
		group := ask[[]cnv.Group](l.user, "GET "+run+"cnv_groups/", nil)[0]
		assert.Equal(l, []any{"our-kit", 8}, []any{group.Kit.Slug, len(group.Samples)})
		assert.Equal(l, group.Samples, ask[[]cnv.Candidate](l.user, "GET cnv_samples/?kit_slug=our-kit", nil))

		create := func(code string, ids ...int64) { l.refused("400 "+code, "POST cnv_analysis/", object{"sma_ids": ids}) }
		sql := func(statement string, args ...any) { require.NoError(l, l.db.Exec(l.Context(), statement, args...)) }
		l.refused("400 cnv_kit_error", "GET cnv_file_check/?kit_slug=tiny-kit", nil)
		l.addUser("otto", identity.Analyst, "elsewhere").refused("404 not_found", "POST cnv_analysis/", object{"sma_ids": ids})
		create("cnv_size_error", append([]int64{ids[1]}, ids[1:]...)...)
		plain, _ := l.analyse("S1")
		create("cnv_no_reads_error", append([]int64{ask[analysis.Analysis](l.user, "GET "+plain, nil).ID}, ids...)...)
		l.do("PATCH "+path, object{"sample_name": "Panel0 again"})
		for code, change := range map[string][2]string{
			"storage_class_error":   {`analysis_outputs SET archived = TRUE WHERE analysis_id = ?`, `analysis_outputs SET archived = FALSE WHERE analysis_id = ?`},
			"cnv_version_error":     {`annotations SET annotator_version = annotator_version - 1 WHERE analysis_id = ?`, `annotations SET annotator_version = annotator_version + 1 WHERE analysis_id = ?`},
			"cnv_read_counts_error": {`annotations SET quality = replace(quality, '{"reads":', '{"reads":1') WHERE analysis_id = ?`, `annotations SET quality = replace(quality, '{"reads":1', '{"reads":') WHERE analysis_id = ?`},
			"cnv_same_name_error": {
				`samples SET name = 'panel1' WHERE id = (SELECT sample_id FROM analyses WHERE id = ?)`, `samples SET name = 'Panel0' WHERE id = (SELECT sample_id FROM analyses WHERE id = ?)`,
			},
		} {
			sql(`UPDATE `+change[0], carrier.ID)
			create(code, ids...)
			sql(`UPDATE `+change[1], carrier.ID)
		}

		odd := l.analyseReads("Odd", whole, object{"kit": "tiny-kit"})
		assert.ErrorContains(l, l.Call(l.Context(), "POST cnv_analysis/", object{"sma_ids": append([]int64{odd.ID}, ids...)}, nil), "Odd is not of the same kit")

		made := ask[cnv.Analysis](l.user, "POST cnv_analysis/", object{"sma_ids": ids})
		assert.Regexp(l, `^CNV_\d\d-\d\d-\d{4}_auto\d+$`, made.Name)
		require.Eventually(l, func() bool {
			made = ask[cnv.Analysis](l.user, "GET cnv/"+made.Hash+"/analysis/", nil)
			return made.Status != cnv.Calling
		}, time.Minute, 20*time.Millisecond)
		require.Nil(l, made.Failure)
		for _, m := range made.Samples {
			assert.Equal(l, m.Analysis.ID == carrier.ID, m.Outcome.Losses+m.Outcome.Gains == 1, m.Analysis.SampleName)
			table := "POST analyses/" + m.Analysis.Hash + "/germline_copy_number_variants/"
			assert.Equal(l, len(made.Samples), ask[review.EventPage](l.user, table, object{}).Run.Samples, "with calls or without")
		}
		row := ask[api.List[object]](l.user, "POST "+path+"germline_copy_number_variants/", object{}).Results[0]
		assert.Equal(l, []any{float64(regions[3].Start + 51), float64(regions[5].Start + 400), 1.0}, []any{row["start"], row["end"], row["copy_number"]})
		assert.Greater(l, row["qs"], 30.0)
		plot := ask[cnv.Plot](l.user, "POST cnv/"+made.Hash+"/analysis_data/", object{"analysis_hash": carrier.Hash, "chrom": row["chrom"], "start": row["start"], "end": row["end"], "flank": 1})
		require.Len(l, plot.Points, 5)
		assert.InDeltaSlice(l, []float32{1, 0.5, 1}, []float32{*plot.Points[0].Ratio, *plot.Points[2].Ratio, *plot.Points[4].Ratio}, 0.2)
		assert.Equal(l, 1, ask[[]cnv.Listed](l.user, "GET "+path+"get_cnvs/", nil)[0].Outcome.Losses)
		limits := func() content.DepthLimits {
			return *ask[content.Data](l.user, "POST "+path+"report_data/", object{"kind": "negative"}).Depth
		}
		assert.Equal(l, []any{false, len(regions), 1, 1}, []any{limits().Unreliable, limits().Targets, limits().Uncallable, len(limits().Genes)})
		sql(`UPDATE cnv_samples SET outcome = replace(outcome, '"unreliable":false', '"unreliable":true')`)
		assert.True(l, limits().Unreliable)

		for range cnv.MaxPerSample - 1 {
			l.do("POST cnv_analysis/", object{"sma_ids": ids})
		}
		create("cnv_quota_error", ids...)
		assert.Len(l, ask[[]cnv.Head](l.user, "GET "+run+"cnvs/", nil), cnv.MaxPerSample)
	})
}
