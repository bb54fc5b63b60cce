package synthetic

import (
	"fmt"
	"io"
	"slices"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
)

// TumourType is the code of the invented tumour.
const TumourType = "DEMOCA"

// The genes of the invented tumour, by their numbers.
const (
	oncogene, suppressor  = 101, 102
	fivePrime, threePrime = 103, 104
	amplified             = 106
)

// missenseCodon lies in every gene's first exon.
const missenseCodon = 8

// missense returns a change of missenseCodon's middle base, with the codon before and after.
func (l *locus) missense() (allele genome.Allele, before, after []byte) {
	middle := l.model.CDS.Start + 3*missenseCodon - 2
	if l.model.Minus {
		middle = l.model.CDS.End - 3*missenseCodon + 2
	}
	with := func(base byte) []byte {
		codon := slices.Clone(l.bases[middle-l.start-1:][:3])
		if codon[1] = base; l.model.Minus {
			genome.ReverseComplement(codon)
		}
		return codon
	}
	residue := func(base byte) byte { return transcript.StandardCode.Residue(with(base)) }
	ref := l.bases[middle-l.start]
	bases := []byte("ACGT")
	alt := bases[slices.IndexFunc(bases, func(base byte) bool { return residue(base) != residue(ref) && residue(base) != transcript.Stop })]
	return genome.Allele{Contig: l.model.Contig, Position: middle, Ref: string(ref), Alt: string(alt)}, with(ref), with(alt)
}

// cancerSources invents two tumour types, a hotspot, gene roles and evidence on drugs.
func (w *World) cancerSources() []source {
	const own, other = "Invented carcinoma", "Invented sarcoma"
	_, before, after := w.locus(oncogene).missense()
	from, to := transcript.StandardCode.Residue(before), transcript.StandardCode.Residue(after)
	change := fmt.Sprintf("DEMO%d %c%d%c", oncogene, from, missenseCodon, to)
	evidence := []byte("molecular_profile\tdisease\ttherapies\tevidence_type\tevidence_direction\tevidence_level\tsignificance\tevidence_statement\tcitation\trating\tevidence_id\n")
	for i, e := range [][5]string{
		{change, own, "Inventinib", "A", "Sensitivity/Response"},
		{change, own, "Fictumab", "B", "Resistance"},
		{fmt.Sprintf("DEMO%d::DEMO%d", fivePrime, threePrime), own, "Imaginatinib", "B", "Sensitivity/Response"},
		{fmt.Sprintf("DEMO%d Amplification", amplified), other, "Mockuzumab", "A", "Sensitivity/Response"},
	} {
		evidence = fmt.Appendf(evidence, "%s\t%s\t%s\tPredictive\tSupports\t%s\t%s\tNeither the drug nor the study exists.\tInvented study %d\t4\t%[6]d\n",
			e[0], e[1], e[2], e[3], e[4], i+1)
	}
	return []source{
		{reference.KindCIViC, "Invented evidence", "evidence.tsv", string(evidence)},
		{"tumour_types", "Invented tumour types", "tumours.json", fmt.Sprintf(
			`[{"code": %q, "name": %q, "parent": "TISSUE", "tissue": "Invented"}, {"code": "DEMOSA", "name": %q, "parent": "TISSUE", "tissue": "Invented"}]`,
			TumourType, own, other)},
		{"hotspots", "Invented hotspots", "hotspots.tsv", fmt.Sprintf(
			"hugo_symbol\tamino_acid_position\tmutation_count\treference_amino_acid\tvariant_amino_acid\tcodon_change\nDEMO%d\t%d\t120\t%c:120\t%c:95\t%s/%s:95\n",
			oncogene, missenseCodon, from, to, before, after)},
		{"gene_roles", "Invented gene roles", "roles.tsv", fmt.Sprintf(
			"role\tgene_normalized\tcitation_count\nOncogene\tDEMO%d\t90\nOncogene\tDEMO%d\t90\nOncogene\tDEMO%d\t90\nTumor_Suppressor\tDEMO%d\t90\n",
			oncogene, threePrime, amplified, suppressor)},
	}
}

// WriteTumour writes a tumour's small variants: a hotspot, a frameshift in a suppressor, and passengers.
func (w *World) WriteTumour(out io.Writer, name string) error {
	var records []string
	for _, l := range w.loci {
		allele, _, _ := l.missense()
		depth, percent := 380+2*l.number, 6+l.number%23
		switch {
		case l.number == oncogene:
			percent = 31
		case l.number == suppressor:
			allele, percent = l.secondFrameshift(), 27
		case l.number%7 != 0:
			continue
		}
		reads := depth * percent / 100
		records = append(records, fmt.Sprintf("%s\t.\tPASS\tDP=%d;TLOD=%d\tGT:AD:DP\t0/1:%d,%d:%[2]d", site(allele), depth, 3*reads, depth-reads, reads))
	}
	return w.writeVCF(out, "Mutect2 (imitated)", name, records)
}

// WriteAmplification writes the tumour's copy-number call.
func (w *World) WriteAmplification(out io.Writer, name string) error {
	return w.writeVCF(out, "Spectre (imitated)", name, []string{w.locus(amplified).copies("DUP", 11)})
}

// WriteFusion writes the tumour's junction, which joins two genes in frame within their introns.
func (w *World) WriteFusion(out io.Writer, name string) error {
	five, three := w.locus(fivePrime), w.locus(threePrime)
	for _, end := range five.introns() {
		for _, start := range three.introns() {
			if end.phase != start.phase {
				continue
			}
			bracket := map[bool]string{false: "[", true: "]"}[three.model.Minus]
			base, mate := five.base(end.middle), fmt.Sprintf("%s%s:%d%[1]s", bracket, three.model.Contig, start.middle)
			junction := genome.Allele{Contig: five.model.Contig, Position: end.middle, Ref: base, Alt: base + mate}
			if five.model.Minus {
				junction.Alt = mate + base
			}
			return w.writeVCF(out, manta, name, []string{site(junction) + "\t999\tPASS\tSVTYPE=BND\tGT:PR:SR\t0/1:160,48:150,41"})
		}
	}
	return fmt.Errorf("the world of seed %d has no fusion in frame", w.seed)
}
