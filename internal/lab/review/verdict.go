package review

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Verdict is a class that the site gave a variant.
type Verdict struct {
	Authored
	Provenance
	Pathogenicity string   `json:"pathogenicity" doc:"Empty if the class was withdrawn"`
	Condition     string   `json:"condition" db:"condition_name"`
	Evidence      []string `json:"evidence" db:"-" doc:"The ACMG codes that it rests on"`
	Rationale     string   `json:"rationale"`
	Lifted        bool     `json:"lifted,omitempty" doc:"It was given to this allele in the other assembly"`
}

// verdictRow is a verdict as it is stored.
type verdictRow struct {
	Verdict
	Codes       database.JSON[[]string] `db:"evidence"`
	VariantHash string                  `db:"variant_hash"`
	ShownOn     string                  `db:"shown_on"`
	Transcript  string                  `db:"transcript_id"`
	Context     string
	SiteID      int64                    `db:"site_id"`
	Name        string                   `db:"variant_name"`
	Key         database.JSON[alleleKey] `db:"variant_key"`
}

// verdict names the case only to the site that has it.
func (r *verdictRow) verdict(siteID int64) Verdict {
	if r.Evidence = r.Codes.V; r.SiteID != siteID {
		r.MadeIn = ""
	}
	return r.Verdict
}

const (
	verdictColumns = `
		SELECT j.pathogenicity, j.condition_name, j.evidence, j.rationale, j.variant_hash, j.transcript_id, j.context, j.site_id,
			j.variant_name, v.variant_key,` + selectProvenance
	joinVerdicts   = ` JOIN variants v ON v.hash = j.variant_hash` + joinProvenance
	selectVerdicts = verdictColumns + ` FROM verdicts j` + joinVerdicts
)

// Verdicts returns the site's verdicts on some variants by hash, the one in force first.
func (s *Service) Verdicts(ctx context.Context, a *analysis.Analysis, hashes []string) (map[string][]Verdict, error) {
	var rows []verdictRow
	var err error
	if a.Blind != 0 {
		rows, err = s.secondVerdicts(ctx, a, hashes)
	} else {
		err = s.DB.Select(ctx, &rows, verdictColumns+`, j.shown_on, j.lifted FROM`+verdictsOf(a).rows()+joinVerdicts+
			` WHERE `+holdsIn+` AND j.shown_on IN (?) ORDER BY j.id DESC`, a.SiteID, contextOf(a), hashes)
	}
	history := map[string][]Verdict{}
	for _, row := range rows {
		history[row.ShownOn] = append(history[row.ShownOn], row.verdict(a.SiteID))
	}
	return history, err
}

// NewVerdict sets a variant's class.
type NewVerdict struct {
	Subject
	Basis
	TranscriptID  string   `json:"transcript_id,omitempty" doc:"The transcript that was considered; the one shown if it is left out"`
	Pathogenicity string   `json:"pathogenicity" maxLength:"10" doc:"P, LP, VUS++, VUS+, VUS, LB, B or N. A modified form, such as P-- or LP-, is stored as its base class. Empty withdraws the class"`
	Type          string   `json:"type,omitempty" enum:"germline,somatic" doc:"If it is given, it must be the analysis's"`
	Condition     string   `json:"condition,omitempty" maxLength:"300" pattern:"^[^\\x00-\\x1f]*$" doc:"The condition for which the class holds"`
	Evidence      []string `json:"evidence,omitempty" maxItems:"28" doc:"ACMG codes, such as PVS1 and PM2_Supporting. In a tumour, oncogenicity codes such as OS3. For a loss or a gain ClinGen's, such as 2A and 4L=0.30"`
	Rationale     string   `json:"rationale,omitempty" maxLength:"20000" pattern:"^[^\\x00]*$" doc:"Every sample of the site shows it"`
}

