package acceptance

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/platform/testenv"
)

func TestAFailedCommandSaysOneLineAndWritesNothing(t *testing.T) {
	data, exome := realData(t), testenv.Data(t, "callers/exomes/"+exomes[0])
	for cause, args := range map[string][]string{
		`cut short at line \d+`:              {writeFile(t, "cut.vcf.gz", must(os.ReadFile(exome))[:1_000_000]), "--assembly", "GRCh37"},
		"not a VCF":                          {writeFile(t, "table.vcf", []byte("gene,count\n")), "--assembly", "GRCh37"},
		"seems to be of GRCh37, not GRCh38":  {exome, "--assembly", "GRCh38"},
		`no sample "X"`:                      {exome, "--assembly", "GRCh37", "--sample", "X"},
		`"assembly" not set`:                 {exome},
		"no such file":                       {"gone.vcf", "--assembly", "GRCh37"},
		"variantry reference install --from": {exome, "--assembly", "GRCh37", "--data", t.TempDir()},
	} {
		folder := t.TempDir()
		_, stderr, err := variantry(t, "", append([]string{"annotate", "--data", data, "-o", filepath.Join(folder, "out.tsv")}, args...)...)
		require.Error(t, err, cause)
		assert.Regexp(t, "^variantry: .*"+cause+".*\n$", stderr)
		assert.Empty(t, must(os.ReadDir(folder)), cause)
	}
}

func TestTheWrongAssemblyIsToldFromREFBasesAlone(t *testing.T) {
	text := regexp.MustCompile(`(?m)^##contig.*\n`).ReplaceAllString(readText(testenv.Data(t, "callers/exomes/"+exomes[0])), "")
	text = regexp.MustCompile(`(?m)^chr([^1]|1[^7]).*\n`).ReplaceAllString(text, "") // every position then fits both
	_, stderr, err := variantry(t, "", "annotate", writeFile(t, "bare.vcf", []byte(text)), "--assembly", "GRCh38", "--data", realData(t), "-o", filepath.Join(t.TempDir(), "out.tsv"))
	require.Error(t, err)
	assert.Regexp(t, `seems to be of GRCh37, not GRCh38: \d+ of \d+ REF alleles differ`, stderr)
}

func TestInformationCommands(t *testing.T) {
	for pattern, args := range map[string][]string{
		`^variantry \d+\.\d+\.\d+`:                     {"version"},
		`"/api/v1/analyses/\{hash\}/called_variants/"`: {"openapi"},
		`(?s)active for GRCh37 and GRCh38.*ClinVar`:    {"reference", "list", "--data", realData(t)},
	} {
		stdout, stderr, err := variantry(t, "", args...)
		require.NoError(t, err, stderr)
		assert.Regexp(t, pattern, stdout)
	}
}

func TestNoCommandWritesOverItsInput(t *testing.T) {
	data, input := realData(t), writeFile(t, "input.tsv", []byte("kept"))
	for _, command := range [][]string{{"annotate", "--assembly", "GRCh37"}, {"classify-cnv", "--assembly", "GRCh37"}, {"rank-genes"}, {"kinship"}} {
		_, stderr, err := variantry(t, "", append(command, input, "-o", input, "--data", data)...)
		require.Error(t, err, command)
		assert.Contains(t, stderr, "the output would replace the input")
		assert.Equal(t, "kept", readText(input))
	}
}
