package reference_test

import (
	"archive/zip"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genetics/clinvar"
	"github.com/variantry/variantry/internal/genetics/population"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/opt"
)

// sites writes a VCF of records whose columns are parted by spaces.
func sites(records ...string) string {
	return "##fileformat=VCFv4.2\n" + tabs("#CHROM POS ID REF ALT QUAL FILTER INFO\n"+strings.Join(records, "\n")+"\n")
}

func tabs(text string) string { return strings.ReplaceAll(text, " ", "\t") }

func alleleOf(id string) genome.Allele {
	parts := strings.Split(id, "-")
	contig, _ := genome.ParseContig(parts[0])
	position, _ := strconv.Atoi(parts[1])
	return genome.Allele{Contig: contig, Position: position, Ref: parts[2], Alt: parts[3]}
}

func lookUp(t *testing.T, release *reference.Release, id string) (known reference.Known) {
	t.Helper()
	allele, _ := genome.Normalise(alleleOf(id), release.Sequence)
	require.NoError(t, release.NewReader().Read(allele, true, &known))
	return known
}

func withSource(t *testing.T, kind, content string) (*reference.Release, string) {
	t.Helper()
	return install(t, genome.GRCh38, folder(t, map[string]string{"file": content, "bases.fa": ">1:1000-1009\nGCAAATTGCA\n"},
		"sequence | any | Bases | 1 | bases.fa | partial", kind+" | any | Ours | 1 | file | partial"))
}

// summary writes what is known of a frequency, leaving out the groups without the allele.
func summary(f population.Frequency) string {
	count := func(c population.Count) string {
		text := fmt.Sprint(c.AF)
		if c.AC.Known {
			text = fmt.Sprintf("%d/%d", c.AC.V, c.AN.V)
		}
		if c.Homozygotes.Known {
			text += fmt.Sprint(" hom ", c.Homozygotes.V)
		}
		return text
	}
	var text strings.Builder
	text.WriteString(count(f.Count))
	for _, extra := range []struct {
		known bool
		text  string
	}{
		{f.Hemizygotes.Known, fmt.Sprint(" hemi ", f.Hemizygotes.V)},
		{f.Heteroplasmic.Known, fmt.Sprint(" het ", f.Heteroplasmic.V)},
		{f.FilteringAF.Known, fmt.Sprint(" faf ", f.FilteringAF.V)},
		{f.Filtered, " filtered"},
	} {
		if extra.known {
			text.WriteString(extra.text)
		}
	}
	for _, group := range f.Groups {
		if group.AF > 0 {
			fmt.Fprintf(&text, ", %s %s", group.Group, count(group.Count))
		}
	}
	return text.String()
}

func TestPitfall2AnAnnotationDoesNotSlideToAnotherALT(t *testing.T) {
	release, said := withSource(t, "frequency", sites("1 50 . A G . . AF=0.2", "1 60 . A C,G . . AF=.,0.2", "1 70 . A C,G . . AF=0.2"))
	for _, position := range []string{"50", "60"} {
		assert.Equal(t, opt.Of(0.2), lookUp(t, release, "1-"+position+"-A-G").PublicFrequency)
		assert.Empty(t, lookUp(t, release, "1-"+position+"-A-C").Frequencies)
	}
	assert.Empty(t, lookUp(t, release, "1-70-A-C").Frequencies, "one value for two alleles is nobody's")
	assert.Contains(t, said, "3 alleles were left out")
}

func TestPitfall3ASourceIsSplitAndNormalisedLikeTheSample(t *testing.T) {
	release, _ := withSource(t, "frequency", sites("1 1001 . CAA C,CA . . AF=0.01,0.3", "1 1005 . TT T . . AF=0.4"))
	assert.Equal(t, opt.Of(0.3), lookUp(t, release, "1-1001-CA-C").PublicFrequency)
	assert.Equal(t, opt.Of(0.01), lookUp(t, release, "1-1001-CAA-C").PublicFrequency)
	assert.Equal(t, opt.Of(0.4), lookUp(t, release, "1-1004-AT-A").PublicFrequency)
}

