package site

import (
	"context"
	"strings"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/settings"
)

// Service reads and changes the caller's site.
type Service struct {
	DB      *database.DB
	Catalog *reference.Catalog
}

// Settings are a site's choices. Each is empty until the site makes it, except that the source is refseq, the
// machine unknown, and variants outside the kit, extended annotations and the parameters in PDFs are shown.
type Settings struct {
	GenomeVersion        string   `json:"genome_version" enum:"hg19,hg38," doc:"The assembly that the upload form starts with"`
	ReleaseGRCh37        string   `json:"release_grch37" doc:"The release for new GRCh37 analyses, in place of the installation's active one"`
	ReleaseGRCh38        string   `json:"release_grch38" doc:"The same for GRCh38"`
	AnnotationSource     string   `json:"annotation_source" enum:"refseq,ensembl" doc:"Whose transcripts new analyses show where there is a choice"`
	PreferredTranscripts []string `json:"preferred_transcripts" doc:"Accessions that new analyses show in place of MANE Select"`
	ShowDecomposed       bool     `json:"show_decomposed_variants" doc:"Tables also have a row for each simple change of a complex allele"`
	Machine              string   `json:"machine" enum:"miseq,mgi,junior,ion,ont,pacbio,unknown" doc:"The kind of machine of an upload that names none"`
	FilterNonPassed      bool     `json:"filter_non_passed_variants" doc:"The opening filter of new analyses hides failed calls"`
	ShowOffTarget        bool     `json:"show_offtarget" doc:"The opening filter keeps variants outside the kit's targets"`
	ShowSMAID            bool     `json:"show_sma_id" doc:"Lists and sample pages show each analysis's id"`
	ShowOffGeneSet       bool     `json:"show_offgeneset" doc:"The opening filter keeps variants outside the analysis's gene set"`
	ShowExtended         bool     `json:"show_extended_annotations" doc:"The panel shows every transcript and predictor, and not only the main ones"`
	LeastRunSize         int      `json:"minimum_run_sample_size" doc:"The CNV table filters by occurrence only in a run with this many tested samples"`
	MostInRun            int      `json:"maximum_run_occurrence_per_type" doc:"It then hides a call that more other samples have; 0 is half the samples"`
	OverlapPercent       int      `json:"overlap_percentage" doc:"The reciprocal overlap from which two samples' calls match"`
	ShowParameters       bool     `json:"show_report_on_pdf" doc:"PDFs have the analysis parameters"`
	IGVApp               bool     `json:"igv_app" doc:"Reads open in desktop IGV for users who have made no choice"`
}

// Changes holds the name and the settings to change. What it omits stays as it is.
type Changes struct {
	Name                 *string                   `json:"name,omitempty" maxLength:"120" pattern:"^[^\\x00-\\x1f]*[^\\x00-\\x20][^\\x00-\\x1f]*$"`
	GenomeVersion        *string                   `json:"genome_version,omitempty" enum:"hg19,hg38,"`
	ReleaseGRCh37        *string                   `json:"release_grch37,omitempty"`
	ReleaseGRCh38        *string                   `json:"release_grch38,omitempty"`
	AnnotationSource     *string                   `json:"annotation_source,omitempty" enum:"refseq,ensembl"`
	PreferredTranscripts *[]string                 `json:"preferred_transcripts,omitempty" maxItems:"50000"`
	ShowDecomposed       *bool                     `json:"show_decomposed_variants,omitempty"`
	Machine              *string                   `json:"machine,omitempty" enum:"miseq,mgi,junior,ion,ont,pacbio,unknown"`
	FilterNonPassed      *bool                     `json:"filter_non_passed_variants,omitempty"`
	ShowOffTarget        *bool                     `json:"show_offtarget,omitempty"`
	ShowSMAID            *bool                     `json:"show_sma_id,omitempty"`
	ShowOffGeneSet       *bool                     `json:"show_offgeneset,omitempty"`
	ShowExtended         *bool                     `json:"show_extended_annotations,omitempty"`
	LeastRunSize         *int                      `json:"minimum_run_sample_size,omitempty" minimum:"0" maximum:"10000"`
	MostInRun            *int                      `json:"maximum_run_occurrence_per_type,omitempty" minimum:"0" maximum:"10000"`
	OverlapPercent       *int                      `json:"overlap_percentage,omitempty" minimum:"1" maximum:"100"`
	Machines             map[string]MachineChanges `json:"machine_settings,omitempty" doc:"By the kind of machine"`
	ShowParameters       *bool                     `json:"show_report_on_pdf,omitempty"`
	IGVApp               *bool                     `json:"igv_app,omitempty"`
	SignInChanges
}

