package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Subject names one variant of an analysis.
type Subject struct {
	AnnotationTag string `json:"annotation_tag,omitempty"`
	VariantHash   string `json:"variant_hash" pattern:"^[0-9a-f]{32}$"`
}

// Subjects names several.
type Subjects struct {
	AnnotationTag string   `json:"annotation_tag,omitempty"`
	Identifiers   []string `json:"identifiers" minItems:"1" maxItems:"10000" pattern:"^[0-9a-f]{32}$" doc:"Variant hashes"`
}

// Saved is the answer to a judgement on several variants.
type Saved struct {
	Count int `json:"count" doc:"The number of variants that it changed"`
}

// Authored says who made a judgement and when.
type Authored struct {
	ID        int64         `json:"id"`
	CreatedBy string        `json:"created_by" db:"created_by"`
	Created   database.Time `json:"creation_timestamp" db:"created_at"`
}

// Provenance says where a judgement of the site's comes from.
type Provenance struct {
	MadeIn     string `json:"case_id" db:"made_in" doc:"The case in which it was made; empty if it was imported"`
	ImportedBy string `json:"imported_by" db:"imported_by" doc:"Who imported it, if anyone did. Its author and its time are then the file's"`
}

// The columns of Authored and Provenance for the row j.
const (
	selectProvenance = ` j.id, j.created_at, coalesce(nullif(j.author, ''), u.username) AS created_by, coalesce(c.label, '') AS made_in,
		CASE WHEN j.imported_at IS NULL THEN '' ELSE u.username END AS imported_by`
	joinProvenance = ` JOIN users u ON u.id = j.created_by LEFT JOIN cases c ON c.id = j.made_in_case_id`
)

// SiteJudgements is all that a site has said of a variant, newest first. No sample needs to have the variant.
type SiteJudgements struct {
	Verdicts []Verdict `json:"verdicts"`
	Labels   []Label   `json:"labels"`
	Notes    []Note    `json:"notes"`
}

// siteJudgements uses only the analysis's site and type, and whether it is invented.
func (s *Service) siteJudgements(ctx context.Context, a *analysis.Analysis, hash string) (SiteJudgements, error) {
	verdicts, verdictErr := s.Verdicts(ctx, a, []string{hash})
	labels, labelErr := labelHistory(ctx, s.DB.Conn, a, hash)
	notes, noteErr := noteHistory(ctx, s.DB.Conn, a, hash)
	return SiteJudgements{append([]Verdict{}, verdicts[hash]...), labels, notes}, errors.Join(verdictErr, labelErr, noteErr)
}

// Details is a variant with all its judgements, newest first.
type Details struct {
	Variant  Variant   `json:"variant" doc:"Of a variant that is not small, only its name, its class and its judgements"`
	Notes    []Note    `json:"notes"`
	Verdicts []Verdict `json:"verdicts"`
	Standing Standing  `json:"standing"`
	Mark     *Mark     `json:"report_checkbox,omitempty" doc:"Present if the variant is marked for this case's report"`

	Labels      []Label      `json:"labels"`
	Dismissals  []Dismissal  `json:"dismissals" doc:"In this case"`
	Evaluations []Evaluation `json:"evaluations" doc:"Those in force in this case"`
}

// Details returns a variant with its judgements.
func (s *Service) Details(ctx context.Context, a *analysis.Analysis, subject Subject) (*Details, error) {
	hash := subject.VariantHash
	variant, err := s.lookUpOne(ctx, a, subject.AnnotationTag, hash)
	if problem.CodeOf(err) == "not_found" {
		if found, eventErr := s.LookupEvents(ctx, a, subject.AnnotationTag, []string{hash}); len(found) > 0 || eventErr != nil {
			if err = eventErr; err == nil {
				variant = asVariant(found[0])
			}
		}
	}
	if err != nil {
		return nil, err
	}
	site, siteErr := s.siteJudgements(ctx, a, hash)
	details := &Details{Variant: variant, Verdicts: site.Verdicts, Labels: site.Labels, Notes: site.Notes, Dismissals: []Dismissal{}}
	if details.Standing, err = variant.Standing(); err == nil {
		details.Mark, err = markOf(ctx, s.DB.Conn, a, hash)
	}
	var evaluationErr error
	details.Evaluations, evaluationErr = s.Evaluations(ctx, a, []string{hash})
	return details, errors.Join(err, siteErr, evaluationErr, dismissalsOf(a).history(ctx, s.DB.Conn, &details.Dismissals, hash, "remark"))
}

// alleleKey is the stored key of a variant. A small one's hash derives from it.
type alleleKey struct {
	Assembly genome.Assembly `json:"assembly"`
	Chrom    string          `json:"chrom"`
	Pos      int             `json:"pos"`
	Ref      string          `json:"ref"`
	Alt      string          `json:"alt"`
	// Unaligned marks an indel that a release with more sequence may move, and whose judgements must then follow.
	Unaligned bool `json:"unaligned,omitempty"`
	// A variant that is not small has its form and its name in place of the bases, and a shape if it has two ends.
	Kind  string           `json:"kind,omitempty"`
	Event string           `json:"event,omitempty"`
	Shape *interpret.Shape `json:"shape,omitempty"`
}

