package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/genetics/kinship"
	"github.com/variantry/variantry/internal/platform/atomicfile"
)

// mostKinshipSamples keeps the pairs' counts within 1 GB.
const mostKinshipSamples = 5000

func kinshipCommand() *cobra.Command {
	var output string
	command := &cobra.Command{
		Use: "kinship FILE -o OUT.tsv", Short: "Say how each two samples of a joint-called VCF are related", Args: oneArgument("one VCF with several samples"),
		RunE: func(c *cobra.Command, args []string) error {
			samples, tally, sites, err := tallyKinship(c.Context(), args[0], output)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if err = atomicfile.Write(output, func(out io.Writer) error { return writeKinship(out, samples, tally) }); err == nil {
				c.PrintErrf("%d samples compared at %d SNVs\n", len(samples), sites)
				if few := thinPairs(len(samples), tally); few > 0 {
					c.PrintErrf("Warning: in %d pairs a sample has fewer than %d heterozygous sites, which is too few to trust the degree\n", few, kinship.LeastSites)
				}
			}
			return err
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the table to write")
	require(command, "output")
	return command
}

func tallyKinship(ctx context.Context, path, output string) (samples []string, tally *kinship.Tally, sites int, err error) {
	source, err := openInput(path, output)
	if err != nil {
		return nil, nil, 0, cmp.Or(errors.Unwrap(err), err) // the caller names the file
	}
	defer func() { _ = source.Close() }()
	file, err := ingest.Open(ctx, source)
	if err != nil {
		return nil, nil, 0, err
	}
	if count := len(file.Samples); count < 2 || count > mostKinshipSamples {
		return nil, nil, 0, fmt.Errorf("kinship takes a file with 2 to %d samples, and this has %d", mostKinshipSamples, count)
	}
	tally = kinship.NewTally(len(file.Samples))
	err = file.Dosages(func(dosages []kinship.Dosage) { tally.Add(dosages); sites++ })
	return file.Samples, tally, sites, err
}

func thinPairs(samples int, tally *kinship.Tally) (count int) {
	for a := range samples {
		for b := a + 1; b < samples; b++ {
			if c := tally.Pair(a, b); min(c.HetA, c.HetB) < kinship.LeastSites {
				count++
			}
		}
	}
	return count
}

// writeKinship leaves the kinship and the degree empty for a pair in which a sample has no heterozygous site.
func writeKinship(out io.Writer, samples []string, tally *kinship.Tally) error {
	text := bufio.NewWriter(out)
	_, _ = text.WriteString("sample_a\tsample_b\tkinship\tdegree\tsites\thet_het\tibs0\thet_a\thet_b\n")
	for a := range samples {
		for b := a + 1; b < len(samples); b++ {
			c, estimate := tally.Pair(a, b), "\t"
			if k := c.Kinship(); k.Known {
				estimate = fmt.Sprintf("%.4f\t%s", k.V, kinship.DegreeOf(k.V))
			}
			_, _ = fmt.Fprintf(text, "%s\t%s\t%s\t%d\t%d\t%d\t%d\t%d\n", samples[a], samples[b], estimate, c.Sites, c.HetHet, c.IBS0, c.HetA, c.HetB)
		}
	}
	return text.Flush()
}