func TestPitfall27ClinVarsOldAndNewWordingMeanTheSame(t *testing.T) {
	release, said := withSource(t, "clinvar", sites(
		"1 1 1 A G . . CLNSIG=Conflicting_interpretations_of_pathogenicity;CLNREVSTAT=criteria_provided,_conflicting_interpretations;CLNSIGCONF=Pathogenic_(2),Uncertain_significance_(1)",
		"1 2 1 A G . . CLNSIG=Conflicting_classifications_of_pathogenicity;CLNREVSTAT=criteria_provided,_conflicting_classifications;CLNSIGCONF=Pathogenic(2)|Uncertain_significance(1)",
		"1 3 3 A G . . CLNSIG=Rather_worrying;CLNREVSTAT=seen_by_a_friend"))
	expected := &clinvar.Record{
		VariationID: "1", Terms: []string{"conflicting"}, Stars: 1,
		Counts: []clinvar.Count{{Class: "pathogenic", Submissions: 2}, {Class: "uncertain_significance", Submissions: 1}},
	}
	assert.Equal(t, expected, lookUp(t, release, "1-1-A-G").ClinVar)
	assert.Equal(t, expected, lookUp(t, release, "1-2-A-G").ClinVar)
	assert.Regexp(t, `(?s)classifications are not known.*Rather_worrying.*statuses are not known.*seen_by_a_friend`, said)
}

func TestPitfall28ClinVarTermsAreNotMatchedAsText(t *testing.T) {
	release, _ := withSource(t, "clinvar", sites("1 1 1 A G . . CLNSIG=Conflicting_classifications_of_pathogenicity",
		"1 2 2 A G . . CLNSIG=Pathogenic/Likely_pathogenic;CLNSIGSCV=SCV1|SCV2|SCV3", "1 3 3 A G . . CLNSIG=Pathogenic,_low_penetrance",
		"1 4 4 A G . . CLNSIG=Pathogenic|drug_response"))
	assert.False(t, lookUp(t, release, "1-1-A-G").ClinVar.Pathogenic())
	for position, qualifier := range map[string]string{"2": "likely_pathogenic", "3": "low_penetrance", "4": "drug_response"} {
		record := lookUp(t, release, "1-"+position+"-A-G").ClinVar
		assert.True(t, record.Pathogenic())
		assert.Equal(t, []string{"pathogenic", qualifier}, record.Terms)
	}
	assert.Equal(t, []clinvar.Count{{Class: "pathogenic/likely_pathogenic", Submissions: 3}}, lookUp(t, release, "1-2-A-G").ClinVar.Counts)
}

