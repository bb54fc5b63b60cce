// Package panel serves the built web panel, which is embedded in the program.
package panel

import (
	"embed"
	"io/fs"
	"net/http"
	"strings"
)

// Path is where the panel is served.
const Path = "/panel/"

//go:embed dist
var dist embed.FS

// Missing says what to do about a program from a bare go build or go install.
const Missing = "This program was built without the panel, so only its API and commands work. For the panel, clone the repository and run: make build"

// IsBuilt reports whether the program has the panel.
func IsBuilt() bool {
	_, err := fs.Stat(dist, "dist/app/index.html")
	return err == nil
}

// Handler serves the panel's files.
func Handler() http.Handler {
	app, _ := fs.Sub(dist, "dist/app")
	if !IsBuilt() {
		return http.HandlerFunc(func(response http.ResponseWriter, _ *http.Request) {
			http.Error(response, Missing, http.StatusNotImplemented)
		})
	}
	files := http.StripPrefix(Path, http.FileServerFS(app))
	return http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if request.URL.Path != Path && strings.HasSuffix(request.URL.Path, "/") { // no folder is listed
			http.NotFound(response, request)
			return
		}
		// The names of assets change with their content.
		if strings.HasPrefix(request.URL.Path, Path+"assets/") {
			response.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		} else {
			response.Header().Set("Cache-Control", "no-cache")
		}
		files.ServeHTTP(response, request)
	})
}
