package acceptance

import (
	"bytes"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/platform/testenv"
)

var exomes = []string{
	"HG00284.haplotypecaller.clean-header.grch37.vcf.gz", "HG00284.haplotypecaller.grch37.vcf.gz", "Pfeiffer.gatk-old.grch37.vcf.gz",
}

func bcftools(t *testing.T, script, file string) []string {
	testenv.Tool(t, "bcftools")
	// bcftools cannot split records on contigs that the header leaves out, unless it has an index.
	prepare := `gzip -dc "$1" | ` + testenv.Tool(t, "bgzip") + ` >in.vcf.gz; bcftools index -t in.vcf.gz; `
	command := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", prepare+script, "bash", file)
	var complaints bytes.Buffer
	command.Dir, command.Stderr = t.TempDir(), &complaints
	output, err := command.Output()
	require.NoError(t, err, complaints.String())
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

var (
	keptContig = regexp.MustCompile(`^(chr)?(\d+|X|Y|M|MT) `)
	accounting = regexp.MustCompile(`(\d+) records read = (\d+) kept \+ (\d+) skipped`)
)

func TestAnExomeGivesOneRowForEachCarriedAllele(t *testing.T) {
	for _, name := range exomes {
		t.Run(name, func(t *testing.T) {
			file := testenv.Data(t, "callers/exomes/"+name)
			rows, printed := annotate(t, realData(t), file, "GRCh37")

			records := bcftools(t, `bcftools query -f '%CHROM [%GT]\n' in.vcf.gz`, file)
			kept := slices.DeleteFunc(slices.Clone(records), func(record string) bool {
				return !keptContig.MatchString(record) || !strings.ContainsAny(strings.Fields(record)[1], "123456789")
			})
			assert.Equal(t, fmt.Sprint([]int{len(records), len(kept), len(records) - len(kept)}), fmt.Sprint(accounting.FindStringSubmatch(printed)[1:]))

			// Left-alignment moves an indel, so only a substitution is compared by its place.
			tally := map[string]int{}
			count := func(chrom, pos, ref, alt, zygosity string, by int) {
				if len(ref) != len(alt) {
					tally[fmt.Sprint(chrom, " ", len(alt)-len(ref), " ", zygosity)] += by
				} else {
					tally[fmt.Sprint(chrom, ":", pos, ref[:1], alt[:1], " ", zygosity)] += by
				}
			}
			carried := 0
			for _, line := range bcftools(t, `bcftools annotate -x 'INFO,^FORMAT/GT' in.vcf.gz -Ou | bcftools norm -m -any -Ou |
				bcftools query -i 'GT="alt" && ALT!="*"' -f '%CHROM %POS %REF %ALT [%GT]\n' -`, file) {
				if c := strings.Fields(line); keptContig.MatchString(line) {
					carried++
					count(strings.TrimPrefix(c[0], "chr"), c[1], c[2], c[3], map[int]string{1: "heterozygous", 2: "homozygous"}[strings.Count(c[4], "1")], 1)
				}
			}
			for _, r := range rows {
				count(r["chrom"], r["pos"], r["ref"], r["alt"], r["genotype_type"], -1)
			}
			maps.DeleteFunc(tally, func(_ string, difference int) bool { return difference == 0 })
			assert.Len(t, rows, carried)
			assert.Empty(t, tally)
		})
	}
}

func TestKnownVariantsOnBothAssemblies(t *testing.T) {
	data := realData(t)
	for _, known := range []struct{ grch37, grch38, expected string }{
		{"17-41209079-T-TG", "17-43057062-T-TG", "BRCA1 frameshift_variant c.5266dup p.(Gln1756ProfsTer74) pathogenic"},
		{"13-32914437-GT-G", "13-32340300-GT-G", "BRCA2 frameshift_variant c.5946del p.(Ser1982ArgfsTer22) pathogenic"},
		{"7-117199644-ATCT-A", "7-117559590-ATCT-A", "CFTR inframe_deletion c.1521_1523del p.(Phe508del) pathogenic"},
		{"17-7578406-C-T", "17-7675088-C-T", "TP53 missense_variant c.524G>A p.(Arg175His) pathogenic"},
	} {
		for assembly, allele := range map[string]string{"GRCh37": known.grch37, "GRCh38": known.grch38} {
			rows, _ := annotate(t, data, sites(t, allele), assembly)
			r := rows[0]
			assert.Equal(t, known.expected, strings.Join([]string{r["gene_symbol"], r["seq_ontology"], r["hgvsc"], r["hgvsp"], r["clinvar"]}, " "), assembly)
		}
	}
}
