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

// Older names spell out the deleted or duplicated bases, and typed ones have stray spaces.
var oldSpelling = regexp.MustCompile(`(del|dup)[ACGT]+| `)

// ofAnotherKind reports whether two names cannot be compared: the authority's is of several changes, or the two count
// from different origins. That is so on the mitochondrion, where we write m., and on a transcript that codes in only one
// of the two gene models.
func ofAnotherKind(ours, theirs string) bool {
	return strings.Contains(theirs, "[") || (ours != "" && theirs != "" && ours[0] != theirs[0])
}

// score compares a column with the authority, wherever the release has that version of the transcript and the sequence.
// leastRows keeps a fault that leaves rows out from passing as agreement.
func score(t *testing.T, assembly, column string, expected []expectation, leastRows int, floor float64) {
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
	var agreed, compared, noTranscript, noSequence, otherKind int
	for _, e := range expected {
		switch r, found := ours[expectation{allele: e.allele, transcript: e.transcript}]; {
		case !found:
			noTranscript++
		case strings.Contains(r["flags"], "no_sequence"):
			noSequence++
		case ofAnotherKind(r[column], e.value):
			otherKind++
		case r[column] == oldSpelling.ReplaceAllString(e.value, "$1"):
			agreed, compared = agreed+1, compared+1
		default:
			if compared++; compared-agreed <= 50 {
				t.Logf("differs: %s %s: %q, expected %q %s", e.allele, e.transcript, r[column], e.value, r["flags"])
			}
		}
	}
	share := 100 * float64(agreed) / float64(compared)
	t.Logf("ACCURACY %s: %d of %d (%.2f%%); left out: %d without the transcript, %d without sequence, %d of another kind",
		t.Name(), agreed, compared, share, noTranscript, noSequence, otherKind)
	if compared < leastRows || share < floor {
		t.Errorf("%d rows agree in %.2f%%, and at least %d must in %.1f%%", compared, share, leastRows, floor)
	}
}

func TestAccuracyOfCodingNamesAgainstClinGen(t *testing.T) {
	truth := readTable(testenv.Data(t, "truth/hgvs/clingen_allele_registry.tsv.gz"))
	for build, leastRows := range map[string]int{"37": 15000, "38": 4200} {
		t.Run("GRCh"+build, func(t *testing.T) {
			var expected []expectation
			for _, r := range truth {
				allele := strings.Join([]string{r["chrom"+build], r["pos"+build], r["ref"+build], r["alt"+build]}, "-")
				expected = append(expected, expectation{allele, r["transcript"], r["hgvs_c"]})
			}
			score(t, "GRCh"+build, "hgvsc", expected, leastRows, 99.5)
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
	t.Run("coding", func(t *testing.T) { score(t, "GRCh38", "hgvsc", coding, 600, 99.5) })
	t.Run("protein", func(t *testing.T) { score(t, "GRCh38", "hgvsp", protein, 350, 99) })
}
