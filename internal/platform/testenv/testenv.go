// Package testenv finds the data, tools and services that some tests need. A test whose need is not met is skipped
// with a visible line, and fails under CI=true.
package testenv

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

func missing(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is missing", what)
	}
	// go test hides the output of a package that passes, so make collects these lines in a file.
	if path := os.Getenv("VARIANTRY_TEST_SKIPS"); path != "" {
		if log, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			_, _ = fmt.Fprintf(log, "SKIPPED %s: %s is missing\n", t.Name(), what)
			_ = log.Close()
		}
	}
	t.Skipf("%s is missing", what)
}

// Root returns the checkout's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Data returns the path of a file of the real test data, which lies in VARIANTRY_TESTDATA or in ../shared.
func Data(t *testing.T, name string) string {
	t.Helper()
	folder := cmp.Or(os.Getenv("VARIANTRY_TESTDATA"), "../shared")
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(Root(), folder)
	}
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path); err != nil {
		missing(t, "the test data "+name)
	}
	return path
}

// Tool returns the path of a program.
func Tool(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, "the program "+name)
	}
	return path
}
