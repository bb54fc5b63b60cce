package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genome"
)

const (
	smallSource, largeSource = 1_000_000, 100_000_000
	sourceRuns               = 9
	sourceMemoryLimit        = 2e9
)

// benchLargeSource times an exome against a small and a large frequency source, and weighs the building of the large one.
func benchLargeSource(ctx context.Context, binary, testData, scratch string) error {
	scratch = filepath.Join(scratch, "sources")
	defer func() { _ = os.RemoveAll(scratch) }()
	fmt.Fprintln(os.Stderr, "Building a source of 100 million alleles, which needs a quarter of an hour and 15 GB in", scratch)
	var folders [2]string
	var built *os.ProcessState
	var took time.Duration
	for i, alleles := range []int{smallSource, largeSource} {
		folders[i] = filepath.Join(scratch, strconv.Itoa(alleles))
		if err := writeSourceList(ctx, binary, folders[i], testData, alleles); err != nil {
			return err
		}
		start := time.Now()
		state, err := runSourceCommand(ctx, binary, folders[i], "reference", "install", "--from", folders[i])
		if err != nil {
			return err
		}
		built, took = state, time.Since(start)
	}
	var times [2][]time.Duration
	for range sourceRuns {
		for i, folder := range folders {
			start := time.Now()
			_, err := runSourceCommand(ctx, binary, folder, "annotate", filepath.Join(testData, exomeName), "--assembly", "GRCh37", "-o", filepath.Join(folder, "out.tsv"))
			if err != nil {
				return err
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	small, large := slices.Sorted(slices.Values(times[0]))[sourceRuns/2], slices.Sorted(slices.Values(times[1]))[sourceRuns/2]
	usage, _ := built.SysUsage().(*syscall.Rusage)
	peak := float64(usage.Maxrss) * 1024
	fmt.Printf("An exome against 1 million alleles: %d ms. Against 100 million: %d ms, %.2f times as long. At most 2: %s\n",
		small.Milliseconds(), large.Milliseconds(), large.Seconds()/small.Seconds(), verdict(large <= 2*small))
	fmt.Printf("Building the source of 100 million: %.0f s, peak memory %.2f GB. Under 2 GB: %s\n", took.Seconds(), peak/1e9, verdict(peak < sourceMemoryLimit))
	return nil
}

func runSourceCommand(ctx context.Context, binary, folder string, args ...string) (*os.ProcessState, error) {
	command := exec.CommandContext(ctx, binary, append(args, "--data", filepath.Join(folder, "data"))...)
	if output, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	return command.ProcessState, nil
}

// writeSourceList lists the real sequence and genes with an invented frequency file, whose REF bases it takes from a
// first release without it.
func writeSourceList(ctx context.Context, binary, folder, testData string, alleles int) error {
	kit, err := filepath.Abs(filepath.Join(testData, "reference"))
	list := strings.NewReplacer(" ", "\t", "KIT", kit).Replace(`kind assembly name version location scope
sequence GRCh37 GRC 37 KIT/genome/GRCh37.regions.fa.gz partial
transcripts GRCh37 RefSeq 2021 KIT/genes/ncbiRefSeq.hg19.2021-05.txt.gz complete
preferred_transcripts GRCh37 Select 37 KIT/genes/refseq_select.hg19.ids.txt.gz complete
`)
	listPath := filepath.Join(folder, reference.ListName)
	if err := errors.Join(err, os.MkdirAll(folder, 0o700), os.WriteFile(listPath, []byte(list), 0o600)); err != nil {
		return err
	}
	first := filepath.Join(folder, "first")
	if _, err := runSourceCommand(ctx, binary, first, "reference", "install", "--from", folder); err != nil {
		return err
	}
	catalog := reference.NewCatalog(filepath.Join(first, "data"))
	manifest, err := catalog.Choose(genome.GRCh37, false, "")
	if err != nil {
		return err
	}
	release, err := catalog.Open(manifest, genome.GRCh37)
	if err != nil {
		return err
	}
	list += "frequency\tGRCh37\tInvented\t1\tsites.vcf.gz\tcomplete\n"
	return errors.Join(writeSites(ctx, filepath.Join(folder, "sites.vcf.gz"), release.Sequence, alleles), os.WriteFile(listPath, []byte(list), 0o600))
}

// writeSites spreads substitutions evenly over the genome, each with an rs number and the counts of five groups.
func writeSites(ctx context.Context, path string, sequence genome.Sequence, alleles int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	compressed, _ := gzip.NewWriterLevel(file, gzip.BestSpeed)
	out := bufio.NewWriterSize(compressed, 1<<20)
	_, _ = out.WriteString("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n")
	random, total := rand.New(rand.NewPCG(1, 2)), 0
	for contig := genome.Contig(1); contig <= genome.Y; contig++ {
		total += genome.GRCh37.Length(contig)
	}
	var line, ref []byte
	number := func(key string, n int) { line = strconv.AppendInt(append(line, key...), int64(n), 10) }
	for i, contig, passed := 0, genome.Contig(1), 0; i < alleles && (i%1e6 != 0 || ctx.Err() == nil); i++ {
		position := i*total/alleles + 1 - passed
		if length := genome.GRCh37.Length(contig); position > length {
			contig, passed, position = contig+1, passed+length, position-length
		}
		ref = sequence.AppendBases(ref[:0], contig, position, position)
		base := strings.IndexByte("ACGT", ref[0])
		if base < 0 {
			base = random.IntN(4)
		}
		line = append(line[:0], contig.String()...)
		number("\t", position)
		number("\trs", 1+random.IntN(2e9))
		line = append(line, '\t', "ACGT"[base], '\t', "ACGT"[(base+1+random.IntN(3))%4])
		carriers, called := 1+int(random.ExpFloat64()*3), 15_000-random.IntN(40)
		number("\t.\tPASS\tnhomalt=0;AC=", carriers)
		number(";AN=", 10*called)
		for g, keys := range [...][2]string{{";AC_afr=", ";AN_afr="}, {";AC_amr=", ";AN_amr="}, {";AC_eas=", ";AN_eas="}, {";AC_nfe=", ";AN_nfe="}, {";AC_sas=", ";AN_sas="}} {
			number(keys[0], carriers*(1-min(1, (i+g)%5)))
			number(keys[1], 2*called)
		}
		_, _ = out.Write(append(line, '\n')) // Flush gives any failure
	}
	return errors.Join(ctx.Err(), out.Flush(), compressed.Close(), file.Close())
}