func TestFrequencyLayoutsWithNoRealSample(t *testing.T) {
	columns := func(names, record string) string {
		return strings.Replace(sites(record), "INFO\n", tabs("INFO FORMAT "+names+"\n"), 1)
	}
	const joint = "AC_joint=9;AN_joint=300;nhomalt_joint=1;AC_joint_afr=9;AN_joint_afr=90;fafmax_faf95_max_joint=0.05;AC_joint_XY=3;AN_genomes=100;"
	for name, c := range map[string][3]string{
		"joint":              {sites("chrX 5000000 . A G . PASS " + joint), "X-5000000-A-G", "9/300 hom 1 hemi 3 faf 0.05, afr 9/90"},
		"joint, in a PAR":    {sites("chrX 20000 . A G . PASS " + joint), "X-20000-A-G", "9/300 hom 1 faf 0.05, afr 9/90"},
		"joint, half passed": {sites("1 5 . A G . EXOMES_FILTERED AC_genomes=2;" + joint), "1-5-A-G", "2/100"},
		"joint, none passed": {sites("1 5 . A G . EXOMES_FILTERED " + joint), "1-5-A-G", "9/300 hom 1 faf 0.05 filtered, afr 9/90"},
		"ExAC on X":          {sites("X 5000000 . A C,G . PASS AC=9,9;AN=99;AC_Adj=1,7;AN_Adj=80;AC_Hom=0,2;AC_Hemi=1,3"), "X-5000000-A-G", "7/80 hom 2 hemi 3"},
		"ESP on X": {
			sites("X 5 . T C . PASS EA_AC=5,95;AA_AC=0,50;TAC=5,145;MAF=5,0,3.3;GTS=CC,CT,C,TT,T;EA_GTC=1,1,2,37,20;AA_GTC=0,0,0,20,10;GTC=1,1,2,57,30"),
			"X-5-T-C", "5/150 hom 1 hemi 2, eur 5/100 hom 1",
		},
		"ESP indel": {sites("1 5 . TG T,TGG . PASS TAC=2,30,68;GTS=A1A1,A1A2,A1R,A2A2,A2R,RR;GTC=0,1,1,7,15,26"), "1-5-T-TG", "30/100 hom 7"},
		"TOPMed":    {sites("chr1 5 . A G . PASS VRT=1;NS=50;AN=100;AC=12;AF=0.12;Het=8;Hom=2"), "1-5-A-G", "12/100 hom 2"},
		"UK10K":     {sites("1 5 . A G . PASS AN=7562;AC=350;AN_TWINSUK=3708;AC_TWINSUK=177"), "1-5-A-G", "350/7562"},
		"GME":       {sites("1 5 . A G . PASS GME_AC=10,192;GME_AF=0.0495"), "1-5-A-G", "0.0495"},
		"ALFA": {
			columns("SAMN10492695 SAMN10492699 SAMN10492700 SAMN10492705",
				"NC_000001.9 5 rs1 A G . . . AN:AC 9:9 0:0 0:0 9:9\nNC_000001.11 5 rs2 A C,G . . . AN:AC 80:0,4 10:0,1 10:1,1 100:1,6"),
			"1-5-A-G", "6/100, amr 2/20, eur 4/80",
		},
		"genotypes": {columns("A B C D", "1 5 . A C,G . . . GT 2/2 1/2 0/0 ./."), "1-5-A-G", "3/6 hom 1"},
	} {
		release, _ := withSource(t, "frequency", c[0])
		known := lookUp(t, release, c[1])
		require.Len(t, known.Frequencies, 1, name)
		assert.Equal(t, c[2], summary(known.Frequencies[0]), name)
	}
}

func TestScoreTablesAreRecognisedByContent(t *testing.T) {
	const revel = "chr,hg19_pos,grch38_pos,ref,alt,aaref,aaalt,REVEL,Ensembl_transcriptid\n1,9,5,A,G,T,M,0.2,E1;E2\n1,9,5,A,G,T,I,0.773,E3\n1,5,.,A,G,T,M,0.9,E4\n"
	var zipped strings.Builder
	archive := zip.NewWriter(&zipped)
	member, _ := archive.Create("revel_with_transcript_ids")
	_, _ = member.Write([]byte(revel))
	require.NoError(t, archive.Close())
	for content, expected := range map[string]reference.Score{
		revel: {Predictor: "revel", Value: 0.773}, zipped.String(): {Predictor: "revel", Value: 0.773},
		"## CADD GRCh38-v1.7\n" + tabs("#Chrom Pos Ref Alt RawScore PHRED\n1 5 A G 3.1 24.6\n"):                               {Predictor: "cadd", Value: 24.6},
		sites("1 5 . A C,G . . SpliceAI=C|A|0.9|0|0|0|1|2|3|4,G|A|0.01|0.00|0.20|0.00|28|46|2|31,G|B|0.00|0.31|0|0|50|1|1|1"): {Predictor: "spliceai", Value: 0.31},
		"Chrom;Pos;Ref;Alt;Score\r\nchr1;5;a;g;-1,25e-9\r\n":                                                                  {Predictor: "ours", Value: -1.25e-9},
	} {
		release, _ := withSource(t, "scores", content)
		assert.Equal(t, []reference.Score{expected}, lookUp(t, release, "1-5-A-G").Scores)
	}
	release, _ := install(t, genome.GRCh37, folder(t, map[string]string{"revel": revel}, "scores | any | REVEL | 1.3 | revel | partial"))
	assert.InDelta(t, 0.9, lookUp(t, release, "1-5-A-G").Scores[0].Value, 0)
}

