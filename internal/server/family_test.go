package server_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/synthetic"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/family"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/identity"
)

// bred returns the records of a child, its mother and father, a stranger, and the child again.
func bred() (records []string) {
	random := rand.New(rand.NewPCG(1, 2))
	call := func(p [2]int) string {
		copies := p[0] + p[1]
		return fmt.Sprintf("%s:%d,%d:40", []string{"0/0", "0/1", "1/1"}[copies], 40-20*copies, 20*copies)
	}
	for i := range 1500 {
		person := func() [2]int { return [2]int{random.IntN(2), random.IntN(2)} }
		mother, father := person(), person()
		child := [2]int{mother[random.IntN(2)], father[random.IntN(2)]}
		records = append(records, fmt.Sprintf("%d %d . A G 99 PASS . GT:AD:DP %s %s %s %s %[3]s", i%22+1, 20_000_000+1000*i, call(child), call(mother), call(father), call(person())))
	}
	return records
}

// analysed uploads files as one run, and returns its finished analyses by their samples' names.
func (l lab) analysed(t upload.Type, files ...[]byte) map[string]analysis.Analysis {
	started, ending := l.start(t, nil), map[bool]string{true: ".g.vcf.gz", false: ".vcf.gz"}[strings.HasSuffix(string(t), "gvcf")]
	for i, file := range files {
		l.send(started, fmt.Sprint(i, ending), file)
	}
	made := map[string]analysis.Analysis{}
	for _, a := range l.submit(started, object{}) {
		made[a.SampleName] = l.await(a)
		require.Equal(l, analysis.Completed, made[a.SampleName].Status)
	}
	return made
}

// related takes relations and their samples in turn.
func related(samples map[string]analysis.Analysis, words string) object {
	rows := []object{}
	for pair := range slices.Chunk(strings.Fields(words), 2) {
		rows = append(rows, object{"relation": pair[0], "analysis_hash": samples[pair[1]].Hash})
	}
	return object{"samples": rows}
}

func (u user) join(request object) *family.Multisample {
	u.Helper()
	made, err := u.Join(u.Context(), request)
	require.NoError(u, err)
	return made
}

func (u user) doubts(a analysis.Analysis) (found []string) {
	for _, doubt := range ask[family.Gate](u, "GET analyses/"+a.Hash+"/identity_gate/", nil).Doubts {
		found = append(found, strings.TrimSpace(fmt.Sprint(doubt.Kind, " ", doubt.Samples, " ", doubt.Found)))
	}
	return found
}

