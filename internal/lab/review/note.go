package review

import (
	"context"
	"strings"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Note is a remark on a variant, which every sample of the site shows.
type Note struct {
	Authored
	Note   string `json:"note"`
	MadeIn string `json:"case_id" db:"made_in" doc:"The case in which it was written"`
	Lifted bool   `json:"lifted,omitempty" doc:"It was written on this allele in the other assembly"`
}

func noteHistory(ctx context.Context, conn database.Conn, a *analysis.Analysis, hash string) ([]Note, error) {
	notes := []Note{}
	err := conn.Select(ctx, &notes, `
		SELECT j.id, j.note, j.lifted, j.created_at, u.username AS created_by, coalesce(c.label, '') AS made_in FROM`+notesOf(a).rows()+joinProvenance+`
		WHERE `+ofSite+` AND j.shown_on = ? ORDER BY j.id DESC`, judgedAt(a), contextOf(a), hash)
	return notes, err
}

// NewNote adds a note.
type NewNote struct {
	Subject
	Note string `json:"note" maxLength:"20000" pattern:"^[^\\x00]*$"`
}

// AddNote appends a note.
func (s *Service) AddNote(ctx context.Context, caller identity.Caller, a *analysis.Analysis, note NewNote) (*Details, error) {
	if _, err := s.AddNotes(ctx, caller, a, NewNotes{Subjects{note.AnnotationTag, []string{note.VariantHash}}, note.Note}); err != nil {
		return nil, err
	}
	return s.Details(ctx, a, note.Subject)
}

// NewNotes adds one note to several variants.
type NewNotes struct {
	Subjects
	Notes string `json:"notes" maxLength:"20000" pattern:"^[^\\x00]*$" doc:"The text that each variant gets"`
}

// AddNotes appends a note to all of some variants, or to none.
func (s *Service) AddNotes(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request NewNotes) (saved Saved, err error) {
	text := strings.TrimSpace(request.Notes)
	if text == "" {
		return saved, problem.Invalid("empty_note_error", "The note is empty.")
	}
	err = s.judgeAll(ctx, a, request.Subjects, func(tx *database.Tx, facts *judged) error {
		saved.Count++
		return record(ctx, tx, caller, a, "variant_note", `
			INSERT INTO variant_notes (context, variant_hash, note, site_id, made_in_case_id, created_by, created_at)
			VALUES (?, ?, ?, ?, ?, ?, ?)`, contextOf(a), facts.Hash, text)
	})
	return saved, err
}
