// Package bucket imports an upload's files from one of a site's buckets. The operator names the buckets, and a user
// gives only a path in one.
package bucket

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/settings"
)

// Source is a bucket from which one site can import.
type Source struct {
	blob.Bucket
	// Site is the site's slug, and Label the name that its users see, if that is not the bucket's own.
	Site  string `json:"site"`
	Label string `json:"name"`
	// Prefix keeps the site to one folder of the bucket.
	Prefix string `json:"prefix"`
}

func (s Source) label() string { return cmp.Or(s.Label, s.Name) }

// ReadSources reads a JSON list of sources.
func ReadSources(path string) (sources []Source, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&sources); err != nil {
		return nil, fmt.Errorf("%s is not a JSON list of buckets, each with site, endpoint, bucket, access_key and secret_key: %w", path, err)
	}
	for i, source := range sources {
		_, err := source.Client()
		if source.Site == "" || slices.ContainsFunc(sources[:i], func(s Source) bool { return s.Site == source.Site && s.label() == source.label() }) {
			err = errors.New("it needs a site, and a name that the site has once")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: bucket %d: %w", path, i+1, err)
		}
	}
	return sources, nil
}

// Service starts imports.
type Service struct {
	DB       *database.DB
	Jobs     *jobs.Queue
	Uploads  *upload.Service
	Analyses *analysis.Service
	Sources  []Source
}

func (s *Service) sourcesOf(ctx context.Context, siteID int64) ([]Source, error) {
	own, err := site.Get(ctx, s.DB.Conn, siteID)
	var closed map[string]bool
	err = cmp.Or(err, settings.Load(ctx, s.DB.Conn, closures(siteID), &closed))
	return slices.DeleteFunc(slices.Clone(s.Sources), func(source Source) bool { return source.Site != own.Slug || closed[source.label()] }), err
}

func (s *Service) source(ctx context.Context, siteID int64, name string) (Source, error) {
	sources, err := s.sourcesOf(ctx, siteID)
	if i := slices.IndexFunc(sources, func(source Source) bool { return source.label() == name }); i >= 0 {
		return sources[i], err
	}
	return Source{}, cmp.Or[error](err, problem.Invalid("bucket_name_error", "The site has no bucket with this name."))
}

// Request names the files of an import.
type Request struct {
	BucketName string          `json:"bucket_name"`
	BasePath   string          `json:"base_path" maxLength:"900" doc:"The folder that holds first, second and hotspot, or a folder with those for each sample"`
	Cases      []analysis.Case `json:"cases,omitempty" maxItems:"10000"`
}

// plan is what an import's job has to do.
type plan struct {
	Bucket string          `json:"bucket"`
	Files  []file          `json:"files"`
	Cases  []analysis.Case `json:"cases"`
}

const coolDown = 3 * time.Minute

// Start judges a path's layout, and queues its import. Asking again does nothing, unless the import has failed.
func (s *Service) Start(ctx context.Context, caller identity.Caller, uploadID int64, request Request) error {
	target, err := upload.Get(ctx, s.DB.Conn, caller, uploadID)
	if err != nil || (target.ImportState != "" && target.ImportState != upload.ImportFailed) {
		return err
	}
	source, err := s.source(ctx, caller.SiteID, request.BucketName)
	if err != nil {
		return err
	}
	if _, err := site.Admit(ctx, s.DB.Conn, caller.SiteID, target.ProviderSlug, target.AnalysisType.IsSomatic()); err != nil {
		return err
	}
	files, err := list(ctx, source, request.BasePath)
	for i := 0; i < len(files) && err == nil; i++ {
		_, err = s.Uploads.Admit(ctx, target, files[i].announce(uploadID))
		if reason, refused := errors.AsType[*problem.Problem](err); refused {
			err = reason.With("file", files[i].Name)
		}
	}
	if err != nil {
		return err
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		added, err := tx.Change(ctx, `INSERT INTO bucket_imports (upload_id, user_id, plan) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`,
			uploadID, caller.UserID, database.AsJSON(plan{request.BucketName, files, request.Cases}))
		if err != nil || !added {
			return err
		}
		if err := takeTurn(ctx, tx, caller.SiteID); err != nil {
			return err
		}
		return errors.Join(
			upload.SetImport(ctx, tx.Conn, uploadID, upload.ImportQueued, nil),
			audit.Record(ctx, tx, caller, audit.Event{Kind: "upload", ID: uploadID, Action: "import_started"}),
			s.Jobs.Add(ctx, tx, jobs.Import{UploadID: uploadID}),
		)
	})
}

func takeTurn(ctx context.Context, tx *database.Tx, siteID int64) error {
	now := database.Now()
	taken, err := tx.Change(ctx, `UPDATE sites SET last_bucket_import = ? WHERE id = ? AND last_bucket_import <= ?`, now, siteID, database.Time{Time: now.Add(-coolDown)})
	if err != nil || taken {
		return err
	}
	var last database.Time
	if err := tx.Get(ctx, &last, `SELECT last_bucket_import FROM sites WHERE id = ?`, siteID); err != nil {
		return err
	}
	seconds := int(last.Add(coolDown).Sub(now.Time).Seconds()) + 1
	return problem.New(http.StatusTooManyRequests, "cloud_upload_too_soon_error",
		"A site can start one cloud upload every 3 minutes. Try again in %d seconds.", seconds).With("seconds", seconds)
}

// Choice is a bucket as its site's users see it.
type Choice struct {
	Name string `json:"name"`
}

type importInput struct {
	ID   int64 `path:"id"`
	Body Request
}

// Routes adds the routes of imports.
func (s *Service) Routes(a *api.API) {
	s.administrationRoutes(a)
	api.Handle(a, api.Route{ID: "listBuckets", Pattern: "GET bucket/", Needs: identity.Upload, Summary: "The buckets from which the site can import"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]Choice], error) {
			sources, err := s.sourcesOf(ctx, caller.SiteID)
			choices := make([]Choice, len(sources))
			for i, source := range sources {
				choices[i] = Choice{source.label()}
			}
			return api.Reply(choices, err)
		})
	api.Handle(a, api.Route{ID: "importFromBucket", Pattern: "POST upload/{id}/bucket_import/", Needs: identity.Upload, Status: http.StatusAccepted, Summary: "Fetch an upload's files from a bucket, and start their analyses"},
		func(ctx context.Context, caller identity.Caller, in *importInput) (*api.Body[upload.Progress], error) {
			if err := s.Start(ctx, caller, in.ID, in.Body); err != nil {
				return nil, err
			}
			return api.Reply(s.Uploads.Progress(ctx, caller, in.ID))
		})
}
