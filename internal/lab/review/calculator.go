package review

import (
	"cmp"
	"context"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Code is the name of an ACMG code.
type Code string

// Strength is the name of a code's weight.
type Strength string

func oneOf(names []string) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeString}
	for _, name := range names {
		schema.Enum = append(schema.Enum, name)
	}
	return schema
}

// Schema lists the codes.
func (Code) Schema(huma.Registry) *huma.Schema { return oneOf(acmg.CodeNames) }

// Schema lists the strengths.
func (Strength) Schema(huma.Registry) *huma.Schema { return oneOf(acmg.StrengthNames) }

// Change is a person's word on one code.
type Change struct {
	Code     Code     `json:"code"`
	Strength Strength `json:"strength" doc:"none takes the code away"`
	Reason   string   `json:"reason,omitempty" maxLength:"4000" pattern:"^[^\\x00]*$" doc:"Needed to save the change"`
}

// Counted is a code that adds to the points.
type Counted struct {
	Code     Code     `json:"code"`
	Strength Strength `json:"strength"`
	Notation string   `json:"notation"`
	Points   int      `json:"points"`
}

// Calculation is combined evidence.
type Calculation struct {
	Class       string       `json:"acmg" enum:"P,LP,VUS++,VUS+,VUS,LB,B"`
	Points      int          `json:"acmg_points"`
	Counted     []Counted    `json:"counted"`
	ClassChange acmg.Change  `json:"class_change,omitempty" enum:"benign_ignored,raised_to_vus,stands_alone,lone_supporting" doc:"A rule by which the class is not simply that of all the points"`
	Overlaps    [][]Code     `json:"overlaps" doc:"Pairs of counted codes that may count one fact twice, or contradict each other"`
	Rules       acmg.RuleSet `json:"rules" enum:"standard,clingen"`
	Version     int          `json:"rules_version"`
}

func calculationOf(rules acmg.RuleSet, result acmg.Result) Calculation {
	c := Calculation{
		Class: result.Class.String(), Points: result.Points, Counted: []Counted{}, ClassChange: result.Change, Overlaps: [][]Code{},
		Rules: rules, Version: acmg.Version,
	}
	for code := range acmg.Codes {
		if s := result.Counted[code]; s != acmg.None {
			c.Counted = append(c.Counted, Counted{Code(code.String()), Strength(s.String()), code.Notation(s), code.Points(s)})
		}
	}
	for _, pair := range result.Counted.Overlaps() {
		c.Overlaps = append(c.Overlaps, []Code{Code(pair[0].String()), Code(pair[1].String())})
	}
	return c
}

func badEvidence(cause string) error {
	return problem.Invalid("invalid_evidence_error", "The evidence is not valid: %s.", cause).With("cause", cause)
}

// changed returns evidence with people's changes.
func changed(evidence acmg.Evidence, changes []Change) (acmg.Evidence, error) {
	seen := map[Code]bool{}
	for _, change := range changes {
		code, _ := acmg.ParseCode(string(change.Code))
		strength, _ := acmg.ParseStrength(string(change.Strength))
		switch {
		case seen[change.Code]:
			return evidence, badEvidence(code.String() + " is given twice")
		case !code.Allows(strength):
			return evidence, badEvidence(code.String() + " cannot stand alone")
		}
		seen[change.Code], evidence[code] = true, strength
	}
	return evidence, nil
}

// FreeEvidence is evidence with no variant behind it.
type FreeEvidence struct {
	Codes   []string     `json:"codes,omitempty" maxItems:"28" doc:"In their notation, such as PVS1 and PM2_Supporting"`
	Changes []Change     `json:"changes,omitempty" maxItems:"28" doc:"Applied on top of codes"`
	Rules   acmg.RuleSet `json:"rules,omitempty" enum:"standard,clingen" doc:"The site's if it is left out"`
}

// Calculate gives the class of some evidence.
func (s *Service) Calculate(ctx context.Context, caller identity.Caller, request FreeEvidence) (Calculation, error) {
	evidence, err := acmg.ParseEvidence(request.Codes)
	if err != nil {
		return Calculation{}, badEvidence(err.Error())
	}
	if evidence, err = changed(evidence, request.Changes); err != nil {
		return Calculation{}, err
	}
	chosen, err := s.Analyses.Sites.Classification(ctx, caller.SiteID)
	rules := cmp.Or(request.Rules, chosen.Rules)
	return calculationOf(rules, rules.Combine(evidence, false)), err
}

// VariantEvidence is a variant's automatic evidence with a person's changes.
type VariantEvidence struct {
	Subject
	Changes []Change `json:"changes,omitempty" maxItems:"28"`
}

// CalculateFor gives the class that a variant would have with some changes. It stores nothing.
func (s *Service) CalculateFor(ctx context.Context, a *analysis.Analysis, request VariantEvidence) (Calculation, error) {
	assessed, err := s.assess(ctx, a, request.Subject)
	if err != nil {
		return Calculation{}, err
	}
	return assessed.with(request.Changes)
}

// CaseEvidence is the changes that were saved for one case at one time.
type CaseEvidence struct {
	Authored
	Changes []Change `json:"changes"`
}

func (s *Service) caseEvidence(ctx context.Context, a *analysis.Analysis, hash string) ([]CaseEvidence, error) {
	var rows []struct {
		Authored
		Changes database.JSON[[]Change]
	}
	err := ledger{"case_evidence", "changes", ofCase, []any{judgedAt(a), a.CaseID}}.history(ctx, s.DB.Conn, &rows, hash)
	history := make([]CaseEvidence, len(rows))
	for i, row := range rows {
		history[i] = CaseEvidence{row.Authored, row.Changes.V}
	}
	return history, err
}

// NewCaseEvidence replaces the changes in force for a case.
type NewCaseEvidence struct {
	VariantEvidence
	Replaces *int64 `json:"replaces,omitempty" doc:"The id of the newest saved evidence that the person saw, or 0 for none. If there is newer, this is refused"`
}

// SaveCaseEvidence appends the changes. They belong to the analysis's case, and no other shows them.
func (s *Service) SaveCaseEvidence(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request NewCaseEvidence) (*Details, error) {
	if _, err := changed(acmg.Evidence{}, request.Changes); err != nil {
		return nil, err
	}
	changes := []Change{}
	for _, change := range request.Changes {
		if change.Reason = strings.TrimSpace(change.Reason); change.Reason == "" {
			return nil, problem.Invalid("reason_missing_error", "Give a reason for the change to %s.", change.Code).With("code", change.Code)
		}
		changes = append(changes, change)
	}
	return s.judge(ctx, a, request.Subject, func(tx *database.Tx, _ *judged) error {
		var newest int64
		err := tx.Get(ctx, &newest, `SELECT coalesce(max(id), 0) FROM case_evidence WHERE site_id = ? AND case_id = ? AND variant_hash = ?`,
			a.SiteID, a.CaseID, request.VariantHash)
		if err != nil {
			return err
		}
		if request.Replaces != nil && *request.Replaces != newest {
			return problem.Conflict("evidence_changed_error", "Someone has changed this variant's evidence. Open the calculator again.")
		}
		return record(ctx, tx, caller, a, "case_evidence", `
			INSERT INTO case_evidence (variant_hash, changes, site_id, case_id, created_by, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
			request.VariantHash, database.AsJSON(changes))
	})
}
