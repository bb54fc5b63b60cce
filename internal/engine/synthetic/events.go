package synthetic

import (
	"fmt"
	"io"
	"slices"

	"github.com/variantry/variantry/internal/genome"
)

// The genes of the invented events, by their numbers.
const (
	// LostGene is haploinsufficient.
	LostGene = 33
	// RecessiveGene causes its disease by the loss of both copies.
	RecessiveGene = 20
	inverted      = 58
	repeated      = 64
)

const manta = "GenerateSVCandidates (imitated)"

// eventSources invents what copy-number changes are scored with, and a repeat locus.
func (w *World) eventSources() []source {
	l := w.locus(repeated)
	start := l.introns()[0].middle
	scores := fmt.Appendf(nil, "Gene Symbol\tHaploinsufficiency Score\tTriplosensitivity Score\nDEMO%d\t30\t0\n", RecessiveGene)
	for _, gene := range []int{7, 19, 27, LostGene, 42} { // the demo's dominant causes, whose frameshifts then earn PVS1
		scores = fmt.Appendf(scores, "DEMO%d\t3\t0\n", gene)
	}
	return []source{
		{"dosage_genes", "Invented dosage scores", "dosage.tsv", string(scores)},
		{"constraint", "Invented constraint", "constraint.tsv", fmt.Sprintf("gene\tpLI\toe_lof_upper\tmis_z\nDEMO%d\t0.99\t0.18\t1.2\n", LostGene)},
		{
			"dosage_regions", "Invented dosage regions", "regions.tsv",
			"ISCA Region Name\tGenomic Location\tHaploinsufficiency Score\tTriplosensitivity Score\nInvented region\tchr22:1000000-1200000\t3\t0\n",
		},
		{"syndromes", "Invented syndromes", "syndromes.bed", "22\t999999\t1200000\tInvented syndrome\tloss\n"},
		{"sv_frequency", "Invented structural variants", "structural.vcf", vcfHeader + "21\t1020000\t.\tN\t<DEL>\t.\tPASS\tSVTYPE=DEL;END=1026000;AF=0.12;AC=1200;AN=10000\n"},
		{"repeats", "Invented repeats", "repeats.json", fmt.Sprintf(`[{
			"id": "DEMO%d", "gene": "DEMO%[1]d", "disease": "Invented condition %[1]d", "inheritance": ["AD"], "evidence": ["Definitive"],
			"chrom": "%s", "start_hg38": %d, "stop_hg38": %d, "pathogenic_motif_reference_orientation": ["CAG"],
			"benign_min": 6, "benign_max": 26, "intermediate_min": 27, "intermediate_max": 39, "pathogenic_min": 40, "pathogenic_max": 200}]`,
			repeated, l.model.Contig, start, start+30)},
	}
}

// intron has the number of coding bases before it, modulo 3, as its phase.
type intron struct{ middle, phase int }

// introns returns a gene's introns in the order of transcription.
func (l *locus) introns() (introns []intron) {
	exons, coding := slices.Clone(l.model.Exons), 0
	if l.model.Minus {
		slices.Reverse(exons)
	}
	for i, exon := range exons[:len(exons)-1] {
		coding += min(exon.End, l.model.CDS.End) - max(exon.Start, l.model.CDS.Start) + 1
		introns = append(introns, intron{(min(exon.End, exons[i+1].End) + max(exon.Start, exons[i+1].Start)) / 2, coding % 3})
	}
	return introns
}

func (l *locus) base(position int) string { return string(l.bases[position-l.start]) }

// symbolic returns the first columns of a record whose ALT is in angle brackets.
func (l *locus) symbolic(position int, kind string) string {
	return site(genome.Allele{Contig: l.model.Contig, Position: position, Ref: l.base(position), Alt: "<" + kind + ">"})
}

// copies returns the record of a loss or a gain of the whole gene.
func (l *locus) copies(kind string, number int) string {
	return fmt.Sprintf("%s\t90\tPASS\tSVTYPE=%s;END=%d;CN=%d\tGT:CN\t0/1:%[4]d", l.symbolic(l.start, kind), kind, l.start+len(l.bases)+12_000, number)
}

// WriteLoss writes the loss of one copy of LostGene.
func (w *World) WriteLoss(out io.Writer, name string) error {
	return w.writeVCF(out, "Spectre (imitated)", name, []string{w.locus(LostGene).copies("DEL", 1)})
}

// WriteInversion writes an inversion that breaks a gene.
func (w *World) WriteInversion(out io.Writer, name string) error {
	l := w.locus(inverted)
	start := l.introns()[0].middle
	return w.writeVCF(out, manta, name, []string{fmt.Sprintf("%s\t700\tPASS\tSVTYPE=INV;END=%d\tGT:PR:SR\t0/1:22,17:25,14", l.symbolic(start, "INV"), start+21_000)})
}

// WriteRepeat writes a repeat with one allele in the intermediate range.
func (w *World) WriteRepeat(out io.Writer, name string) error {
	l := w.locus(repeated)
	start := l.introns()[0].middle
	return w.writeVCF(out, "ExpansionHunter (imitated)", name, []string{fmt.Sprintf(
		"%s\t.\tPASS\tEND=%d;REF=10;RL=30;RU=CAG;VARID=DEMO%d;REPID=DEMO%[3]d\tGT:SO:REPCN:REPCI:ADSP:ADFL:ADIR:LC\t0/1:SPANNING/SPANNING:10/34:10-10/33-35:21/9:12/30:0/0:41", //nolint:misspell // Expansion Hunter's key
		l.symbolic(start, "STR34"), start+30, repeated)}, `FORMAT=<ID=REPCN,Number=1,Type=String,Description="Repeats of each allele">`)
}
