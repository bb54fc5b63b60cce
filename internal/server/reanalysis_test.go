package server_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/engine/synthetic"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/workflow/reanalysis"
	"github.com/variantry/variantry/internal/workflow/revalidation"
	"github.com/variantry/variantry/internal/workflow/secondreview"
	"github.com/variantry/variantry/internal/workflow/trail"
)

// knowledge is the invented world installed as real data, so that it can have several releases. DEMO9 is on its list of
// secondary findings.
type knowledge struct {
	lab
	folder string
	// records has, by a gene's number and a ClinVar term, the first five columns of such an allele.
	records map[string]string
}

func (l lab) knowledge() knowledge {
	k := knowledge{l, l.TempDir(), map[string]string{}}
	require.NoError(l, synthetic.Demo().WriteSources(k.folder))
	for _, m := range regexp.MustCompile(`(?m)^(.*)\t\.\tPASS\tCLNSIG=(\w+);.*_(\d+)$`).FindAllStringSubmatch(k.read("clinical.vcf"), -1) {
		k.records[m[3]+" "+m[2]] = m[1]
	}
	k.write("secondary.csv", "gene symbol,moi,variants to report\nDEMO9,AD,All P and LP\n")
	k.write("SOURCES.tsv", k.read("SOURCES.tsv")+"secondary_findings\tany\tList\t1\tsecondary.csv\tcomplete\n")
	return k
}

func (k knowledge) read(name string) string {
	text, err := os.ReadFile(filepath.Join(k.folder, name))
	require.NoError(k, err)
	return string(text)
}

func (k knowledge) write(name, text string) {
	require.NoError(k, os.WriteFile(filepath.Join(k.folder, name), []byte(text), 0o600))
}

// release installs one in which an expert panel has changed its mind on some alleles.
func (k knowledge) release(changed map[string]string) string {
	text := k.read("clinical.vcf")
	for name, term := range changed {
		require.Contains(k, k.records, name)
		start := k.records[name] + "\t.\tPASS\t"
		text = regexp.MustCompile(regexp.QuoteMeta(start)+".*").ReplaceAllString(text, start+"CLNSIG="+term+";CLNREVSTAT=reviewed_by_expert_panel")
	}
	k.write("clinical.vcf", text)
	manifest, err := k.app.Catalog.Install(k.Context(), reference.InstallOptions{Folder: k.folder})
	require.NoError(k, err)
	return manifest.ID
}

// carrier analyses a person who has some alleles, each by its name in records or by its five columns.
func (k knowledge) carrier(name, assembly string, alleles ...string) (path string) {
	lines := []string{"##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t" + name + "\n"}
	for _, allele := range alleles {
		lines = append(lines, cmp.Or(k.records[allele], allele)+"\t900\tPASS\t.\tGT:AD:DP:GQ\t0/1:30,30:60:99\n")
	}
	created, err := k.Upload(k.Context(), "The run of "+name, assembly, compress(strings.Join(lines, "")))
	require.NoError(k, err)
	require.Equal(k, analysis.Completed, k.await(created[0]).Status)
	return "analyses/" + created[0].Hash + "/"
}

func (u user) inGene(path, symbol string) review.Variant {
	return ask[review.Page](u, "POST "+path+"called_variants/", object{"filter": object{"field": "genes", "in": []string{symbol}}}).Results[0]
}

func (u user) judge(path, route, symbol string, judgement object) {
	judgement["variant_hash"] = u.inGene(path, symbol)["variant_hash"]
	u.do("POST "+path+route+"/", judgement)
}

// issue reports the variant in a gene, and returns the frozen version.
func (u user) issue(path, symbol string) string {
	u.judge(path, "report_checkbox", symbol, object{"report_checkbox": true})
	version := u.draft(path)
	u.do("POST "+version+"download/", nil)
	return version
}

func (u user) undiagnosed(path string) {
	u.do("POST inspection_resolution/", object{"sma_hash": strings.Split(path, "/")[1], "coming_to": "undiagnosed"})
}

