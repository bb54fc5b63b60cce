package review

import (
	"bytes"
	"context"
	"strings"

	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/review/history"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// storedHistory returns the verdicts and labels that meet a condition, each variant's from the oldest, and their keys in
// the order in which they were first judged.
func storedHistory(ctx context.Context, conn database.Conn, condition string, args ...any) (map[historyKey][]history.Entry, []historyKey, error) {
	entries, keys := map[historyKey][]history.Entry{}, []historyKey{}
	const selectLabels = `
		SELECT j.label AS pathogenicity, j.rationale, j.variant_hash, j.transcript_id, j.context, j.variant_name, v.variant_key,` + selectProvenance + `
		FROM variant_labels j JOIN variants v ON v.hash = j.variant_hash` + joinProvenance
	for _, query := range []string{selectVerdicts, selectLabels} {
		var rows []verdictRow
		if err := conn.Select(ctx, &rows, query+` WHERE `+condition+` ORDER BY j.id`, args...); err != nil {
			return nil, nil, err
		}
		for _, row := range rows {
			key := historyKey{row.VariantHash, row.Context, query == selectLabels}
			if entries[key] == nil {
				keys = append(keys, key)
			}
			entries[key] = append(entries[key], row.entry())
		}
	}
	return entries, keys, nil
}

func (r *verdictRow) entry() history.Entry {
	key := r.Key.V
	contig, _ := genome.ParseContig(key.Chrom)
	gene, hgvsc, _ := strings.Cut(r.Name, " ")
	return history.Entry{
		Value: r.Pathogenicity, Condition: r.Condition, Rationale: r.Rationale, Author: r.CreatedBy, Evidence: r.Codes.V, Date: r.Created.Time,
		Synthetic: r.Context == "synthetic", Somatic: r.Context == "somatic",
		Assembly: key.Assembly, Allele: genome.Allele{Contig: contig, Position: key.Pos, Ref: key.Ref, Alt: key.Alt},
		Gene: gene, Transcript: r.Transcript, HGVSc: hgvsc,
	}
}

// ExportHistory writes the site's verdicts and labels in force.
func (s *Service) ExportHistory(ctx context.Context, caller identity.Caller, format string) (*api.Download, error) {
	stored, keys, err := storedHistory(ctx, s.DB.Conn, `j.site_id = ? AND v.kind = 'allele'`, caller.SiteID)
	if err != nil {
		return nil, err
	}
	var replaced []struct{ Hash, Context string } // on the other assembly
	err = s.DB.Select(ctx, &replaced, `
		SELECT j.variant_hash AS hash, j.context FROM verdicts j WHERE j.site_id = ? AND`+overtaken+` AND j.id IN (
			SELECT max(id) FROM verdicts WHERE site_id = ? GROUP BY context, variant_hash)`, caller.SiteID, caller.SiteID)
	if err != nil {
		return nil, err
	}
	for _, row := range replaced {
		stored[historyKey{hash: row.Hash, context: row.Context}] = []history.Entry{{}}
	}
	var inForce []history.Entry
	for _, key := range keys {
		if newest := stored[key][len(stored[key])-1]; newest.Value != "" {
			inForce = append(inForce, newest)
		}
	}
	var file bytes.Buffer
	err = history.Write(&file, format, inForce)
	return api.NewDownload("verdicts."+format, history.MediaTypes[format], file.Bytes()), err
}

type historyQuery struct {
	Format string `query:"output_format" enum:"tsv,csv,xlsx" default:"tsv"`
}

func (s *Service) historyRoutes(a *api.API) {
	withBody(a, api.Route{
		ID: "importVerdicts", Pattern: "POST pathogenicity/import/", Needs: identity.Edit, MaxBody: 44 << 20, Summary: "Add earlier verdicts and labels from a table",
	}, s.Import)
	api.Handle(a, api.Route{
		ID: "exportVerdicts", Pattern: "GET pathogenicity/export/", Needs: identity.Read, Gives: "application/octet-stream", Summary: "The site's verdicts and labels in force, as a table",
	}, func(ctx context.Context, caller identity.Caller, in *historyQuery) (*api.Download, error) {
		return s.ExportHistory(ctx, caller, in.Format)
	})
}
