package family

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/engine/alignment"
	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/inspect"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/engine/segregation"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Worker joins samples. It writes no row until its last statement, so it can be killed and run again at any point.
type Worker struct {
	river.WorkerDefaults[jobs.Join]
	*Service
	TempDir string
}

// Timeout implements river.Worker. Genomes that have only their alignments are read nearly whole.
func (*Worker) Timeout(*river.Job[jobs.Join]) time.Duration { return 6 * time.Hour }

var errJoin = problem.New(http.StatusInternalServerError, "multisample_failed_error", "The samples could not be joined. The server's log has the cause.")

// Work implements river.Worker.
func (w *Worker) Work(ctx context.Context, job *river.Job[jobs.Join]) error {
	found, err := w.read(ctx, job.Args.SiteID, `m.id = ? AND m.status = ?`, job.Args.MultisampleID, Joining)
	if err != nil || len(found) == 0 {
		return err
	}
	m := &found[0]
	return jobs.Attempt(ctx, job.JobRow, w.Logger, errJoin, func() error { return w.join(ctx, job.Args.SiteID, m) }, func(ctx context.Context, reason *problem.Problem) error {
		return w.DB.Exec(ctx, `UPDATE multisamples SET status = ?, failure = ? WHERE id = ? AND status = ?`, Failed, database.AsJSON(reason), m.ID, Joining)
	})
}

// opener gathers what a join reads, and what must be freed after it.
type opener struct {
	*Service
	segregation.Join
	// files has the place among Files of each uploaded one, because a joint-called file is read once for all.
	files map[int64]int
	frees []func()
	// sequences is the first member's.
	sequences string
}

func (w *Worker) join(ctx context.Context, siteID int64, m *Multisample) error {
	o := &opener{Service: w.Service, Join: segregation.Join{Pedigree: pedigreeOf(m.Members), TempDir: w.TempDir}, files: map[int64]int{}}
	defer func() {
		for _, free := range o.frees {
			free()
		}
	}()
	for _, member := range m.Members {
		a, err := w.Analyses.Get(ctx, identity.System(siteID), member.Hash)
		if err == nil {
			err = o.add(ctx, a)
		}
		if err != nil {
			return err
		}
	}
	var findings *segregation.Findings
	key := fmt.Sprintf("variants/%d/multisample/%d.parquet", siteID, m.ID)
	sum, err := w.Blobs.Put(ctx, key, func(out io.Writer) (err error) {
		findings, err = o.Write(ctx, out)
		return err
	})
	if err != nil {
		return err
	}
	kept, err := w.DB.Change(ctx, `UPDATE multisamples SET status = ?, findings = ?, blob_key = ?, sha256 = ? WHERE id = ? AND deleted_at IS NULL`,
		Completed, database.AsJSON(findings), key, sum, m.ID)
	if err == nil && !kept {
		return w.Blobs.Delete(ctx, key)
	}
	return err
}

func (o *opener) add(ctx context.Context, a *analysis.Analysis) error {
	release, err := o.Analyses.Release(ctx, a, "")
	if err != nil {
		return err
	}
	if len(o.Samples) == 0 {
		o.Reference, o.sequences = annotate.Against(o.Analyses.Sites.Catalog, release), sequencesOf(release)
	}
	o.MixedSequences = o.MixedSequences || sequencesOf(release) != o.sequences
	stored, err := o.Analyses.VariantFiles(ctx, a, "")
	if err != nil {
		return err
	}
	sample := segregation.Sample{Tumour: a.Type().IsSomatic()}
	for _, file := range stored {
		if file.VariantType != "small" && file.VariantType != "coverage" {
			continue
		}
		path, free, err := o.Blobs.LocalPath(ctx, file.BlobKey)
		if err != nil {
			return err
		}
		if o.frees = append(o.frees, free); file.VariantType == "coverage" {
			sample.Coverage = path
		} else if sample.Variants, err = o.Review.Variants.Table(path, nil); err != nil {
			return err
		}
	}
	if sample.Variants == nil {
		return analysis.ErrNotDone
	}
	if a.Type().FromReads() {
		sample.Coverage = "" // depth alone does not show that a base is the reference
		if sample.Reads, err = o.alignments(ctx, a); err != nil {
			return err
		}
		o.frees = append(o.frees, sample.Reads.Close)
	}
	o.Samples = append(o.Samples, sample)
	return o.addCallFiles(ctx, a)
}

// sequencesOf is equal for releases that have the same sequence.
func sequencesOf(release *reference.Release) (sums string) {
	for _, source := range release.Manifest.Sources[release.Assembly] {
		if source.Kind == reference.KindSequence {
			sums += source.SHA256
		}
	}
	return sums
}

func (o *opener) addCallFiles(ctx context.Context, a *analysis.Analysis) error {
	uploaded, err := upload.SequenceFiles(ctx, o.DB.Conn, a.SequenceID)
	for _, file := range uploaded {
		if file.Kind != inspect.Small {
			continue
		}
		if _, listed := o.files[file.StorageObjectID]; !listed {
			o.files[file.StorageObjectID] = len(o.Files)
			o.Files = append(o.Files, segregation.CallFile{Open: func() (io.ReadCloser, error) { return o.Blobs.Open(ctx, file.BlobKey) }})
		}
		calls := &o.Files[o.files[file.StorageObjectID]]
		calls.Names, calls.Members = append(calls.Names, file.NameInFile), append(calls.Members, len(o.Samples)-1)
	}
	return err
}

func (s *Service) alignments(ctx context.Context, a *analysis.Analysis) (*alignment.File, error) {
	outputs, err := analysis.PipelineOutputs(ctx, s.DB.Conn, a.ID)
	if err != nil {
		return nil, err
	}
	bam, bai := outputs[analysis.OutputBAM], outputs[analysis.OutputBAI]
	if bam.BlobKey == "" || bai.BlobKey == "" || bam.Archived {
		return nil, analysis.ErrArchived
	}
	return alignment.OpenStored(ctx, s.Blobs, bam.BlobKey, bai.BlobKey)
}
