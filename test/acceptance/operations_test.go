package acceptance

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/testenv"
	"github.com/variantry/variantry/test/client"
)

// succeed returns what a command wrote to standard error.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, err := variantry(t, "", args...)
	require.NoError(t, err, stdout+stderr)
	return stderr
}

func fail(t *testing.T, args ...string) string {
	t.Helper()
	_, stderr, err := variantry(t, "", args...)
	require.Error(t, err)
	return stderr
}

func get(t *testing.T, address string) string {
	body, _, err := client.New("").Send(t.Context(), http.MethodGet, address, nil, nil)
	if err != nil {
		return err.Error()
	}
	return string(body)
}

// issued is a frozen report, and who can fetch it.
type issued struct {
	username, password, hash, path string
	pdf                            []byte
}

func issue(t *testing.T, user *client.Client, run string) (r issued) {
	r.hash = must(user.Upload(t.Context(), run, "hg38", client.InventedSample("S1", 9)))[0].Hash
	require.Equal(t, analysis.Completed, must(user.Await(t.Context(), r.hash, analysis.StateDone)).Status)
	var err error
	r.path, r.pdf, err = user.Report(t.Context(), r.hash)
	require.NoError(t, err)
	return r
}

func issueInDemo(t *testing.T, server *client.Server) issued {
	user := client.New(server.Origin)
	require.NoError(t, user.SignIn(t.Context(), server.Printed["Username"], server.Printed["Password"]))
	r := issue(t, user, "Before the backup")
	r.username, r.password = server.Printed["Username"], server.Printed["Password"]
	return r
}

// isAt checks that a server has the report and its variants, and returns its signed-in user.
func (r issued) isAt(t *testing.T, origin string) *client.Client {
	user := client.New(origin)
	require.NoError(t, user.SignIn(t.Context(), r.username, r.password))
	var pdf []byte
	require.NoError(t, user.Call(t.Context(), "GET "+r.path+"download/", nil, &pdf))
	assert.Equal(t, r.pdf, pdf)
	assert.NotEmpty(t, must(user.Finding(t.Context(), r.hash)))
	return user
}

func TestABackupTakenWhileServingRestoresWholeOrNotAtAll(t *testing.T) {
	data, backup, records := t.TempDir(), filepath.Join(t.TempDir(), "backup.tar"), filepath.Join(t.TempDir(), "records.db")
	assert.Contains(t, fail(t, "backup", "-o", backup, "--data", data), "has no records")
	server, _ := serve(t, data, "--demo")
	report := issueInDemo(t, server)
	succeed(t, "backup", "-o", backup, "--data", data)
	succeed(t, "backup", "--records-only", "-o", records, "--data", data)
	assert.Contains(t, succeed(t, "verify", "--data", data), "1 frozen versions")
	require.NoError(t, server.Stop(os.Interrupt))
	assert.Contains(t, fail(t, "restore", backup, "--data", data), "has records already")

	whole, restored := must(os.ReadFile(backup)), t.TempDir()
	flipped := append([]byte{}, whole...)
	flipped[strings.Index(string(whole), "%PDF")+100] ^= 1
	for _, damaged := range [][]byte{whole[:len(whole)/2], flipped} {
		assert.Contains(t, fail(t, "restore", writeFile(t, "damaged.tar", damaged), "--data", restored), "damaged or cut short")
		assert.Empty(t, must(filepath.Glob(filepath.Join(restored, "files", "*", "*", "*.pdf"))))
		assert.NoFileExists(t, filepath.Join(restored, "variantry.db"))
	}
	assert.Contains(t, fail(t, "restore", writeFile(t, "notes.txt", []byte("notes")), "--data", restored), "not a backup")
	succeed(t, "restore", backup, "--data", restored)
	require.NoError(t, os.Remove(filepath.Join(restored, "variantry.db")))
	succeed(t, "restore", records, "--data", restored)
	again, _ := serve(t, restored)
	issue(t, report.isAt(t, again.Origin), "After the backup")

	stray := filepath.Join(restored, "files", "calls", "stray")
	require.NoError(t, os.WriteFile(stray, nil, 0o600))
	require.NoError(t, os.Chtimes(stray, time.Time{}, time.Now().AddDate(0, 0, -2)))
	assert.Contains(t, succeed(t, "verify", "--remove-strays", "--data", restored), "1 files (0 B) that no record names, removed")
	assert.NoFileExists(t, stray)
	require.NoError(t, os.WriteFile(must(filepath.Glob(filepath.Join(restored, "files", "reports", "*", "*.pdf")))[0], []byte("forged"), 0o600))
	assert.Contains(t, fail(t, "verify", "--data", restored), "does not have its recorded checksum")
}

