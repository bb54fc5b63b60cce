package server_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/workflow/upkeep"
)

func TestTheOperatorSeesFailuresStorageAndAFullDisk(t *testing.T) {
	eachLab(t, func(l lab) {
		operator := l.addUser("root", identity.SystemAdmin, "operators")
		path, _ := l.analyse("S1")
		require.NoError(l, l.db.Exec(l.Context(), `
			DELETE FROM variant_files; DELETE FROM file_summaries; UPDATE analyses SET status = 'failed', failure = '{"code": "analysis_failed_error", "detail": "S1"}'`))
		failed := ask[upkeep.Work](operator, "GET jobs/", nil).Failed
		require.Len(l, failed, 1)
		assert.Equal(l, "analysis_failed_error", failed[0].Code)
		operator.do(fmt.Sprintf("POST failed_analyses/%d/retry/", failed[0].ID), nil)
		assert.Equal(l, analysis.Completed, l.await(ask[analysis.Analysis](l.user, "GET "+path, nil)).Status)
		operator.refused("404 not_found", "POST jobs/999/retry/", nil)

		use := ask[upkeep.Storage](operator, "GET storage_use/", nil).Sites[0]
		assert.Equal(l, []int64{int64(len(compress(sample("S1")))), use.Total}, []int64{use.Uploads, use.Uploads + use.Variants})

		old := filepath.Join(l.dir.Backups(), "format-1-old.db")
		require.NoError(l, os.MkdirAll(l.dir.Backups(), 0o700))
		require.NoError(l, os.WriteFile(old, nil, 0o600))
		require.NoError(l, os.Chtimes(old, time.Time{}, time.Now().AddDate(0, 0, -31)))
		require.NoError(l, l.app.Upkeep.ExpireBackups(l.Context()))
		assert.NoFileExists(l, old)

		started := l.start(upload.GermlineVCF, nil)
		l.app.Upkeep.Reserve = 1 << 60
		l.refused("507 disk_low_error", "POST upload/", run(upload.GermlineVCF, nil))
		l.refused("507 disk_low_error", "POST storage_objects/", object{"upload_id": started.ID, "file_name": "a.vcf.gz", "size": 10})
		l.do("POST "+path+"patientinfo/", object{"name": "Reviews go on"})
	})
}

func TestRetentionDeletesOldReadsAndArchivesOldAlignments(t *testing.T) {
	eachLab(t, func(l lab) {
		operator := l.addUser("root", identity.SystemAdmin, "lab")
		path, _ := l.analyse("S1")
		a := ask[analysis.Analysis](l.user, "GET "+path, nil)
		sum, err := l.app.Uploads.Blobs.Put(l.Context(), "outputs/1/a.bam", func(io.Writer) error { return nil })
		require.NoError(l, errors.Join(err,
			analysis.AddOutputs(l.Context(), l.db.Conn, a.ID, analysis.Output{FileType: "bam", BlobKey: "outputs/1/a.bam", SHA256: sum}),
			l.db.Exec(l.Context(), `UPDATE sequence_files SET kind = 'fastq'`),
			l.db.Exec(l.Context(), `UPDATE analysis_steps SET started_at = ?`, time.Now().AddDate(0, 0, -10).UnixMilli()),
		))
		kept := func(days int) []any {
			operator.do("PUT retention/", upkeep.Retention{ReadsDays: days, AlignmentsDays: days})
			require.NoError(l, errors.Join(l.app.Upkeep.Retain(l.Context()), l.app.Upkeep.Privacy.RemoveDoomed(l.Context())))
			return []any{ask[[]analysis.Output](l.user, "GET "+path+"custom_analysis/", nil)[0].Uploaded, len(l.holding("##fileformat")), ask[analysis.Analysis](l.user, "GET "+path, nil).Alignments}
		}
		assert.Equal(l, []any{true, 1, analysis.AlignmentsAvailable}, kept(0))
		assert.Equal(l, []any{true, 1, analysis.AlignmentsAvailable}, kept(11))
		assert.Equal(l, []any{false, 0, analysis.AlignmentsArchived}, kept(9))
		operator.do("POST "+path+"archive/", object{"archived": false})
		assert.Equal(l, analysis.AlignmentsAvailable, kept(9)[2], "a restored file gets its days anew")
		assert.Empty(l, l.faults())
	})
}
