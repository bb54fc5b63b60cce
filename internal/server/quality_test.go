package server_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/coverage"
	"github.com/variantry/variantry/internal/engine/synthetic"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/quality"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/lab/viewer"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/workflow/missing"
)

func TestAGVCFsBlocksGiveCoverageAndTheSitesThatCouldNotBeCalled(t *testing.T) {
	eachLab(t, func(l lab) {
		known := synthetic.Demo().DiseaseAllele(1)
		block := func(start, end int, call string) string {
			return fmt.Sprintf("1 %d . N <NON_REF> . . END=%d GT:DP:MIN_DP:GQ 0/0:%s", start, end, call)
		}
		l.do("POST genesets/", object{"name": "Two genes", "genes": "DEMO1, DEMO2"})
		a := l.runOf("Genomic run", object{"analysis_type": upload.GermlineGVCF, "geneset": "Two genes"}, inventedCalls("G",
			block(known.End()+3, 1030000, "40:30:60"), block(known.End()+1, known.End()+2, "60:60:3"),
			block(1000001, known.Position-1, "40:30:60"), block(known.Position, known.End(), "9:2:30")))[0]
		path, short := "analyses/"+a.Hash+"/", len(known.Ref)

		genes := ask[api.List[coverage.Region]](l.user, "POST "+path+"gene_coverage/", object{"only_geneset": true, "sorting": []string{"-coverage_1x"}})
		require.Equal(l, 2, genes.Count)
		first, second := genes.Results[0], genes.Results[1]
		assert.Equal(l, []any{"DEMO1", 2, 100.0, short + 2}, []any{first.Gene, *first.Least, first.At1, first.Uncallable})
		assert.InDelta(l, 100*float64(first.Bases-short)/float64(first.Bases), first.AtThird, 1e-9)
		assert.InDelta(l, 200/float64(first.Bases), first.AtFourth, 1e-9)
		assert.Equal(l, []any{(*float64)(nil), second.Bases, 0.0}, []any{second.Average, second.UnknownBases, second.At1}, "no record is not a depth of 0")

		gaps := ask[api.List[coverage.Gap]](l.user, "POST "+path+"coverage_gaps/", object{"genes": []string{"demo1"}}).Results
		require.Len(l, gaps, 1)
		assert.Equal(l, []any{known.Position, known.End() + 2, coverage.LowDepth}, []any{gaps[0].Start, gaps[0].End, gaps[0].Reason})
		sites := ask[api.List[coverage.Site]](l.user, "POST "+path+"uncallable_sites/", object{}).Results
		assert.Equal(l, []any{"DEMO1", known.Position, 2}, []any{sites[0].Gene, sites[0].Position, *sites[0].Depth})
		assert.Contains(l, sites[0].HGVSC, ":c.")
		assert.Equal(l, []any{"DEMO2", coverage.NoRecord}, []any{sites[len(sites)-1].Gene, sites[len(sites)-1].Reason})
		plot := ask[[]quality.ExonPlot](l.user, "POST "+path+"gene_coverage/plot/", object{"gene_symbol": "DEMO1"})
		assert.Equal(l, 2, slices.Min(plot[gaps[0].Exon-plot[0].Exon].Depth))

		text := ask[[]byte](l.user, "POST "+path+"gene_coverage/export/",
			object{"output_format": "tsv", "initial_filters": true, "extra": object{"fields": []string{"gene_symbol", "minimum_depth"}}})
		assert.True(l, strings.HasSuffix(string(text), "gene_symbol\tminimum_depth\nDEMO1\t2\nDEMO2\t\n"), string(text))
		l.refused("400 invalid_field_error", "POST "+path+"gene_coverage/", object{"sorting": []string{"nothing"}})

		data := ask[report.Data](l.user, "POST "+path+"report_data/", object{"kind": "negative"})
		assert.Equal(l, "Genes with a known disease: 2. Of these, with at least 95% of their bases at 5× or more: 1; with at least 99%: 1.", data.MorbidGeneCoverage)
		assert.Contains(l, data.Limitations[0], fmt.Sprintf("could not be assessed: %d – DEMO1", len(sites)))
		assert.Equal(l, "Genes with less than 95% of their bases at 5× or more: 1 – DEMO2\u00a0(0%).", data.Limitations[1])
		assert.Contains(l, data.Method.Fixed[2], "did not meet")

		admin := l.addUser("sam", identity.SiteAdmin, "lab")
		limits := ask[quality.Limits](admin, "GET site/quality_limits/", nil)
		assert.True(l, new(ask[quality.Report](l.user, "GET "+path+"fastqc/", nil)).Failed("coverage_c1x"))
		limits.Germline.AtThird = nil
		admin.do("PUT site/quality_limits/", limits)
		assert.False(l, new(ask[quality.Report](l.user, "GET "+path+"fastqc/", nil)).Failed("coverage_c1x"))

		require.NoError(l, l.db.Exec(l.Context(), `UPDATE annotations SET quality = NULL`))
		l.refused("409 quality_not_measured_error", "GET "+path+"fastqc/", nil)
		assert.Nil(l, ask[report.Data](l.user, "POST "+path+"report_data/", object{"kind": "negative"}).Quality.Coverage)
	})
}

