package report

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/exchange"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

func (s *Service) read(ctx context.Context, key string) ([]byte, error) {
	file, err := s.Blobs.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(file)
}

// frozenPDF checks that a PDF's bytes are those that were frozen.
func (s *Service) frozenPDF(ctx context.Context, v *Version) ([]byte, error) {
	file, err := s.read(ctx, *v.PDFKey)
	if sum := sha256.Sum256(file); err == nil && hex.EncodeToString(sum[:]) != *v.SHA256 {
		return nil, fmt.Errorf("the stored PDF %s is not the one that was frozen", *v.PDFKey)
	}
	return file, err
}

// hand gives a file of a version to the caller, and records that.
func (s *Service) hand(ctx context.Context, caller identity.Caller, v *Version, data *Data, action, ending, mediaType string, file []byte) (*api.Download, error) {
	name := fmt.Sprintf("%s-report-v%d%s", data.Analysis.CaseLabel, v.Number, ending)
	return api.NewDownload(name, mediaType, file), s.DB.InTx(ctx, func(tx *database.Tx) error { return v.record(ctx, tx, caller, action) })
}

// Export returns a frozen version as pdf, json or fhir. Each gives the same bytes every time.
func (s *Service) Export(ctx context.Context, caller identity.Caller, v *Version, format string) (*api.Download, error) {
	if !v.Frozen {
		return nil, errNotFrozen
	}
	data, err := s.frozenData(ctx, v.ID)
	if err != nil {
		return nil, err
	}
	file, err := s.frozenPDF(ctx, v)
	if err != nil {
		return nil, err
	}
	switch format {
	case "json":
		if file, err = s.record(ctx, v); err != nil {
			return nil, err
		}
		return s.hand(ctx, caller, v, data, "exported", ".json", "application/json", file)
	case "fhir":
		if file, err = exchange.Bundle(data, exchange.Issue{Number: v.Number, At: v.FrozenAt.Time, SignedBy: v.SignedBy, PDF: file}); err != nil {
			return nil, err
		}
		return s.hand(ctx, caller, v, data, "exported", ".fhir.json", "application/fhir+json", file)
	}
	return s.hand(ctx, caller, v, data, "downloaded", ".pdf", "application/pdf", file)
}

// record returns a frozen version's stored data, with what was settled when it was frozen.
func (s *Service) record(ctx context.Context, v *Version) ([]byte, error) {
	var stored string
	if err := s.DB.Get(ctx, &stored, `SELECT data FROM report_versions WHERE id = ?`, v.ID); err != nil {
		return nil, err
	}
	return json.MarshalIndent(map[string]any{
		"number": v.Number, "frozen_by": v.FrozenBy, "frozen_timestamp": v.FrozenAt, "signed_by": v.SignedBy, "signed_timestamp": v.SignedAt,
		"sha256": v.SHA256, "data": json.RawMessage(stored),
	}, "", "  ")
}

// draftPDF returns a draft as it stands, marked on every page. It freezes nothing.
func (s *Service) draftPDF(ctx context.Context, caller identity.Caller, v *Version) (*api.Download, error) {
	data, err := s.Data(ctx, caller, v)
	if err != nil {
		return nil, err
	}
	issue, err := s.issue(ctx, caller, v, time.Now(), true)
	if err != nil {
		return nil, err
	}
	_, file, err := s.render(ctx, data, issue)
	if err != nil {
		return nil, err
	}
	return s.hand(ctx, caller, v, data, "draft_downloaded", "-DRAFT.pdf", "application/pdf", file)
}

// awaitsSignature reports whether the site's rule keeps a version from being frozen.
func (s *Service) awaitsSignature(ctx context.Context, v *Version) (bool, error) {
	chosen, err := s.Settings(ctx, v.SiteID)
	return chosen.SignOff && !v.Frozen && v.Status != StatusSigned, err
}

// Download returns a frozen version's PDF. A draft's is given if it is asked for as such, or awaits its signature.
func (s *Service) Download(ctx context.Context, caller identity.Caller, v *Version, asDraft bool) (*api.Download, error) {
	if awaits, err := s.awaitsSignature(ctx, v); err != nil {
		return nil, err
	} else if awaits || asDraft && !v.Frozen {
		return s.draftPDF(ctx, caller, v)
	}
	return s.Export(ctx, caller, v, "pdf")
}

// FreezeAndDownload saves any last edits, freezes the version unless it awaits its signature, and returns its PDF.
func (s *Service) FreezeAndDownload(ctx context.Context, caller identity.Caller, v *Version, seen string, unsaved *api.Patch[content.Edits]) (*api.Download, error) {
	if unsaved != nil {
		data, err := s.Data(ctx, caller, v)
		if err == nil && seen != "" && seen != data.ContentHash {
			err = errChanged
		}
		edits, patchErr := unsaved.Over(v.Edits)
		if err = cmp.Or(err, patchErr); err == nil {
			v, err = s.Update(ctx, caller, v, Changes{Request: Request{Edits: &edits}})
		}
		if seen = ""; err != nil {
			return nil, err
		}
	}
	awaits, err := s.awaitsSignature(ctx, v)
	if err == nil && !awaits {
		v, err = s.Freeze(ctx, caller, v, seen)
	}
	if err != nil {
		return nil, err
	}
	return s.Download(ctx, caller, v, false)
}
