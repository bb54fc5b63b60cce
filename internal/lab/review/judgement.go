package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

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

// Authored says who made a judgement and when.
type Authored struct {
	ID        int64         `json:"id"`
	CreatedBy string        `json:"created_by" db:"created_by"`
	Created   database.Time `json:"creation_timestamp" db:"created_at"`
}

// Note is a remark on a variant, which every sample of the site shows.
type Note struct {
	Authored
	Note string `json:"note"`
}

// Verdict is a class that the site gave a variant.
type Verdict struct {
	Authored
	Pathogenicity string `json:"pathogenicity" doc:"Empty if the class was withdrawn"`
}

// Details is a variant with all its judgements, newest first.
type Details struct {
	Variant  Variant   `json:"variant"`
	Notes    []Note    `json:"notes"`
	Verdicts []Verdict `json:"verdicts"`
	Mark     *Mark     `json:"report_checkbox,omitempty" doc:"Present if the variant is marked for this case's report"`
}

// Details returns a variant with its judgements.
func (s *Service) Details(ctx context.Context, a *analysis.Analysis, subject Subject) (*Details, error) {
	variant, err := s.lookUpOne(ctx, a, subject.AnnotationTag, subject.VariantHash)
	if err != nil {
		return nil, err
	}
	details := &Details{Variant: variant, Notes: []Note{}, Verdicts: []Verdict{}}
	details.Mark, err = markOf(ctx, s.DB.Conn, a, subject.VariantHash)
	return details, errors.Join(err,
		notesOf(a).history(ctx, s.DB.Conn, &details.Notes, subject.VariantHash),
		verdictsOf(a).history(ctx, s.DB.Conn, &details.Verdicts, subject.VariantHash))
}

// alleleKey is the stored key of a small variant, from which its hash derives.
type alleleKey struct {
	Assembly genome.Assembly `json:"assembly"`
	Chrom    string          `json:"chrom"`
	Pos      int             `json:"pos"`
	Ref      string          `json:"ref"`
	Alt      string          `json:"alt"`
	// Unaligned marks an indel that a release with more sequence may move, and whose judgements must then follow.
	Unaligned bool `json:"unaligned,omitempty"`
}

// judged is what a judgement needs to know of its variant.
type judged struct {
	alleleKey
	Flags       []string `json:"flags"`
	Transcripts []struct {
		Transcript string `json:"transcript"`
	} `json:"transcripts"`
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

// judge runs write in a transaction, for a variant that the analysis really has, and returns the variant as it then is.
func (s *Service) judge(ctx context.Context, a *analysis.Analysis, subject Subject, write func(*database.Tx, *judged) error) (*Details, error) {
	variant, err := s.lookUpOne(ctx, a, subject.AnnotationTag, subject.VariantHash)
	if err != nil {
		return nil, err
	}
	facts := &judged{}
	if err := variant.Decode(facts); err != nil {
		return nil, err
	}
	facts.Assembly, facts.Unaligned = a.Assembly, slices.Contains(facts.Flags, "unaligned")
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		err := tx.Exec(ctx, `INSERT INTO variants (hash, kind, variant_key) VALUES (?, 'allele', ?) ON CONFLICT DO NOTHING`,
			subject.VariantHash, database.AsJSON(facts.alleleKey))
		if err != nil {
			return err
		}
		return write(tx, facts)
	})
	if err != nil {
		return nil, err
	}
	return s.Details(ctx, a, subject)
}

func record(ctx context.Context, tx *database.Tx, caller identity.Caller, a *analysis.Analysis, kind, insert string, args ...any) error {
	id, err := tx.Insert(ctx, insert, append(args, a.SiteID, a.CaseID, caller.UserID, database.Now())...)
	if err != nil {
		return err
	}
	return audit.Record(ctx, tx, caller, audit.Event{Kind: kind, ID: id, Action: "created", CaseID: a.CaseID})
}

// NewNote adds a note.
type NewNote struct {
	Subject
	Note string `json:"note" maxLength:"20000" pattern:"^[^\\x00]*$"`
}

// AddNote appends a note.
func (s *Service) AddNote(ctx context.Context, caller identity.Caller, a *analysis.Analysis, note NewNote) (*Details, error) {
	text := strings.TrimSpace(note.Note)
	if text == "" {
		return nil, problem.Invalid("empty_note_error", "The note is empty.")
	}
	return s.judge(ctx, a, note.Subject, func(tx *database.Tx, _ *judged) error {
		return record(ctx, tx, caller, a, "variant_note", `
			INSERT INTO variant_notes (context, variant_hash, note, site_id, made_in_case_id, created_by, created_at)
			VALUES (?, ?, ?, ?, ?, ?, ?)`, contextOf(a), note.VariantHash, text)
	})
}

// NewVerdict sets a variant's class.
type NewVerdict struct {
	Subject
	TranscriptID  string `json:"transcript_id,omitempty" doc:"The transcript that was considered; the one shown if it is left out"`
	Pathogenicity string `json:"pathogenicity" enum:"P,LP,VUS++,VUS+,VUS,LB,B,N," doc:"Empty withdraws the class"`
	Type          string `json:"type,omitempty" enum:"germline"`
}

// SetVerdict appends a verdict, which then holds for every sample of the site. If this case has marked the variant, the
// caller has thereby confirmed the class for it. Other cases that marked it must confirm it themselves.
func (s *Service) SetVerdict(ctx context.Context, caller identity.Caller, a *analysis.Analysis, verdict NewVerdict) (*Details, error) {
	return s.judge(ctx, a, verdict.Subject, func(tx *database.Tx, facts *judged) error {
		transcript, err := facts.transcript(verdict.TranscriptID)
		if err != nil {
			return err
		}
		err = record(ctx, tx, caller, a, "verdict", `
			INSERT INTO verdicts (context, variant_hash, transcript_id, pathogenicity, site_id, made_in_case_id, created_by, created_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, contextOf(a), verdict.VariantHash, transcript, verdict.Pathogenicity)
		if err != nil {
			return err
		}
		mark, err := markOf(ctx, tx.Conn, a, verdict.VariantHash)
		if err != nil || mark == nil {
			return err
		}
		mark.Pathogenicity, mark.TranscriptID = verdict.Pathogenicity, cmp.Or(verdict.TranscriptID, mark.TranscriptID)
		return appendMark(ctx, tx, caller, a, *mark)
	})
}
