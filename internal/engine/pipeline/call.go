package pipeline

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/pipeline/calls"
	"github.com/variantry/variantry/internal/engine/pipeline/process"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/version"
)

const (
	// lowestPercent bounds the floor: below it, a caller weighs every error.
	lowestPercent        = 0.2
	mitochondrialPercent = 1
)

func chunkFile(number int, ending string) string { return fmt.Sprintf("%d.%s", number+1, ending) }

// call calls every Shards-th chunk, as many at a time as it has cores.
func (w *work) call(ctx context.Context, shard int) error {
	var chunks []chunk
	if err := w.readJSON(chunksJSON, &chunks); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(w.cores)
	var done atomic.Int64
	for number := shard; number < len(chunks) && ctx.Err() == nil; number += w.Job.Shards {
		group.Go(func() error {
			err := w.callChunk(ctx, number, &chunks[number])
			w.progress(float64(done.Add(int64(w.Job.Shards))) / float64(len(chunks)))
			return err
		})
	}
	stopped := ctx.Err()
	if err := group.Wait(); err != nil {
		return err
	}
	return stopped
}

func (w *work) rules(c *chunk) calls.Rules {
	rules := calls.Rules{
		Sequence: w.release.Sequence, Errors: w.preset.errors, Counted: w.Job.Somatic, Slips: w.preset.slips, Timid: w.preset.long(),
		FloorPercent: max(lowestPercent, w.Job.FloorPercent), MinBaseQuality: w.preset.minBaseQuality,
	}
	if len(c.Spans) > 0 && c.Spans[0].Piece.Contig == genome.Mitochondrion {
		rules.Counted, rules.FloorPercent = true, min(rules.FloorPercent, mitochondrialPercent)
	}
	return rules
}

func (w *work) caller(rules calls.Rules, bed string) []process.Stage {
	const everyRead = 1_000_000
	if w.preset.long() {
		return []process.Stage{
			process.Tool("bcftools", "mpileup", "-Ou", "-f", fasta, "-R", bed, "-q", 1, "-d", everyRead, "-L", everyRead, "-a", "AD,ADF,ADR,DP", w.preset.pileup, sortedBAM),
			process.Tool("bcftools", "view", "-Ou", "-i", "FMT/AD[0:1]>=2"),
			process.Tool("bcftools", "call", "-m", "-A", "-P", 0.01, "-f", "GQ"),
		}
	}
	options := []string{"--genotype-qualities"}
	if rules.Counted {
		options = []string{"--min-alternate-count", fmt.Sprint(calls.LeastReads)}
	}
	if rules.Sensitive() {
		options = append(options, "--pooled-continuous", "--use-best-n-alleles", "6", "--min-base-quality", fmt.Sprint(rules.MinBaseQuality))
	}
	return []process.Stage{process.Tool("freebayes", "-f", fasta, "--targets", bed, "--min-alternate-fraction", rules.FloorPercent/100, options, sortedBAM)}
}

func (w *work) callChunk(ctx context.Context, number int, c *chunk) error {
	rules, bed := w.rules(c), w.own(chunkFile(number, "bed"))
	var sites []calls.Site
	if len(c.Spans) > 0 {
		err := w.writeBED(bed, c.Spans)
		if err == nil {
			err = w.Pipe(ctx, append(w.caller(rules, bed), process.Func("judge the calls", func(in io.Reader, _ *bufio.Writer) error {
				return calls.Read(in, w.index.Piece, func(s calls.Site) { sites = append(sites, rules.Judge(s)...) })
			}))...)
		}
		if err != nil {
			return err
		}
	}
	counter, err := w.countListed(ctx, rules, c, sites, w.own(chunkFile(number, "listed.bed")))
	if err != nil {
		return err
	}
	counter.Reweigh(sites)
	sites = append(sites, counter.Sites(sites)...)
	calls.Sort(sites)
	return w.create(w.own(chunkFile(number, "txt")), func(out io.Writer) error {
		text := bufio.NewWriter(out)
		for _, s := range sites {
			if c.keeps(s.Contig, s.Position) {
				_, _ = text.Write(s.Append(text.AvailableBuffer()))
			}
		}
		return text.Flush()
	})
}