func TestAFamilyFromAJointFileAndItsIdentityGate(t *testing.T) {
	eachLab(t, func(l lab) {
		absent, cause := " 0/0:40,0:40", synthetic.Demo().DiseaseAllele(7)
		s := l.analysed(upload.GermlineVCF, invented("source=HaplotypeCaller", "KID MUM DAD OTHER TWIN",
			append(bred(), fmt.Sprintf("%s %d . %s %s 99 PASS . GT:AD:DP 0/1:20,20:40", cause.Contig, cause.Position, cause.Ref, cause.Alt)+strings.Repeat(absent, 4))...))
		kid := "analyses/" + s["KID"].Hash + "/"
		for code, words := range map[string]string{
			"multisample_size_error": "proband KID", "multisample_proband_error": "mother MUM father DAD", "multisample_incomplete_error": "proband KID mother nobody",
			"multisample_relation_twice_error": "proband KID mother MUM mother DAD", "multisample_sample_twice_error": "proband KID sibling KID",
			"multisample_relation_error": "proband KID normal MUM",
		} {
			l.refused("400 "+code, "POST multisample_analysis/", related(s, words))
		}
		named := related(s, "proband KID mother MUM")
		named["name"] = "has a space"
		l.refused("400 multisample_name_error", "POST multisample_analysis/", named)
		l.addUser("otto", identity.Analyst, "elsewhere").refused("404 not_found", "POST multisample_analysis/", related(s, "proband KID mother MUM"))
		l.refused("409 multisample_missing_error", "POST "+kid+"multisample_variants/", object{})

		proposal := ask[family.Proposal](l.user, "POST "+kid+"multisample_ped/", object{"content": []byte("F DAD 0 0 1 1\nF kid DAD MUM 2 2\nF MUM 0 GRAN 2 1\nF GRAN 0 0 2 1\nG OTHER 0 0 1 1\n")})
		require.Equal(l, []string{"GRAN"}, proposal.Missing)
		request := family.Request{}
		for _, row := range proposal.Samples {
			request.Samples = append(request.Samples, row.NewMember)
		}
		trio := l.join(object{"samples": request.Samples})
		assert.Regexp(l, `^Multisample_\d\d-\d\d-\d{4}_auto\d+$`, trio.Name)
		assert.Equal(l, "[{proband female affected} {mother female unaffected} {father male unaffected}]", fmt.Sprint(trio.Joined(0).Pedigree))
		assert.Empty(l, l.doubts(s["KID"]))

		deNovo := object{"field": "segregation", "in": []string{"de_novo"}}
		require.Equal(l, []string{"DEMO7 [proband:heterozygous mother:reference father:reference] de_novo 1"},
			l.cells(s["KID"], deNovo, "gene_symbol", "family_genotypes", "parental_origin", "rank"))
		variant := object{"variant_hash": l.cells(s["KID"], deNovo, "variant_hash")[0]}
		suggested := func() string {
			return fmt.Sprint(ask[family.Evidence](l.user, "POST "+kid+"family_evidence/", variant).Suggestions)
		}
		assert.Equal(l, "[{PS2 strong de_novo_confirmed 0}]", suggested())
		file, _ := l.export(kid+"called_variants", object{"filter": deNovo, "output_format": "tsv", "extra": object{"fields": []string{"family_reads"}, "verbatim": true}})
		assert.Equal(l, []string{"proband:20/40&mother:0/40&father:0/40"}, dataLines(file))

		count := func(path string, values ...string) int {
			filter := object{"field": "family_genotypes", "in": values}
			return ask[review.Page](l.user, "POST "+path+"multisample_variants/", object{"filter": filter, "ordering": []string{"-segregation"}, "pagesize": 1}).Count
		}
		assert.Equal(l, *s["KID"].Variants, count(kid, "mother:reference")+count(kid, "mother:heterozygous", "mother:homozygous"))
		assert.Equal(l, *s["KID"].Variants, count(kid, "sibling_1:reference"), "a sample that is not there is unknown, and unknown is kept")
		assert.NotZero(l, count("analyses/"+s["MUM"].Hash+"/", "proband:reference"), "each member has a table")
		var eleven []object
		for i := range 11 {
			eleven = append(eleven, object{"field": "family_genotypes", "in": []string{fmt.Sprintf("sibling_%d:reference", i+1)}})
		}
		l.do("POST "+kid+"multisample_variants/", object{"filter": object{"all": eleven[:10]}})
		l.refused("400 genotype_filter_limit_error", "POST "+kid+"multisample_variants/", object{"filter": object{"all": eleven}})

		wrong := l.join(related(s, "proband KID mother MUM father OTHER sibling TWIN"))
		assert.Equal(l, []string{"relation [KID OTHER] unrelated", "duplicate [KID TWIN] duplicate/twin", "relation [OTHER TWIN] unrelated"}, l.doubts(s["KID"]))
		assert.Empty(l, l.doubts(s["MUM"]))
		assert.Equal(l, "[{PM6 moderate de_novo_assumed 0}]", suggested())
		l.do("POST "+kid+"report_checkbox/", object{"variant_hash": variant["variant_hash"], "report_checkbox": true})
		version := fmt.Sprintf("report_versions/%d/", ask[report.Version](l.user, "POST "+kid+"report_versions/", object{}).ID)
		l.refused("409 identity_gate_error", "POST "+version+"download/", nil)
		l.do("POST "+kid+"multisample_choice/", object{"multisample_id": trio.ID})
		l.refused("409 identity_gate_error", "POST "+version+"download/", nil) // looking away settles nothing
		l.refused("400 identity_reason_error", "POST "+kid+"multisample_deletion/", object{"multisample_id": wrong.ID})
		l.refused("400 identity_reason_error", "POST "+kid+"identity_override/", object{"reason": " "})
		l.refused("409 identity_changed_error", "POST "+kid+"identity_override/", object{"reason": "x", "doubts": []string{"another"}})
		l.do("POST "+kid+"identity_override/", object{"reason": "Identical twins, and a stepfather."})
		l.do("POST "+version+"download/", nil)
		for _, text := range []string{"Pedigree", "Father DAD", "Mother (MUM): Not detected", "(stated relation, duplicate sample)", "which ada overrode for this reason: Identical twins"} {
			assert.Contains(l, l.printed(version), text)
		}
		left := ask[[]family.Multisample](l.user, "POST "+kid+"multisample_deletion/", object{"multisample_id": wrong.ID, "reason": "Entered wrongly."})
		assert.Equal(l, []any{1, true, 0}, []any{len(left), left[0].InForce, len(l.doubts(s["OTHER"]))})

		for range family.MaxPerSample - 1 {
			l.do("POST multisample_limit_check/", object{"sma_ids": []int64{s["DAD"].ID}})
			l.do("POST multisample_analysis/", related(s, "proband TWIN father DAD"))
		}
		l.refused("400 multisample_limit_reached_error", "POST multisample_limit_check/", object{"sma_ids": []int64{s["MUM"].ID, s["DAD"].ID}})
		l.refused("400 multisample_limit_reached_error", "POST multisample_analysis/", related(s, "proband KID father DAD"))
		require.NoError(l, l.db.Exec(l.Context(), `UPDATE annotations SET annotator_version = 1 WHERE analysis_id = ?`, s["MUM"].ID))
		l.refused("400 multisample_outdated_error", "POST multisample_analysis/", related(s, "proband KID mother MUM"))
		require.NoError(l, l.db.Exec(l.Context(), `UPDATE analyses SET type = 'germline' WHERE id = ?`, s["OTHER"].ID))
		l.refused("400 storage_class_error", "POST multisample_analysis/", related(s, "proband KID father OTHER"))
	})
}

