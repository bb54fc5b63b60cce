package coverage

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/opt"
)

// Read returns the stretches of a stored file that touch a range.
func Read(path string, contig genome.Contig, start, end int) (blocks []ingest.Block, err error) {
	wanted := func(group parquet.RowGroup) bool { return !excludes(group, contig.String(), int64(start), int64(end)) }
	err = each(path, wanted, func(b ingest.Block) {
		if b.Contig == contig && b.Start <= end && b.End >= start {
			blocks = append(blocks, b)
		}
	})
	return blocks, err
}

// Each visits every stretch of a stored file.
func Each(path string, visit func(ingest.Block)) error {
	return each(path, func(parquet.RowGroup) bool { return true }, visit)
}

func each(path string, wanted func(parquet.RowGroup) bool, visit func(ingest.Block)) error {
	return open(path, func(file *parquet.File) error {
		for _, group := range file.RowGroups() {
			if !wanted(group) {
				continue
			}
			if err := eachInGroup(group, visit); err != nil {
				return err
			}
		}
		return nil
	})
}

// eachInGroup reads column by column, in the order of Stretch's fields, which takes a fraction of the time of assembling rows.
func eachInGroup(group parquet.RowGroup, visit func(ingest.Block)) error {
	var chrom string
	var contig genome.Contig
	blocks, values := make([]ingest.Block, group.NumRows()), make([]parquet.Value, 1024)
	for column, set := range []func(*ingest.Block, parquet.Value){
		func(b *ingest.Block, v parquet.Value) {
			if string(v.ByteArray()) != chrom {
				chrom = v.String()
				contig, _ = genome.ParseContig(chrom)
			}
			b.Contig = contig
		},
		func(b *ingest.Block, v parquet.Value) { b.Start = int(v.Int64()) },
		func(b *ingest.Block, v parquet.Value) { b.End = int(v.Int64()) },
		func(b *ingest.Block, v parquet.Value) { b.Depth = count(v) },
		func(b *ingest.Block, v parquet.Value) { b.Quality = count(v) },
		func(b *ingest.Block, v parquet.Value) { b.Reference = v.Boolean() },
	} {
		reader := parquet.NewColumnChunkValueReader(group.ColumnChunks()[column])
		for rest := blocks; len(rest) > 0; {
			n, err := reader.ReadValues(values[:min(len(values), len(rest))])
			for i := range n {
				set(&rest[i], values[i])
			}
			if rest = rest[n:]; err != nil && len(rest) > 0 {
				return errors.Join(fmt.Errorf("reading stored coverage: %s", err.Error()), reader.Close())
			}
		}
		_ = reader.Close()
	}
	for _, b := range blocks {
		visit(b)
	}
	return nil
}

// excludes reports whether a row group's statistics show that it has nothing in a range.
func excludes(group parquet.RowGroup, chrom string, start, end int64) bool {
	var low, high [3]parquet.Value // of the first three columns
	for i := range low {
		var known bool
		if low[i], high[i], known = group.ColumnChunks()[i].(*parquet.FileColumnChunk).Bounds(); !known {
			return false
		}
	}
	return chrom < low[0].String() || chrom > high[0].String() || end < low[1].Int64() || start > high[2].Int64()
}

func count(v parquet.Value) opt.Value[int] {
	if v.IsNull() {
		return opt.Value[int]{}
	}
	return opt.Of(int(v.Int64()))
}
