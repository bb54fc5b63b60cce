// Package upload takes in a run's files. An upload holds storage objects, each a file that arrives in parts. Checking
// a whole file gives a sequence for each of its samples, and only a sequence can become an analysis.
package upload

import (
	"context"
	"regexp"
	"strings"

	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Service takes uploads.
type Service struct {
	DB    *database.DB
	Blobs blob.Store
	Sites *site.Service
	// RunExists reports whether a site has a run with a name.
	RunExists func(ctx context.Context, siteID int64, name string) (bool, error)
}

// Upload is the files of one run on their way in.
type Upload struct {
	ID           int64           `json:"id"`
	RunName      string          `json:"run_name" db:"run_name"`
	AnalysisType string          `json:"analysis_type" db:"analysis_type"`
	Assembly     genome.Assembly `json:"assembly"`
}

// Request starts an upload.
type Request struct {
	RunName       string `json:"run_name" doc:"8 to 100 basic Latin letters, digits, hyphens, underscores or spaces"`
	AnalysisType  string `json:"analysis_type" enum:"germline_vcf"`
	GenomeVersion string `json:"genome_version" enum:"hg19,hg38,GRCh37,GRCh38"`
}

// ErrRunExists refuses a run name that the site has used.
var ErrRunExists = problem.Invalid("run_exists_error", "Run name has already been used")

var validRunName = regexp.MustCompile(`^[A-Za-z0-9_ -]{8,100}$`)

// Start begins an upload. It refuses what can be told to fail before any file is sent.
func (s *Service) Start(ctx context.Context, caller identity.Caller, request Request) (upload Upload, err error) {
	upload = Upload{RunName: strings.TrimSpace(request.RunName), AnalysisType: request.AnalysisType}
	if upload.Assembly, err = genome.ParseAssembly(request.GenomeVersion); err != nil {
		return upload, err
	}
	if !validRunName.MatchString(upload.RunName) {
		return upload, problem.Invalid("invalid_run_name_error",
			"A run name is 8 to 100 basic Latin letters, digits, hyphens, underscores or spaces.")
	}
	if exists, err := s.RunExists(ctx, caller.SiteID, upload.RunName); err != nil {
		return upload, err
	} else if exists {
		return upload, ErrRunExists
	}
	if _, noReal := s.Sites.Release(ctx, caller.SiteID, upload.Assembly, false); noReal != nil {
		if _, noSynthetic := s.Sites.Release(ctx, caller.SiteID, upload.Assembly, true); noSynthetic != nil {
			return upload, noReal
		}
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		upload.ID, err = tx.Insert(ctx, `
			INSERT INTO uploads (site_id, created_by, run_name, analysis_type, assembly, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
			caller.SiteID, caller.UserID, upload.RunName, upload.AnalysisType, upload.Assembly, database.Now())
		if err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "upload", ID: upload.ID, Action: "created"})
	})
	return upload, err
}

// Get returns an upload.
func Get(ctx context.Context, conn database.Conn, caller identity.Caller, id int64) (upload Upload, err error) {
	err = conn.Find(ctx, "upload", &upload,
		`SELECT id, run_name, analysis_type, assembly FROM uploads WHERE id = ? AND site_id IN (?)`, id, caller.Sites())
	return upload, err
}