func TestAGenotypeIsTheReferenceOnlyWhereAFileShowsIt(t *testing.T) {
	eachLab(t, func(l lab) {
		if l.db.IsPostgres() {
			return
		}
		const gatk = "source=HaplotypeCaller"
		block := func(start, end, depth int) string {
			return fmt.Sprintf("1 %d . A <NON_REF> . . END=%d GT:DP:GQ:MIN_DP 0/0:%d:%d:%[3]d", 9_000_000+start, 9_000_000+end, depth, min(99, 3*depth))
		}
		call := func(position int, change string) string {
			return fmt.Sprintf("1 %d . %s,<NON_REF> 99 . . GT:AD:DP:GQ 0/1:10,10,0:20:99", 9_000_000+position, change)
		}
		s := l.analysed(upload.GermlineGVCF,
			invented(gatk, "KID", block(1, 9, 30), call(10, "A G"), call(110, "A G"), call(210, "A G"), call(310, "A G"), call(410, "A G"), call(498, "ACGTA A")),
			invented(gatk, "MUM", block(1, 100, 30), block(101, 200, 0), block(301, 400, 4), block(401, 409, 30), call(410, "A G"), block(411, 500, 30)),
			invented(gatk, "DAD", block(1, 600, 30)))
		l.join(related(s, "proband KID mother MUM father DAD"))
		assert.Equal(l, []string{
			"[proband:heterozygous mother:reference father:reference] [de_novo dominant]",
			"[proband:heterozygous mother:unknown father:reference] [possible_de_novo dominant]",   // a block without reads
			"[proband:heterozygous mother:unknown father:reference] [possible_de_novo dominant]",   // no block
			"[proband:heterozygous mother:reference father:reference] [possible_de_novo dominant]", // four reads
			"[proband:heterozygous mother:heterozygous father:reference] []",
			"[proband:heterozygous mother:unknown father:reference] [possible_de_novo dominant]", // the block ends within the deletion
		}, l.cells(s["KID"], object{}, "family_genotypes", "segregation"))

		plain := l.analysed(upload.GermlineVCF, compress(sample("A")), compress(sample("BB")), compress(sample("C")))
		pairs := l.join(related(plain, "proband A mother BB father C")).Findings.Pairs
		assert.Equal(l, []any{(*float64)(nil), "not_assessable", "duplicate"}, []any{pairs[0].Kinship, string(pairs[0].Verdict), string(pairs[1].Verdict)})
		assert.Empty(l, l.cells(plain["A"], object{"field": "family_genotypes", "in": []string{"mother:reference"}}, "pos"))
	})
}

