package analysis

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Outputs returns an analysis's uploaded files, its pipeline's and then its results. The annotated small variants are left out if the
// case refuses secondary findings, because the file holds their classes.
func (s *Service) Outputs(ctx context.Context, caller identity.Caller, a *Analysis, tag string) ([]Output, error) {
	annotation, err := s.Annotation(ctx, a, tag)
	if err != nil {
		return nil, err
	}
	details, err := person.CaseDetails(ctx, s.DB.Conn, caller, a.CaseID)
	if err != nil {
		return nil, err
	}
	uploaded, err := upload.SequenceFiles(ctx, s.DB.Conn, a.SequenceID)
	if err != nil {
		return nil, err
	}
	outputs := []Output{}
	add := func(o Output) {
		query := url.Values{"annotation_tag": {annotation.Tag}, "file_type": {o.FileType}, "sha256": {o.SHA256}}
		o.Address = fmt.Sprintf("%sanalyses/%s/download_analysis_file/?%s", api.Prefix, a.Hash, query.Encode())
		outputs = append(outputs, o)
	}
	for _, file := range slices.DeleteFunc(uploaded, func(file upload.File) bool { return file.Purged }) {
		add(Output{FileType: string(file.Kind), FileName: file.FileName, Uploaded: true, SHA256: file.SHA256, Size: file.Size, BlobKey: file.BlobKey})
	}
	made, err := PipelineOutputs(ctx, s.DB.Conn, a.ID)
	if err != nil {
		return nil, err
	}
	for _, fileType := range slices.Sorted(maps.Keys(made)) {
		add(made[fileType])
	}
	results, err := s.VariantFiles(ctx, a, annotation.Tag)
	for _, file := range results {
		if file.VariantType != smallVariants || details.SecondaryConsent != "refused" {
			add(Output{FileType: file.VariantType + "_parquet", FileName: a.SampleName + "." + file.VariantType + ".parquet", SHA256: file.SHA256, BlobKey: file.BlobKey})
		}
	}
	return outputs, err
}

// DownloadRequest chooses the first of an analysis's files that fits.
type DownloadRequest struct {
	Path
	Tag      string `query:"annotation_tag"`
	FileType string `query:"file_type" doc:"As custom_analysis/ lists it; vcf also names the file of small variants. The first file if it is left out"`
	SHA256   string `query:"sha256" doc:"Tells files of one type apart"`
}

func (r *DownloadRequest) fits(o Output) bool {
	return (r.FileType == "" || r.FileType == o.FileType || r.FileType == "vcf" && o.FileType == smallVariants) && (r.SHA256 == "" || r.SHA256 == o.SHA256)
}

// Download streams a file or a range of it, and records who took it.
func (s *Service) Download(ctx context.Context, caller identity.Caller, request *DownloadRequest) (*api.Stream, error) {
	a, err := s.Get(ctx, caller, request.Hash)
	if err != nil {
		return nil, err
	}
	outputs, err := s.Outputs(ctx, caller, a, request.Tag)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(outputs, request.fits)
	if i < 0 {
		return nil, problem.NotFound("file of this analysis")
	} else if outputs[i].Archived {
		return nil, ErrArchived
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "analysis", ID: a.ID, Action: "file_downloaded", CaseID: a.CaseID})
	})
	if err != nil {
		return nil, err
	}
	file, err := s.Uploads.Blobs.Open(ctx, outputs[i].BlobKey)
	if err != nil {
		return nil, err
	}
	return api.NewFile(outputs[i].FileName, outputs[i].SHA256, file), nil
}