// settle waits for the jobs that go over finished analyses.
func (l lab) settle() {
	require.Eventually(l, func() bool { return l.count(`river_job WHERE queue = 'rework' AND state <> 'completed'`) == 0 }, time.Minute, 20*time.Millisecond)
}

func (l lab) reanalyse(path string, recipe object) reanalysis.Reanalysis {
	l.do("POST "+path+"reanalysis/", recipe)
	l.settle()
	return ask[reanalysis.History](l.user, "GET "+path+"reanalysis/", nil).Reanalyses[0]
}

func (l lab) tasks(query string) []reanalysis.Task {
	l.settle()
	return ask[api.List[reanalysis.Task]](l.user, "GET reanalysis/tasks/?"+query, nil).Results
}

// told gives each change as its gene, the class that was reported, and its kinds.
func told(changes []review.Shift) (lines []string) {
	for _, c := range changes {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(c.Variant().Gene, " ", c.Reported, " ", c.Kinds)), " "))
	}
	return lines
}

func init() {
	moreObjects = append(moreObjects, func(l lab, _ user) {
		changes := database.AsJSON([]review.Shift{{After: &review.Snapshot{Gene: "secret-gene"}}})
		require.NoError(l, errors.Join(
			l.db.Exec(l.Context(), `INSERT INTO release_previews (site_id, release_id, status, total, created_by, created_at) VALUES (1, 'secret-release', 'done', 1, 1, 0)`),
			l.db.Exec(l.Context(), `INSERT INTO preview_items (preview_id, analysis_id, changes, change_count, plain_count) VALUES (1, 1, ?, 1, 1)`, changes)))
		hash := ask[api.List[analysis.Analysis]](l.user, "GET analyses/?ordering=id", nil).Results[0].Hash
		l.do("POST release_previews/1/acceptance/", object{"analysis_hash": hash})
		l.do("PUT analyses/"+hash+"/revalidation/", nil)
		l.do("POST revalidation/", nil)
		l.reanalyse("analyses/"+hash+"/", object{"rules": "clingen"})
		l.addUser("second", identity.Analyst, "lab")
		eligible := ask[secondreview.State](l.user, "GET analyses/"+hash+"/second_review/", nil).Eligible
		i := slices.IndexFunc(eligible, func(u analysis.Assignee) bool { return u.Username == "second" })
		l.do("POST analyses/"+hash+"/second_review/", object{"reviewer_id": eligible[i].ID})
	})
}

