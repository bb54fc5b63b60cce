package family

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/genetics/inheritance"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

// The limits of multisample analyses.
const (
	MinSamples = 2
	MaxSamples = 20
	// MaxPerSample is the most that one sample can be in.
	MaxPerSample           = 10
	shortestName, longName = 8, 100
)

// NewMember names a sample by its analysis's hash or id.
type NewMember struct {
	Hash       string               `json:"analysis_hash,omitempty" maxLength:"64"`
	AnalysisID int64                `json:"sma_id,omitempty"`
	Relation   inheritance.Relation `json:"relation,omitempty" maxLength:"40" doc:"proband, mother, father, sibling, maternal_grandmother, maternal_grandfather, paternal_grandmother, paternal_grandfather or relative; beside a tumour, normal or time_point"`
	Sex        string               `json:"sex,omitempty" enum:"female,male,unknown" doc:"If it is left out or unknown, the relation's or else the case's"`
	Status     string               `json:"affected_status,omitempty" enum:"affected,unaffected,unknown" doc:"If it is left out, the proband is affected and the others are not"`
}

// Request asks for a multisample analysis.
type Request struct {
	Name    string      `json:"name,omitempty" doc:"Generated if it is left out"`
	Samples []NewMember `json:"samples,omitempty" maxItems:"1000"`
}

func generatedName() string {
	return fmt.Sprintf("Multisample_%s_auto%06d", time.Now().UTC().Format("02-01-2006"), rand.IntN(1_000_000))
}

var (
	validName = regexp.MustCompile(fmt.Sprintf(`^[A-Za-z0-9_-]{%d,%d}$`, shortestName, longName))
	errLimit  = problem.Invalid("multisample_limit_reached_error", "Multisample analysis limit has been reached for a sample selected for analysis")
)

func (r Request) check() error {
	probands := 0
	for i, m := range r.Samples {
		switch {
		case m.Relation == "" || m.Hash == "" && m.AnalysisID == 0:
			return problem.Invalid("multisample_incomplete_error", "Row %d needs both a sample and a relation.", i+1).With("row", i+1)
		case !m.Relation.Repeats() && slices.ContainsFunc(r.Samples[:i], func(other NewMember) bool { return other.Relation == m.Relation }):
			return problem.Invalid("multisample_relation_twice_error", "The relation %s can be used only once.", m.Relation).With("relation", m.Relation)
		case m.Relation == inheritance.Proband:
			probands++
		}
	}
	switch {
	case !validName.MatchString(r.Name):
		return problem.Invalid("multisample_name_error", "The name must have %d to %d basic Latin letters, digits, hyphens or underscores.", shortestName, longName).
			With("min", shortestName).With("max", longName)
	case len(r.Samples) < MinSamples || len(r.Samples) > MaxSamples:
		return problem.Invalid("multisample_size_error", "A multisample analysis takes %d to %d samples.", MinSamples, MaxSamples).With("min", MinSamples).With("max", MaxSamples)
	case probands == 0:
		return problem.Invalid("multisample_proband_error", "One of the samples must be the proband.")
	}
	return nil
}

// Create queues a multisample analysis. Once it is completed, it is in force for its proband.
func (s *Service) Create(ctx context.Context, caller identity.Caller, request Request) (*Multisample, error) {
	request.Name = cmp.Or(strings.TrimSpace(request.Name), generatedName())
	if err := request.check(); err != nil {
		return nil, err
	}
	members, proband, err := s.members(ctx, caller, request.Samples)
	if err != nil {
		return nil, err
	}
	var id int64
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		ids := make([]int64, len(members))
		for i, m := range members {
			ids[i] = m.AnalysisID
		}
		// The update takes the rows' locks, so that two requests cannot both pass the limit.
		if err := tx.Exec(ctx, `UPDATE analyses SET status = status WHERE id IN (?)`, ids); err != nil {
			return err
		}
		if _, err := checkUses(ctx, tx.Conn, ids); err != nil {
			return err
		}
		id, err = tx.Insert(ctx, `INSERT INTO multisamples (site_id, name, status, created_by, created_at) VALUES (?, ?, ?, ?, ?)`,
			proband.SiteID, request.Name, Joining, caller.UserID, database.Now())
		for place := 0; place < len(members) && err == nil; place++ {
			m := members[place]
			err = tx.Exec(ctx, `INSERT INTO multisample_members (multisample_id, place, analysis_id, relation, sex, status) VALUES (?, ?, ?, ?, ?, ?)`,
				id, place, m.AnalysisID, m.Relation, m.Sex, m.Status)
		}
		if err != nil {
			return err
		}
		return errors.Join(choose(ctx, tx, proband.ID, id), record(ctx, tx, caller, proband, id, "created"),
			s.Jobs.Add(ctx, tx, jobs.Join{SiteID: proband.SiteID, MultisampleID: id}))
	})
	if err != nil {
		return nil, err
	}
	return s.one(ctx, proband, id)
}

func record(ctx context.Context, tx *database.Tx, caller identity.Caller, a *analysis.Analysis, id int64, action string) error {
	return audit.Record(ctx, tx, caller, audit.Event{Kind: "multisample", ID: id, Action: action, CaseID: a.CaseID})
}

