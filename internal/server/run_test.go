package server_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/test/client"
)

func pathOf(started upload.Upload) string { return fmt.Sprintf("upload/%d/", started.ID) }

// send completes a file, and returns its path.
func (u user) send(to upload.Upload, name string, content []byte, role ...upload.Role) (path string, id int64) {
	u.Helper()
	file := ask[upload.StorageObject](u, "POST storage_objects/", upload.NewObject{UploadID: to.ID, FileName: name, Size: int64(len(content)), Role: append(role, "")[0]})
	require.NoError(u, u.SendParts(u.Context(), &file, content))
	return fmt.Sprintf("storage_objects/%d/", file.ID), file.ID
}

func (u user) submit(started upload.Upload, submission object) []analysis.Analysis {
	u.Helper()
	return ask[[]analysis.Analysis](u, "POST "+pathOf(started)+"analyses/", submission)
}

func (u user) await(a analysis.Analysis) analysis.Analysis {
	ended, err := u.Await(u.Context(), a.Hash, analysis.StateDone)
	require.NoError(u, err)
	return ended
}

func gvcf(name string) string {
	return strings.Replace(sample(name), "\t"+name+"\n", "\t"+name+"\n1\t10\t.\tA\t<NON_REF>\t.\t.\tEND=20\tGT:DP\t0/0:30\n", 1)
}

// reads returns a FASTQ file whose reads' names start with lane.
func reads(lane string, mate, count int) []byte {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "@%s:%d %d:N:0:ACGT\nACGT\n+\nIIII\n", lane, i, mate)
	}
	return compress(text.String())
}

func TestARunBecomesAllOfItsAnalysesOrNone(t *testing.T) {
	eachLab(t, func(l lab) {
		started := l.start(upload.GermlineGVCF, nil)
		submit := "POST " + pathOf(started) + "analyses/"
		l.send(started, "a.vcf.gz", compress(sample("A")))
		l.send(started, "b.vcf.gz", compress(sample("Bb")))
		misnamed, _ := l.send(started, "b.genome.vcf.gz", compress(gvcf("A")))
		assert.EqualValues(l, "gvcf", ask[upload.StorageObject](l.user, "POST "+misnamed+"check/", nil).Kind)
		l.refused("400 gvcf_missing_error", submit, object{})
		l.send(started, "b.GVCF.GZ", compress(gvcf("Bb")))
		l.send(started, "hotspots.vcf.gz", compress(sample("H")), upload.RoleHotspots)
		l.refused("400 same_file_name_error", "POST storage_objects/", object{"upload_id": started.ID, "file_name": "a.vcf.gz", "size": 1})

		details := func(sample, id string) object {
			return object{"sample_name": sample, "details": object{"case_id": id, "age": 7}}
		}
		l.refused("400 case_id_error", submit, object{"cases": []object{details("A", "c-1"), details("Bb", "C-1")}})
		l.refused("400 case_sample_error", submit, object{"cases": []object{details("Z", "C-1")}})
		l.refused("400 unknown_term_error", submit, object{"cases": []object{{"sample_name": "A", "details": object{}, "phenotypes": []string{"HP:1"}}}})
		assert.Equal(l, []int{0, 0, 0}, []int{l.count("runs"), l.count("cases"), l.count("sequences")})
		assert.Len(l, ask[[]upload.Progress](l.user, "GET upload/", nil)[0].Files, 5)

		var repeats errgroup.Group
		for range 3 {
			repeats.Go(func() error { return l.Call(l.Context(), submit, object{"cases": []object{details("Bb", "C-1")}}, nil) })
		}
		require.NoError(l, repeats.Wait())
		made := ask[[]analysis.Analysis](l.user, "GET "+pathOf(started)+"analyses/", nil)
		require.Len(l, made, 2)
		assert.Equal(l, []any{analysis.Completed, "germline_gvcf", "C-1"}, []any{l.await(made[1]).Status, made[1].SampleType, made[1].CaseLabel})
		assert.Equal(l, 7, *ask[person.Details](l.user, "GET analyses/"+made[1].Hash+"/patientinfo/", nil).Age)
		assert.Equal(l, []string{"c-1"}, ask[[]string](l.user, "POST taken_case_ids/", object{"case_ids": []string{"c-1", "c-2"}}))
		var files []string
		for _, file := range ask[analysis.Metadata](l.user, "GET analyses/"+made[0].Hash+"/metadata/", nil).Files {
			files = append(files, fmt.Sprint(file.Kind, " ", file.FileName))
		}
		assert.Equal(l, []string{"small a.vcf.gz", "gvcf b.genome.vcf.gz", "hotspots hotspots.vcf.gz"}, files)
		assert.Len(l, ask[[]upload.File](l.user, "GET runs/"+made[0].Run.Hash+"/files/", nil), 6)
		assert.Equal(l, upload.GermlineGVCF, ask[analysis.Run](l.user, "GET runs/"+made[0].Run.Hash+"/", nil).Type)
		assert.Equal(l, 2, ask[api.List[object]](l.user, fmt.Sprint("GET analyses/?upload_id=", started.ID), nil).Count)
		assert.Zero(l, ask[api.List[object]](l.user, "GET analyses/?upload_id=99", nil).Count)
		assert.Len(l, ask[[]object](l.user, "POST analyses/by_identifiers/", object{"identifiers": []string{made[0].Hash, fmt.Sprint(made[1].ID), "none"}}), 2)
		assert.Empty(l, ask[[]object](l.user, "GET upload/", nil))
		l.refused("409 file_in_use_error", "DELETE "+misnamed, nil)
	})
}