func TestFromPreviewThroughReanalysisToAmendmentAndRevalidation(t *testing.T) {
	eachLabWith(t, server.Config{}, func(l lab) {
		k, admin := l.knowledge(), l.addUser("sam", identity.SiteAdmin, "lab")
		old := k.release(nil)
		signed := k.carrier("SIGNED", "hg38", "7 Pathogenic", "8 Uncertain_significance")
		unsolved := k.carrier("UNSOLVED", "hg38", "9 Uncertain_significance", "10 Benign")
		refusing := k.carrier("REFUSING", "hg38", "9 Uncertain_significance")
		quiet := k.carrier("QUIET", "hg38", "11 Pathogenic")
		k.carrier("OPEN", "hg38", "8 Uncertain_significance")
		l.judge(signed, "variant_note", "DEMO8", object{"note": "Seen"})
		version := l.issue(signed, "DEMO7")
		l.issue(quiet, "DEMO11")
		file := ask[[]byte](l.user, "GET "+version+"download/", nil)
		l.do("POST "+refusing+"patientinfo/", object{"secondary_findings_consent": "refused"})
		l.undiagnosed(unsolved)
		l.undiagnosed(refusing)
		l.refused("409 no_known_cases_error", "POST revalidation/", nil)
		l.refused("409 known_case_empty_error", "PUT "+unsolved+"revalidation/", nil)
		l.do("PUT "+signed+"revalidation/", nil)
		l.do("PUT "+quiet+"revalidation/", nil)
		l.refused("409 reanalysis_unchanged_error", "POST "+signed+"reanalysis/", object{})

		next := k.release(map[string]string{"7 Pathogenic": "Benign", "8 Uncertain_significance": "Pathogenic", "9 Uncertain_significance": "Pathogenic", "10 Benign": "Pathogenic"})
		path, items := l.previewItems(next)
		require.Len(l, items, 2, "not the case that is unchanged, the one that is open, or the one that refuses")
		assert.Equal(l, 4, ask[[]reanalysis.Preview](l.user, "GET release_previews/", nil)[0].Done)
		assert.Equal(l, []string{"DEMO7 VUS [lost_candidate class clinvar]", "DEMO8 [new_candidate class clinvar]"}, told(items[0].Changes))
		assert.Len(l, items[1].Changes, 2, "a common allele too")
		l.refused("404 not_found", "POST "+path+"acceptance/", object{"analysis_hash": strings.Split(refusing, "/")[1]})

		accept := func(item reanalysis.Item) string {
			return fmt.Sprintf("POST reanalysis/tasks/%d/", ask[reanalysis.Task](l.user, "POST "+path+"acceptance/", object{"analysis_hash": item.Hash}).ID)
		}
		task, reason := accept(items[0]), object{"reason": "New evidence."}
		assert.Equal(l, task, accept(items[0]))
		l.refused("409 task_not_reanalysed_error", task+"amendment/", reason)
		done := l.reanalyse(signed, object{"release": next})
		assert.Equal(l, told(items[0].Changes), told(done.Changes), "the preview foretold it")
		assert.Equal(l, []any{next, "Seen"}, []any{ask[analysis.Analysis](l.user, "GET "+signed, nil).AnnotationName, l.inGene(signed, "DEMO8")["latest_note"]})
		assert.Equal(l, old, ask[analysis.Metadata](l.user, "GET "+signed+"metadata/?annotation_tag="+done.FromTag, nil).Release)
		l.refused("409 reanalysis_unchanged_error", "POST "+signed+"reanalysis/", object{}) // it does not fall back to the site's release
		assert.NotEmpty(l, ask[[]content.Difference](l.user, "GET "+version+"changes/", nil))
		amendment := fmt.Sprintf("POST report_versions/%d/download/", *ask[reanalysis.Task](l.user, task+"amendment/", reason).AmendmentID)
		assert.Error(l, l.Call(l.Context(), amendment, nil, nil), "the new class is not confirmed")
		l.judge(signed, "report_checkbox", "DEMO7", object{"report_checkbox": true})
		l.do(amendment, nil)
		assert.Equal(l, "amended", l.tasks("closed=true")[0].Status)
		assert.Equal(l, file, ask[[]byte](l.user, "GET "+version+"download/", nil))

		task = accept(items[1])
		l.do("POST "+unsolved+"patientinfo/", object{"secondary_findings_consent": "refused"})
		assert.Regexp(l, `^DEMO10 [^D]*$`, strings.Join(told(l.tasks("")[0].Changes), " "), "a later refusal holds too")
		l.do(task+"closure/", object{"remark": "Too common."})
		l.refused("409 task_closed_error", task+"closure/", object{"remark": "Again"})
		_, items = l.previewItems(next)
		assert.Empty(l, items)

		admin.do("PATCH site/info/", object{"release_grch38": next})
		assert.Equal(l, []string{"release"}, ask[reanalysis.History](l.user, "GET "+quiet+"reanalysis/", nil).Outdated)
		assert.Equal(l, 2, ask[reanalysis.Tally](admin, "POST reanalysis/", object{"only_undiagnosed": true, "dry_run": true}).Queued)
		assert.Equal(l, reanalysis.Tally{Queued: 4, UpToDate: 1}, ask[reanalysis.Tally](admin, "POST reanalysis/", object{}))
		l.settle()
		assert.Equal(l, 3, ask[api.List[reanalysis.Reanalysis]](l.user, "GET reanalysis/?changed=true", nil).Count)
		assert.Equal(l, 2, l.count("review_tasks"), "none for what was settled, refused or is still being worked on")
		assert.Empty(l, ask[reanalysis.History](l.user, "GET "+refusing+"reanalysis/", nil).Reanalyses[0].Changes)
		assert.Zero(l, ask[review.Page](l.user, "POST "+refusing+"called_variants/", object{}).Count)

		annotations := l.count("annotations")
		l.do("POST revalidation/", nil)
		l.settle()
		run := ask[api.List[revalidation.Revalidation]](l.user, "GET revalidation/", nil).Results[0]
		assert.Equal(l, []int{1, 1, annotations}, []int{run.Agreeing, run.Differing, l.count("annotations")})
		outcome := run.Cases[0].Outcome
		assert.Equal(l, []any{[]string{"computed", "class"}, "DEMO8"}, []any{outcome.Findings[0].Differences, outcome.Unexpected[0].After.Gene})
		known := ask[[]revalidation.KnownCase](l.user, "GET revalidation/known_cases/", nil)
		assert.Equal(l, []bool{true, true, false, false}, []bool{known[0].Superseded, outcome.Superseded, known[1].Superseded, run.Cases[1].Outcome.Superseded})
		assert.Contains(l, string(ask[[]byte](l.user, "GET revalidation/1/pdf/?lang=vi", nil)), "%PDF")

		admin.do("POST "+signed+"person/erasure/", object{"analyses": []string{done.Hash}, "confirmation": done.CaseLabel})
		assert.Len(l, ask[api.List[revalidation.Revalidation]](l.user, "GET revalidation/", nil).Results[0].Cases, 1)
	})
}

