package promise

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/test/client"
)

// A stored folder holds the demo and one more invented case, and beside them what the program that made it answered.
const answersName = "answers.json"

type answers struct {
	Username, Password string
	Answers            []answer
}

type answer struct {
	Route      string
	Body, Gave any
}

// ask returns a route's JSON, or the checksum of its file.
func (a answer) ask(t *testing.T, user *client.Client) (gave any) {
	var text []byte
	require.NoError(t, user.Call(t.Context(), a.Route, a.Body, &text), a.Route)
	if json.Unmarshal(text, &gave) != nil {
		return fmt.Sprintf("%x", sha256.Sum256(text))
	}
	return gave
}

// within returns now without the fields that then lacked.
func within(then, now any) any {
	switch now := now.(type) {
	case map[string]any:
		kept := map[string]any{}
		fields, _ := then.(map[string]any)
		for name, value := range fields {
			kept[name] = within(value, now[name])
		}
		return kept
	case []any:
		items, _ := then.([]any)
		for i := range min(len(items), len(now)) {
			now[i] = within(items[i], now[i])
		}
	}
	return now
}

func serve(t *testing.T, data string, flags ...string) (*client.Server, *client.Client) {
	server := must(client.Serve(t.Context(), binary, data, flags...))
	t.Cleanup(func() { _ = server.Stop(os.Kill) })
	return server, client.New(server.Origin)
}

func analyse(t *testing.T, user *client.Client, run string, seed uint64) string {
	hash := must(user.Upload(t.Context(), run, "hg38", client.InventedSample("INVENTED", seed)))[0].Hash
	require.Equal(t, analysis.Completed, must(user.Await(t.Context(), hash, analysis.StateDone)).Status)
	return hash
}

func store(t *testing.T, archive string) {
	data := t.TempDir()
	server, user := serve(t, data, "--demo")
	stored := answers{Username: server.Printed["Username"], Password: server.Printed["Password"]}
	require.NoError(t, user.SignIn(t.Context(), stored.Username, stored.Password))
	hash := analyse(t, user, "An invented run", 7)
	path, variant := "analyses/"+hash+"/", must(user.Finding(t.Context(), hash))
	for route, body := range map[string]client.Object{
		path + "patientinfo/":   {"name": "Invented Şahin", "age": 7, "tags": []string{"stored"}},
		path + "variant_note/":  {"variant_hash": variant, "note": "An invented note."},
		path + "pathogenicity/": {"variant_hash": variant, "pathogenicity": "LP"},
		"filtersets/":           {"name": "A stored filter", "analysis_type": "germline_vcf", "filter": client.Object{"field": "depth", "min": 30}},
	} {
		require.NoError(t, user.Call(t.Context(), "POST "+route, body, nil), route)
	}
	version, _, err := user.Report(t.Context(), hash)
	require.NoError(t, err)
	table := client.Object{"ordering": []string{"chrom", "pos"}, "fields": strings.Fields("variant_id depth gene_symbol hgvsc hgvsp acmg acmg_codes my_verdict latest_note report_type")}
	stored.Answers = []answer{{Route: "POST " + path + "called_variants/", Body: table}}
	for _, route := range []string{
		"runs/", path + "patientinfo/", path + "report_checkbox/", path + "download_analysis_file/?file_type=vcf", "variant_judgements/?synthetic=true&variant_hash=" + variant,
		"filtersets/?analysis_type=germline_vcf", version, version + "download/", version + "export/",
	} {
		stored.Answers = append(stored.Answers, answer{Route: "GET " + route})
	}
	for i, a := range stored.Answers {
		stored.Answers[i].Gave = a.ask(t, user)
	}
	require.NoError(t, server.Stop(os.Interrupt))
	require.NoError(t, os.WriteFile(filepath.Join(data, answersName), must(json.Marshal(stored)), 0o600))
	run(t.Context(), "tar", "--owner=0", "--group=0", "-czf", archive, "-C", data, ".")
}

func TestAFolderOfEachFormatOpensWhole(t *testing.T) {
	newest := fmt.Sprintf("testdata/format-%d.tar.gz", database.Format())
	if _, err := os.Stat(newest); err != nil && *record {
		store(t, newest)
	}
	require.FileExists(t, newest, "a new format needs its folder: make promise")
	for _, archive := range must(filepath.Glob("testdata/format-*.tar.gz")) {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			data := t.TempDir()
			run(t.Context(), "tar", "-xzf", archive, "-C", data)
			var stored answers
			require.NoError(t, json.Unmarshal(must(os.ReadFile(filepath.Join(data, answersName))), &stored))
			_, user := serve(t, data)
			require.NoError(t, user.SignIn(t.Context(), stored.Username, stored.Password))
			for _, a := range stored.Answers {
				assert.Equal(t, a.Gave, within(a.Gave, a.ask(t, user)), a.Route)
			}
			_, _, err := user.Report(t.Context(), analyse(t, user, "After the upgrade", 8))
			require.NoError(t, err)
			assert.Contains(t, run(t.Context(), binary, "verify", "--data", data), "2 frozen versions")
			backups := must(filepath.Glob(filepath.Join(data, "backups", strings.TrimSuffix(filepath.Base(archive), ".tar.gz")+"-*.db")))
			assert.Equal(t, archive != newest, len(backups) == 1, "an upgrade first copies the records")
		})
	}
}
