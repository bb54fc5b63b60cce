// Package viewer serves what a genome viewer shows of an analysis: its alignments, and its release's sequence and genes.
package viewer

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Service serves viewers.
type Service struct {
	DB       *database.DB
	Blobs    blob.Store
	Analyses *analysis.Service
}

// mostSamples is how many one view can show.
const mostSamples = 10

// Request names the analyses of one view.
type Request struct {
	Analyses string `query:"analysis_id" required:"true" maxLength:"2000" pattern:"^[\\w,-]+$" doc:"Ids or hashes, joined by commas; at most 10"`
	Type     string `query:"type" doc:"Ignored: every table of an analysis has the same reads"`
}

// Track is one sample of a view.
type Track struct {
	Hash       string              `json:"hash"`
	Name       string              `json:"name"`
	Alignments analysis.Alignments `json:"alignments" enum:"none,available,archived"`
	URL        string              `json:"url,omitempty" doc:"Of the BAM file, if it is available. It answers range requests"`
	IndexURL   string              `json:"index_url,omitempty"`
}

// Files is where a viewer in the panel finds its data. The reference is that of the first analysis's release.
type Files struct {
	Genome           string  `json:"genome_version" enum:"hg19,hg38"`
	SequenceURL      string  `json:"sequence_url"`
	SequenceIndexURL string  `json:"sequence_index_url"`
	Tracks           []Track `json:"tracks"`
}

// open returns a view's analyses in the order in which they are named, and records who looks at their reads.
func (s *Service) open(ctx context.Context, caller identity.Caller, request *Request) (analyses []analysis.Analysis, err error) {
	names := strings.Split(request.Analyses, ",")
	if len(names) > mostSamples {
		return nil, problem.Invalid("igv_sample_limit_error", "The viewer shows at most %d samples.", mostSamples).With("limit", mostSamples)
	}
	seen := map[int64]bool{}
	for _, name := range names {
		found, err := s.Analyses.ByIdentifiers(ctx, caller, []string{name})
		switch {
		case err != nil:
			return nil, err
		case len(found) == 0:
			return nil, problem.NotFound("analysis")
		case len(analyses) > 0 && found[0].Assembly != analyses[0].Assembly:
			return nil, problem.Invalid("igv_assembly_error", "The samples of one view must be of one assembly.")
		case !seen[found[0].ID]:
			seen[found[0].ID], analyses = true, append(analyses, found[0])
		}
	}
	if err := s.checkFiles(ctx, analyses); err != nil {
		return nil, err
	}
	return analyses, s.DB.InTx(ctx, func(tx *database.Tx) error {
		for _, a := range analyses {
			if a.Alignments != analysis.AlignmentsAvailable {
				continue
			}
			if err := audit.Record(ctx, tx, caller, audit.Event{Kind: "analysis", ID: a.ID, Action: "alignments_viewed", CaseID: a.CaseID}); err != nil {
				return err
			}
		}
		return nil
	})
}

// checkFiles finds lost alignments before a viewer does, which would show only a status.
func (s *Service) checkFiles(ctx context.Context, analyses []analysis.Analysis) error {
	for _, a := range analyses {
		if a.Alignments != analysis.AlignmentsAvailable {
			continue
		}
		bam, err := s.output(ctx, a.ID, analysis.OutputBAM)
		if err != nil {
			return err
		}
		file, err := s.Blobs.Open(ctx, bam.BlobKey)
		if errors.Is(err, fs.ErrNotExist) {
			return errNoFile
		} else if err != nil {
			return err
		}
		_ = file.Close()
	}
	return nil
}

// Files describes a view.
func (s *Service) Files(ctx context.Context, caller identity.Caller, request *Request) (*Files, error) {
	analyses, err := s.open(ctx, caller, request)
	if err != nil {
		return nil, err
	}
	below := func(a *analysis.Analysis, route string) string {
		return api.Prefix + "analyses/" + a.Hash + "/" + route + "/"
	}
	first := &analyses[0]
	files := &Files{Genome: first.GenomeVersion, SequenceURL: below(first, "igv_sequence"), SequenceIndexURL: below(first, "igv_sequence_index")}
	for _, a := range analyses {
		track := Track{Hash: a.Hash, Name: a.SampleName, Alignments: a.Alignments}
		if a.Alignments == analysis.AlignmentsAvailable {
			track.URL, track.IndexURL = below(&a, "bam"), below(&a, "bai")
		}
		files.Tracks = append(files.Tracks, track)
	}
	return files, nil
}

// output returns an analysis's BAM file or its index, if they are in use.
func (s *Service) output(ctx context.Context, analysisID int64, fileType string) (analysis.Output, error) {
	outputs, err := analysis.PipelineOutputs(ctx, s.DB.Conn, analysisID)
	file, found := outputs[fileType]
	switch {
	case err != nil:
		return file, err
	case !found:
		return file, analysis.ErrNoAlignments
	case file.Archived:
		return file, analysis.ErrArchived
	}
	return file, nil
}