func TestNoNegativeReportOutlivesNewKnowledgeUnnoticed(t *testing.T) {
	eachLabWith(t, server.Config{}, func(l lab) {
		k, admin, rita := l.knowledge(), l.addUser("sam", identity.SiteAdmin, "lab"), l.addUser("rita", identity.Reviewer, "lab")
		k.release(nil)
		negative := func(name string) (path, version string) {
			path = k.carrier(name, "hg38", "8 Uncertain_significance")
			return path, fmt.Sprintf("report_versions/%d/", ask[report.Version](l.user, "POST "+path+"report_versions/", object{"kind": "negative"}).ID)
		}
		issued, first := negative("ISSUED")
		l.do("POST "+first+"download/", nil)
		_, waiting := negative("SIGNED")
		rita.do("POST "+waiting+"signature/", object{"password": password})
		warnings := func() (codes []string) {
			for _, warning := range ask[report.Preview](l.user, "GET "+waiting+"preview/", nil).Warnings {
				codes = append(codes, warning.Code)
			}
			return codes
		}

		next := k.release(map[string]string{"8 Uncertain_significance": "Pathogenic"})
		l.do("POST release_previews/", object{"release": next})
		l.settle()
		assert.Equal(l, 2, ask[api.List[reanalysis.Item]](l.user, "GET release_previews/1/items/", nil).Count, "the signed draft too")
		assert.NotContains(l, warnings(), "release_outdated")
		admin.do("PATCH site/info/", object{"release_grch38": next})
		assert.Contains(l, warnings(), "release_outdated")

		assert.Equal(l, reanalysis.Tally{Queued: 1, Busy: 1}, ask[reanalysis.Tally](admin, "POST reanalysis/", object{}))
		tasks := l.tasks("")
		require.Len(l, tasks, 1, "though nobody accepted the item")
		assert.Equal(l, []any{[]string{"DEMO8 [new_candidate class clinvar]"}, true, 1}, []any{told(tasks[0].Changes), tasks[0].Reanalysed, *tasks[0].VersionNumber})

		l.judge(issued, "report_checkbox", "DEMO8", object{"report_checkbox": true})
		amendment := fmt.Sprintf("report_versions/%d/", ask[report.Version](l.user, "POST "+first+"amendments/", object{"reason": "A finding."}).ID)
		l.do("PATCH "+amendment, object{"kind": "findings"})
		l.do("POST "+amendment+"download/", nil)
		assert.Empty(l, l.tasks(""), "the amendment reports what the task was about")
	})
}

