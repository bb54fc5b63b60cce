package upload

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/inspect"
	"github.com/variantry/variantry/internal/platform/problem"
)

// checked makes files, numbered from 1, from words such as "sv:Mother,Child", "small@Mutect2:T", "small@Strelka2/snvs:T" and "cnv:".
func checked(files string) (objects []*StorageObject) {
	for i, word := range strings.Fields(files) {
		kind, samples, _ := strings.Cut(word, ":")
		kind, caller, _ := strings.Cut(kind, "@")
		caller, part, _ := strings.Cut(caller, "/")
		names := strings.FieldsFunc(samples, func(r rune) bool { return r == ',' })
		objects = append(objects, &StorageObject{ID: int64(i + 1), Findings: Findings{Kind: inspect.Kind(kind), Caller: caller, Samples: names, Analysed: names, Part: ingest.Part(part)}})
	}
	return objects
}

func TestFilesAreSortedIntoSamplesByName(t *testing.T) {
	give := func(file int64, sample, nameInFile string) Assignment {
		return Assignment{StorageObjectID: file, SampleName: sample, NameInFile: nameInFile}
	}
	for _, c := range []struct {
		t               Type
		files, expected string
		given           []Assignment
	}{
		{GermlineVCF, "small:A,B sv:B,Other,A", "A 1:A 2:A; B 1:B 2:B", nil},
		{GermlineVCF, "gvcf:A small:A repeat:A hotspots:", "A 2:A 1:A 3:A 4:", nil},
		{GermlineVCF, "small:A gvcf:B hotspots:", "A 1:A 3:; B 2:B 3:", nil},
		{GermlineVCF, "small:A cnv:", "A 1:A 2:", nil},
		{GermlineVCF, "small:A,B cnv:", "A 1:A; B 1:B 2:", []Assignment{give(2, "B", "")}},
		{GermlineVCF, "small:A,B cnv:", "file_without_sample_error", nil},
		{GermlineVCF, "small:A cnv:", "file_without_sample_error", []Assignment{give(2, "Z", "")}},
		{GermlineVCF, "small:A sv:Z", "file_sample_mismatch_error", nil},
		{GermlineVCF, "small:A sv:Z", "file_sample_mismatch_error", []Assignment{give(2, "A", "")}},
		{GermlineVCF, "small:A sv:Z", "A 1:A 2:Z", []Assignment{give(2, "A", "Z")}},
		{GermlineVCF, "small:A,B sv:A", "file_sample_mismatch_error", []Assignment{give(2, "B", "")}},
		{GermlineVCF, "small:A small:B,A", "same_sample_name_error", nil},
		{GermlineVCF, "small:x small:x", "A 1:x; B 2:x", []Assignment{give(1, "A", "x"), give(2, "B", "x")}},
		{GermlineVCF, "small:x small:x sv:x", "file_sample_mismatch_error", []Assignment{give(1, "A", "x"), give(2, "B", "x")}},
		{GermlineVCF, "small:A", "vcf_sample_name_error", []Assignment{give(1, " ", "A")}},
		{GermlineVCF, "sv:A", "no_small_variant_file_error", nil},
		{GermlineVCF, "small@Freebayes:A small@HaplotypeCaller:B", "vcf_mixed_callers_error", nil},
		{GermlineVCF, "small@Freebayes:A sv@Manta:A", "A 1:A 2:A", nil},
		{GermlineGVCF, "small:A,B gvcf:B gvcf:A", "A 1:A 3:A; B 1:B 2:B", nil},
		{GermlineGVCF, "gvcf:A", "A 1:A", nil},
		{GermlineGVCF, "small:A", "gvcf_missing_error", nil},
		{GermlineGVCF, "small:A,B gvcf:A", "gvcf_missing_error", nil},
		{GermlineGVCF, "small:A gvcf:Z", "gvcf_sample_mismatch_error", nil},
		{GermlineGVCF, "small:A gvcf:Z", "gvcf_sample_mismatch_error", []Assignment{give(2, "A", "Z")}},
		{GermlineGVCF, "small:A gvcf:A gvcf:A", "gvcf_same_sample_error", nil},
		{SomaticVCF, "small:TUMOR sv:TUMOR fusion:", "P1 1:TUMOR 2:TUMOR 3:", []Assignment{give(1, "P1", "TUMOR")}},
		{SomaticVCF, "small:A small:B", "somatic_one_sample_error", nil},
		{SomaticVCF, "small@/indels:T small@/snvs:T sv:T", "T 2:T 1:T 3:T", nil},
		{SomaticVCF, "small@/snvs:T small@/snvs:T", "same_sample_name_error", nil},
		{SomaticVCF, "small@/snvs:T small@/indels:T small@/indels:T", "same_sample_name_error", nil},
		{GermlineVCF, "small@/targeted:A small@/main:A gvcf:A", "A 2:A 1:A 3:A", nil},
		{GermlineVCF, "small@/main:A small@/targeted:B", "same_sample_name_error", []Assignment{give(2, "A", "B")}},
		{GermlineVCF, "small@HaplotypeCaller:A small@Mutect2:A", "vcf_mixed_callers_error", nil},
		{GermlineVCF, "small:A,B sv:x,y", "A 1:A 2:y; B 1:B 2:x", []Assignment{give(2, "A", "y"), give(2, "B", "x")}},
		{Germline, "cnv:", "no_reads_error", nil},
	} {
		samples, err := sortFiles(c.t, checked(c.files), c.given)
		var found []string
		for _, each := range samples {
			var text strings.Builder
			text.WriteString(each.name)
			for _, file := range each.files {
				fmt.Fprintf(&text, " %d:%s", file.ID, file.nameInFile)
			}
			found = append(found, text.String())
		}
		slices.Sort(found)
		assert.Equal(t, c.expected, strings.Join(found, "; ")+problem.CodeOf(err), "%s %s %v", c.t, c.files, c.given)
	}
}
