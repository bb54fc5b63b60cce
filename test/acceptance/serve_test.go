package acceptance

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/testenv"
	"github.com/variantry/variantry/test/client"
)

const password = "Correct-horse-42"

func serve(t *testing.T, data string, flags ...string) (*client.Server, *client.Client) {
	server, err := client.Serve(t.Context(), binary, data, flags...)
	require.NoError(t, err)
	t.Cleanup(func() { _ = server.Stop(os.Kill) })
	return server, client.New(server.Origin)
}

func TestTheDemoStartsFromAnEmptyFolderAndRefusesRealSamples(t *testing.T) {
	data := filepath.Join(t.TempDir(), "new")
	server, demo := serve(t, data, "--demo")
	assert.Contains(t, server.Printed["Reference"], "only the synthetic release")
	require.NoError(t, demo.SignIn(t.Context(), server.Printed["Username"], server.Printed["Password"]))
	var list api.List[analysis.Analysis]
	require.NoError(t, demo.Call(t.Context(), "GET analyses/", nil, &list))
	require.Len(t, list.Results, 3)
	for _, listed := range list.Results {
		done := must(demo.Await(t.Context(), listed.Hash, analysis.StateDone))
		assert.True(t, done.Synthetic && *done.Variants > 1000)
	}

	_, stderr, _ := variantry(t, "", "annotate", sites(t, "1-1000500-A-C"), "--assembly", "GRCh38", "--data", data, "-o", filepath.Join(data, "out.tsv"))
	assert.Regexp(t, "never annotates a real sample.*variantry reference install", stderr)
	_, stderr, _ = variantry(t, "", "serve", "--data", data, "--listen", "127.0.0.1:0")
	assert.Contains(t, stderr, "another server is using the data folder")

	require.NoError(t, server.Stop(os.Interrupt))
	again, demo := serve(t, data, "--demo")
	assert.NotContains(t, again.Printed, "Password")
	require.NoError(t, demo.SignIn(t.Context(), server.Printed["Username"], server.Printed["Password"]))
}

// largeSample repeats each record of an exome with other ALTs, so that its analysis lasts long enough to be hit.
func largeSample(t *testing.T) (file []byte, variants int) {
	var content bytes.Buffer
	out := must(gzip.NewWriterLevel(&content, gzip.BestSpeed))
	for line := range strings.Lines(readText(testenv.Data(t, "callers/exomes/"+exomes[0]))) {
		c := strings.Split(line, "\t")
		if line[0] == '#' {
			must(io.WriteString(out, line))
			continue
		}
		for _, base := range []string{"A", "C", "G", "T"} {
			if len(c[3]) == 1 && base != c[3] {
				variants++
				must(fmt.Fprintf(out, "%s\t%s\t.\t%s\t%s\t.\t.\t.\tGT:AD:DP\t0/1:9,9:18\n", c[0], c[1], c[3], base))
			}
		}
	}
	require.NoError(t, out.Close())
	return content.Bytes(), variants
}

func TestAnAnalysisFinishesAfterTheServerIsStoppedInTheMiddleOfIt(t *testing.T) {
	data := realData(t)
	file, variants := largeSample(t)
	_, stderr, err := variantry(t, password+"\n", "user", "add", "ada", "--site", "lab", "--role", "analyst", "--password-stdin", "--data", data)
	require.NoError(t, err, stderr)
	server, ada := serve(t, data)
	require.NoError(t, ada.SignIn(t.Context(), "ada", password))
	hash := must(ada.Upload(t.Context(), "Interrupted run", "GRCh37", file))[0].Hash

	// More often than a job may fail: an interruption must not count as a failure.
	for _, signal := range []os.Signal{os.Kill, os.Interrupt, os.Kill, os.Kill} {
		require.Equal(t, analysis.StateRunning, must(ada.Await(t.Context(), hash, analysis.StateRunning)).State)
		time.Sleep(100 * time.Millisecond)
		_ = server.Stop(signal)
		server, _ = serve(t, data)
		ada.Origin = server.Origin // the session outlasts the server
	}
	done := must(ada.Await(t.Context(), hash, analysis.StateDone))
	var page review.Page
	require.NoError(t, ada.Call(t.Context(), "POST analyses/"+hash+"/called_variants/", client.Object{}, &page))
	assert.Equal(t, []any{analysis.Completed, variants, variants}, []any{done.Status, *done.Variants, page.Count})
	assert.Empty(t, must(os.ReadDir(filepath.Join(data, "tmp"))))
}

// signedIn serves the real release to a new site's one user.
func signedIn(t *testing.T, name, role string) *client.Client {
	data := realData(t)
	_, stderr, err := variantry(t, password, "user", "add", name, "--site", "lab", "--role", role, "--password-stdin", "--data", data)
	require.NoError(t, err, stderr)
	_, user := serve(t, data)
	require.NoError(t, user.SignIn(t.Context(), name, password))
	return user
}