func TestAPreviewWeighsLargerVariantsAndTumoursAndNamesWhatItCannotRead(t *testing.T) {
	eachLab(t, func(l lab) {
		k := l.knowledge()
		k.release(nil)
		var paths []string
		for _, kind := range []upload.Type{upload.GermlineVCF, upload.SomaticVCF} {
			started := l.start(kind, nil)
			l.send(started, "a.vcf.gz", compress(regexp.MustCompile(`##`+ingest.InventedKey+`.*\n`).ReplaceAllString(sample("S"), "")))
			l.send(started, "cnv.csv", []byte("chromosome,start,end,type\n1,90000000,90500000,deletion\n"))
			paths = append(paths, "analyses/"+l.await(l.submit(started, object{})[0]).Hash+"/")
			l.undiagnosed(paths[len(paths)-1])
		}
		l.undiagnosed(k.carrier("DAMAGED", "hg38", "7 Pathogenic"))
		var key string
		require.NoError(l, l.db.Get(l.Context(), &key, `SELECT blob_key FROM variant_files WHERE analysis_id = 3`))
		require.NoError(l, os.WriteFile(filepath.Join(l.dir.Files(), key), []byte("damaged"), 0o600))

		k.write("syndromes.bed", "1\t90100000\t90400000\tAn invented syndrome\tloss\n")
		k.write("SOURCES.tsv", k.read("SOURCES.tsv")+"syndromes\tGRCh38\tSyndromes\t1\tsyndromes.bed\tcomplete\n")
		next := k.release(nil)
		l.do("POST release_previews/", object{"release": next})
		l.settle()
		items := ask[api.List[reanalysis.Item]](l.user, "GET release_previews/1/items/", nil).Results
		require.GreaterOrEqual(l, len(items), 2)
		assert.Equal(l, []string{"DAMAGED", "reanalysis_failed_error"}, []string{items[0].SampleName, items[0].Failure.Code})
		require.Len(l, items[1].Changes, 1)
		assert.Equal(l, []string{"cnv", "P"}, []string{items[1].Changes[0].After.Form, items[1].Changes[0].After.Class})
		assert.Equal(l, items[1].Changes, l.reanalyse(paths[0], object{"release": next}).Changes)
		assert.Equal(l, "done", l.reanalyse(paths[1], object{"release": next}).Status)
	})
}

func TestAReanalysisTakesAGeneSetAndMovesJudgementsWithTheirIndel(t *testing.T) {
	eachLab(t, func(l lab) {
		k := l.knowledge()
		list := k.read("SOURCES.tsv")
		k.write("SOURCES.tsv", regexp.MustCompile(`(?m)^sequence.*\n`).ReplaceAllString(list, ""))
		bare := k.release(nil)
		k.write("SOURCES.tsv", list)
		locus := regexp.MustCompile(`>1:(\d+)-\d+\n(\w{999}\w*?[CGT])AAA`).FindStringSubmatch(k.read("sequence.fa"))
		start, _ := strconv.Atoi(locus[1])
		path := k.carrier("MOVED", "hg38", fmt.Sprintf("1\t%d\t.\tAA\tA", start+len(locus[2])+1), "7 Pathogenic")
		indel := func() review.Variant {
			return ask[review.Page](l.user, "POST "+path+"called_variants/", object{}).Results[0]
		}
		before := indel()
		for route, judgement := range map[string]object{"pathogenicity": {"pathogenicity": "LP"}, "report_checkbox": {"report_checkbox": true}} {
			judgement["variant_hash"] = before["variant_hash"]
			l.do("POST "+path+route+"/", judgement)
		}
		draft := l.draft(path)
		done := l.reanalyse(path, object{"release": k.release(nil)})
		after := indel()
		assert.NotEqual(l, before["variant_hash"], after["variant_hash"])
		assert.Equal(l, []any{"LP", "primary", done.Tag}, []any{after["my_verdict"], after["report_type"], l.version(draft).AnnotationTag})
		assert.Contains(l, l.printed(draft), "Likely pathogenic")
		l.reanalyse(path, object{"release": bare})
		assert.Equal(l, []any{before["variant_hash"], "primary"}, []any{indel()["variant_hash"], indel()["report_type"]})
		assert.Len(l, ask[[]review.Mark](l.user, "GET "+path+"report_checkbox/", nil), 1)

		l.do("POST genesets/", object{"name": "First gene", "genes": "DEMO1"})
		assert.Contains(l, told(l.reanalyse(path, object{"geneset": "first GENE"}).Changes), "DEMO7 [lost_candidate]")
		assert.Equal(l, "First gene", ask[analysis.Analysis](l.user, "GET "+path, nil).GeneSet)
		assert.Contains(l, told(l.reanalyse(path, object{"geneset": "EXOME"}).Changes), "DEMO7 [new_candidate]")

		require.NoError(l, l.db.Exec(l.Context(), `UPDATE annotations SET annotator_version = 1`))
		l.refused("409 coverage_outdated_error", "POST "+path+"gene_coverage/", object{})
		assert.Equal(l, []string{"software"}, ask[reanalysis.History](l.user, "GET "+path+"reanalysis/", nil).Outdated)
		tag := l.reanalyse(path, object{}).Tag
		l.do("POST "+path+"gene_coverage/", object{})

		var key string
		require.NoError(l, l.db.Get(l.Context(), &key, `SELECT blob_key FROM storage_objects`))
		require.NoError(l, os.WriteFile(filepath.Join(l.dir.Files(), key), []byte("damaged"), 0o600))
		failed := l.reanalyse(path, object{"rules": "clingen"})
		assert.Equal(l, []string{"failed", tag}, []string{failed.Status, ask[analysis.Analysis](l.user, "GET "+path, nil).AnnotationTag})
	})
}

