package acceptance

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/platform/testenv"
	"github.com/variantry/variantry/test/client"
)

func TestBothPackagesRunTheMainJobOutsideTheCheckout(t *testing.T) {
	testenv.Tool(t, "dpkg-deb")
	folder := t.TempDir()
	unpack := exec.CommandContext(t.Context(), "sh", "-ec", `
		DIST_COMPRESSION=1 "$0" "$1" . && mkdir tar && tar -xf ./*.tar.gz -C tar --strip-components 1 && dpkg-deb --raw-extract ./*.deb deb`,
		filepath.Join(testenv.Root(), "scripts", "dist"), binary)
	unpack.Dir = folder
	said, err := unpack.CombinedOutput()
	require.NoError(t, err, string(said))
	assert.Contains(t, readText(filepath.Join(folder, "deb/usr/lib/systemd/system/variantry.service")), "ExecStart=/usr/bin/variantry serve")
	assert.Regexp(t, `Depends: adduser, libc6 \(>= 2\.\d+\)`, readText(filepath.Join(folder, "deb/DEBIAN/control")))
	start := func(program, config string, flags ...string) *client.Server {
		command := exec.CommandContext(t.Context(), filepath.Join(folder, program), append([]string{"serve", "--config", config, "--listen", "127.0.0.1:0"}, flags...)...)
		command.Dir = folder
		server := must(client.Start(command))
		t.Cleanup(func() { _ = server.Stop(os.Kill) })
		return server
	}
	for program, config := range map[string]string{"tar/variantry": "tar/variantry.conf", "deb/usr/bin/variantry": "deb/etc/variantry/variantry.conf"} {
		issueInDemo(t, start(program, config, "--demo", "--data", t.TempDir()))
	}

	// Each setting that the example suggests exists: the command gets as far as their values.
	every := strings.ReplaceAll(readText(filepath.Join(folder, "tar/variantry.conf")), "#VARIANTRY", "VARIANTRY")
	assert.Contains(t, fail(t, "serve", "--config", writeFile(t, "every.conf", []byte(every)), "--data", t.TempDir(), "--tls-key", ""), "--tls-cert and --tls-key go together")

	fresh := start("tar/variantry", "tar/variantry.conf", "--data", t.TempDir())
	_, query, _ := strings.Cut(fresh.Printed["Set up"], "?")
	first, request := client.New(fresh.Origin), client.Object{"token": "guessed", "site_name": "Lab", "site_slug": "lab", "username": "root", "password": password}
	require.NoError(t, first.Call(t.Context(), "GET logged_in/", nil, nil))
	assert.ErrorContains(t, first.Call(t.Context(), "POST setup/", request, nil), "has been used or has expired")
	request["token"] = must(url.ParseQuery(query)).Get("token")
	require.NoError(t, first.Call(t.Context(), "POST setup/", request, nil))
	request["username"] = "second"
	assert.ErrorContains(t, first.Call(t.Context(), "POST setup/", request, nil), "has been used or has expired")
	assert.NoError(t, first.SignIn(t.Context(), "root", password))
}
