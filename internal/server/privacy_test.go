package server_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/workflow/privacy"
	"github.com/variantry/variantry/internal/workflow/trail"
	"github.com/variantry/variantry/internal/workflow/upkeep"
)

func (l lab) faults() []string {
	faults, err := upkeep.Installation{Dir: l.dir, DB: l.db, Blobs: l.app.Uploads.Blobs, Say: func(string) {}}.Verify(l.Context(), false)
	require.NoError(l, err)
	return faults
}

func (u user) file(route string) (content []byte) {
	u.Helper()
	require.NoError(u, u.Call(u.Context(), route, nil, &content), route)
	return content
}

func expand(content []byte) string {
	if reader, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
		content, _ = io.ReadAll(reader)
	}
	return string(content)
}

// holding returns the files of the data folder, the database among them, that have a text.
func (l lab) holding(text string) (paths []string) {
	var database []string
	if !l.db.IsPostgres() {
		require.NoError(l, l.db.Select(l.Context(), &database, `SELECT file FROM pragma_database_list UNION SELECT file || '-wal' FROM pragma_database_list`))
	}
	for _, path := range append(database, l.storedFiles()...) {
		if content, _ := os.ReadFile(path); strings.Contains(expand(content), text) {
			paths = append(paths, path)
		}
	}
	return paths
}

func TestAPersonIsExportedAndErasedAndTheirRelativesStayWhole(t *testing.T) {
	eachLabWith(t, server.Config{}, func(l lab) {
		admin := l.addUser("sam", identity.SiteAdmin, "lab")
		const own = "1 30000001 . A G 99 PASS AC=1 GT:AD:DP 0/0:40,0:40 0/1:20,20:40 0/0:40,0:40 0/0:40,0:40 0/0:40,0:40"
		s := l.analysed(upload.GermlineVCF, invented("source=HaplotypeCaller --sample MOTHERSAMPLE", "KID MOTHERSAMPLE DAD OTHER TWIN", append(bred(), own)...))
		l.join(related(s, "proband KID mother MOTHERSAMPLE father DAD"))
		first, kid := "analyses/"+s["MOTHERSAMPLE"].Hash+"/", "analyses/"+s["KID"].Hash+"/"
		second, variant := l.marked("SECONDSAMPLE")
		for _, path := range []string{first, second} {
			l.do("POST "+path+"patientinfo/", object{"name": "Erika Erasable", "identification_number": "ID-4711"})
		}
		l.do("POST "+second+"variant_note/", object{"variant_hash": variant, "note": "Seen in Erika Erasable"})
		l.do("POST "+l.draft(second)+"download/", nil)

		holdings := ask[[]privacy.Holding](admin, "GET "+first+"person/", nil)
		require.Len(l, holdings, 2)
		assert.Equal(l, []int{1, 1, 1}, []int{holdings[0].Multisamples, holdings[0].FilesWithOthers, holdings[1].FrozenReports})
		both := []string{holdings[0].Analysis.Hash, holdings[1].Analysis.Hash}
		zipped := admin.file("GET " + first + "person/export/?analyses=" + strings.Join(both, ","))
		archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
		require.NoError(l, err)
		var all strings.Builder
		for _, entry := range archive.File {
			content, err := fs.ReadFile(archive, entry.Name)
			require.NoError(l, err)
			all.WriteString(expand(content))
		}
		for _, held := range []string{"Seen in Erika Erasable", "%PDF", "FORMAT\tMOTHERSAMPLE\n", "FORMAT\tSECONDSAMPLE\n", "\t30000001\t", `"action": "frozen"`} {
			assert.Contains(l, all.String(), held)
		}
		assert.NotContains(l, all.String(), "\tTWIN", "nothing of the file's other samples")

		erase, label := "POST "+first+"person/erasure/", s["MOTHERSAMPLE"].CaseLabel
		admin.refused("400 erasure_confirmation_error", erase, object{"analyses": both, "confirmation": "yes"})
		admin.refused("404 not_found", erase, object{"analyses": []string{s["KID"].Hash}, "confirmation": label})
		require.NotEmpty(l, l.holding("SECONDSAMPLE"))
		admin.do(erase, object{"analyses": both, "confirmation": label})

		l.refused("404 not_found", "GET "+second, nil)
		for _, gone := range []string{"MOTHERSAMPLE", "SECONDSAMPLE", "Erasable", "ID-4711", "\t30000001\t"} {
			assert.Empty(l, l.holding(gone), gone)
		}
		assert.Equal(l, []int{4, 4, 1, 0, 1}, []int{l.count("analyses"), l.count("people"), l.count("runs"), l.count("multisamples"), l.count("verdicts")})
		assert.Contains(l, expand(l.file("GET "+kid+"download_analysis_file/")), "FORMAT\tKID\tDAD\tOTHER\tTWIN\n")
		l.join(related(s, "proband KID father DAD"))
		assert.Zero(l, ask[struct {
			Results []struct{ Site struct{ Carriers int } }
		}](l.user, "POST "+kid+"sma_occurrence/", object{"identifiers": []string{variant}}).Results[0].Site.Carriers)
		assert.Equal(l, 2, ask[api.List[trail.Entry]](admin, "GET audit_events/?action=erased", nil).Count)
		assert.Empty(l, l.faults())
		next, _ := l.marked("NEXT")
		assert.Equal(l, "CASE-00007", ask[analysis.Analysis](l.user, "GET "+next, nil).CaseLabel, "an erased case's id is not given out again")
	})
}

