package upload

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"regexp"
	"strings"

	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Request starts an upload.
type Request struct {
	RunName       string           `json:"run_name" doc:"8 to 100 basic Latin letters, digits, hyphens, underscores or spaces"`
	AnalysisType  Type             `json:"analysis_type" enum:"germline,somatic,germline_vcf,somatic_vcf,germline_gvcf,somatic_gvcf"`
	GenomeVersion string           `json:"genome_version" enum:"hg19,hg38,GRCh37,GRCh38"`
	Machine       string           `json:"machine,omitempty" doc:"The site's own if it is left out"`
	Kit           string           `json:"kit,omitempty" pattern:"^[^\\x00]*$" doc:"A slug. Left out, variant files have the VCF Kit and reads have none"`
	GeneSet       string           `json:"geneset,omitempty" doc:"A name. Left out, VCF GENE SET for variant files, EXOME for reads with a kit, or GENOME"`
	Provider      string           `json:"provider,omitempty" doc:"A slug. The site's first open one if it is left out"`
	Engine        string           `json:"analysis_engine,omitempty" doc:"Only variantry is supported"`
	Parameters    ParameterChanges `json:"parameters,omitzero" required:"false"`
	RequestKey    string           `json:"request_key,omitempty" pattern:"^[!-~]{0,100}$" doc:"A request with a key that the site has used returns that upload"`
}

// ErrRunExists refuses a run name that the site has used.
var ErrRunExists = problem.Invalid("run_exists_error", "Run name has already been used")

var validRunName = regexp.MustCompile(`^[A-Za-z0-9_ -]{8,100}$`)

// Start begins an upload. It refuses what can be told to fail before any file is sent.
func (s *Service) Start(ctx context.Context, caller identity.Caller, request Request) (Upload, error) {
	request.RunName = strings.TrimSpace(request.RunName)
	assembly, err := genome.ParseAssembly(request.GenomeVersion)
	if err != nil {
		return Upload{}, err
	}
	if earlier, err := s.repeated(ctx, caller, request, assembly); !errors.Is(err, sql.ErrNoRows) {
		return earlier, err
	}
	provider, err := site.Admit(ctx, s.DB.Conn, caller.SiteID, request.Provider, request.AnalysisType.IsSomatic())
	if err == nil {
		err = s.room(0)
	}
	if err == nil {
		err = s.checkRun(ctx, caller, request, assembly)
	}
	if err != nil {
		return Upload{}, err
	}
	chosen, kitID, err := s.choose(ctx, caller, request, assembly)
	if err != nil {
		return Upload{}, err
	}
	var id int64
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		now := database.Now()
		id, err = tx.Insert(ctx, `
			INSERT INTO uploads (site_id, created_by, run_name, analysis_type, assembly, created_at, touched_at,
				kit_id, provider_id, machine, geneset, parameters, request_key, geneset_id, geneset_version)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), nullif(?, 0), ?)`,
			caller.SiteID, caller.UserID, request.RunName, request.AnalysisType, assembly, now, now,
			kitID, provider.ID, chosen.Machine, chosen.GeneSet, database.AsJSON(chosen.Parameters), request.RequestKey,
			chosen.GeneSetID, chosen.GeneSetVersion)
		if err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "upload", ID: id, Action: "created"})
	})
	if database.IsDuplicate(err) {
		return s.repeated(ctx, caller, request, assembly)
	} else if err != nil {
		return Upload{}, err
	}
	started, err := Get(ctx, s.DB.Conn, caller, id)
	started.Warnings = s.warnings(started.AnalysisType)
	return started, err
}

// repeated returns the upload that a request's key has made, or sql.ErrNoRows.
func (s *Service) repeated(ctx context.Context, caller identity.Caller, request Request, assembly genome.Assembly) (Upload, error) {
	var id int64
	if err := s.DB.Get(ctx, &id, `SELECT id FROM uploads WHERE site_id = ? AND request_key = ?`, caller.SiteID, request.RequestKey); err != nil {
		return Upload{}, err
	}
	earlier, err := Get(ctx, s.DB.Conn, caller, id)
	if err == nil && (earlier.RunName != request.RunName || earlier.AnalysisType != request.AnalysisType || earlier.Assembly != assembly) {
		return Upload{}, problem.Conflict("request_key_error", "The request's key was used for another upload.")
	}
	return earlier, err
}

func (s *Service) checkRun(ctx context.Context, caller identity.Caller, request Request, assembly genome.Assembly) error {
	if request.Engine != "" && !strings.EqualFold(request.Engine, Engine) {
		return problem.Invalid("unsupported_engine_error",
			"Analysis with a third-party engine is not supported. Upload the variant files that it made instead.")
	}
	if !validRunName.MatchString(request.RunName) {
		return problem.Invalid("invalid_run_name_error", "A run name is 8 to 100 basic Latin letters, digits, hyphens, underscores or spaces.")
	}
	if exists, err := s.RunExists(ctx, caller.SiteID, request.RunName); err != nil {
		return err
	} else if exists {
		return ErrRunExists
	}
	if _, noReal := s.Sites.Release(ctx, caller.SiteID, assembly, false); noReal != nil {
		if _, noSynthetic := s.Sites.Release(ctx, caller.SiteID, assembly, true); noSynthetic != nil {
			return noReal
		}
	}
	return nil
}

// choose fills in what a request leaves out, and judges the whole.
func (s *Service) choose(ctx context.Context, caller identity.Caller, request Request, assembly genome.Assembly) (chosen Choices, kitID *int64, err error) {
	var used kit.Kit
	if request.Kit != "" {
		if used, err = kit.Get(ctx, s.DB.Conn, caller.SiteID, request.Kit); err != nil {
			return chosen, nil, err
		}
	}
	reads, somatic := request.AnalysisType.FromReads(), request.AnalysisType.IsSomatic()
	switch {
	case used.BuiltIn && reads:
		return chosen, nil, problem.Invalid("kit_for_vcf_error", "The VCF Kit is for variant files. Choose the kit of the reads, or none for a whole genome.")
	case used.ID != 0 && used.Assembly != assembly:
		return chosen, nil, problem.Invalid("kit_assembly_error", "The kit is on %s, and the upload is not.", used.Assembly).With("assembly", used.Assembly)
	case used.ID != 0:
		kitID = &used.ID
	}
	switch chosen.GeneSet = request.GeneSet; {
	case chosen.GeneSet != "":
	case !reads:
		chosen.GeneSet = vcfGeneSet
	case kitID != nil:
		chosen.GeneSet = exome
	default:
		chosen.GeneSet = wholeGenome
	}
	general, err := s.Sites.Settings(ctx, caller.SiteID)
	if err != nil {
		return chosen, nil, err
	}
	chosen.Machine = cmp.Or(request.Machine, general.Machine)
	machine, err := site.SettingsFor(ctx, s.DB.Conn, caller.SiteID, chosen.Machine)
	machine.MinimumPercent = *cmp.Or(used.MinimumPercent, &machine.MinimumPercent)
	changes := request.Parameters
	chosen.Parameters = Parameters{
		machine.For(somatic).Changed(changes.CallingChanges), changes.OpeningFilter, *cmp.Or(changes.FilterNonPassed, &general.FilterNonPassed),
	}
	err = cmp.Or(err, s.chooseGeneSet(ctx, caller.SiteID, &chosen))
	return chosen, kitID, cmp.Or(err, chosen.Parameters.Check(somatic || used.HighSensitivity), changes.check())
}

func (s *Service) room(size int64) error {
	if s.Room == nil {
		return nil
	}
	return s.Room(size)
}
