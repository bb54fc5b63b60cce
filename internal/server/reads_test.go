package server_test

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/pipeline"
	"github.com/variantry/variantry/internal/engine/pipeline/process"
	"github.com/variantry/variantry/internal/engine/synthetic"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/testenv"
)

// library returns 40x of the genes DEMO7 and DEMO8, of a person who carries the disease allele of DEMO7.
func library(seed uint64) synthetic.Library {
	return synthetic.Demo().Library(synthetic.Sample{Seed: seed, DiseaseGene: 7}, 40, 7, 8)
}

// sendReads adds a sample's simulated reads to an upload: pairs, or single reads if they are long.
func (u user) sendReads(to upload.Upload, name string, reads synthetic.Library) (sent []upload.Assignment) {
	u.Helper()
	for _, tool := range process.Tools {
		testenv.Tool(u.T, tool)
	}
	files := []io.Writer{&bytes.Buffer{}, &bytes.Buffer{}}
	if reads.ReadLength >= 1000 {
		files = files[:1]
	}
	require.NoError(u, reads.Write(files...))
	for i, file := range files {
		_, id := u.send(to, fmt.Sprintf("%s_S1_L001_R%d_001.fastq.gz", name, i+1), file.(*bytes.Buffer).Bytes())
		sent = append(sent, upload.Assignment{StorageObjectID: id, SampleName: name, Mate: i + 1})
	}
	return sent
}

// analyseReads returns the finished analysis of simulated reads. more adds to the request that starts the upload.
func (u user) analyseReads(name string, reads synthetic.Library, more object) analysis.Analysis {
	u.Helper()
	started := u.start(upload.Germline, more)
	done := u.await(u.submit(started, object{"files": u.sendReads(started, name, reads)})[0])
	require.Nil(u, done.Failure)
	return done
}

func TestReadsBecomeVariantsAndFiles(t *testing.T) {
	eachLab(t, func(l lab) {
		reads := library(1)
		done := l.analyseReads("Reads", reads, nil)
		path := "analyses/" + done.Hash + "/"
		page := ask[review.Page](l.user, "POST "+path+"called_variants/", object{"filter": object{"field": "clinvar", "in": []string{"pathogenic"}}})
		require.Equal(l, 1, page.Count)
		assert.Equal(l, []any{"DEMO7", "heterozygous"}, []any{page.Results[0]["gene_symbol"], page.Results[0]["genotype_type"]})
		assert.InDelta(l, len(reads.Planted), *done.Variants, 1)

		outputs, err := analysis.PipelineOutputs(l.Context(), l.db.Conn, done.ID)
		require.NoError(l, err)
		for _, fileType := range []string{"bam", "bai", "depth", "reliable_depth", "fastp", "alignment_stats", "vcf", "sv_vcf"} {
			assert.Positive(l, outputs[fileType].Size, fileType)
		}
		report := ask[pipeline.Report](l.user, "GET "+path+"pipeline/", nil)
		assert.True(l, report.Done())
		assert.Len(l, report.Tools, 6)
		assert.Regexp(l, `^\d+\.\d+`, report.Tools["bwa"])
		assert.Contains(l, report.Steps[1].Commands[0], "| bwa mem ")
		assert.Contains(l, report.Steps[1].Log, "reads passed filter")
		l.refused("409 analysis_done_error", "POST "+path+"cancel/", nil)
	})
}

func TestReadsWithNoVariantAreNotCalledAFileCutShort(t *testing.T) {
	l, reads := pipelineLab(t), library(1)
	reads.Planted = nil
	done := l.analyseReads("Plain", reads, nil)
	metadata := string(ask[[]byte](l.user, "GET analyses/"+done.Hash+"/metadata/", nil))
	assert.Contains(l, metadata, "nothing_called")
	assert.NotContains(l, metadata, "no_records")
}