// sharedSettings returns a configuration file that names an empty database and bucket.
func sharedSettings(t *testing.T, key string) string {
	settings, err := testenv.SharedSettings(t.Context(), key)
	testenv.Need(t, err)
	return writeFile(t, "variantry.conf", settings)
}

func TestOneMachineMovesToTwoServersAndTwoWorkersAndBack(t *testing.T) {
	ctx, data := t.Context(), t.TempDir()
	alone, _ := serve(t, data, "--demo")
	before := issueInDemo(t, alone)
	require.NoError(t, alone.Stop(os.Interrupt))
	key := readText(filepath.Join(data, "secret.key"))
	config := sharedSettings(t, key)
	succeed(t, "move", "--data", data, "--config", config)
	assert.Contains(t, fail(t, "serve", "--data", data, "--listen", "127.0.0.1:0"), "were moved to PostgreSQL")
	otherKey := writeFile(t, "other.conf", []byte(strings.Replace(readText(config), key[:8], "Mistyped", 1)))
	assert.Contains(t, fail(t, "worker", "--data", t.TempDir(), "--config", otherKey), "not this installation's key")

	// Every process starts from an empty folder, and no two requests in a row reach the same server.
	var origins []string
	folders := []string{t.TempDir(), t.TempDir()}
	for _, folder := range folders {
		server, _ := serve(t, folder, "--config", config, "--no-jobs")
		require.Eventually(t, func() bool { return get(t, server.Origin+"/readyz") == "ready\n" }, time.Minute, 50*time.Millisecond)
		origins = append(origins, server.Origin)
	}
	balancer := client.Balance(origins...)
	defer balancer.Close()
	user := before.isAt(t, balancer.URL)
	var queued []string
	for i := range 6 {
		queued = append(queued, must(user.Upload(ctx, fmt.Sprint("Queued run ", i), "hg38", client.InventedSample("Q1", uint64(i))))[0].Hash)
	}
	backup := filepath.Join(t.TempDir(), "backup.tar")
	succeed(t, "backup", "-o", backup, "--data", t.TempDir(), "--config", config)
	for range 2 {
		worker := must(client.Start(exec.CommandContext(ctx, binary, "worker", "--data", t.TempDir(), "--config", config, "--job-slots", "1")))
		t.Cleanup(func() { _ = worker.Stop(os.Kill) })
	}
	finish := func(user *client.Client) {
		for _, hash := range queued {
			require.Equal(t, analysis.Completed, must(user.Await(ctx, hash, analysis.StateDone)).Status)
		}
	}
	finish(user)
	after := issue(t, user, "On many machines")
	for _, origin := range origins {
		user.Origin = origin
		require.Eventually(t, func() bool {
			var frequencies struct{ Status string }
			return user.Call(ctx, "GET analyses/"+after.hash+"/global_freq_status/", nil, &frequencies) == nil && frequencies.Status == "up_to_date"
		}, time.Minute, 100*time.Millisecond)
	}
	assert.Contains(t, succeed(t, "verify", "--data", t.TempDir(), "--config", config), "2 frozen versions")

	// An erasure on one server reaches the other's copies.
	copies := func() []string { return must(filepath.Glob(filepath.Join(folders[0], "cache", "*"))) }
	require.NotEmpty(t, copies())
	erasure := client.Object{"analyses": []string{after.hash}, "confirmation": must(user.Await(ctx, after.hash, analysis.StateDone)).CaseLabel}
	require.NoError(t, user.Call(ctx, "POST analyses/"+after.hash+"/person/erasure/", erasure, nil))
	require.Eventually(t, func() bool { return len(copies()) == 0 }, time.Minute, 100*time.Millisecond)

	// The backup has the analyses that were waiting, and their jobs.
	for _, flags := range [][]string{{}, {"--config", sharedSettings(t, key)}} {
		restored := t.TempDir()
		succeed(t, append([]string{"restore", backup, "--data", restored}, flags...)...)
		server, _ := serve(t, restored, flags...)
		user.Origin = server.Origin
		finish(user)
		var list api.List[analysis.Analysis]
		require.NoError(t, before.isAt(t, server.Origin).Call(ctx, "GET analyses/", nil, &list))
		assert.Equal(t, 10, list.Count)
		succeed(t, append([]string{"verify", "--data", restored}, flags...)...)
	}
}