// members checks the samples, and returns them in the order in which they are kept.
func (s *Service) members(ctx context.Context, caller identity.Caller, asked []NewMember) (members []Member, proband *analysis.Analysis, err error) {
	order := slices.Concat(inheritance.FamilyRelations, inheritance.TumourRelations)
	asked = slices.Clone(asked)
	slices.SortStableFunc(asked, func(a, b NewMember) int {
		return cmp.Compare(uint(slices.Index(order, a.Relation)), uint(slices.Index(order, b.Relation))) // an unknown one comes last
	})
	for _, each := range asked {
		a, err := s.find(ctx, caller, cmp.Or(each.Hash, strconv.FormatInt(each.AnalysisID, 10)))
		if err != nil {
			return nil, nil, err
		}
		if proband = cmp.Or(proband, a); slices.ContainsFunc(members, func(m Member) bool { return m.AnalysisID == a.ID }) {
			return nil, nil, problem.Invalid("multisample_sample_twice_error", "%s is chosen twice.", a.SampleName).With("sample", a.SampleName)
		}
		if a.SiteID != proband.SiteID { // a sub-site's users would see another site's genotypes
			return nil, nil, problem.Invalid("multisample_sites_error", "All samples must belong to one site.")
		}
		if err := cmp.Or(s.checkUsable(ctx, a), checkBeside(a, proband, each)); err != nil {
			return nil, nil, err
		}
		details, err := person.CaseDetails(ctx, s.DB.Conn, caller, a.CaseID)
		if err != nil {
			return nil, nil, err
		}
		m := Member{AnalysisID: a.ID, Relation: each.Relation, Sex: cmp.Or(known(each.Sex), each.Relation.Sex(), details.Sex), Status: cmp.Or(each.Status, inheritance.Unaffected)}
		if a == proband {
			m.Status = cmp.Or(each.Status, inheritance.Affected)
		}
		members = append(members, m)
	}
	return members, proband, nil
}

func known(sex string) string { return strings.TrimPrefix(sex, "unknown") }

func (s *Service) find(ctx context.Context, caller identity.Caller, identifier string) (*analysis.Analysis, error) {
	found, err := s.Analyses.ByIdentifiers(ctx, caller, []string{identifier})
	if err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, problem.NotFound("analysis")
	}
	return &found[0], nil
}

// checkUsable refuses a sample that cannot be compared with any other.
func (s *Service) checkUsable(ctx context.Context, a *analysis.Analysis) error {
	annotation, err := s.Analyses.Annotation(ctx, a, "")
	switch {
	case err != nil:
		return err
	case a.State != analysis.StateDone:
		return problem.Invalid("multisample_sample_not_done_error", "The analysis of %s has not finished.", a.SampleName).With("sample", a.SampleName)
	case annotation.AnnotatorVersion < annotate.Version:
		return problem.Invalid("multisample_outdated_error", "%s is on an outdated analysis version and cannot be compared. Reanalyse it first.", a.SampleName).
			With("sample", a.SampleName)
	case a.Type().FromReads() && a.Alignments != analysis.AlignmentsAvailable:
		return analysis.ErrArchived
	}
	return nil
}

func checkBeside(a, proband *analysis.Analysis, m NewMember) error {
	relations, tumour := inheritance.FamilyRelations, proband.Type().IsSomatic()
	if tumour {
		relations = inheritance.TumourRelations
	}
	switch implied := m.Relation.Sex(); {
	case !slices.Contains(relations, m.Relation):
		return problem.Invalid("multisample_relation_error", "%s cannot have the relation %q beside this proband.", a.SampleName, m.Relation).With("sample", a.SampleName)
	case a.Type().IsSomatic() != tumour && m.Relation != inheritance.Normal:
		return problem.Invalid("multisample_type_error", "%s is not of the proband's kind, germline or somatic. Only a tumour's normal may differ.", a.SampleName).
			With("sample", a.SampleName)
	case a.Assembly != proband.Assembly || a.Synthetic != proband.Synthetic:
		return problem.Invalid("multisample_assembly_error", "%s is not on the proband's reference genome.", a.SampleName).With("sample", a.SampleName)
	case implied != "" && cmp.Or(known(m.Sex), implied) != implied:
		return problem.Invalid("multisample_sex_error", "The sex given for %s does not fit the relation.", a.SampleName).With("sample", a.SampleName)
	}
	return nil
}

// Use is the number of multisample analyses that a sample is in.
type Use struct {
	AnalysisID int64 `json:"sma_id" db:"analysis_id"`
	Count      int   `json:"count"`
}

// checkUses refuses analyses of which one can be in no more.
func checkUses(ctx context.Context, conn database.Conn, ids []int64) ([]Use, error) {
	uses := []Use{}
	err := conn.Select(ctx, &uses, `
		SELECT a.id AS analysis_id, count(m.id) AS count FROM analyses a
		LEFT JOIN multisample_members b ON b.analysis_id = a.id
		LEFT JOIN multisamples m ON m.id = b.multisample_id AND m.deleted_at IS NULL AND m.status <> ?
		WHERE a.id IN (?) GROUP BY a.id ORDER BY a.id`, Failed, ids)
	if err == nil && slices.ContainsFunc(uses, func(u Use) bool { return u.Count >= MaxPerSample }) {
		return nil, errLimit
	}
	return uses, err
}

// LimitRequest names some analyses.
type LimitRequest struct {
	IDs []int64 `json:"sma_ids" minItems:"1" maxItems:"1000"`
}

// Limit says that some samples can be in one more multisample analysis.
type Limit struct {
	Limit   int   `json:"limit"`
	Samples []Use `json:"samples"`
}

// CheckLimit gives the refusal that Create would give for the samples themselves.
func (s *Service) CheckLimit(ctx context.Context, caller identity.Caller, request LimitRequest) (*Limit, error) {
	for _, id := range request.IDs {
		a, err := s.find(ctx, caller, strconv.FormatInt(id, 10))
		if err == nil {
			err = s.checkUsable(ctx, a)
		}
		if err != nil {
			return nil, err
		}
	}
	uses, err := checkUses(ctx, s.DB.Conn, request.IDs)
	return &Limit{MaxPerSample, uses}, err
}