// SetVerdict appends a verdict, which then holds for every sample of the site. If this case has marked the variant, the
// caller has thereby confirmed the class for it. Other cases that marked it must confirm it themselves, and so must this
// one if a withdrawal leaves the computed class.
func (s *Service) SetVerdict(ctx context.Context, caller identity.Caller, a *analysis.Analysis, verdict NewVerdict) (*Details, error) {
	class := acmg.Collapse(verdict.Pathogenicity)
	if verdict.Pathogenicity != "" && !slices.Contains(field.Classes, class) {
		cause := "body.pathogenicity: expected one of " + strings.Join(field.Classes, ", ")
		return nil, problem.Invalid("validation_error", "The request is not valid: %s.", cause).With("cause", cause)
	}
	if verdict.Type != "" && verdict.Type != a.Version.Family {
		cause := "body.type: expected " + a.Version.Family
		return nil, problem.Invalid("validation_error", "The request is not valid: %s.", cause).With("cause", cause)
	}
	return s.judge(ctx, a, verdict.Subject, func(tx *database.Tx, facts *judged) error {
		if err := verdictsOf(a).unchanged(ctx, tx, caller, facts.Hash, verdict.Basis); err != nil {
			return err
		}
		evidence, err := facts.evidence(verdict.Evidence)
		if err != nil {
			return err
		}
		transcript, err := facts.transcript(verdict.TranscriptID)
		if err != nil {
			return err
		}
		said := []any{verdict.VariantHash, class, strings.TrimSpace(verdict.Condition), database.AsJSON(append([]string{}, evidence...)), strings.TrimSpace(verdict.Rationale)}
		if a.Blind != 0 {
			err = recordSecond(ctx, tx, caller, a, `
				INSERT INTO second_verdicts (variant_hash, pathogenicity, condition_name, evidence, rationale, review_id, created_by, created_at)
				VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, said...)
		} else {
			err = s.addingVerdicts(ctx, tx, func() error {
				return record(ctx, tx, caller, a, "verdict", `
					INSERT INTO verdicts (
						variant_hash, pathogenicity, condition_name, evidence, rationale, context, transcript_id, variant_name, computed,
						site_id, made_in_case_id, created_by, created_at
					) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, append(said, contextOf(a), transcript, facts.name(transcript), facts.Computed)...)
			})
		}
		if err != nil {
			return err
		}
		mark, err := markOf(ctx, tx.Conn, a, verdict.VariantHash)
		if err != nil || mark == nil || class == "" && facts.Computed != "" {
			return err
		}
		mark.Pathogenicity, mark.TranscriptID = class, cmp.Or(verdict.TranscriptID, mark.TranscriptID)
		return appendMark(ctx, tx, caller, a, *mark)
	})
}

// addingVerdicts runs add, and tells VerdictsAdded if that added any.
func (s *Service) addingVerdicts(ctx context.Context, tx *database.Tx, add func() error) error {
	var before, last int64
	const newest = `SELECT coalesce(max(id), 0) FROM verdicts`
	if err := tx.Get(ctx, &before, newest); err != nil {
		return err
	} else if err := add(); err != nil {
		return err
	} else if err := tx.Get(ctx, &last, newest); err != nil || last == before || s.VerdictsAdded == nil {
		return err
	}
	return s.VerdictsAdded(ctx, tx, before+1, last)
}

// evidence checks a verdict's codes, and returns their notation.
func (j *judged) evidence(codes []string) ([]string, error) {
	if j.event != nil {
		return evidenceOn(j.event, codes)
	} else if j.Oncogenicity != "" && slices.ContainsFunc(codes, oncology.IsCode) {
		if _, _, err := oncology.Score(codes); err != nil {
			return nil, badEvidence(err.Error())
		}
		return codes, nil
	}
	evidence, err := acmg.ParseEvidence(codes)
	if err != nil {
		return nil, badEvidence(err.Error())
	}
	return evidence.Notation(), nil
}

// inForceAnywhere chooses each site's newest verdict on each variant, unless it withdrew the class.
const inForceAnywhere = ` j.pathogenicity <> '' AND NOT` + overtaken + ` AND j.id = (
	SELECT max(n.id) FROM verdicts n WHERE n.site_id = j.site_id AND n.context = j.context AND n.variant_hash = j.variant_hash)`

// inForceAt chooses the verdicts in force at the site that is its parameter.
const inForceAt = ` j.pathogenicity <> '' AND NOT` + overtaken + ` AND j.id IN (SELECT max(j.id) FROM verdicts j WHERE ` + holdsAt + ` GROUP BY j.context, j.variant_hash)`

// SiteVerdict is a verdict in force, with its variant.
type SiteVerdict struct {
	Verdict
	VariantHash  string `json:"variant_hash"`
	Name         string `json:"name" doc:"The gene and the c. name when the verdict was given; may be empty"`
	Assembly     string `json:"assembly"`
	Chrom        string `json:"chrom"`
	Pos          int    `json:"pos"`
	Ref          string `json:"ref"`
	Alt          string `json:"alt"`
	TranscriptID string `json:"transcript_id"`
	Synthetic    bool   `json:"synthetic" doc:"It was given on an invented sample, and holds for those alone"`
	Somatic      bool   `json:"somatic" doc:"It holds for tumours, and not for germline samples"`
	Event        string `json:"event,omitempty" doc:"The name of a variant that is not small, which has no ref and alt"`
}