func TestTheCallsOfASharedTableOutliveAnErasureAndAReanalysis(t *testing.T) {
	eachLab(t, func(l lab) {
		started := l.start(upload.GermlineVCF, nil)
		l.send(started, "Gone.joint.vcf.gz", invented("source=HaplotypeCaller", "GONE KEPT", "1 30000001 . A G 99 PASS . GT:AD:DP 0/1:20,20:40 0/1:20,20:40"))
		l.send(started, "cnv.csv", []byte("sample,chromosome,start,end,type,cn\nGONE,1,80000000,80500000,deletion,1\nKEPT,1,90000000,90500000,deletion,0\n"))
		made := l.submit(started, object{})
		gone, kept := l.await(made[0]), "analyses/"+l.await(made[1]).Hash+"/"
		calls := func() []review.Variant {
			return ask[review.Page](l.user, "POST "+kept+"germline_copy_number_variants/", object{}).Results
		}
		l.addUser("sam", identity.SiteAdmin, "lab").do("POST analyses/"+gone.Hash+"/person/erasure/", object{"analyses": []string{gone.Hash}, "confirmation": gone.CaseLabel})
		assert.Empty(l, l.holding("Gone.joint"), "the shared file was named after the person")
		before := calls()
		require.Len(l, before, 1)
		for _, rules := range []string{"clingen", "standard"} {
			assert.Equal(l, "done", l.reanalyse(kept, object{"rules": rules}).Status)
			assert.Equal(l, before, calls())
		}
	})
}

func TestErasureAndBackupKnowEveryTable(t *testing.T) {
	eachLab(t, func(l lab) {
		if l.db.IsPostgres() {
			return
		}
		var personal, withFiles []string
		require.NoError(l, l.db.Select(l.Context(), &personal, `
			SELECT DISTINCT t.name FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
			WHERE k."table" IN ('people', 'samples', 'cases', 'analyses', 'annotations', 'report_versions', 'tickets')`))
		assert.Subset(l, privacy.Tables(), personal)
		require.NoError(l, l.db.Select(l.Context(), &withFiles, `
			SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'blob_key' AND t.name <> 'doomed_files'`))
		for _, table := range withFiles {
			assert.Contains(l, strings.Join(upkeep.FileSources, " ")+" ", "FROM "+table+" ")
		}
	})
}

func TestTheAuditLogShowsReadsAndBetraysTampering(t *testing.T) {
	eachLabWith(t, server.Config{}, func(l lab) {
		admin, outsider, vera := l.addUser("-sam", identity.SiteAdmin, "lab"), l.addUser("otto", identity.SiteAdmin, "other"), l.addUser("vera", identity.Viewer, "lab")
		path, _ := l.marked("S1")
		l.do("POST "+l.draft(path)+"download/", nil)
		for range 3 {
			vera.do("POST "+path+"called_variants/", object{})
		}
		var timeline []string
		for _, e := range slices.Backward(ask[api.List[trail.Entry]](l.user, "GET "+path+"timeline/?pagesize=50", nil).Results) {
			timeline = append(timeline, fmt.Sprint(e.Username, " ", e.Kind, " ", e.Action))
		}
		assert.Subset(l, timeline, []string{"ada case created", " analysis pipeline_completed", "ada verdict created", "ada report_version frozen"})
		assert.Equal(l, "vera analysis viewed", timeline[len(timeline)-1])

		count := func(u user, query string) int {
			return ask[api.List[trail.Entry]](u, "GET audit_events/?"+query, nil).Count
		}
		assert.Equal(l, []int{1, 1, 0, 0, 0}, []int{
			count(admin, "username=VER&action=viewed&case_id=00001"), count(admin, "username=vera&action=signed_in"), count(admin, "before=2020-01-01T00:00:00Z"),
			count(admin, "username=otto"), count(outsider, "username=vera"),
		})
		assert.Contains(l, string(admin.file("GET audit_events/export/")), "\t'-sam\t")
		require.Empty(l, l.faults())

		for _, tampering := range [][2]string{
			{`UPDATE audit_events SET actor_id = 1 WHERE action = 'viewed' AND actor_id > 1`, "was changed"},
			{`DELETE FROM audit_events WHERE id = (SELECT max(id) FROM audit_events)`, "are missing"},
			{`UPDATE report_versions SET data = '{}'`, "not the one that was frozen"},
			{`UPDATE report_versions SET frozen_at = NULL`, "was frozen, and has gone without an erasure"},
			{`UPDATE variant_files SET sha256 = 'other'`, "does not have its recorded checksum"},
			{`UPDATE storage_objects SET blob_key = 'calls/lost'`, "the file calls/lost is missing"},
		} {
			require.NoError(l, l.db.Exec(l.Context(), tampering[0]))
			assert.Contains(l, strings.Join(l.faults(), "\n"), tampering[1])
		}
	})
}

// checkEventsHaveNames ends every test, so that the panel has a word for whatever is audited.
func checkEventsHaveNames(t *testing.T, db *database.DB) {
	var texts struct {
		Audit struct{ Kinds, Actions map[string]string }
	}
	var happened []trail.Happening
	file, err := os.ReadFile("../../web/src/locales/en/operations.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(file, &texts))
	require.NoError(t, db.Select(context.Background(), &happened, `SELECT DISTINCT object_kind, action FROM audit_events`))
	for _, event := range happened {
		verb, _, _ := strings.Cut(event.Action, " ")
		assert.True(t, texts.Audit.Kinds[event.Kind] != "" && texts.Audit.Actions[verb] != "", "operations.json has no name for %s %s", event.Kind, verb)
	}
}
