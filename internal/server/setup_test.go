package server_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/synthetic"
	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/testenv"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/test/client"
)

const password = "Correct-horse-42"

type object = client.Object

// lab is a running installation with the synthetic release. Its methods act as ada, an analyst of the site "lab".
type lab struct {
	user
	app     *server.App
	db      *database.DB
	dir     datadir.Dir
	handler http.Handler
	// log is the file that has the operator's log, at its most talkative.
	log string
}

// user calls the API, and fails the test on an answer that was not expected.
type user struct {
	*testing.T
	*client.Client
}

// eachLab runs a test on SQLite and, with VARIANTRY_ALL_CASES set, on PostgreSQL too.
func eachLab(t *testing.T, test func(lab)) { eachLabOf(t, server.Config{}, test) }

// eachLabOf is eachLab with an operator's settings.
func eachLabOf(t *testing.T, config server.Config, test func(lab)) {
	if os.Getenv("VARIANTRY_ALL_CASES") != "" {
		eachLabWith(t, config, test)
		return
	}
	db, err := database.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	test(newLab(t, config, db))
}

// eachLabWith always runs a test on both.
func eachLabWith(t *testing.T, config server.Config, test func(lab)) {
	testenv.EachDatabase(t, func(t *testing.T, db *database.DB) { test(newLab(t, config, db)) })
}

func newLab(t *testing.T, config server.Config, db *database.DB) lab {
	dir, err := datadir.Create(t.TempDir())
	require.NoError(t, err)
	return openLab(t, config, dir, db)
}

func openLab(t *testing.T, config server.Config, dir datadir.Dir, db *database.DB) lab {
	unlock, err := dir.Lock()
	require.NoError(t, err)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	app, err := config.Open(t.Context(), dir, db, slog.New(slog.NewMultiHandler(
		slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError}),
		slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))))
	require.NoError(t, err)
	_, err = synthetic.Demo().Install(t.Context(), app.Catalog)
	require.NoError(t, err)
	require.NoError(t, app.StartJobs(t.Context()))
	web := httptest.NewServer(app.Handler())
	t.Cleanup(func() {
		web.Close()
		checkEventsHaveNames(t, db)
		assert.NoError(t, errors.Join(app.Close(), unlock(), log.Close()))
	})
	l := lab{user{t, client.New(web.URL)}, app, db, dir, web.Config.Handler, log.Name()}
	l.user = l.addUser("ada", identity.Analyst, "lab")
	return l
}

func (l lab) addUser(name string, role identity.Role, site string) user {
	_, err := l.app.Accounts.Add(l.Context(), account.NewUser{Username: name, Password: password, Role: role, SiteSlug: site})
	require.NoError(l, err)
	added := l.stranger()
	require.NoError(l, added.SignIn(l.Context(), name, password))
	return added
}

// addSubSite returns the first user of a new sub-site of an administrator's site.
func (l lab) addSubSite(administrator user, slug, name string, role identity.Role) user {
	administrator.do("POST sites/", object{"slug": slug, "name": slug})
	return l.addUser(name, role, slug)
}

func (l lab) stranger() user { return user{l.T, client.New(l.Origin)} }

func (l lab) count(rows string) (n int) {
	require.NoError(l, l.db.Get(l.Context(), &n, `SELECT count(*) FROM `+rows))
	return n
}

func (l lab) storedFiles() (paths []string) {
	require.NoError(l, filepath.WalkDir(l.dir.Files(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func ask[T any](u user, route string, body any) (answer T) {
	u.Helper()
	require.NoError(u, u.Call(u.Context(), route, body, &answer), route)
	return answer
}

func (u user) do(route string, body any) {
	u.Helper()
	require.NoError(u, u.Call(u.Context(), route, body, nil), route)
}

// outcome returns a refusal's status and code, such as "404 not_found".
func outcome(err error) string {
	if refusal, ok := errors.AsType[*problem.Problem](err); ok {
		return fmt.Sprint(refusal.Status, " ", refusal.Code)
	}
	return fmt.Sprint(err)
}

func (u user) refused(expected, route string, body any) {
	u.Helper()
	assert.Equal(u, expected, outcome(u.Call(u.Context(), route, body, nil)), route)
}

// sample returns the text of an invented VCF, whose person carries the disease allele of DEMO7.
func sample(name string) string {
	var file bytes.Buffer
	_ = synthetic.Demo().WriteSample(&file, synthetic.Sample{Name: name, Seed: uint64(len(name)), DiseaseGene: 7})
	reader, _ := gzip.NewReader(&file)
	text, _ := io.ReadAll(reader)
	return string(text)
}

func compress(text string) []byte {
	var file bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&file, gzip.NoCompression)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return file.Bytes()
}

// analyse returns the path of a finished analysis of such a sample, and the hash of its disease allele.
func (u user) analyse(name string) (path, variant string) {
	created, err := u.Upload(u.Context(), "The run of "+name, "hg38", compress(sample(name)))
	require.NoError(u, err)
	done, err := u.Await(u.Context(), created[0].Hash, analysis.StateDone)
	require.NoError(u, err)
	require.Equal(u, analysis.StatusText{S: 2, Exp: analysis.Completed, Verbose: "Analysis Done"}, done.StatusObj)
	path = "analyses/" + done.Hash + "/"
	page := ask[review.Page](u, "POST "+path+"called_variants/", object{"filter": object{"field": "clinvar", "in": []string{"pathogenic"}}})
	require.Equal(u, []any{1, "DEMO7"}, []any{page.Count, page.Results[0]["gene_symbol"]})
	return path, page.Results[0]["variant_hash"].(string)
}

// addKit has an administrator of the site add a kit with one target, and whatever else more says.
func (l lab) addKit(name string, more object) kit.Kit {
	body := object{"name": name, "genome_version": "hg38", "targets": []byte("chr1\t100\t200\n")}
	maps.Copy(body, more)
	return ask[kit.Kit](l.addUser("admin"+database.NewHash(), identity.SiteAdmin, "lab"), "POST kits/", body)
}
