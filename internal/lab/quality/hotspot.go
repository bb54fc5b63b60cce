package quality

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sort"
	"strings"

	"github.com/variantry/variantry/internal/engine/alignment"
	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/coverage"
	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/lab/upload"
)

// Hotspot is an allele or a range that is looked at whether or not it has a call.
type Hotspot struct {
	Name string `json:"name" parquet:"name"`
	Gene string `json:"gene_symbol" parquet:"gene_symbol,dict"`
	coverage.Place
	Ref    string `json:"ref" parquet:"ref" doc:"Empty for a range"`
	Alt    string `json:"alt" parquet:"alt"`
	HGVSC  string `json:"hgvsc" parquet:"hgvsc" doc:"The allele's or, for a range, its call's"`
	HGVSP  string `json:"hgvsp" parquet:"hgvsp"`
	Status string `json:"status" parquet:"status,dict" enum:"present,failed,wrong_reference,other_allele,inconclusive,not_covered,absent,unknown,withheld" doc:"failed is a call that fails a filter, wrong_reference a hotspot whose REF is not the genome's, and inconclusive some reads with no call"`
	Hash   string `json:"variant_hash" parquet:"variant_hash" doc:"Of the call that is here"`
	Depth  *int   `json:"depth" parquet:"depth,optional" doc:"The call's, or else the lowest of the hotspot's bases"`
	// AltDepth and Fraction are unknown for a hotspot with no call, unless there are alignments.
	AltDepth *int     `json:"alt_depth" parquet:"alt_depth,optional"`
	Fraction *float64 `json:"fraction" parquet:"fraction,optional"`
	Tumours  *int     `json:"tumours" parquet:"tumours,optional" doc:"For one of the release's, the tumours in which Cancer Hotspots has it altered"`
	Limit    *float64 `json:"detection_limit" parquet:"detection_limit,optional" doc:"For an absent one, the fraction that gives three fragments 19 times in 20 at this depth"`
}

// hotspotStatuses is in the order of the attention that they need.
var hotspotStatuses = []string{"present", "failed", "wrong_reference", "other_allele", "inconclusive", "not_covered", "absent", "unknown", "withheld"}

func attention(status string) int { return slices.Index(hotspotStatuses, cmp.Or(status, "unknown")) }

// hotspots holds lists of one length, in genome order.
type hotspots struct {
	rows    []Hotspot
	alleles []genome.Allele // without a Ref for a range
	ranges  []coverage.Range
	longest int
	// known holds the rows of the release's hotspots, and unplaced its hotspots that have a call and no such row.
	known    map[*oncology.Hotspot]int
	unplaced []Hotspot
}