func TestSettingsComeFromFlagsThenTheEnvironmentThenTheFile(t *testing.T) {
	for text, refusal := range map[string]string{
		"# a comment\n\nVARIANTRY_LISTN=x":       "line 3: there is no setting VARIANTRY_LISTN",
		"hunter2":                                "line 1: a setting is written as NAME=value",
		"VARIANTRY_MEMORY_GIB=much":              `VARIANTRY_MEMORY_GIB: "much" is not a valid whole number`,
		"VARIANTRY_LOG_LEVEL=loud":               "--log-level: use",
		"VARIANTRY_OIDC_CLIENT_ID=panel":         "--oidc-client-id needs --oidc-issuer",
		"VARIANTRY_TLS_CERT=cert.pem":            "--tls-cert and --tls-key go together",
		"VARIANTRY_DATABASE=postgres://u:pw@/db": "--database needs --s3-endpoint",
	} {
		data := filepath.Join(t.TempDir(), "new")
		assert.Contains(t, fail(t, "serve", "--data", data, "--listen", "127.0.0.1:0", "--config", writeFile(t, "bad.conf", []byte(text))), refusal)
		assert.NoDirExists(t, data)
	}

	borrowed := httptest.NewTLSServer(nil)
	borrowed.Close()
	certificate := writeFile(t, "cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: borrowed.Certificate().Raw}))
	key := writeFile(t, "key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(borrowed.TLS.Certificates[0].PrivateKey))}))
	config := writeFile(t, "variantry.conf", fmt.Appendf(nil,
		"\uFEFFVARIANTRY_LISTEN=no address\r\nVARIANTRY_LOG_LEVEL=error\r\nVARIANTRY_LOG_FORMAT = \"json\"\r\nVARIANTRY_TLS_CERT=%s\nVARIANTRY_TLS_KEY=%s\n", certificate, key))
	var log strings.Builder
	command := exec.CommandContext(t.Context(), binary, "serve", "--data", t.TempDir(), "--config", config, "--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0")
	command.Env, command.Stderr = append(os.Environ(), "VARIANTRY_LOG_LEVEL=info", "VARIANTRY_DATABSE=secret"), &log
	server := must(client.Start(command))
	defer func() { _ = server.Stop(os.Kill) }()
	roots := x509.NewCertPool()
	roots.AddCert(borrowed.Certificate())
	secure := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	response, err := secure.Do(must(http.NewRequestWithContext(t.Context(), http.MethodGet, server.Origin+"/api/v1/analyses/?search=Erika", nil)))
	require.NoError(t, err)
	must(io.ReadAll(response.Body))
	require.NoError(t, response.Body.Close())
	metrics := get(t, server.Printed["Metrics"])
	assert.Contains(t, metrics, `variantry_request_seconds_count{route="GET /api/v1/analyses/",status="401"} 1`)
	assert.Contains(t, metrics, `variantry_jobs{state="failed"} 0`)
	assert.Equal(t, "ready\n", get(t, strings.Replace(server.Printed["Metrics"], "metrics", "readyz", 1)))
	require.NoError(t, server.Stop(os.Interrupt))
	assert.Contains(t, log.String(), `"request_id":"`+response.Header.Get("X-Request-ID")+`"`)
	assert.Contains(t, log.String(), "have no effect: VARIANTRY_DATABSE\n")
	assert.NotContains(t, log.String(), "Erika")
}
