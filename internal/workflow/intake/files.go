package intake

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/variantry/variantry/internal/engine/coverage"
	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/inspect"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/quality"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/problem"
)

// sample reads the files of one analysis, and gathers what they give.
type sample struct {
	*Worker
	analysis  *analysis.Analysis
	reference ingest.Reference
	files     []upload.File
	calls     *ingest.Calls
	measuring *quality.Measuring
	result    analysis.Result
}

func (s *sample) key(variantType string) string {
	return fmt.Sprintf("variants/%d/%s/%s.%s.parquet", s.analysis.SiteID, s.analysis.Hash, s.result.Tag, variantType)
}

// open names the file in a refusal.
func (s *sample) open(ctx context.Context, file upload.File, read func(io.Reader) error) error {
	content, err := s.Blobs.Open(ctx, file.BlobKey)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	err = read(content)
	if refusal, refused := errors.AsType[*problem.Problem](err); refused {
		return refusal.With("file", file.FileName)
	}
	return err
}

func (s *sample) readCalls(ctx context.Context) error {
	files := upload.CallFiles(s.files)
	for _, file := range files {
		err := s.open(ctx, file, func(content io.Reader) error {
			vcf, err := ingest.Open(ctx, content)
			if err != nil {
				return err
			}
			return s.calls.Add(vcf, s.reference, file.NameInFile)
		})
		if err != nil {
			return err
		}
	}
	if warning := files[0].Part.Alone(); warning != nil && len(files) == 1 {
		s.calls.Warn(warning)
	}
	return nil
}

// account takes the final summaries of the small variants, which are counted only as they are annotated.
func (s *sample) account() {
	if s.result.Summary = s.calls.Summary; s.analysis.Type().FromReads() {
		s.result.Summary.Warnings = ofReads(s.result.Summary.Warnings)
	}
	for i, file := range upload.CallFiles(s.files) {
		ofFile := s.result.FileSummaries[file.StorageObjectID]
		ofFile.Summary = s.calls.Files[i]
		s.result.FileSummaries[file.StorageObjectID] = ofFile
	}
}

// storeOthers stores a gVCF's coverage, and the variants that are not small in one file for each form.
func (s *sample) storeOthers(ctx context.Context, earlier []analysis.VariantFile) error {
	orphans, err := s.orphans(ctx, earlier)
	if err != nil {
		return err
	}
	byForm := map[events.Form][]upload.File{}
	for form := range orphans {
		byForm[form] = nil
	}
	for _, file := range s.files {
		switch file.Kind {
		case inspect.GVCF:
			err = s.put(ctx, "coverage", func(out io.Writer) error { return s.storeCoverage(ctx, out, file) })
		case inspect.Structural, inspect.CopyNumber, inspect.Repeat, inspect.Fusion:
			err = s.openEvents(ctx, file, func(opened *events.File) error {
				byForm[opened.Form] = append(byForm[opened.Form], file)
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	for _, form := range slices.Sorted(maps.Keys(byForm)) {
		if err := s.put(ctx, string(form), func(out io.Writer) error {
			return s.storeEvents(ctx, events.NewWriter(out, form), byForm[form], orphans[form])
		}); err != nil {
			return err
		}
	}
	return nil
}

// orphans returns the events of an earlier annotation whose upload is gone: a table of several samples goes when one of them is erased.
func (s *sample) orphans(ctx context.Context, earlier []analysis.VariantFile) (map[events.Form][]events.Stored, error) {
	found := map[events.Form][]events.Stored{}
	for _, file := range earlier {
		form := events.Form(file.VariantType)
		if form != events.CopyNumber && form != events.Fusion {
			continue
		}
		path, free, err := s.Blobs.LocalPath(ctx, file.BlobKey)
		if err != nil {
			return nil, err
		}
		stored, err := events.ReadTabled(path, form)
		if free(); err != nil {
			return nil, err
		}
		found[form] = slices.DeleteFunc(stored, func(e events.Stored) bool {
			return slices.ContainsFunc(s.files, func(f upload.File) bool { return f.StorageObjectID == e.Origin().File })
		})
	}
	return found, nil
}

func (s *sample) put(ctx context.Context, variantType string, write func(io.Writer) error) (err error) {
	stored := analysis.VariantFile{VariantType: variantType, BlobKey: s.key(variantType)}
	stored.SHA256, err = s.Blobs.Put(ctx, stored.BlobKey, write)
	s.result.Others = append(s.result.Others, stored)
	return err
}

func (s *sample) storeCoverage(ctx context.Context, out io.Writer, file upload.File) error {
	return s.open(ctx, file, func(content io.Reader) error {
		vcf, err := ingest.Open(ctx, content)
		if err != nil {
			return err
		}
		var read ingest.Summary
		parameters, beside := s.analysis.Parameters, s.calls
		if file.StorageObjectID == s.files[0].StorageObjectID { // it gave the calls itself
			beside = nil
		}
		counts, err := coverage.Write(out, []int{1, 5, parameters.GeneCoverageDepth0, parameters.GeneCoverageDepth1}, func(visit func(ingest.Block) error) (err error) {
			read, err = vcf.Blocks(beside, s.reference, file.NameInFile, func(b ingest.Block) error {
				s.measuring.AddBlock(b)
				return visit(b)
			})
			return err
		})
		s.result.FileSummaries[file.StorageObjectID] = analysis.FileSummary{Summary: read, Coverage: &counts}
		return err
	})
}

func (s *sample) openEvents(ctx context.Context, file upload.File, read func(*events.File) error) error {
	return s.open(ctx, file, func(content io.Reader) error {
		opened, err := events.Open(ctx, content, true)
		if err != nil {
			return err
		} else if opened == nil {
			return fmt.Errorf("file %d was checked as %s, and is no longer read so", file.StorageObjectID, file.Kind)
		}
		return read(opened)
	})
}

func (s *sample) storeEvents(ctx context.Context, writer events.Writer, files []upload.File, orphans []events.Stored) error {
	for _, file := range files {
		err := s.openEvents(ctx, file, func(opened *events.File) error {
			summary, err := opened.Each(s.reference.Assembly, file.NameInFile, writer.From(event.Source{Caller: opened.Caller, File: file.StorageObjectID}))
			s.result.FileSummaries[file.StorageObjectID] = analysis.FileSummary{Summary: summary}
			return err
		})
		if err != nil {
			return err
		}
	}
	for _, e := range orphans {
		if err := writer.From(e.Origin())(e); err != nil {
			return err
		}
	}
	return writer.Close()
}

// ofReads rewords the warning of an empty file, which is our own and cannot have been cut short.
func ofReads(warnings []problem.Problem) []problem.Problem {
	warnings = slices.Clone(warnings)
	for i, warning := range warnings {
		if warning.Code == "no_records" {
			warnings[i] = *problem.Invalid("nothing_called", "No small variant was called from the reads. See under Quality and Coverage whether there were enough.")
		}
	}
	return warnings
}
