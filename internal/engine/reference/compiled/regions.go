package compiled

import (
	"cmp"
	"io"
	"slices"

	"github.com/variantry/variantry/internal/genome"
)

// A region file is an index alone. An entry gives a region's first locus and, in Extent, its last. Regions do not touch.
const regionsMagic = "variantry regions 1\n"

// RegionWriter collects regions in any order.
type RegionWriter struct{ regions []entry }

// Add includes a range.
func (w *RegionWriter) Add(contig genome.Contig, start, end int) {
	w.regions = append(w.regions, entry{Locus: locus(contig, start), Extent: locus(contig, end)})
}

// Finish merges the regions, writes the file and returns their number.
func (w *RegionWriter) Finish(out io.Writer) (int, error) {
	slices.SortFunc(w.regions, func(a, b entry) int { return cmp.Compare(a.Locus, b.Locus) })
	file := newFileWriter(out, regionsMagic)
	for _, region := range w.regions {
		if last := len(file.index) - 1; last >= 0 && region.Locus <= file.index[last].Extent+1 {
			file.index[last].Extent = max(file.index[last].Extent, region.Extent)
		} else {
			file.index = append(file.index, region)
		}
	}
	return len(file.index), file.finish()
}

// Regions is an open region file.
type Regions struct{ mappedFile }

// OpenRegions maps a region file.
func OpenRegions(path string) (*Regions, error) {
	file, err := openFile(path, regionsMagic)
	return &Regions{file}, err
}

// Contains reports whether a whole range lies in one region.
func (r *Regions) Contains(contig genome.Contig, start, end int) bool {
	i := r.lastUpTo(locus(contig, start))
	return i >= 0 && r.entry(i).Extent >= locus(contig, end)
}