func TestATumourIsComparedWithItsNormalAndItsOtherTimePoints(t *testing.T) {
	eachLab(t, func(l lab) {
		if l.db.IsPostgres() {
			return
		}
		// column keeps one person of bred, with one more record.
		column := func(name string, person int, more string) []byte {
			records := []string{"1 10 . A <NON_REF> . . END=9500000 GT:DP 0/0:30"}
			if more != "" {
				records = []string{"1 10 . A <NON_REF> . . END=20 GT:DP 0/0:30", more}
			}
			for _, record := range bred() {
				c := strings.Fields(record)
				records = append(records, strings.Join(append(c[:9], c[9+person]), " "))
			}
			return invented("source=HaplotypeCaller", name, records...)
		}
		s := l.analysed(upload.GermlineGVCF, column("BLOOD", 0, ""), column("MUM", 1, ""))
		s["T1"] = l.analysed(upload.SomaticGVCF, column("T1", 0, "1 9000000 . A T 99 PASS . GT:AD:DP 0/1:90,10:100"))["T1"]
		s["T2"] = l.analysed(upload.SomaticGVCF, column("T2", 0, ""))["T2"]
		l.refused("400 multisample_type_error", "POST multisample_analysis/", related(s, "proband T1 time_point BLOOD"))
		l.refused("400 multisample_relation_error", "POST multisample_analysis/", related(s, "proband T1 mother MUM"))
		l.join(related(s, "proband T1 normal BLOOD time_point T2"))
		assert.Empty(l, l.doubts(s["T1"]))
		assert.Equal(l, []string{"9e+06 [tumour_only one_time_point] [proband:10/100 normal:./30 time_point_1:./30]"},
			l.cells(s["T1"], object{"not": object{"field": "segregation", "in": []string{"in_normal"}}}, "pos", "segregation", "family_reads"))
		markers := ask[review.Biomarkers](l.user, "POST analyses/"+s["T1"].Hash+"/somatic_biomarker_variants/", object{})
		assert.Equal(l, []any{true, 1}, []any{markers.Paired, markers.Sources["likely_somatic"]}, "the others are in the normal")
		inherited := l.cells(s["T1"], object{"field": "segregation", "in": []string{"in_normal"}}, "variant_hash")[0]
		l.do("POST analyses/"+s["T1"].Hash+"/report_checkbox/", object{"variant_hash": inherited, "report_checkbox": true})
		assert.Equal(l, "likely_germline", ask[report.Data](l.user, "POST analyses/"+s["T1"].Hash+"/report_data/", object{}).Variants[0].Germline)
		l.join(related(s, "proband T2 normal MUM"))
		assert.Equal(l, []string{"relation [T2 MUM] first"}, l.doubts(s["T2"]))
	})
}