func TestAnIndelThatMovesInOneMemberIsUnknownInTheOthersAndNeverDeNovo(t *testing.T) {
	eachLab(t, func(l lab) {
		k := l.knowledge()
		list := k.read("SOURCES.tsv")
		k.write("SOURCES.tsv", regexp.MustCompile(`(?m)^sequence.*\n`).ReplaceAllString(list, ""))
		k.release(nil)
		k.write("SOURCES.tsv", list)
		locus := regexp.MustCompile(`>1:(\d+)-\d+\n(\w{999}\w*?[CGT])AAA`).FindStringSubmatch(k.read("sequence.fa"))
		start, _ := strconv.Atoi(locus[1])
		at := start + len(locus[2]) + 1
		block := func(from, to int) string {
			return fmt.Sprintf("1 %d . N <NON_REF> . . END=%d GT:DP:GQ 0/0:40:99\n", from, to)
		}
		gvcf := func(name, records string) []byte {
			return compress(strings.ReplaceAll("##fileformat=VCFv4.2\n##source=HaplotypeCaller\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT "+name+"\n"+records, " ", "\t"))
		}
		carrier := block(at-50, at-1) + fmt.Sprintf("1 %d . AA A,<NON_REF> 99 PASS DP=40 GT:AD:DP:GQ 0/1:20,20,0:40:99\n", at) + block(at+2, at+50)
		s := l.analysed(upload.GermlineGVCF, gvcf("KID", carrier), gvcf("MUM", carrier), gvcf("DAD", block(at-50, at+50)))
		trio := related(s, "proband KID mother MUM father DAD")
		shown := func() string { return l.cells(s["KID"], nil, "family_genotypes", "parental_origin")[0] }
		l.join(trio)
		next := object{"release": k.release(nil)}
		l.reanalyse("analyses/"+s["KID"].Hash+"/", next)
		assert.Equal(l, "<nil> <nil>", shown())
		l.join(trio)
		assert.Equal(l, "[proband:heterozygous mother:unknown father:unknown] <nil>", shown())
		for _, parent := range []string{"MUM", "DAD"} {
			l.reanalyse("analyses/"+s[parent].Hash+"/", next)
		}
		l.join(trio)
		assert.Equal(l, "[proband:heterozygous mother:heterozygous father:reference] maternal", shown())
	})
}