// countListed counts the reads of the chunk's hotspots and known pathogenic alleles, and of the calls that only just pass.
func (w *work) countListed(ctx context.Context, rules calls.Rules, c *chunk, called []calls.Site, bed string) (*calls.Counter, error) {
	var others []genome.Allele
	hotspotRegions := merged(w.Job.HotspotRegions)
	for _, s := range c.Spans {
		covered := s.region()
		known, err := w.release.ClinVarBetween(covered.Contig, covered.Start, covered.End)
		if err != nil {
			return nil, err
		}
		for _, allele := range known {
			if allele.Record.Pathogenic() {
				others = append(others, allele.Allele)
			}
		}
		for _, r := range hotspotRegions {
			if r.Contig == covered.Contig {
				others = w.appendSubstitutions(others, Region{r.Contig, max(r.Start, covered.Start), min(r.End, covered.End)})
			}
		}
	}
	elsewhere := func(a genome.Allele) bool { return !c.keeps(a.Contig, a.Position) }
	counter := rules.NewCounter(slices.DeleteFunc(slices.Clone(w.Job.Hotspots), elsewhere), slices.DeleteFunc(others, elsewhere), called)
	var windows []Region
	counter.Windows(func(contig genome.Contig, start, end int) { windows = append(windows, Region{contig, start, end}) })
	spans := w.onPieces(merged(windows))
	if len(spans) == 0 {
		return counter, nil
	}
	if err := w.writeBED(bed, spans); err != nil {
		return nil, err
	}
	return counter, w.Pipe(ctx, process.Tool("samtools", "view", "-M", "-L", bed, "-F", 1796, "-q", 1, sortedBAM),
		process.Func("count hotspots and known pathogenic alleles", func(in io.Reader, _ *bufio.Writer) error { return counter.Count(in, w.index.Layout) }))
}

func (w *work) appendSubstitutions(alleles []genome.Allele, r Region) []genome.Allele {
	for i, ref := range w.release.Sequence.AppendBases(nil, r.Contig, r.Start, r.End) {
		for _, alt := range []byte("ACGT") {
			if ref != genome.Unknown && alt != ref {
				alleles = append(alleles, genome.Allele{Contig: r.Contig, Position: r.Start + i, Ref: string(ref), Alt: string(alt)})
			}
		}
	}
	return alleles
}

// header names the caller in its own way, by which a reader knows its conventions.
func (r *Run) header() []byte {
	versions := r.stateOf(r.shardName(0)).Versions
	about := "##source=freeBayes " + versions["freebayes"] + "\n"
	if presets[r.Job.Machine].long() {
		about = "##bcftools_callVersion=" + versions["bcftools"] + "\n##bcftools_callCommand=call -m\n"
	}
	about += "##variantry_version=" + version.Number() + "\n##variantry_release=" + r.Job.Release + "\n"
	if r.release.Manifest.Synthetic {
		about += "##" + ingest.InventedKey + "=reads\n"
	}
	return calls.Header(r.Job.Assembly, r.Job.Sample, about)
}

func (w *work) merge(context.Context) error {
	var chunks []chunk
	if err := w.readJSON(chunksJSON, &chunks); err != nil {
		return err
	}
	return w.createCompressed(smallVCF, func(out io.Writer) error {
		_, err := out.Write(w.header())
		for number := 0; number < len(chunks) && err == nil; number++ {
			var records []byte
			if records, err = os.ReadFile(w.path(w.shardName(number%w.Job.Shards) + "/" + chunkFile(number, "txt"))); err == nil {
				_, err = out.Write(records)
			}
		}
		return err
	})
}

func (w *work) callStructural(ctx context.Context) error {
	delly := process.Tool("delly", "call", "-g", fasta, sortedBAM)
	if w.preset.long() {
		delly = process.Tool("delly", "lr", w.preset.delly, "-g", fasta, sortedBAM)
	}
	written := &countingReader{taken: new(atomic.Int64)}
	err := w.Pipe(ctx, delly, process.Func("lift to the genome", func(in io.Reader, _ *bufio.Writer) error {
		written.Reader = in
		return w.createCompressed(structuralVCF, func(out io.Writer) error { return w.index.LiftStructural(written, out, w.Job.Sample) })
	}))
	if failure, failed := errors.AsType[*process.Failure](err); failed && strings.Contains(failure.Said, "not enough data") || err == nil && written.taken.Load() == 0 {
		w.Printf("There are too few pairs to call structural variants.")
		return os.Remove(w.path(structuralVCF))
	}
	return err
}
