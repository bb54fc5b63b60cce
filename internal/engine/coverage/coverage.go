// Package coverage stores how deeply a sample was read, stretch by stretch.
package coverage

import (
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/opt"
)

// Stretch is a row of the stored Parquet file. Rows are in the order of their gVCF.
type Stretch struct {
	Chrom string `parquet:"chrom,dict"`
	Start int64  `parquet:"start,delta"`
	End   int64  `parquet:"end,delta"`
	// Depth and Quality are null where they are unknown.
	Depth   *int64 `parquet:"depth,optional"`
	Quality *int64 `parquet:"quality,optional"`
	// Reference means that the stretch was shown to be the reference.
	Reference bool `parquet:"reference"`
}

// Counts sums up a gVCF's bases.
type Counts struct {
	Stretches int          `json:"stretches" doc:"Reference blocks and variant records"`
	Bases     int          `json:"bases" doc:"The bases that they span"`
	AtDepth   []DepthCount `json:"at_depth"`
}

// DepthCount is the number of bases with at least some reads.
type DepthCount struct {
	Depth int `json:"depth"`
	Bases int `json:"bases"`
}

// Write stores the stretches that read visits, and counts the bases at some depths.
func Write(out io.Writer, depths []int, read func(visit func(ingest.Block) error) error) (summary Counts, err error) {
	const batchSize, rowGroupSize = 4096, 1 << 18
	writer := parquet.NewGenericWriter[Stretch](out, parquet.Compression(&zstd.Codec{Level: zstd.SpeedFastest}),
		parquet.MaxRowsPerRowGroup(rowGroupSize), parquet.KeyValueMetadata("variantry.format", "1"))
	for _, depth := range depths {
		summary.AtDepth = append(summary.AtDepth, DepthCount{Depth: depth})
	}
	var rows []Stretch
	var previous ingest.Block
	var contig genome.Contig
	var grouped int
	err = read(func(b ingest.Block) (err error) {
		// A row group ends with its contig, so that reading a range of one contig skips all the others.
		if grouped++; b.Contig != contig && grouped > batchSize {
			if _, err = writer.Write(rows); err == nil {
				err = writer.Flush()
			}
			if rows, grouped = rows[:0], 1; err != nil {
				return err
			}
		}
		contig = b.Contig
		summary.add(b, &previous)
		rows = append(rows, Stretch{b.Contig.String(), int64(b.Start), int64(b.End), pointer(b.Depth), pointer(b.Quality), b.Reference})
		if len(rows) == batchSize {
			_, err = writer.Write(rows)
			rows = rows[:0]
		}
		return err
	})
	if err == nil {
		_, err = writer.Write(rows)
	}
	if err != nil {
		return summary, err
	}
	return summary, writer.Close()
}

// add counts a base once although a deletion's record and those within it both span it.
func (s *Counts) add(b ingest.Block, furthest *ingest.Block) {
	start := b.Start
	if b.Contig == furthest.Contig && b.Start >= furthest.Start {
		start = max(start, furthest.End+1)
	}
	if s.Stretches++; start > b.End {
		return
	}
	*furthest, s.Bases = b, s.Bases+b.End-start+1
	for i := range s.AtDepth {
		if b.Depth.Known && b.Depth.V >= s.AtDepth[i].Depth {
			s.AtDepth[i].Bases += b.End - start + 1
		}
	}
}

func pointer(v opt.Value[int]) *int64 {
	if !v.Known {
		return nil
	}
	return new(int64(v.V))
}
