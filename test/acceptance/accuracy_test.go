package acceptance

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/variantry/variantry/internal/platform/testenv"
)

// expectation is what an authority says of an allele on a transcript.
type expectation struct{ allele, transcript, value string }

var plainAllele = regexp.MustCompile(`^\w+-\d+-[ACGT]+-[ACGT]+$`)

// score compares a column with the authority, wherever the release has that version of the transcript and the sequence.
func score(t *testing.T, assembly, column string, expected []expectation, floor float64) {
	t.Helper()
	alleles := map[string]bool{}
	for _, e := range expected {
		if plainAllele.MatchString(e.allele) {
			alleles[e.allele] = true
		}
	}
	rows, _ := annotate(t, realData(t), sites(t, slices.Sorted(maps.Keys(alleles))...), assembly, "--all-transcripts")
	ours := map[expectation]row{}
	for _, r := range rows {
		for id := range strings.SplitSeq(r["input_id"], ";") {
			ours[expectation{allele: id, transcript: r["transcript"]}] = r
		}
	}
	var agreed, compared, noTranscript, noSequence int
	for _, e := range expected {
		switch r, found := ours[expectation{allele: e.allele, transcript: e.transcript}]; {
		case !found:
			noTranscript++
		case strings.Contains(r["flags"], "no_sequence"):
			noSequence++
		case r[column] == e.value:
			agreed, compared = agreed+1, compared+1
		default:
			if compared++; compared-agreed <= 25 {
				t.Logf("differs: %s %s: %q, expected %q %s", e.allele, e.transcript, r[column], e.value, r["flags"])
			}
		}
	}
	share := 100 * float64(agreed) / float64(compared)
	t.Logf("ACCURACY %s: %d of %d (%.2f%%); left out: %d without the transcript, %d without sequence",
		t.Name(), agreed, compared, share, noTranscript, noSequence)
	if compared < 1000 || share < floor {
		t.Errorf("%d rows agree in %.2f%%, and at least 1000 must in %.1f%%", compared, share, floor)
	}
}

func TestAccuracyOfCodingNamesAgainstClinGen(t *testing.T) {
	truth := readTable(testenv.Data(t, "truth/hgvs/clingen_allele_registry.tsv.gz"))
	for _, build := range []string{"37", "38"} {
		t.Run("GRCh"+build, func(t *testing.T) {
			var expected []expectation
			for _, r := range truth {
				allele := strings.Join([]string{r["chrom"+build], r["pos"+build], r["ref"+build], r["alt"+build]}, "-")
				expected = append(expected, expectation{allele, r["transcript"], r["hgvs_c"]})
			}
			score(t, "GRCh"+build, "hgvsc", expected, 99.5)
		})
	}
}

func TestAccuracyAgainstPhenopackets(t *testing.T) {
	truth := readTable(testenv.Data(t, "truth/hgvs/phenopacket_variants.grch38.tsv.gz"))
	var coding, protein []expectation
	for _, r := range truth {
		transcript, name, _ := strings.Cut(r["hgvs_c"], ":")
		coding = append(coding, expectation{r.allele(), transcript, name})
		if _, name, _ := strings.Cut(r["hgvs_p"], ":"); name != "" && name != "p.?" {
			protein = append(protein, expectation{r.allele(), transcript, name})
		}
	}
	t.Run("coding", func(t *testing.T) { score(t, "GRCh38", "hgvsc", coding, 99.5) })
	t.Run("protein", func(t *testing.T) { score(t, "GRCh38", "hgvsp", protein, 99) })
}
