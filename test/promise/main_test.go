// Package promise holds the program to what earlier versions offered and stored. make promise records today's.
package promise

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	record = flag.Bool("record", false, "add today's interfaces and format to testdata, unless something is broken")
	binary = os.Getenv("VARIANTRY_TEST_BINARY")
)

func TestMain(m *testing.M) {
	if binary == "" {
		scratch := must(os.MkdirTemp("", "variantry-promise-*"))
		defer func() { _ = os.RemoveAll(scratch) }()
		binary = filepath.Join(scratch, "variantry")
		run(context.Background(), "go", "build", "-o", binary, "../../cmd/variantry")
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// run returns all that a program has printed.
func run(ctx context.Context, program string, args ...string) string {
	said, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	if err != nil {
		panic(string(said) + err.Error())
	}
	return string(said)
}