func TestRelativesAreGenotypedAndPairsPhasedFromReads(t *testing.T) {
	eachLab(t, func(l lab) {
		if l.db.IsPostgres() {
			return
		}
		world := synthetic.Demo()
		reads, s := world.Library(synthetic.Sample{}, 40, 7, 8), map[string]analysis.Analysis{}
		// Each gene has its disease allele and a second frameshift nearby: on the other copy in DEMO7, on the same in DEMO8.
		reads.Planted = nil
		for _, gene := range []int{7, 8} {
			first := world.DiseaseAllele(gene)
			reads.Planted = append(reads.Planted, synthetic.Planted{Allele: first, Fraction: 0.5},
				synthetic.Planted{Allele: synthetic.Deletion(world, first.Contig, first.Position+40, first.Position+41), Fraction: 0.5, Second: gene == 7})
		}
		s["KID"] = l.analyseReads("KID", reads, nil)
		assert.Equal(l, []string{"DEMO7 in_trans", "DEMO7 in_trans", "DEMO8 <nil>", "DEMO8 <nil>"}, l.cells(s["KID"], object{}, "gene_symbol", "compound"))

		reads.Planted, reads.Regions = reads.Planted[:1], reads.Regions[:1]
		s["MUM"] = l.analyseReads("MUM", reads, nil)
		assert.Equal(l, 1, l.join(related(s, "proband KID mother MUM")).Findings.Members[1].Alignment)
		assert.Equal(l, []string{
			"[proband:heterozygous mother:heterozygous]", "[proband:heterozygous mother:reference]", "[proband:heterozygous mother:unknown]", "[proband:heterozygous mother:unknown]",
		}, l.cells(s["KID"], object{}, "family_genotypes"))
	})
}

func TestTheGateHoldsASingleSampleOfTheWrongSexOrWithAnotherPersonsReads(t *testing.T) {
	eachLab(t, func(l lab) {
		if l.db.IsPostgres() {
			return
		}
		var text strings.Builder
		text.WriteString(regexp.MustCompile(`1/1:0,\d+:\d+`).ReplaceAllString(sample("S1"), "1/1:8,92:100"))
		for i := range 60 {
			fmt.Fprintf(&text, "X\t%d\t.\tA\tG\t99\tPASS\t.\tGT:AD:DP\t0/1:20,20:40\n", 20_000_000+1_000_000*i)
		}
		a := l.analysed(upload.GermlineVCF, compress(text.String()))["S1"]
		path := "POST analyses/" + a.Hash + "/"
		version := fmt.Sprintf("POST report_versions/%d/download/", ask[report.Version](l.user, path+"report_versions/", object{"kind": "negative"}).ID)
		assert.Equal(l, []string{"contamination [S1]"}, l.doubts(a))
		l.refused("409 identity_gate_error", version, nil)
		l.do(path+"identity_override/", object{"reason": "A transplant."})

		l.do(path+"patientinfo/", object{"case_id": "One", "sex": "male"})
		assert.Equal(l, []string{"sex [S1] female", "contamination [S1]"}, l.doubts(a))
		l.refused("409 identity_gate_error", version, nil) // the override was of another doubt
		l.do(path+"patientinfo/", object{"case_id": "One", "sex": "female"})
		l.do(version, nil)
	})
}

func TestExchangedParentsWhoseSexTheDataDoNotShow(t *testing.T) {
	eachLab(t, func(l lab) {
		if l.db.IsPostgres() {
			return
		}
		onX := "X 20000000 . A G 99 PASS . GT:AD:DP 0/1:20,20:40 0/1:20,20:40" + strings.Repeat(" 0/0:40,0:40", 3)
		s := l.analysed(upload.GermlineVCF, invented("source=HaplotypeCaller", "KID MUM DAD OTHER TWIN", append(bred(), onX)...))
		kid := "analyses/" + s["KID"].Hash + "/"
		l.join(related(s, "proband KID mother DAD father MUM"))
		assert.Equal(l, family.Gate{Clear: true, Doubts: []family.Doubt{}, ParentsUnchecked: true}, ask[family.Gate](l.user, "GET "+kid+"identity_gate/", nil))
		variant := object{"variant_hash": l.cells(s["KID"], object{"field": "chrom", "in": []string{"X"}}, "variant_hash")[0]}
		genotypes := ask[family.Evidence](l.user, "POST "+kid+"family_evidence/", variant).Genotypes
		assert.Equal(l, []bool{false, true}, []bool{genotypes[0].HeterozygousMale, genotypes[2].HeterozygousMale})
		l.do("POST analyses/"+s["MUM"].Hash+"/patientinfo/", object{"case_id": "Mum", "sex": "female"})
		assert.Equal(l, []string{"sex [MUM] unknown"}, l.doubts(s["KID"]))
	})
}
