package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/family"
	"github.com/variantry/variantry/test/client"
)

var trioRelations = []string{"proband", "mother", "father"}

// benchTrio times the joining of three exome gVCFs, from the request to the first page of a search.
func benchTrio(ctx context.Context, binary, testData, scratch string) (err error) {
	ours, err := startVariantry(ctx, binary, filepath.Join(scratch, "data"), filepath.Join(testData, "reference"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ours.server.Stop(os.Interrupt)) }()
	paths, samples, err := uploadTrio(ctx, ours.api, filepath.Join(testData, exomeName), scratch)
	if err != nil {
		return err
	}
	for i, path := range paths {
		paths[i] += ".bcf"
		if out, err := exec.CommandContext(ctx, "sh", "-c", `bcftools view -Ob -o "$1" "$0" && bcftools index "$1"`, path, paths[i]).CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
	}
	ours.hash = samples[0]["analysis_hash"].(string)
	var joined *family.Multisample
	times, err := takeTurns(3, func() (_ time.Duration, err error) {
		start := time.Now()
		if joined, err = ours.api.Join(ctx, client.Object{"samples": samples}); err == nil {
			err = ours.query(ctx, client.Object{"field": "segregation", "in": []string{"recessive"}}, "rank")
		}
		return time.Since(start), err
	}, func() (time.Duration, error) {
		start := time.Now()
		out, err := exec.CommandContext(ctx, "bcftools", append([]string{"merge", "--gvcf", "-", "-Ob", "-o", filepath.Join(scratch, "trio.bcf")}, paths...)...).CombinedOutput()
		if err != nil {
			return 0, fmt.Errorf("%w: %s", err, out)
		}
		return time.Since(start), nil
	})
	if err != nil {
		return err
	}
	printHeading("a trio of exome gVCFs")
	printTimes("joined, and a search's first page", times, fmt.Sprintf("under 5s: %s", verdict(median(times[0]) < 5*time.Second)))
	fmt.Printf("%d alleles were joined, and the mother's genotypes came from %+v. bcftools only merges indexed BCF.\n", joined.Findings.Alleles, joined.Findings.Members[1])
	return nil
}

func uploadTrio(ctx context.Context, api *client.Client, exome, scratch string) (paths []string, samples []client.Object, err error) {
	texts, err := breed(exome)
	if err != nil {
		return nil, nil, err
	}
	var started struct{ ID int64 }
	err = api.Call(ctx, "POST upload/", client.Object{"run_name": "Benchmark trio", "analysis_type": "germline_gvcf", "genome_version": "GRCh37"}, &started)
	for i := 0; i < len(texts) && err == nil; i++ {
		var content bytes.Buffer
		out, name := gzip.NewWriter(&content), trioRelations[i]+".g.vcf.gz"
		_, err = texts[i].WriteTo(out)
		paths = append(paths, filepath.Join(scratch, name))
		err = errors.Join(err, out.Close(), os.WriteFile(paths[i], content.Bytes(), 0o600), api.SendFile(ctx, started.ID, name, content.Bytes()))
	}
	var made []analysis.Analysis
	if err == nil {
		err = api.Call(ctx, fmt.Sprintf("POST upload/%d/analyses/", started.ID), client.Object{}, &made)
	}
	for i := 0; i < len(made) && err == nil; i++ {
		_, err = api.Await(ctx, made[i].Hash, analysis.StateDone)
		samples = append(samples, client.Object{"relation": made[i].SampleName, "analysis_hash": made[i].Hash})
	}
	return paths, samples, err
}

// breed draws two parents and their child at a real exome's sites, each site amid 20 reference blocks.
func breed(exome string) (texts [3]bytes.Buffer, err error) {
	const blocks, blockLength = 20, 10
	file, err := os.Open(exome)
	if err != nil {
		return texts, err
	}
	defer func() { _ = file.Close() }()
	reader, err := gzip.NewReader(file)
	if err != nil {
		return texts, err
	}
	text, err := io.ReadAll(reader)
	random, chrom, next := rand.New(rand.NewPCG(1, 1)), "", 0
	for line := range strings.Lines(string(text)) {
		c := strings.Split(line, "\t")
		if line[0] == '#' {
			for i := range texts {
				if len(c) == 10 {
					line = "##INFO=<ID=END,Number=1,Type=Integer,Description=\"Last base\">\n" + strings.Join(append(c[:9], trioRelations[i]), "\t") + "\n"
				}
				texts[i].WriteString(line)
			}
			continue
		}
		position, _ := strconv.Atoi(c[1])
		if c[0] != chrom {
			chrom, next = c[0], 1
		}
		if position < next || strings.Contains(c[4], ",") {
			continue
		}
		mother, father := [2]int{random.IntN(2), random.IntN(2)}, [2]int{random.IntN(2), random.IntN(2)}
		for i, copies := range []int{mother[random.IntN(2)] + father[random.IntN(2)], mother[0] + mother[1], father[0] + father[1]} {
			block := func(start, end int, ref string) {
				fmt.Fprintf(&texts[i], "%s\t%d\t.\t%s\t<NON_REF>\t.\t.\tEND=%d\tGT:DP:GQ\t0/0:%d:60\n", chrom, start, ref, end, 20+random.IntN(60))
			}
			for start := max(next, position-blocks*blockLength); start < position; start += blockLength {
				block(start, min(start+blockLength, position)-1, "N")
			}
			if copies == 0 {
				block(position, position+len(c[3])-1, c[3][:1])
				continue
			}
			fmt.Fprintf(&texts[i], "%s\t%d\t.\t%s\t%s,<NON_REF>\t900\t.\t.\tGT:AD:DP:GQ\t%d/1:%d,%d,0:40:99\n", chrom, position, c[3], c[4], copies-1, 40-20*copies, 20*copies)
		}
		next = position + len(c[3])
	}
	return texts, err
}