func TestReadsAnswerForHotspotsAndViewersUntilTheyAreArchived(t *testing.T) {
	eachLab(t, func(l lab) {
		world, reads := synthetic.Demo(), library(1)
		present, absent, unread := world.DiseaseAllele(7), world.DiseaseAllele(8), world.DiseaseAllele(9)
		hotspots, targets := "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n", ""
		for _, a := range []genome.Allele{present, absent, unread} {
			hotspots += fmt.Sprintf("%s\t%d\t.\t%s\t%s\t.\t.\t.\n", a.Contig, a.Position, a.Ref, a.Alt)
			targets += fmt.Sprintf("%s\t%d\t%d\tAround %d\n", a.Contig, a.Position-150, a.Position+150, a.Position)
		}
		hotspots += fmt.Sprintf("%s\t%d\tMisplaced\t%sACGTACGT\tT\t.\t.\t.\n", absent.Contig, absent.Position, absent.Ref)
		l.addKit("Our kit", object{"targets": []byte(targets), "amplicons": []byte(targets), "hotspots": []byte(hotspots)})
		a := l.analyseReads("Reads", reads, object{"kit": "our-kit"})
		path := "analyses/" + a.Hash + "/"

		status := map[string]string{}
		for _, h := range ask[api.List[quality.Hotspot]](l.user, "POST "+path+"hotspot_variants/", object{}).Results {
			status[h.Name+h.Gene] = h.Status
		}
		assert.Equal(l, map[string]string{"DEMO7": "present", "DEMO8": "absent", "DEMO9": "not_covered", "Misplaced": "wrong_reference"}, status)
		method := ask[report.Data](l.user, "POST "+path+"report_data/", object{"kind": "negative"}).Method.Fixed[0]
		assert.Regexp(l, `^The reads were processed with bwa \d\S+, .*freebayes \d.*The calls are on`, method)
		assert.Regexp(l, `Hotspots that could not be assessed: 2 – Misplaced, DEMO9 p\..*Amplicons with too few reads: 1 – DEMO9 Around.*negative_with_dropouts`, l.negative(path))
		amplicons := ask[api.List[coverage.Region]](l.user, "POST "+path+"pcr_coverage/", object{"only_incomplete": true}).Results
		require.Len(l, amplicons, 1)
		assert.Equal(l, []any{"DEMO9", 300}, []any{amplicons[0].Gene, amplicons[0].Uncallable})
		why := func(allele genome.Allele) missing.Answer {
			return ask[[]missing.Answer](l.user, "POST "+path+"why_missing/", object{"query": allele.String()})[0]
		}
		assert.Equal(l, []missing.Outcome{missing.Reference, missing.NotCovered}, []missing.Outcome{why(absent).Outcome, why(unread).Outcome})
		assert.Greater(l, why(absent).Reads.Depth, 15)

		fetch := func(u user, address, span string) (string, error) {
			content, _, err := u.Send(l.Context(), http.MethodGet, address, http.Header{"Range": {span}}, nil)
			return string(content), err
		}
		files := ask[viewer.Files](l.user, "GET igv_files/?analysis_id="+a.Hash, nil)
		index, err := fetch(l.user, files.SequenceIndexURL, "")
		require.NoError(l, err)
		var length, offset int
		_, entry, _ := strings.Cut(index, "chr"+present.Contig.String()+"\t")
		_, err = fmt.Sscanf(entry, "%d\t%d", &length, &offset)
		require.NoError(l, err)
		bases, _ := fetch(l.user, files.SequenceURL, fmt.Sprintf("bytes=%d-%d", offset+present.Position-1, offset+present.End()-1))
		assert.Equal(l, present.Ref, bases)
		magic, _ := fetch(l.user, files.Tracks[0].URL, "bytes=0-1")
		assert.Equal(l, "\x1f\x8b", magic)
		outsider := l.addUser("otto", identity.SystemAdmin, "elsewhere")
		outsider.refused("404 not_found", "GET igv_link/?analysis_id="+a.Hash, nil)
		l.refused("400 igv_sample_limit_error", "GET igv_files/?analysis_id="+strings.Repeat("1,", 10)+"1", nil)

		visitor, stranger := l.addUser("vera", identity.Viewer, "lab"), l.stranger()
		link := ask[viewer.Link](visitor, "GET igv_link/?analysis_id="+a.Hash, nil).Session
		bam := strings.Replace(link, "session.xml", fmt.Sprint(a.ID, ".bam"), 1)
		session, _ := fetch(stranger, link, "")
		assert.Contains(l, session, `path="`+l.Origin+bam+`"`)
		magic, _ = fetch(stranger, bam+".bai", "bytes=0-2")
		assert.Equal(l, "BAI", magic)
		stranger.refused("404 igv_files_error", "GET "+strings.Replace(link, "session.xml", "99.bam", 1), nil)

		exists := func() bool {
			return ask[[]analysis.Existence](l.user, "POST bam_existence_check/", object{"hash_list": []string{a.Hash}})[0].Exists
		}
		support := l.addUser("sue", identity.Support, "lab")
		shelve := func(archived bool) {
			support.do("POST "+path+"archive/", object{"archived": archived})
			require.Eventually(l, func() bool {
				moved := slices.DeleteFunc(l.storedFiles(), func(name string) bool { return !strings.HasSuffix(name, ".bam") })
				return len(moved) == 1 && strings.Contains(moved[0], "/archive/") == archived
			}, 20*time.Second, 20*time.Millisecond)
		}
		shelve(true)
		assert.False(l, exists())
		for _, route := range []string{files.Tracks[0].IndexURL, bam, path + "download_analysis_file/?file_type=bam", "igv_link/?analysis_id=" + a.Hash} {
			l.refused("400 storage_class_error", "GET "+route, nil)
		}
		assert.Equal(l, missing.Unknown, why(absent).Outcome)
		counted := ask[api.List[quality.Hotspot]](l.user, "POST "+path+"hotspot_variants/", object{})
		assert.Equal(l, "done", l.reanalyse(path, object{"rules": "clingen"}).Status)
		assert.Equal(l, counted, ask[api.List[quality.Hotspot]](l.user, "POST "+path+"hotspot_variants/", object{}), "a reanalysis keeps what the reads showed")
		shelve(false)
		assert.True(l, exists())
		assert.Equal(l, missing.Reference, why(absent).Outcome)

		visitor.do("POST logout/", nil)
		stranger.refused("401 igv_session_expired_error", "GET "+bam, nil)
		link = ask[viewer.Link](l.user, "GET igv_link/?analysis_id="+a.Hash, nil).Session
		require.NoError(l, l.db.Exec(l.Context(), `UPDATE viewer_links SET expires_at = 1`))
		stranger.refused("401 igv_session_expired_error", "GET "+link, nil)

		stored := l.storedFiles()
		require.NoError(l, os.Remove(stored[slices.IndexFunc(stored, func(name string) bool { return strings.HasSuffix(name, ".bam") })]))
		l.refused("404 igv_files_error", "GET igv_files/?analysis_id="+a.Hash, nil)
	})
}
