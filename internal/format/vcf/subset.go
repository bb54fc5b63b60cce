package vcf

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/format/lines"
)

// SubsetKey is in the header of a file from which samples were taken. Its records are still those of a joint call.
const SubsetKey = "variantry_subset"

// cohortKeys are the INFO keys from which a removed sample's genotype could be worked out.
var cohortKeys = []string{"AC", "AN", "AF", "MLEAC", "MLEAF"}

// Subset copies a VCF with only some of its samples, so that it tells nothing of the others: it also leaves out their names
// in the header, the records that they alone carry, and the counts of alleles over all samples. A text of another format is ErrNotVCF.
func Subset(out io.Writer, text io.Reader, keep func(sample string) bool) error {
	const fixed = 9
	buffered := bufio.NewWriter(out)
	var meta, names []string
	err := lines.Each(text, func(line []byte) error {
		cells := strings.Split(string(line), "\t")
		switch {
		case meta == nil && !strings.Contains(cells[0], "##fileformat=VCF"):
			return ErrNotVCF
		case names == nil && cells[0] != "#CHROM":
			meta = append(meta, string(line))
			return nil
		case names == nil:
			names = slices.Clone(cells[min(fixed, len(cells)):])
			for _, each := range meta {
				_, _ = buffered.WriteString(withoutNames(each, slices.DeleteFunc(slices.Clone(names), keep)) + "\n")
			}
			if slices.ContainsFunc(names, func(name string) bool { return !keep(name) }) {
				_, _ = buffered.WriteString("##" + SubsetKey + "=1\n")
			}
		}
		var kept []string
		carried := map[bool]bool{}
		for i := 0; i < len(names) && fixed+i < len(cells); i++ {
			if keep(names[i]) {
				kept = append(kept, cells[fixed+i])
			}
			if genotype, _, _ := strings.Cut(cells[fixed+i], ":"); strings.HasPrefix(cells[fixed-1], "GT") && strings.ContainsAny(genotype, "123456789") {
				carried[keep(names[i])] = true
			}
		}
		if carried[false] && !carried[true] {
			return nil
		}
		if cells = cells[:min(fixed, len(cells))]; len(cells) == fixed && cells[0] != "#CHROM" {
			cells[7] = withoutCohort(cells[7])
		}
		_, err := buffered.WriteString(strings.Join(append(cells, kept...), "\t") + "\n")
		return err
	})
	if err == nil && names == nil {
		return ErrNotVCF
	}
	return errors.Join(err, buffered.Flush())
}

func withoutNames(line string, names []string) string {
	key, value, found := strings.Cut(line, "=")
	if !found || strings.HasSuffix(key, "##fileformat") || slices.Contains([]string{"##INFO", "##FORMAT", "##FILTER", "##ALT", "##contig"}, key) {
		return line
	}
	for _, name := range names {
		if len(name) >= 3 { // a shorter one names nobody, and is a part of many words
			value = strings.ReplaceAll(value, name, "removed")
		}
	}
	return key + "=" + value
}

func withoutCohort(info string) string {
	entries := slices.DeleteFunc(strings.Split(info, ";"), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		return slices.Contains(cohortKeys, key)
	})
	if len(entries) == 0 {
		return "."
	}
	return strings.Join(entries, ";")
}