// readHotspots joins the kit's with those of the uploaded files, each once, and adds the release's.
func (m *Measuring) readHotspots(ctx context.Context, regions, targets []kit.Region, files []upload.File) (*hotspots, error) {
	regions = slices.Clone(regions)
	for _, file := range files {
		if file.Kind != upload.KindHotspots {
			continue
		}
		if err := m.open(ctx, file.BlobKey, func(content io.Reader) error {
			uploaded, err := kit.ReadHotspots(ctx, m.analysis.Assembly, content)
			regions = append(regions, uploaded...)
			return err
		}); err != nil {
			return nil, err
		}
	}
	var single []kit.Region
	for _, r := range regions {
		for alt := range strings.SplitSeq(r.Alt, ",") {
			one := kit.Region{Contig: r.Contig, Start: r.Start, End: r.End, Name: r.Name}
			if m.misplaced(r) {
				one.Ref, one.Alt = r.Ref, alt
			} else if alt != "" && alt != r.Ref {
				allele, _ := genome.Normalise(genome.Allele{Contig: r.Contig, Position: r.Start, Ref: r.Ref, Alt: alt}, m.release.Sequence)
				one.Start, one.End, one.Ref, one.Alt = allele.Position, allele.Reach(m.release.Sequence), allele.Ref, allele.Alt
			}
			single = append(single, one)
		}
	}
	order := func(a, b kit.Region) int {
		return cmp.Or(cmp.Compare(a.Contig, b.Contig), a.Start-b.Start, a.End-b.End, cmp.Compare(a.Ref, b.Ref), cmp.Compare(a.Alt, b.Alt))
	}
	slices.SortStableFunc(single, order)
	single = slices.CompactFunc(single, func(a, b kit.Region) bool { return order(a, b) == 0 })
	placed := m.cancerHotspots(targets)
	for r := range placed {
		single = append(single, r)
	}
	slices.SortStableFunc(single, func(a, b kit.Region) int { return cmp.Or(order(a, b), cmp.Compare(a.Name, b.Name)) })
	h := &hotspots{ranges: ranges(single), known: map[*oncology.Hotspot]int{}}
	for _, r := range single {
		row := Hotspot{Name: strings.TrimPrefix(r.Name, "."), Place: coverage.Place{Chrom: r.Contig.String(), Start: r.Start, End: r.End}, Ref: r.Ref, Alt: r.Alt}
		if known := placed[r]; known != nil {
			row.Tumours, h.known[known] = &known.Samples, len(h.rows)
		} else if r.Ref != "" {
			row.End = r.Start + len(r.Ref) - 1
		}
		if m.misplaced(r) {
			row.Status = "wrong_reference"
		}
		h.rows, h.alleles, h.longest = append(h.rows, row), append(h.alleles, genome.Allele{Contig: r.Contig, Position: r.Start, Ref: r.Ref, Alt: r.Alt}), max(h.longest, r.End-r.Start)
	}
	return h, nil
}

// misplaced reports a REF that the genome does not have there, as in a list for the other assembly. Good reads at such
// a place say nothing about the allele that was meant.
func (m *Measuring) misplaced(r kit.Region) bool {
	return r.Ref != "" && genome.Compare(m.release.Sequence, r.Contig, r.Start, r.Ref) == genome.Disagrees
}

// add notes a call in each hotspot that it touches, unless one that needs more attention is there.
func (h *hotspots) add(v *annotate.Variant) {
	if h.addKnown(v); len(h.rows) == 0 {
		return
	}
	end := v.Reach(v.Release.Sequence)
	from := sort.Search(len(h.ranges), func(i int) bool {
		return cmp.Or(cmp.Compare(h.ranges[i].Contig, v.Contig), h.ranges[i].Start-(v.Position-h.longest)) >= 0
	})
	for i := from; i < len(h.rows) && h.ranges[i].Contig == v.Contig && h.ranges[i].Start <= end; i++ {
		row, status, exact := &h.rows[i], "present", h.alleles[i] == v.Allele || slices.ContainsFunc(v.Parts, func(part annotate.Variant) bool { return part.Allele == h.alleles[i] })
		if h.ranges[i].End < v.Position {
			continue
		}
		if row.Ref != "" && !exact || row.Tumours != nil {
			status = "other_allele"
		} else if v.Fails() {
			status = "failed"
		}
		if attention(status) >= attention(row.Status) {
			continue
		}
		if row.Status, row.Hash = status, v.Hash; status != "other_allele" {
			row.Depth, row.AltDepth, row.Fraction = v.Depth.Pointer(), v.AltDepth.Pointer(), v.Fraction.Pointer()
			row.Gene, row.HGVSC, row.HGVSP = names(v)
		}
	}
}

func names(v *annotate.Variant) (gene, coding, protein string) {
	if effect := &v.Effects[0]; effect.Transcript != nil {
		return effect.Transcript.Gene.Symbol, effect.Coding, effect.Protein
	}
	return "", "", ""
}

