// Package picture keeps the logos and pedigrees of reports.
package picture

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"

	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Service stores and serves pictures.
type Service struct {
	DB    *database.DB
	Blobs blob.Store
}

// Add checks and stores a PNG or a JPEG.
func (s *Service) Add(ctx context.Context, caller identity.Caller, file []byte) (*content.Image, error) {
	prepared, format, size, err := prepare(file)
	if err != nil {
		return nil, err
	}
	image := &content.Image{FilePath: fmt.Sprintf("report_images/%d/%s.%s", caller.SiteID, database.NewHash(), format), Width: size.X, Height: size.Y}
	if _, err := s.Blobs.Put(ctx, image.FilePath, func(out io.Writer) error { _, err := out.Write(prepared); return err }); err != nil {
		return nil, err
	}
	return image, s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := tx.Exec(ctx, `INSERT INTO report_images (file_path, site_id, width, height, created_at) VALUES (?, ?, ?, ?, ?)`,
			image.FilePath, caller.SiteID, image.Width, image.Height, database.Now()); err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "report_image", Action: "created"})
	})
}

// Get describes one of the caller's pictures. It returns nil for an empty path.
func (s *Service) Get(ctx context.Context, caller identity.Caller, filePath string) (*content.Image, error) {
	if filePath == "" {
		return nil, nil
	}
	image := &content.Image{}
	return image, s.DB.Find(ctx, "image", image, `SELECT file_path, width, height FROM report_images WHERE file_path = ? AND site_id IN (?)`, filePath,
		append(caller.Sites(), caller.ParentID)) // a parent's users add pictures to a sub-site's drafts, and a path cannot be guessed
}

// Read returns the bytes of a picture that Get has described.
func (s *Service) Read(ctx context.Context, filePath string) ([]byte, error) {
	file, err := s.Blobs.Open(ctx, filePath)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(file)
}

type newImage struct {
	Content []byte `json:"content" doc:"A PNG or a JPEG of at most 20 MiB and 50 megapixels"`
}

type imageQuery struct {
	FilePath string `query:"file_path" required:"true" minLength:"1" maxLength:"100" pattern:"^[\\w./]*$"`
}

// ImageLink is a picture and the address of its bytes.
type ImageLink struct {
	content.Image
	URL string `json:"url"`
}

func link(image *content.Image, err error) (*api.Body[ImageLink], error) {
	if err != nil {
		return nil, err
	}
	return api.Reply(ImageLink{*image, api.Prefix + "report_images/content/?file_path=" + url.QueryEscape(image.FilePath)}, nil)
}

// Routes adds the routes of pictures.
func (s *Service) Routes(a *api.API) {
	api.Handle(a, api.Route{ID: "addReportImage", Pattern: "POST report_images/", Needs: identity.Edit, Status: http.StatusCreated, MaxBody: 2 * MaxBytes, Summary: "Store a logo or a pedigree"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[newImage]) (*api.Body[ImageLink], error) {
			return link(s.Add(ctx, caller, in.Body.Content))
		})
	api.Handle(a, api.Route{ID: "getReportImage", Pattern: "GET report_images/", Needs: identity.Read, Summary: "An image's size and address"},
		func(ctx context.Context, caller identity.Caller, in *imageQuery) (*api.Body[ImageLink], error) {
			return link(s.Get(ctx, caller, in.FilePath))
		})
	api.Handle(a, api.Route{ID: "downloadReportImage", Pattern: "GET report_images/content/", Needs: identity.Read, Gives: "image/*", Summary: "An image"},
		func(ctx context.Context, caller identity.Caller, in *imageQuery) (*api.Download, error) {
			if _, err := s.Get(ctx, caller, in.FilePath); err != nil {
				return nil, err
			}
			file, err := s.Read(ctx, in.FilePath)
			return api.NewDownload(path.Base(in.FilePath), http.DetectContentType(file), file), err
		})
}