func TestAVerdictFollowsItsAlleleToTheOtherAssemblyAndOpensTasks(t *testing.T) {
	eachLabWith(t, server.Config{}, func(l lab) {
		k := l.knowledge()
		k.release(nil)
		first := k.carrier("FIRST", "hg38", "7 Pathogenic", "8 Uncertain_significance")
		l.judge(first, "pathogenicity", "DEMO7", object{"pathogenicity": "P"})
		l.judge(first, "variant_note", "DEMO7", object{"note": "Written before there was a chain"})
		l.judge(first, "variant_label", "DEMO7", object{"label": "artefact"})

		// GRCh37 has everything 1,000 bases further on.
		further := func(text string) string {
			return regexp.MustCompile(`\b\d{6,9}\b`).ReplaceAllStringFunc(text, func(number string) string {
				n, _ := strconv.Atoi(number)
				return strconv.Itoa(n + 1000)
			})
		}
		k.write("37.fa", further(k.read("sequence.fa")))
		k.write("37.gff3", further(k.read("genes.gff3")))
		var forth, back string
		for _, contig := range []genome.Contig{7, 8} {
			const form = "chain 1 chr%[1]s %[2]d + %[3]d %[4]d chr%[1]s %[5]d + %[6]d %[7]d %[1]s\n100000000\n\n"
			old, current := genome.GRCh37.Length(contig), genome.GRCh38.Length(contig)
			forth += fmt.Sprintf(form, contig, old, 1000, 100001000, current, 0, 100000000)
			back += fmt.Sprintf(form, contig, current, 0, 100000000, old, 1000, 100001000)
		}
		k.write("forth.chain", forth)
		k.write("back.chain", back)
		k.write("SOURCES.tsv", k.read("SOURCES.tsv")+strings.ReplaceAll(
			"sequence GRCh37 S 1 37.fa partial\ntranscripts GRCh37 T 1 37.gff3 complete\nchain GRCh37 C 1 forth.chain complete\nchain GRCh38 C 1 back.chain complete\n", " ", "\t"))
		require.NoError(l, l.app.Catalog.Activate(k.release(nil)))
		second := k.carrier("SECOND", "hg19", further(k.records["7 Pathogenic"]), further(k.records["8 Uncertain_significance"]))
		details := func(path string) review.Details {
			return ask[review.Details](l.user, "POST "+path+"variant_details/", object{"variant_hash": l.inGene(path, "DEMO7")["variant_hash"]})
		}
		there := details(second)
		assert.Equal(l, []any{"P", true, true, nil}, []any{there.Variant["my_verdict"], there.Verdicts[0].Lifted, there.Notes[0].Lifted, there.Variant["label"]})
		assert.False(l, details(first).Verdicts[0].Lifted)

		l.issue(first, "DEMO7")
		assert.Empty(l, l.tasks(""))
		l.addUser("bob", identity.Analyst, "lab").refused("409 judgement_changed_error", "POST "+second+"pathogenicity/",
			object{"variant_hash": there.Variant["variant_hash"], "pathogenicity": "B", "seen": ""})
		l.judge(second, "pathogenicity", "DEMO7", object{"pathogenicity": "VUS"})
		assert.Equal(l, "VUS", l.inGene(first, "DEMO7")["my_verdict"])
		assert.Equal(l, 1, ask[api.List[review.SiteVerdict]](l.user, "GET pathogenicity/", nil).Count, "the older one is no longer in force")
		assert.Equal(l, 2, strings.Count(string(ask[[]byte](l.user, "GET pathogenicity/export/", nil)), "DEMO7\t"), "a verdict and a label")
		require.Len(l, l.tasks(""), 1)
		assert.Equal(l, []string{"DEMO7 P [verdict]"}, told(l.tasks("")[0].Changes))
		l.judge(second, "pathogenicity", "DEMO7", object{"pathogenicity": ""})
		assert.Nil(l, l.inGene(first, "DEMO7")["my_verdict"])
		l.judge(second, "pathogenicity", "DEMO7", object{"pathogenicity": "P"})
		assert.Empty(l, l.tasks(""), "the verdict is back")

		l.judge(second, "pathogenicity", "DEMO8", object{"pathogenicity": "LP"})
		l.judge(first, "pathogenicity", "DEMO7", object{"pathogenicity": "LP"})
		require.Len(l, l.tasks(""), 2)
		l.do(fmt.Sprintf("POST report_versions/%d/download/", ask[report.Version](l.user, "POST report_versions/1/amendments/", object{"reason": "Class"}).ID), nil)
		require.Len(l, l.tasks(""), 1, "the amendment says nothing of the other variant")
		assert.Equal(l, []any{[]string{"DEMO8 [verdict]"}, 2}, []any{told(l.tasks("")[0].Changes), *l.tasks("")[0].VersionNumber})
	})
}

