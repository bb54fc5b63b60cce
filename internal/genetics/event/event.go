// Package event holds the variants that are not small, each kind in one form whatever its caller. The types are also the
// rows of the stored Parquet files, so their columns are only ever added to. Positions count from 1, ranges include both
// ends, and what is unknown is nil or empty.
package event

// Source is the file that an event was read from, because a sample can have several of one kind.
type Source struct {
	Caller string `parquet:"caller,dict"`
	// File is the id of the uploaded file.
	File int64 `parquet:"storage_object_id"`
}

// Origin returns the source of any event.
func (s Source) Origin() Source { return s }

// Place is a range of a kept contig.
type Place struct {
	Chrom string `parquet:"chrom,dict"`
	Start int64  `parquet:"start"`
	End   int64  `parquet:"end"`
}

// Call is what a caller says of its own record.
type Call struct {
	InputID  string   `parquet:"input_id"`
	Filter   string   `parquet:"caller_filter,dict"`
	Genotype string   `parquet:"genotype,dict"`
	Quality  *float64 `parquet:"quality,optional"`
}

// The types of structural variant.
const (
	Deletion    = "DEL"
	Duplication = "DUP"
	Insertion   = "INS"
	Inversion   = "INV"
	Breakend    = "BND"
	// Altered is a change of copy number whose direction is not given.
	Altered = "CNV"
)

// Which bases beside a breakend's position take part in the junction.
const (
	Before = "before"
	After  = "after"
)

// Structural is a structural variant. Its place holds the bases that are deleted, duplicated or inverted, the base that an
// insertion follows, or a junction's first end.
type Structural struct {
	Source
	Place
	Call
	Type   string `parquet:"sv_type,dict"`
	Length *int64 `parquet:"length,optional"`
	// A junction has one row for both its ends. MateChrom may be a contig that is not kept, and is empty for a lone end.
	Side      string `parquet:"side,dict"`
	MateChrom string `parquet:"mate_chrom,dict"`
	MatePos   *int64 `parquet:"mate_pos,optional"`
	MateSide  string `parquet:"mate_side,dict"`
	// Inserted holds the new bases of a junction, where they are spelled out.
	Inserted string `parquet:"inserted"`
	// The ends lie within these bounds, which never leave the contig.
	StartLow  int64 `parquet:"start_low"`
	StartHigh int64 `parquet:"start_high"`
	EndLow    int64 `parquet:"end_low"`
	EndHigh   int64 `parquet:"end_high"`
	Imprecise bool  `parquet:"imprecise"`

	GenotypeQuality *float64 `parquet:"genotype_quality,optional"`
	CopyNumber      *float64 `parquet:"copy_number,optional"`
	// Pairs are discordant read pairs, and Reads are split or spanning reads.
	RefPairs *int64 `parquet:"ref_pairs,optional"`
	AltPairs *int64 `parquet:"alt_pairs,optional"`
	RefReads *int64 `parquet:"ref_reads,optional"`
	AltReads *int64 `parquet:"alt_reads,optional"`
}

// CopyNumber is a loss or a gain that was called from read depth.
type CopyNumber struct {
	Source
	Place
	Call
	Type       string   `parquet:"cnv_type,dict"` // Deletion or Duplication
	CopyNumber *float64 `parquet:"copy_number,optional"`
	// Ratio is the depth over what two copies would give.
	Ratio *float64 `parquet:"ratio,optional"`
	// Bins counts the exons, probes or windows.
	Bins *int64 `parquet:"bins,optional"`
	// QA and QS are the qualities that all, and that some, of the bins agree.
	QA *float64 `parquet:"qa,optional"`
	QS *float64 `parquet:"qs,optional"`
}

// Partner is one side of a fusion.
type Partner struct {
	Gene   string `parquet:"gene"`
	GeneID string `parquet:"gene_id"`
	// Chrom may be a contig that is not kept, such as a virus's.
	Chrom  string `parquet:"chrom,dict"`
	Pos    int64  `parquet:"pos"`
	Strand string `parquet:"strand,dict"`
}

// Fusion is a fused transcript.
type Fusion struct {
	Source
	FivePrime     Partner `parquet:"five_prime"`
	ThreePrime    Partner `parquet:"three_prime"`
	SplitReads    *int64  `parquet:"split_reads,optional"`
	SpanningPairs *int64  `parquet:"spanning_pairs,optional"`
	// PerMillion is STAR-Fusion's FFPM, and Confidence Arriba's high, medium or low.
	PerMillion *float64 `parquet:"per_million,optional"`
	Confidence string   `parquet:"confidence,dict"`
	Frame      string   `parquet:"frame,dict"` // in-frame, out-of-frame or stop-codon
}

// Paralog is what a targeted caller says of a gene with near-identical copies: a count of them, or an allele on one.
type Paralog struct {
	Source
	Region string `parquet:"region,dict"`
	// Counted names a count, such as total_cn or smn1_cn.
	Counted string `parquet:"counted,dict"`
	Copies  *int64 `parquet:"copies,optional"`

	Haplotype string `parquet:"haplotype,dict"`
	Chrom     string `parquet:"chrom,dict"`
	Pos       *int64 `parquet:"pos,optional"`
	Ref       string `parquet:"ref"`
	Alt       string `parquet:"alt"`
	Filter    string `parquet:"caller_filter,dict"`
	Depth     *int64 `parquet:"depth,optional"`
	AltDepth  *int64 `parquet:"alt_depth,optional"`
	// Genotype is that of a whole locus, such as --/aa for the alpha globins.
	Genotype string `parquet:"genotype"`
}
