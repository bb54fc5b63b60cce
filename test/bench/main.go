// Command bench measures the program's speed and memory, beside bcftools doing the nearest same work in the same run.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A benchmark prints its own lines. scratch is an empty folder.
type benchmark struct {
	name string
	run  func(ctx context.Context, binary, testData, scratch string) error
}

var benchmarks = []benchmark{
	{"exome", benchExome},
	{"million", benchMillion},
	{"genome", benchGenome},
	{"source", benchLargeSource},
	{"rerank", benchRerank},
	{"report", benchReport},
	{"upload", benchUpload},
	{"reads", benchReads},
	{"occurrence", benchOccurrence},
	{"preview", benchPreview},
	{"filter", benchFilter},
	{"scroll", benchScroll},
	{"trio", benchTrio},
	{"depth", benchDepth},
	{"start", benchStart},
	{"growth", benchGrowth},
	{"analysts", benchAnalysts},
	{"heavy", benchHeavy},
}

func main() {
	binary := flag.String("binary", "bin/variantry", "the program to time")
	testData := flag.String("testdata", "../shared", "the folder of real test data")
	alone := flag.Bool("call-exomes", false, "be the process that the depth benchmark measures")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *alone {
		err = callExomes()
	} else {
		err = run(ctx, *binary, *testData, flag.Args())
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run runs the benchmarks that are named, or all.
func run(ctx context.Context, binary, testData string, names []string) error {
	if _, err := os.Stat(filepath.Join(testData, exomeName)); err != nil {
		return fmt.Errorf("the benchmark needs the real test data (VARIANTRY_TESTDATA): %w", err)
	}
	for _, name := range names {
		if !slices.ContainsFunc(benchmarks, func(b benchmark) bool { return b.name == name }) {
			return fmt.Errorf("there is no benchmark %q", name)
		}
	}
	version, err := exec.CommandContext(ctx, "bcftools", "--version-only").Output()
	if err != nil {
		return err
	}
	fmt.Printf("%d cores, bcftools %s. Times are the median and the slowest. It needs 6 GB in %s.\n", runtime.NumCPU(), strings.TrimSpace(string(version)), os.TempDir())
	for _, b := range benchmarks {
		if len(names) > 0 && !slices.Contains(names, b.name) {
			continue
		}
		scratch, err := os.MkdirTemp("", "variantry-bench-*")
		if err != nil {
			return err
		}
		fmt.Println()
		err = b.run(ctx, binary, testData, scratch)
		if _ = os.RemoveAll(scratch); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
	}
	return nil
}