func TestRulesThatSpanFilesHoldWhenFilesComeOneByOne(t *testing.T) {
	eachLab(t, func(l lab) {
		for code, c := range map[string]struct {
			t      upload.Type
			second string
		}{
			"same_sample_name_error":   {upload.GermlineVCF, sample("A")},
			"vcf_mixed_callers_error":  {upload.GermlineVCF, strings.Replace(sample("B"), "source=HaplotypeCaller", "source=Clair3", 1)},
			"somatic_one_sample_error": {upload.SomaticVCF, sample("B")},
		} {
			started := l.start(c.t, nil)
			_, first := l.send(started, "a.vcf.gz", compress(sample("A")))
			_, second := l.send(started, "b.vcf.gz", compress(c.second))
			l.do("POST sequence/", object{"storage_object_id": first})
			l.refused("400 "+code, "POST sequence/", object{"storage_object_id": second})
		}
		assert.Len(l, l.storedFiles(), 3)
	})
}

func TestReadsAreCheckedAndKeptUntilThereIsARealRelease(t *testing.T) {
	eachLab(t, func(l lab) {
		started := l.start(upload.Germline, nil)
		submit := "POST " + pathOf(started) + "analyses/"
		l.refused("400 fastq_extension_error", "POST storage_objects/", object{"upload_id": started.ID, "file_name": "a.fastq", "size": 1})
		l.refused("400 cnv_file_extension_error", "POST storage_objects/", object{"upload_id": started.ID, "file_name": "a.tsv", "size": 1, "role": "cnv_table"})
		l.app.Upkeep.Reserve = -2 << 40 // as if the disk had two terabytes more
		huge := ask[upload.StorageObject](l.user, "POST storage_objects/", object{"upload_id": started.ID, "file_name": "a.fq.gz", "size": 512 << 30})
		assert.LessOrEqual(l, huge.PartCount, 10000)
		l.refused("409 incomplete_upload_error", submit, object{})
		l.do(fmt.Sprintf("DELETE storage_objects/%d/", huge.ID), nil)
		for code, content := range map[string][]byte{
			"vcf_not_gzip_error": []byte("@a\nA\n+\nI\n"), "vcf_cut_short_error": reads("a", 1, 100)[:2000], "vcf_empty_error": compress(""),
			"fastq_format_error": compress("@a\nA\n+\nI\n@b\nAC\n+\nI\n"),
		} {
			path, _ := l.send(started, "bad.fq.gz", content)
			for range 2 { // the reason outlasts the file
				l.refused("400 "+code, "POST "+path+"check/", nil)
			}
			assert.Equal(l, code, ask[upload.Progress](l.user, "GET "+pathOf(started), nil).Refused[0].Reason.Code)
		}

		l.send(started, "P_R1_S1_L002_R2_001.fastq.gz", reads("two", 2, 3))
		l.send(started, "P_R1_S1_L001_R1_001.fastq.gz", reads("one", 1, 3))
		l.send(started, "P_R1_S1_L002_R1_001.fastq.gz", reads("two", 1, 3))
		l.refused("400 paired_files_error", submit, object{})
		for _, wrong := range []struct {
			code    string
			content []byte
		}{{"fastq_mates_error", reads("other", 2, 3)}, {"fastq_mates_error", reads("one", 2, 2)}, {"same_file_content_error", reads("one", 1, 3)}} {
			path, _ := l.send(started, "P_R1_S1_L001_R2_001.fastq.gz", wrong.content)
			l.refused("400 "+wrong.code, submit, object{})
			l.do("DELETE "+path, nil)
		}
		l.send(started, "P_R1_S1_L001_R2_001.fastq.gz", reads("one", 2, 3))
		_, single := l.send(started, "nanopore.fq.gz", reads("long", 1, 1))
		l.refused("400 fastq_name_error", submit, object{})
		made := l.submit(started, object{"files": []object{{"storage_object_id": single, "sample_name": "Q"}}})

		var order []string
		for _, file := range ask[[]upload.File](l.user, "GET runs/"+made[0].Run.Hash+"/files/", nil) {
			order = append(order, fmt.Sprint(file.SampleName, " ", file.Lane, "/", file.Mate))
		}
		assert.Equal(l, []string{"P_R1 1/1", "P_R1 1/2", "P_R1 2/1", "P_R1 2/2", "Q /1"}, order)
		failed := l.await(made[0])
		again := l.await(ask[analysis.Analysis](l.user, "POST analyses/"+made[0].Hash+"/retry/", nil))
		assert.Equal(l, []any{"synthetic_release_error", "synthetic_release_error", 5}, []any{failed.Failure.Code, again.Failure.Code, len(l.storedFiles())})
	})
}