func TestRSNumbersInBothDirections(t *testing.T) {
	release, _ := install(t, genome.GRCh38, folder(t, map[string]string{
		"dbsnp":   sites("NC_000001.11 5 rs10 A C,G . . RS=10", "NC_000002.12 5 rs5000000000 A C . . ."),
		"clinvar": sites("1 5 1 A G . . CLNSIG=Benign;RS=11", "1 7 2 A G . . CLNSIG=Benign;RS=12"),
		"counts": sites("1 5 rs10 A T . . AF=0.1", "1 6 rs10 A T . . AF=0.1", "1 8 rs13 A G . . AF=0.1", "1 8 rs13 AT A . . AF=0.1",
			"1 9 rs14;rs15 A C,G . . AF=0.1,0.1"),
	}, "dbsnp | any | dbSNP | 1 | dbsnp | complete", "clinvar | any | ClinVar | 1 | clinvar | complete", "frequency | any | Ours | 1 | counts | partial"))
	for id, rs := range map[string]string{"1-5-A-G": "rs10", "1-7-A-G": "rs12", "1-5-A-T": "rs10", "1-8-AT-A": "", "1-8-A-G": "", "1-9-A-G": ""} {
		assert.Equal(t, rs, lookUp(t, release, id).RS, id)
	}
	for number, expected := range map[int]string{10: "[1-5-A-C 1-5-A-G 1-5-A-T]", 12: "[1-7-A-G]", 13: "[]", 5_000_000_000: "[2-5-A-C]", 1: "[]", -1: "[]"} {
		alleles, err := release.AllelesOfRS(number)
		require.NoError(t, err)
		assert.Equal(t, expected, fmt.Sprint(alleles))
	}
}

func TestGnomADsScopeComesFromItsCoverageTable(t *testing.T) {
	for _, table := range []string{
		"chrom pos mean median over_1 over_5 over_10 over_15\n1 5 30 30 1 1 8.0000e-01 0\n1 6 30 30 1 1 0.79 0\n2 5 30 30 1 1 1 1\n",
		"locus mean median_approx total_DP over_1 over_5 over_10\nchr1:5 30 30 9 1 1 0.8\nchr1:6 30 30 9 1 1 0.79\nchr2:5 30 30 9 1 1 1\n",
	} {
		release, _ := install(t, genome.GRCh38, folder(t, map[string]string{"coverage": tabs(table), "chr1": sites("1 9 . A G . PASS AC=1;AN=9")},
			"frequency | any | gnomAD | 4 | chr1 | coverage"))
		assert.Equal(t, opt.Of(0.0), lookUp(t, release, "1-5-A-G").PublicFrequency)
		for _, id := range []string{"1-6-A-G", "1-5-AT-A", "1-7-A-G", "2-5-A-G"} { // shallow, partly so, unlisted, and no file of chromosome 2
			assert.False(t, lookUp(t, release, id).PublicFrequency.Known, id)
		}
	}
}

func TestRegionsFromUCSCsTablesAndFromBED(t *testing.T) {
	release, _ := install(t, genome.GRCh38, folder(t, map[string]string{
		"dups": tabs("585 chr1 100 200 chr15:101906152 0 - chr15\n"), "repeats": tabs("1 300 310\n"), "bands": tabs("chr1 0 250 p36.33 gneg\nchr1 250 900 p36.32 gpos25\nchrM 0 16569  gneg\n"),
	}, "homology | any | D | 1 | dups | complete", "simple_repeats | any | R | 1 | repeats | complete", "cytobands | any | B | 1 | bands | complete"))
	reader := release.NewReader()
	for id, expected := range map[string]string{
		"1-100-A-G": "false false 1p36.33", "1-101-A-G": "true false 1p36.33", "1-200-A-G": "true false 1p36.33", "1-251-A-G": "false false 1p36.32",
		"1-300-A-AT": "false true 1p36.32", "1-300-A-T": "false false 1p36.32", "2-150-A-G": "false false ",
	} {
		var known reference.Known
		require.NoError(t, reader.Read(alleleOf(id), true, &known))
		assert.Equal(t, expected, fmt.Sprint(known.Homology, known.SimpleRepeat, " ", known.Cytoband), id)
	}
}

func TestAnAlleleOfWhichNothingIsKnownAllocatesNothing(t *testing.T) {
	release, _ := withSource(t, "frequency", sites("1 50 . A G . . AF=0.2"))
	reader, allele, known := release.NewReader(), alleleOf("1-60-A-G"), reference.Known{}
	assert.Zero(t, testing.AllocsPerRun(10, func() { _ = reader.Read(allele, true, &known) }))
}
