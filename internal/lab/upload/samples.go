package upload

import (
	"cmp"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/inspect"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Assignment gives a file to a sample. A VCF needs none, because it is matched by the names in it.
type Assignment struct {
	StorageObjectID int64  `json:"storage_object_id"`
	SampleName      string `json:"sample_name"`
	NameInFile      string `json:"name_in_file,omitempty" doc:"The sample's name in a VCF, if that is another"`
	Lane            string `json:"lane,omitempty" maxLength:"255" pattern:"^[^\\x00]*$" doc:"Any text that the two files of a pair share with no other of the sample"`
	Mate            int    `json:"mate,omitempty" minimum:"0" maximum:"2"`
}

// sample is the files of one sample. The first is the one that its analysis starts from.
type sample struct {
	name  string
	files []member
}

type member struct {
	*StorageObject
	nameInFile, lane string
	mate             int
}

func (s *sample) has(matches func(member) bool) bool { return slices.ContainsFunc(s.files, matches) }

// sorting sorts an upload's checked files into samples. Names decide, and never the order of files or columns.
type sorting struct {
	objects  []*StorageObject
	assigned map[int64][]Assignment
	samples  []*sample
}

func sortFiles(t Type, objects []*StorageObject, assignments []Assignment) ([]*sample, error) {
	s := &sorting{objects: objects, assigned: map[int64][]Assignment{}}
	for _, a := range assignments {
		if err := checkSampleName(a.SampleName); err != nil {
			return nil, err
		}
		a.SampleName = strings.TrimSpace(a.SampleName)
		s.assigned[a.StorageObjectID] = append(s.assigned[a.StorageObjectID], a)
	}
	steps := []func() error{func() error { return checkCallers(objects) }, s.addSmall, func() error { return s.addGVCFs(t) }}
	if t.FromReads() {
		steps = []func() error{s.addReads}
	}
	for _, step := range append(steps, func() error { return checkCount(t, len(s.samples)) }, s.addOthers, s.checkAssignments) {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return s.samples, nil
}

func (s *sorting) ofKind(kinds ...inspect.Kind) []*StorageObject {
	return slices.DeleteFunc(slices.Clone(s.objects), func(o *StorageObject) bool { return !slices.Contains(kinds, o.Kind) })
}

func (s *sorting) named(name string) *sample {
	if i := slices.IndexFunc(s.samples, func(found *sample) bool { return found.name == name }); i >= 0 {
		return s.samples[i]
	}
	return nil
}

// nameOf returns the name of the sample that a file calls nameInFile, and whether the request gave it.
func (s *sorting) nameOf(object *StorageObject, nameInFile string) (string, bool) {
	for _, a := range s.assigned[object.ID] {
		if a.NameInFile == nameInFile {
			return a.SampleName, true
		}
	}
	return nameInFile, false
}

// owner returns the sample that a further file calls nameInFile: by the request, or as its small variants' file does.
func (s *sorting) owner(object *StorageObject, nameInFile string) *sample {
	name, given := s.nameOf(object, nameInFile)
	alike := slices.DeleteFunc(slices.Clone(s.samples), func(found *sample) bool { return found.files[0].nameInFile != nameInFile })
	if !given && len(alike) == 1 {
		return alike[0]
	} else if !given && len(alike) > 1 {
		return nil
	}
	return s.named(name)
}

func errSameSample(name string) error {
	return problem.Invalid("same_sample_name_error", "Another file of this run has a sample named %s. "+
		"If they are different people, give each a name. If they are one, upload one file with all the calls.", name).With("sample", name)
}

func (s *sorting) addSmall() error {
	for _, object := range s.ofKind(inspect.Small) {
		for _, nameInFile := range object.Analysed {
			name, _ := s.nameOf(object, nameInFile)
			file := member{StorageObject: object, nameInFile: nameInFile}
			if owner := s.named(name); owner == nil {
				s.samples = append(s.samples, &sample{name, []member{file}})
			} else if err := owner.complete(file); err != nil {
				return err
			}
		}
	}
	return nil
}

// complete takes a second file of small variants only if the two are what one run of a caller writes for one sample.
func (s *sample) complete(second member) error {
	first := s.files[0]
	if len(s.files) > 1 || !first.Part.Completes(second.Part) || first.nameInFile != second.nameInFile {
		return errSameSample(s.name)
	}
	if a, b := first.Report.V.Command, second.Report.V.Command; a != "" && b != "" && a != b {
		return problem.Invalid("different_runs_error", "%s and %s are from different runs of Strelka2, as their ##cmdline lines show, and may be of different people.",
			first.FileName, second.FileName).With("file", first.FileName).With("other", second.FileName)
	}
	if s.files = append(s.files, second); second.Part == ingest.DRAGENMain || second.Part == ingest.StrelkaSNVs {
		slices.Reverse(s.files)
	}
	return nil
}

// CheckSmallVariants refuses, from what their headers show, files of small variants that cannot be in one upload.
func CheckSmallVariants(objects []*StorageObject, assignments []Assignment) error {
	s := &sorting{objects: objects, assigned: map[int64][]Assignment{}}
	for _, a := range assignments {
		s.assigned[a.StorageObjectID] = append(s.assigned[a.StorageObjectID], a)
	}
	return cmp.Or(checkCallers(objects), s.addSmall())
}

// addGVCFs lets a gVCF stand alone, as the source of its sample's small variants too, except beside the VCFs of a gVCF upload.
func (s *sorting) addGVCFs(t Type) error {
	mustMatch, isGVCF := t.NeedsGVCF() && len(s.samples) > 0, func(m member) bool { return m.Kind == inspect.GVCF }
	for _, object := range s.ofKind(inspect.GVCF) {
		for _, nameInFile := range object.Analysed {
			name, _ := s.nameOf(object, nameInFile)
			switch owner, file := s.owner(object, nameInFile), (member{StorageObject: object, nameInFile: nameInFile}); {
			case owner != nil && owner.has(isGVCF):
				return problem.Invalid("gvcf_same_sample_error", "Several gVCF files have the sample %s.", name).With("sample", name)
			case owner != nil && owner.files[0].nameInFile == nameInFile:
				owner.files = append(owner.files, file)
			case owner != nil || mustMatch || s.named(name) != nil:
				return problem.Invalid("gvcf_sample_mismatch_error", "The gVCF %s has the sample %s, which matches no small-variant VCF.", object.FileName, nameInFile).
					With("file", object.FileName).With("sample", nameInFile)
			default:
				s.samples = append(s.samples, &sample{name, []member{file}})
			}
		}
	}
	for _, each := range s.samples {
		if t.NeedsGVCF() && !each.has(isGVCF) {
			return problem.Invalid("gvcf_missing_error", "A gVCF upload needs a gVCF for every sample, and %s has none.", each.name).With("sample", each.name)
		}
	}
	return nil
}

func checkCallers(objects []*StorageObject) error {
	var callers []ingest.Caller
	for _, object := range objects {
		caller := ingest.Caller(object.Caller)
		if (object.Kind == inspect.Small || object.Kind == inspect.GVCF) && caller != "" && !slices.Contains(callers, caller) {
			callers = append(callers, caller)
		}
	}
	if len(callers) > 1 {
		return ingest.MixedCallers(callers)
	}
	return nil
}

func checkCount(t Type, samples int) error {
	switch {
	case samples == 0 && t.FromReads():
		return problem.Invalid("no_reads_error", "The upload has no FASTQ file.")
	case samples == 0:
		return problem.Invalid("no_small_variant_file_error", "The upload has no file of small variants, which every sample needs.")
	case samples > 1 && t.IsSomatic():
		return problem.Invalid("somatic_one_sample_error", "A somatic upload has one tumour sample, and this one has %d samples.", samples).With("count", samples)
	}
	return nil
}

// addOthers adds the files of other calls, and hotspots. A joint file may also have samples that are not uploaded.
func (s *sorting) addOthers() error {
	for _, object := range s.objects {
		if slices.Contains([]inspect.Kind{inspect.Small, inspect.GVCF, KindReads}, object.Kind) {
			continue
		}
		taken := false
		give := func(owner *sample, nameInFile string) {
			if owner != nil && !owner.has(func(m member) bool { return m.ID == object.ID }) {
				owner.files, taken = append(owner.files, member{StorageObject: object, nameInFile: nameInFile}), true
			}
		}
		names, assigned := object.Analysed, s.assigned[object.ID]
		if len(names) == 0 {
			names = object.Samples
		}
		for _, a := range assigned {
			if len(object.Samples) == 0 {
				give(s.named(a.SampleName), "")
			} else if slices.Contains(names, a.NameInFile) {
				give(s.named(a.SampleName), a.NameInFile)
			}
		}
		for _, nameInFile := range names {
			give(s.owner(object, nameInFile), nameInFile)
		}
		if len(object.Samples) == 0 && len(assigned) == 0 && (object.Kind == KindHotspots || len(s.samples) == 1) {
			for _, each := range s.samples {
				give(each, "")
			}
		}
		if !taken {
			return errUnmatched(object)
		}
	}
	return nil
}

func errUnmatched(object *StorageObject) error {
	if len(object.Samples) == 0 {
		return problem.Invalid("file_without_sample_error", "%s names no sample. Say which of the upload's samples it belongs to.", object.FileName).
			With("file", object.FileName)
	}
	names := strings.Join(object.Samples[:min(len(object.Samples), 10)], ", ")
	return problem.Invalid("file_sample_mismatch_error", "%s has the samples %s, which do not match the sample that it was sent for.", object.FileName, names).
		With("file", object.FileName).With("samples", names)
}

// checkAssignments refuses a request that gives a file to another sample than the names in it do.
func (s *sorting) checkAssignments() error {
	for _, object := range s.objects {
		for _, a := range s.assigned[object.ID] {
			if owner := s.named(a.SampleName); owner == nil || !owner.has(func(m member) bool { return m.ID == object.ID }) {
				return errUnmatched(object)
			}
		}
	}
	return nil
}
