// Package acceptance tests the built program from outside, mostly on real data.
package acceptance

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/platform/testenv"
)

// make test builds the program and one release, and names them in these variables. A bare go test builds its own.
var (
	binary      = os.Getenv("VARIANTRY_TEST_BINARY")
	releaseData = os.Getenv("VARIANTRY_TEST_RELEASE")
	installOnce sync.Once
)

func TestMain(m *testing.M) {
	scratch, err := os.MkdirTemp("", "variantry-acceptance-*")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if binary == "" {
		binary = filepath.Join(scratch, "variantry")
		if out, err := exec.CommandContext(context.Background(), "go", "build", "-o", binary, "../../cmd/variantry").CombinedOutput(); err != nil {
			panic(string(out))
		}
	}
	if releaseData == "" {
		releaseData = filepath.Join(scratch, "data")
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// variantry runs a command and returns its standard output, its standard error and its failure.
func variantry(t *testing.T, stdin string, args ...string) (string, string, error) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), binary, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := command.Run()
	return stdout.String(), stderr.String(), err
}

// realData returns a new data folder that has the real release.
func realData(t *testing.T) string {
	t.Helper()
	from := testenv.Data(t, "reference")
	installOnce.Do(func() {
		if _, stderr, err := variantry(t, "", "reference", "install", "--from", from, "--data", releaseData); err != nil {
			t.Fatal(stderr)
		}
	})
	data := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(data, "reference", "releases"), os.DirFS(filepath.Join(releaseData, "reference", "releases"))))
	require.NoError(t, os.Symlink(filepath.Join(releaseData, "reference", "sources"), filepath.Join(data, "reference", "sources")))
	return data
}

type row map[string]string

func (r row) allele() string {
	return strings.Join([]string{r["chrom"], r["pos"], r["ref"], r["alt"]}, "-")
}

func readText(path string) string {
	content := must(os.ReadFile(path))
	if strings.HasSuffix(path, ".gz") {
		content = must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(content)))))
	}
	return string(content)
}

func readTable(path string) []row {
	lines := strings.Split(strings.TrimSuffix(readText(path), "\n"), "\n")
	names := strings.Split(lines[0], "\t")
	var rows []row
	for _, line := range lines[1:] {
		r := row{}
		for i, cell := range strings.Split(line, "\t") {
			r[names[i]] = cell
		}
		rows = append(rows, r)
	}
	return rows
}

// annotate returns the rows of a file and what the command printed.
func annotate(t *testing.T, data, file, assembly string, flags ...string) ([]row, string) {
	t.Helper()
	output := filepath.Join(t.TempDir(), "out.tsv")
	_, stderr, err := variantry(t, "", append([]string{"annotate", file, "--assembly", assembly, "-o", output, "--data", data}, flags...)...)
	if err != nil {
		t.Fatal(stderr)
	}
	return readTable(output), stderr
}

func writeFile(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

// sites writes a sites-only VCF. Each allele is contig-position-REF-ALT, and is also its record's ID.
func sites(t *testing.T, alleles ...string) string {
	t.Helper()
	text := []byte("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n")
	for _, allele := range alleles {
		p := strings.Split(allele, "-")
		text = fmt.Appendf(text, "%s\t%s\t%s\t%s\t%s\t.\t.\t.\n", p[0], p[1], allele, p[2], p[3])
	}
	return writeFile(t, "sites.vcf", text)
}