// SiteVerdicts returns a page of the site's verdicts in force, newest first.
func (s *Service) SiteVerdicts(ctx context.Context, caller identity.Caller, paging api.Paging, hashes ...string) (list api.List[SiteVerdict], err error) {
	where, args := ` WHERE`+inForceAt+` AND j.variant_hash NOT IN (`+blindTo+`)`, []any{caller.SiteID, caller.UserID}
	if len(hashes) > 0 {
		where += ` AND (j.variant_hash IN (?) OR j.variant_hash IN (SELECT twin FROM variant_twins WHERE hash IN (?)))`
		args = append(args, hashes, hashes)
	}
	if err := s.DB.Get(ctx, &list.Count, `SELECT count(*) FROM verdicts j`+where, args...); err != nil {
		return list, err
	}
	var rows []verdictRow
	err = s.DB.Select(ctx, &rows, selectVerdicts+where+` ORDER BY j.id DESC LIMIT ? OFFSET ?`, append(args, paging.PageSize, paging.Offset())...)
	list.Results = make([]SiteVerdict, len(rows))
	for i, row := range rows {
		key := row.Key.V
		list.Results[i] = SiteVerdict{
			row.verdict(caller.SiteID), row.VariantHash, row.Name, string(key.Assembly), key.Chrom, key.Pos, key.Ref, key.Alt, row.Transcript,
			row.Context == "synthetic", row.Context == "somatic", key.Event,
		}
	}
	return list, err
}

// StatsRequest names the variants to count verdicts on.
type StatsRequest struct {
	VariantIdentifiers []string `json:"variant_identifiers,omitempty" query:"variant_identifiers" maxItems:"500" doc:"Variant hashes"`
	Synthetic          bool     `json:"synthetic,omitempty" query:"synthetic" doc:"Count the verdicts given on invented samples instead"`
	Somatic            bool     `json:"somatic,omitempty" query:"somatic" doc:"Count those given on tumours instead"`
}

// Stats counts verdicts.
type Stats struct {
	Site     map[string]int          `json:"site" doc:"The number of variants that the site has in each class"`
	Variants map[string]VariantStats `json:"variants" doc:"By hash, each variant that was asked for"`
}

// VariantStats counts the verdicts on one variant. Of other sites it holds counts alone.
type VariantStats struct {
	Pathogenicity string         `json:"pathogenicity" doc:"The site's class; empty if it has none"`
	History       map[string]int `json:"history" doc:"How often the site has given each class"`
	Community     map[string]int `json:"community" doc:"The number of other sites that have it in each class"`
}

// Stats counts the site's verdicts, and all sites' on some variants.
func (s *Service) Stats(ctx context.Context, caller identity.Caller, request StatsRequest) (*Stats, error) {
	stats, within := &Stats{map[string]int{}, map[string]VariantStats{}}, contextFor(request.Synthetic, request.Somatic)
	var totals []struct {
		Pathogenicity string
		N             int
	}
	err := s.DB.Select(ctx, &totals, `SELECT j.pathogenicity, count(*) AS n FROM verdicts j WHERE`+inForceAt+
		` AND j.context = ? GROUP BY j.pathogenicity`, caller.SiteID, within)
	for _, total := range totals {
		stats.Site[total.Pathogenicity] = total.N
	}
	if err != nil || len(request.VariantIdentifiers) == 0 {
		return stats, err
	}
	for _, hash := range request.VariantIdentifiers {
		if !variantHash.MatchString(hash) {
			cause := "variant_identifiers: expected variant hashes"
			return nil, problem.Invalid("validation_error", "The request is not valid: %s.", cause).With("cause", cause)
		}
		stats.Variants[hash] = VariantStats{History: map[string]int{}, Community: map[string]int{}}
	}
	var rows []struct {
		Hash, Pathogenicity string
		Ours                bool
	}
	err = s.DB.Select(ctx, &rows, `
		SELECT j.variant_hash AS hash, j.pathogenicity, `+holdsAt+` AS ours FROM verdicts j
		WHERE j.variant_hash IN (?) AND j.context = ? AND (`+holdsAt+` OR`+inForceAnywhere+`) ORDER BY j.id`,
		caller.SiteID, request.VariantIdentifiers, within, caller.SiteID)
	for _, row := range rows {
		v := stats.Variants[row.Hash]
		if !row.Ours {
			v.Community[row.Pathogenicity]++
		} else if v.Pathogenicity = row.Pathogenicity; row.Pathogenicity != "" {
			v.History[row.Pathogenicity]++
		}
		stats.Variants[row.Hash] = v
	}
	return stats, err
}

var variantHash = regexp.MustCompile(`^[0-9a-f]{32}$`)
