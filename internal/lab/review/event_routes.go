package review

import (
	"context"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

var eventPaths = []struct {
	id, path, what string
	form           events.Form
}{
	{"GermlineCopyNumberVariants", "germline_copy_number_variants", "copy-number variants", events.CopyNumber},
	{"SomaticCopyNumberVariants", "somatic_copy_number_variants", "copy-number variants", events.CopyNumber},
	{"StructuralVariants", "structural_variants", "structural variants", events.Structural},
	{"RepeatVariants", "repeat_variants", "repeats", events.Repeat},
	{"TargetedCalls", "targeted_caller", "targeted callers' findings", events.Paralog},
	{"SomaticFusionVariants", "somatic_fusion_variants", "fusions in DNA and in RNA", events.AnyFusion},
	{"SomaticDNAFusionVariants", "somatic_dna_fusion_variants", "fusions in DNA", events.DNAFusion},
	{"SomaticRNAFusionVariants", "somatic_rna_fusion_variants", "fusions in RNA", events.Fusion},
}

func (s *Service) eventRoutes(a *api.API) {
	for _, table := range eventPaths {
		analysis.HandleQuery(s.Analyses, a, "list"+table.id, table.path, "A page of the "+table.what, func(ctx context.Context, found *analysis.Analysis, in EventPageRequest) (*EventPage, error) {
			return s.EventPage(ctx, found, table.form, in)
		})
		analysis.HandleQuery(s.Analyses, a, "count"+table.id, table.path+"/counts", "The number of "+table.what+" with each value of a field",
			func(ctx context.Context, found *analysis.Analysis, in EventCountRequest) (map[string]int, error) {
				return s.EventCounts(ctx, found, table.form, in)
			})
	}
	analysis.HandleQuery(s.Analyses, a, "listSomaticBiomarkers", "somatic_biomarker_variants", "A tumour's biomarkers, allele fractions and substitutions", s.Biomarkers)
	analysis.HandleQuery(s.Analyses, a, "getEventDetails", "event_details", "One variant that is not small, with its genes, calls and evidence", s.EventDetails)
	analysis.HandleQuery(s.Analyses, a, "countStructuralBatch", "sv_count_batch", "How often some copy-number or structural variants occur in the run and the site", s.CountEvents)
	analysis.HandleQuery(s.Analyses, a, "scoreCopyNumber", "cnv_score", "The class that a loss or a gain would have with some changes to its evidence", s.ScoreEvent)
	analysis.HandleChange(s.Analyses, a, "saveCopyNumberEvidence", "cnv_evidence", "Save this case's changes to the evidence on a loss or a gain", s.SaveDosageEvidence)
	analysis.Handle(s.Analyses, a,
		api.Route{ID: "listEventTables", Pattern: "GET analyses/{hash}/event_tables/", Needs: identity.Read, Summary: "The tables of the variants that are not small"},
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, in *dashboardQuery) ([]EventTable, error) {
			return s.EventTables(ctx, found, in.Tag)
		})
}
