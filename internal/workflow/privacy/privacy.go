// Package privacy exports all that is held on a person, and erases it.
package privacy

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/occurrence"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Service finds, exports and erases.
type Service struct {
	DB          *database.DB
	Blobs       blob.Store
	Jobs        *jobs.Queue
	Analyses    *analysis.Service
	Occurrences *occurrence.Service

	// lastErasure is the newest tombstone that DropCopiesOnNews has seen.
	lastErasure int64
}

// Holding is an analysis of a person, with what erasing it would also touch.
type Holding struct {
	Analysis        analysis.Analysis `json:"analysis" db:"-"`
	Name            string            `json:"name" doc:"The person's, as this case has it"`
	FrozenReports   int               `json:"frozen_reports" db:"frozen_reports"`
	Multisamples    int               `json:"multisamples" doc:"They are removed for all their members"`
	FilesWithOthers int               `json:"shared_files" db:"shared_files" doc:"Uploaded files that also hold other samples"`
}

// Holdings returns an analysis and the site's others that seem to be of the same person.
func (s *Service) Holdings(ctx context.Context, caller identity.Caller, a *analysis.Analysis) ([]Holding, error) {
	hashes, err := s.Occurrences.OfOnePerson(ctx, a)
	if err != nil {
		return nil, err
	}
	analyses, err := s.Analyses.ByIdentifiers(ctx, caller, hashes)
	holdings := make([]Holding, len(analyses))
	for i, each := range analyses {
		holdings[i].Analysis = each
		err = errors.Join(err, s.DB.Get(ctx, &holdings[i], `
			SELECT p.name,
				(SELECT count(*) FROM report_versions v JOIN reports r ON r.id = v.report_id WHERE r.analysis_id = a.id AND v.frozen_at IS NOT NULL) AS frozen_reports,
				(SELECT count(*) FROM multisample_members k JOIN multisamples m ON m.id = k.multisample_id WHERE k.analysis_id = a.id AND m.deleted_at IS NULL) AS multisamples,
				(SELECT count(*) FROM sequence_files f WHERE f.sequence_id = a.sequence_id AND f.kind <> 'hotspots' AND EXISTS (
					SELECT 1 FROM sequence_files g WHERE g.storage_object_id = f.storage_object_id AND g.sequence_id <> f.sequence_id)) AS shared_files
			FROM analyses a JOIN samples s ON s.id = a.sample_id JOIN people p ON p.id = s.person_id WHERE a.id = ?`, each.ID))
	}
	return holdings, err
}

// Choice names the analyses that someone has confirmed to be the person's, because a mistyped number can join two people.
type Choice struct {
	Hashes []string `json:"analyses" minItems:"1" maxItems:"500" doc:"Hashes from the list that person/ gives"`
}

func (s *Service) choose(ctx context.Context, caller identity.Caller, a *analysis.Analysis, choice Choice) (chosen []analysis.Analysis, err error) {
	holdings, err := s.Holdings(ctx, caller, a)
	if err != nil {
		return nil, err
	}
	for _, hash := range slices.Compact(slices.Sorted(slices.Values(choice.Hashes))) {
		i := slices.IndexFunc(holdings, func(h Holding) bool { return h.Analysis.Hash == hash })
		if i < 0 {
			return nil, problem.NotFound("analysis of this person")
		}
		chosen = append(chosen, holdings[i].Analysis)
	}
	return chosen, nil
}

// Erasure is a choice, with a guard against a slip.
type Erasure struct {
	Choice
	Confirmation string `json:"confirmation" maxLength:"200" doc:"The case id of the analysis in the path"`
}

type exportQuery struct {
	analysis.Path
	Hashes []string `query:"analyses" maxItems:"100" doc:"Hashes from the list that person/ gives, joined by commas. The one in the path, if it is left out"`
}

// Routes adds the routes of a person's rights.
func (s *Service) Routes(a *api.API) {
	analysis.Handle(s.Analyses, a, api.Route{ID: "listPersonHoldings", Pattern: "GET analyses/{hash}/person/", Needs: identity.ManageSite, Summary: "The analyses that seem to be of this one's person"},
		func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, _ *analysis.Path) ([]Holding, error) {
			return s.Holdings(ctx, caller, found)
		})
	api.Handle(a, api.Route{ID: "exportPerson", Pattern: "GET analyses/{hash}/person/export/", Needs: identity.ManageSite, Gives: zipType, Summary: "All the records and files of a person"},
		func(ctx context.Context, caller identity.Caller, in *exportQuery) (*api.Stream, error) {
			found, err := s.Analyses.Get(ctx, caller, in.Hash)
			if err != nil {
				return nil, err
			} else if len(in.Hashes) == 0 {
				in.Hashes = []string{in.Hash}
			}
			write, err := s.Export(ctx, caller, found, Choice{in.Hashes})
			return a.NewStream(found.CaseLabel+".zip", zipType, write), err
		})
	api.Handle(a, api.Route{ID: "erasePerson", Pattern: "POST analyses/{hash}/person/erasure/", Needs: identity.ManageSite, Status: http.StatusNoContent, Summary: "Erase them, for good"},
		func(ctx context.Context, caller identity.Caller, in *analysis.WithBody[Erasure]) (*api.None, error) {
			found, err := s.Analyses.Get(ctx, caller, in.Hash)
			if err != nil {
				return nil, err
			}
			return nil, s.Erase(ctx, caller, found, in.Body)
		})
}