// judgeHotspots settles those with no call of their own. depths is empty for a sample that has none.
func (m *Measuring) judgeHotspots(ctx context.Context, depths []coverage.Depths) ([]Hotspot, error) {
	h := m.hotspots
	if len(h.rows) == 0 {
		return h.unplaced, nil
	}
	var reads *alignment.File
	if bam := m.outputs[analysis.OutputBAM]; bam.BlobKey != "" && !bam.Archived {
		var err error
		if reads, err = alignment.OpenStored(ctx, m.Blobs, bam.BlobKey, m.outputs[analysis.OutputBAI].BlobKey); err != nil {
			return nil, err
		}
		defer reads.Close()
	}
	counted, err := m.countedEarlier(ctx)
	if err != nil {
		return nil, err
	}
	annotator := annotate.NewAnnotator(m.release, m.options)
	for i := range h.rows {
		row := &h.rows[i]
		if attention(row.Status) < attention("other_allele") {
			continue
		}
		if row.Ref == "" {
			row.Gene = coverage.GenesAt(m.release, h.ranges[i].Contig, h.ranges[i].Span)
		} else if v, err := annotator.Annotate(ingest.Call{Allele: h.alleles[i]}); err != nil {
			return nil, err
		} else {
			row.Gene, row.HGVSC, row.HGVSP = names(&v)
		}
		if len(depths) == 0 {
			row.Status = cmp.Or(row.Status, "unknown")
			continue
		}
		if row.Depth = depths[i].Least; reads != nil && row.Ref != "" && depths[i].At1 > 0 {
			counts, err := reads.Count(h.alleles[i], m.release.Sequence)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			if row.Depth, row.AltDepth = new(counts.Depth()), new(counts.Alt); counts.Depth() > 0 {
				row.Fraction = new(float64(counts.Alt) / float64(counts.Depth()))
			}
		}
		earlier, kept := counted[row.spot()]
		if kept {
			row.Depth, row.AltDepth, row.Fraction = earlier.Depth, earlier.AltDepth, earlier.Fraction
		}
		if row.Status == "" {
			m.settle(row, depths[i])
		}
		if counted != nil && !kept && row.Ref != "" && row.Status == "absent" { // the archived reads may show it
			row.Status, row.Limit = "unknown", nil
		}
	}
	return append(h.rows, h.unplaced...), nil
}

type spot struct {
	coverage.Place
	ref, alt string
}

func (h *Hotspot) spot() spot { return spot{h.Place, h.Ref, h.Alt} }

// countedEarlier returns the alleles whose reads the current annotation has counted, or nil unless the alignments are archived.
func (m *Measuring) countedEarlier(ctx context.Context) (map[spot]Hotspot, error) {
	if !m.outputs[analysis.OutputBAM].Archived {
		return nil, nil
	}
	var current string
	if err := m.DB.Get(ctx, &current, `SELECT annotation_tag FROM analyses WHERE id = ?`, m.analysis.ID); err != nil {
		return nil, err
	}
	rows, err := stored[Hotspot](ctx, m.Service, m.analysis, current, hotspotsFile)
	counted := map[spot]Hotspot{}
	for _, row := range rows {
		if row.Ref != "" && row.AltDepth != nil {
			counted[row.spot()] = row
		}
	}
	return counted, err
}

// depthToExclude asks more of a tumour, whose variants can be in few of its reads.
func (m *Measured) depthToExclude(a *analysis.Analysis) int {
	if a.Type().IsSomatic() {
		return max(m.MinimumDepth, a.Parameters.ConfidentDepth)
	}
	return m.MinimumDepth
}

func (m *Measuring) settle(row *Hotspot, depths coverage.Depths) {
	// threeReads is the mean of a Poisson count that is three or more 19 times in 20.
	const tellingReads, threeReads = 3, 6.3
	needed, floor := m.measured.depthToExclude(m.analysis), min(m.analysis.Parameters.MinimumPercent/200, 0.05)
	switch {
	case row.Fraction != nil && *row.AltDepth >= tellingReads && *row.Fraction >= floor:
		row.Status = "inconclusive"
	case depths.Uncallable > 0 || row.Depth == nil || *row.Depth < needed:
		row.Status = "not_covered"
	default:
		fragments := float64(*row.Depth)
		if pairs := m.measured.Alignment; row.Ref == "" && pairs != nil && pairs.MedianInsert != nil {
			fragments /= 2 // a range's depth counts both mates, and all of them may overlap there
		}
		row.Status, row.Limit = "absent", new(min(threeReads/fragments, 1))
	}
}