func TestABlindSecondReview(t *testing.T) {
	eachLabWith(t, server.Config{}, func(l lab) {
		bob := l.addUser("bob", identity.Analyst, "lab")
		path, variant := l.marked("S1")
		l.do("POST "+path+"variant_note/", object{"variant_hash": variant, "note": "Surely"})
		version, route := l.draft(path), "POST "+path+"second_review/"
		eligible := ask[secondreview.State](l.user, "GET "+path+"second_review/", nil).Eligible
		require.Len(l, eligible, 1)
		bob.refused("400 second_reviewer_error", route, object{"reviewer_id": 1})
		assert.Empty(l, ask[secondreview.State](l.user, route, object{"reviewer_id": eligible[0].ID}).Checklist)

		seen := ask[review.Details](bob, "POST "+path+"variant_details/", object{"variant_hash": variant})
		assert.Equal(l, []any{nil, nil, nil, 0, 0}, []any{seen.Variant["my_verdict"], seen.Variant["report_type"], seen.Variant["latest_note"], len(seen.Verdicts), len(seen.Notes)})
		assert.Empty(l, ask[review.SiteJudgements](bob, "GET variant_judgements/?synthetic=true&variant_hash="+variant, nil).Verdicts)
		assert.Zero(l, ask[api.List[review.SiteVerdict]](bob, "GET pathogenicity/", nil).Count)
		steps := ask[api.List[trail.Entry]](bob, "GET "+path+"timeline/", nil).Results
		require.NotEmpty(l, steps)
		for _, step := range steps {
			assert.Equal(l, "bob", step.Username, step.Kind)
		}
		bob.refused("404 not_found", "GET "+version, nil)
		bob.refused("409 blind_review_error", "POST "+path+"report_data/", object{})
		bob.refused("409 blind_review_error", "POST "+path+"variant_note/", object{"variant_hash": variant, "note": "Mine"})
		bob.refused("409 second_review_incomplete_error", route+"submission/", object{})
		l.refused("409 second_review_state_error", route+"submission/", object{})

		checklist := ask[secondreview.State](bob, "GET "+path+"second_review/", nil).Checklist
		require.Len(l, checklist, 5, "the list does not tell which one was chosen")
		for _, v := range checklist {
			bob.do("POST "+path+"pathogenicity/", object{"variant_hash": v.Hash, "pathogenicity": v.Class})
		}
		bob.do("POST "+path+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})
		own := ask[review.Details](bob, "POST "+path+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "VUS", "rationale": "Unsure"})
		assert.Equal(l, []any{"VUS", "Unsure"}, []any{own.Mark.Pathogenicity, own.Verdicts[0].Rationale})
		assert.Equal(l, []int{1, 1}, []int{l.count("verdicts"), l.count("report_marks")})

		compared := ask[secondreview.State](bob, route+"submission/", object{}).Reviews[0].Comparison
		require.Len(l, compared.Disagreements, 1)
		d := compared.Disagreements[0]
		assert.Equal(l, []any{4, []string{"class"}, "P", "VUS", "Unsure"}, []any{compared.Agreements, d.Kinds, d.First.Verdict, d.Second.Verdict, d.Grounds[1]})
		assert.Equal(l, "P", ask[review.Details](bob, "POST "+path+"variant_details/", object{"variant_hash": variant}).Variant["my_verdict"])
		assert.Equal(l, "settled", ask[secondreview.State](l.user, route+"settlement/", object{"remark": "P stands."}).Reviews[0].Status)
		assert.Empty(l, ask[[]secondreview.SecondReview](l.user, "GET second_reviews/", nil))
	})
}
