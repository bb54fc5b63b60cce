// Command bench times an exome from upload complete to reviewable, and a filtered page, each beside bcftools doing the
// nearest same work in the same run.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

const exomeName = "callers/exomes/HG00284.haplotypecaller.clean-header.grch37.vcf.gz"

// contender is one side of the comparison.
type contender interface {
	// intake takes the exome from a complete file to variants that can be queried.
	intake(ctx context.Context) (time.Duration, error)
	// page finds the rare or unknown variants that may alter a protein, and returns the 100 deepest.
	page(ctx context.Context) (time.Duration, error)
}

func main() {
	binary := flag.String("binary", "bin/variantry", "the program to time")
	testData := flag.String("testdata", "../shared", "the folder of real test data")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *binary, *testData)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, binary, testData string) (err error) {
	exome, sources := filepath.Join(testData, exomeName), filepath.Join(testData, "reference")
	if _, err := os.Stat(exome); err != nil {
		return fmt.Errorf("the benchmark needs the real test data (VARIANTRY_TESTDATA): %w", err)
	}
	scratch, err := os.MkdirTemp("", "variantry-bench-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	fmt.Fprintln(os.Stderr, "Preparing both sides. bcftools needs 3 GB in", scratch)
	ours, err := startVariantry(ctx, binary, filepath.Join(scratch, "data"), sources, exome)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ours.server.Stop(os.Interrupt)) }()
	peer, err := prepareBcftools(ctx, scratch, filepath.Join(scratch, "data"), sources, exome)
	if err != nil {
		return err
	}
	version, err := exec.CommandContext(ctx, "bcftools", "--version-only").Output()
	if err != nil {
		return err
	}
	fmt.Printf("%s, %d cores, bcftools %s\n\n", filepath.Base(exome), runtime.NumCPU(), strings.TrimSpace(string(version)))
	fmt.Printf("%-30s %5s %18s %18s %9s  %s\n", "median (slowest), in ms", "runs", "Variantry", "bcftools", "ratio", "target")
	if err := compare(ctx, "upload complete to reviewable", 5, 3*time.Second, contender.intake, ours, peer); err != nil {
		return err
	}
	if err := compare(ctx, "filtered page", 31, 100*time.Millisecond, contender.page, ours, peer); err != nil {
		return err
	}
	fmt.Printf("\nThe filter chose %d variants in Variantry and %d in bcftools.\n", ours.chosen, peer.chosen)
	demo, err := timeDemo(ctx, binary, filepath.Join(scratch, "demo"))
	if err == nil {
		fmt.Printf("From an empty folder, the demo's cases were ready in %d ms. The target is under 20s.\n", demo.Milliseconds())
	}
	return err
}

// compare takes turns between the two sides, so that a busy moment of the machine hits both.
func compare(ctx context.Context, name string, runs int, target time.Duration, task func(contender, context.Context) (time.Duration, error), ours, peer contender) error {
	var times [2][]time.Duration
	for range runs {
		for side, who := range []contender{ours, peer} {
			took, err := task(who, ctx)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			times[side] = append(times[side], took)
		}
	}
	var cells [2]string
	for side := range times {
		slices.Sort(times[side])
		cells[side] = fmt.Sprintf("%d (%d)", times[side][runs/2].Milliseconds(), times[side][runs-1].Milliseconds())
	}
	verdict := "met"
	if times[0][runs/2] >= target {
		verdict = "MISSED"
	}
	ratio := times[1][runs/2].Seconds() / times[0][runs/2].Seconds()
	fmt.Printf("%-30s %5d %18s %18s %8.1fx  under %s: %s\n", name, runs, cells[0], cells[1], ratio, target, verdict)
	return nil
}