func owner(siteID int64) settings.Owner { return settings.Owner{Kind: "site", ID: siteID} }

// Settings returns a site's settings.
func (s *Service) Settings(ctx context.Context, siteID int64) (loaded Settings, err error) {
	loaded = Settings{AnnotationSource: "refseq", PreferredTranscripts: []string{}, Machine: "unknown", ShowOffTarget: true, ShowExtended: true}
	loaded.LeastRunSize, loaded.OverlapPercent, loaded.ShowParameters = 8, 50, true
	err = settings.Load(ctx, s.DB.Conn, owner(siteID), &loaded)
	return loaded, err
}

// Release returns the release with which a site analyses a new sample.
func (s *Service) Release(ctx context.Context, siteID int64, assembly genome.Assembly, invented bool) (*reference.Manifest, error) {
	chosen, err := s.Settings(ctx, siteID)
	if err != nil {
		return nil, err
	}
	choices := map[genome.Assembly]string{genome.GRCh37: chosen.ReleaseGRCh37, genome.GRCh38: chosen.ReleaseGRCh38}
	return s.Catalog.Choose(assembly, invented, choices[assembly])
}

// OpenRelease opens the release with which a site analyses real samples of an assembly. It returns nil if there is none.
func (s *Service) OpenRelease(ctx context.Context, siteID int64, assembly genome.Assembly) (*reference.Release, error) {
	manifest, err := s.Release(ctx, siteID, assembly, false)
	if problem.CodeOf(err) != "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.Catalog.Open(manifest, assembly)
}

// Update changes the caller's site.
func (s *Service) Update(ctx context.Context, caller identity.Caller, changes Changes) error {
	for assembly, id := range map[genome.Assembly]*string{genome.GRCh37: changes.ReleaseGRCh37, genome.GRCh38: changes.ReleaseGRCh38} {
		if id == nil || *id == "" {
			continue
		}
		manifest, err := s.Catalog.Get(*id)
		if err != nil {
			return err
		}
		if manifest.Synthetic || !manifest.Holds(assembly) {
			return problem.Invalid("unsuitable_release_error", "Release %s has no real data for %s.", *id, assembly).
				With("release", *id).With("assembly", assembly)
		}
	}
	if given := changes.PreferredTranscripts; given != nil {
		accessions, err := s.checkTranscripts(ctx, caller.SiteID, *given)
		if changes.PreferredTranscripts = &accessions; err != nil {
			return err
		}
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if name := changes.Name; name != nil {
			if err := tx.Exec(ctx, `UPDATE sites SET name = ? WHERE id = ?`, strings.TrimSpace(*name), caller.SiteID); err != nil {
				return err
			}
			changes.Name = nil
		}
		for kind, machine := range changes.Machines {
			if err := changeMachine(ctx, tx, caller.SiteID, kind, machine); err != nil {
				return err
			}
		}
		if err := changes.save(ctx, tx, caller); err != nil {
			return err
		}
		changes.Machines, changes.SignInChanges = nil, SignInChanges{}
		if err := settings.Save(ctx, tx, owner(caller.SiteID), changes); err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "site", ID: caller.SiteID, Action: "changed"})
	})
}