func TestAFailedAnalysisCanBeRetried(t *testing.T) {
	eachLab(t, func(l lab) {
		started, content := l.start(upload.SomaticVCF, nil), compress(sample("T"))
		path, _ := l.send(started, "a.vcf.gz", content)
		l.do("POST "+path+"check/", nil)
		stored := l.storedFiles()[0]
		require.NoError(l, os.Truncate(stored, 30_000))
		failed := l.await(l.submit(started, object{})[0])
		require.Equal(l, analysis.Failed, failed.Status)
		require.NoError(l, os.WriteFile(stored, content, 0o600))
		l.do("POST analyses/"+failed.Hash+"/retry/", nil)
		done := l.await(failed)
		assert.Equal(l, []any{analysis.Completed, true}, []any{done.Status, done.Failure == nil})
		l.refused("409 analysis_not_failed_error", "POST analyses/"+failed.Hash+"/retry/", nil)
	})
}

func TestAJoinedFileWithAnotherChecksumIsRefused(t *testing.T) {
	eachLab(t, func(l lab) {
		file, err := l.StartUpload(l.Context(), "Checksum run", "hg38", "a.vcf.gz", 1)
		require.NoError(l, err)
		address, err := l.Address(l.Context(), file.ID, 1)
		require.NoError(l, err)
		_, header, err := l.Send(l.Context(), "PUT", address, client.ContentMD5([]byte("a")), []byte("a"))
		require.NoError(l, err)
		l.refused("400 checksum_mismatch_error", "PUT storage_objects/1/completion/",
			upload.Completion{Parts: []upload.SentPart{{PartNumber: 1, ETag: header.Get("ETag")}}, SHA256: strings.Repeat("0", 64)})
		assert.Empty(l, l.storedFiles())
	})
}

func TestACheckGoesOnAfterItsRequestIsDropped(t *testing.T) {
	eachLab(t, func(l lab) {
		path, _ := l.send(l.start(upload.Germline, nil), "a.fq.gz", reads("a", 1, 1_000_000))
		// The server may not have begun when a request ends, so some are made, each too short for the check.
		assert.Eventually(l, func() bool {
			ctx, cancel := context.WithTimeout(l.Context(), 10*time.Millisecond)
			defer cancel()
			_ = l.Call(ctx, "POST "+path+"check/", nil, nil)
			return ask[upload.StorageObject](l.user, "GET "+path, nil).Records == 1_000_000
		}, time.Minute, 50*time.Millisecond)
	})
}

func TestAbandonedUploadsAreCleanedUp(t *testing.T) {
	eachLab(t, func(l lab) {
		halfSend := func(to upload.Upload) {
			file := ask[upload.StorageObject](l.user, "POST storage_objects/", object{"upload_id": to.ID, "file_name": "half.vcf.gz", "size": upload.PartSize + 1})
			address, err := l.Address(l.Context(), file.ID, 2)
			require.NoError(l, err)
			_, _, err = l.Send(l.Context(), "PUT", address, client.ContentMD5([]byte("a")), []byte("a"))
			require.NoError(l, err)
		}
		analysed, abandoned := l.start(upload.Germline, nil), l.start(upload.GermlineVCF, nil)
		_, kept := l.send(analysed, "kept.fq.gz", reads("a", 1, 1))
		l.submit(analysed, object{"files": []object{{"storage_object_id": kept, "sample_name": "A"}}})
		l.send(analysed, "late.fq.gz", reads("b", 1, 1))
		halfSend(abandoned)
		require.NoError(l, l.db.Exec(l.Context(), `UPDATE uploads SET touched_at = ?`, database.Time{Time: time.Now().AddDate(0, 0, -8)}))
		recent := l.start(upload.GermlineVCF, nil)
		halfSend(recent)
		require.Len(l, l.storedFiles(), 4)

		require.NoError(l, l.app.Uploads.CleanUp(l.Context()))
		assert.Equal(l, []int{2, 2}, []int{len(l.storedFiles()), l.count("uploads")})
		unfinished := ask[[]upload.Progress](l.user, "GET upload/", nil)
		require.Len(l, unfinished, 1)
		assert.Equal(l, []any{recent.ID, []int{2}}, []any{unfinished[0].ID, unfinished[0].Files[0].ReceivedParts})
		l.do("DELETE "+pathOf(recent), nil)
		l.do("DELETE "+pathOf(analysed), nil)
		assert.Equal(l, []int{1, 1}, []int{len(l.storedFiles()), l.count("uploads")})
	})
}