// judged is what a judgement needs to know of its variant.
type judged struct {
	alleleKey
	Hash         string         `json:"variant_hash"`
	ID           string         `json:"variant_id"`
	Computed     string         `json:"acmg"`
	Oncogenicity oncology.Class `json:"oncogenicity"`
	Flags        []string       `json:"flags"`
	Transcripts  []struct {
		Transcript string `json:"transcript"`
		Gene       string `json:"gene_symbol"`
		HGVSc      string `json:"hgvsc"`
	} `json:"transcripts"`
	event *interpret.Event // nil for a small variant
}

// transcript returns the given transcript if the variant has it, or the one that it shows if none is given.
func (j *judged) transcript(id string) (string, error) {
	for _, effect := range j.Transcripts {
		if id == "" || effect.Transcript == id {
			return effect.Transcript, nil
		}
	}
	if id != "" {
		return "", problem.Invalid("unknown_transcript_error", "The variant is not on transcript %q.", id)
	}
	return "", nil
}

// name returns the gene and the c. name on a transcript.
func (j *judged) name(transcript string) string {
	if j.event != nil {
		return j.event.Title()
	}
	for _, effect := range j.Transcripts {
		if effect.Transcript == transcript {
			return strings.TrimSpace(effect.Gene + " " + effect.HGVSc)
		}
	}
	return ""
}

// title names the variant in a message.
func (j *judged) title() string {
	shown, _ := j.transcript("")
	return cmp.Or(j.name(shown), j.ID)
}

// judge runs write in a transaction, for a variant that the analysis really has, and returns the variant as it then is.
func (s *Service) judge(ctx context.Context, a *analysis.Analysis, subject Subject, write func(*database.Tx, *judged) error) (*Details, error) {
	if err := s.judgeAll(ctx, a, Subjects{subject.AnnotationTag, []string{subject.VariantHash}}, write); err != nil {
		return nil, err
	}
	return s.Details(ctx, a, subject)
}

var judgedFields = []string{"variant_id", "chrom", "pos", "ref", "alt", field.Class, field.Oncogenicity, "flags", "transcripts"}

// judgeAll runs write for each of some variants, in one transaction, if the analysis has them all.
func (s *Service) judgeAll(ctx context.Context, a *analysis.Analysis, subjects Subjects, write func(*database.Tx, *judged) error) error {
	var all []*judged
	for hashes := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(subjects.Identifiers))), MaxPageSize) {
		page, err := s.Page(ctx, a, PageRequest{
			AnnotationTag: subjects.AnnotationTag, Filter: variantstore.Filter{Field: field.Hash, In: hashes}, Fields: judgedFields, Page: 1, PageSize: 2 * MaxPageSize,
		})
		if err != nil {
			return err
		}
		place := func(hash string) int {
			return slices.IndexFunc(page.Results, func(v Variant) bool { return v[field.Hash] == hash })
		}
		large, err := s.eventFacts(ctx, a, subjects.AnnotationTag, slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return place(hash) >= 0 }))
		if err != nil {
			return err
		}
		for _, hash := range hashes {
			i := place(hash)
			if large[hash] != nil {
				all = append(all, large[hash])
				continue
			} else if i < 0 {
				return problem.NotFound("variant in this analysis")
			}
			facts := &judged{}
			if err := page.Results[i].Decode(facts); err != nil {
				return err
			}
			facts.Computed = cmp.Or(facts.Oncogenicity.Letters(), facts.Computed)
			facts.Assembly, facts.Unaligned = a.Assembly, slices.Contains(facts.Flags, "unaligned")
			all = append(all, facts)
		}
	}
	lifter, err := s.lifter()
	if err != nil {
		return err
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		for _, facts := range all {
			if err := lifter.hold(ctx, tx, facts.Hash, facts.alleleKey); err != nil {
				return err
			}
			if err := write(tx, facts); err != nil {
				return err
			}
		}
		return nil
	})
}

// holdVariant stores a variant's key, and makes other judgements on it wait for this transaction. Several are held in
// the order of their hashes, so that no two transactions wait for each other.
func holdVariant(ctx context.Context, tx *database.Tx, hash string, key alleleKey) error {
	return tx.Exec(ctx, `INSERT INTO variants (hash, kind, variant_key) VALUES (?, ?, ?) ON CONFLICT (hash) DO UPDATE SET kind = excluded.kind`,
		hash, cmp.Or(key.Kind, "allele"), database.AsJSON(key))
}

func record(ctx context.Context, tx *database.Tx, caller identity.Caller, a *analysis.Analysis, kind, insert string, args ...any) error {
	if a.Blind != 0 {
		return analysis.ErrBlind
	}
	id, err := tx.Insert(ctx, insert, append(args, a.SiteID, a.CaseID, caller.UserID, database.Now())...)
	if err != nil {
		return err
	}
	return audit.Record(ctx, tx, caller, audit.Event{Kind: kind, ID: id, Action: "created", CaseID: a.CaseID})
}
