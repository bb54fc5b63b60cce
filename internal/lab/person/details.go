package person

import (
	"context"
	"errors"
	"strings"

	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Details describes a case and its proband.
type Details struct {
	CaseID               string `json:"case_id" db:"label" doc:"Unique in the site"`
	Name                 string `json:"name"`
	IdentificationNumber string `json:"identification_number" db:"identification_number"`
	Sex                  string `json:"sex" enum:"female,male,unknown"`
	Age                  *int   `json:"age"`
	Doctor               string `json:"doctor"`
	FileNumber           string `json:"file_number" db:"file_number"`
	ReasonForApplication string `json:"reason_for_application" db:"reason_for_application"`
	SecondaryConsent     string `json:"secondary_findings_consent" db:"secondary_consent" enum:"given,refused,unknown"`
}

// Changes holds the details to change. What it omits stays as it is.
type Changes struct {
	CaseID               *string `json:"case_id,omitempty" maxLength:"64" pattern:"^[^\\x00-\\x1f]*$"`
	Name                 *string `json:"name,omitempty" maxLength:"200" pattern:"^[^\\x00-\\x1f]*$"`
	IdentificationNumber *string `json:"identification_number,omitempty" maxLength:"64" pattern:"^[^\\x00-\\x1f]*$"`
	Sex                  *string `json:"sex,omitempty" enum:"female,male,unknown"`
	Age                  *int    `json:"age,omitempty" minimum:"0" maximum:"120"`
	ClearAge             bool    `json:"clear_age,omitempty" doc:"Make the age unknown"`
	Doctor               *string `json:"doctor,omitempty" maxLength:"200" pattern:"^[^\\x00-\\x1f]*$"`
	FileNumber           *string `json:"file_number,omitempty" maxLength:"64" pattern:"^[^\\x00-\\x1f]*$"`
	ReasonForApplication *string `json:"reason_for_application,omitempty" maxLength:"10000" pattern:"^[^\\x00]*$"`
	SecondaryConsent     *string `json:"secondary_findings_consent,omitempty" enum:"given,refused,unknown"`
}

// CaseDetails returns a case's details.
func CaseDetails(ctx context.Context, conn database.Conn, caller identity.Caller, caseID int64) (details Details, err error) {
	err = conn.Find(ctx, "case", &details, `
		SELECT c.label, p.name, p.identification_number, p.sex, c.age, c.doctor, c.file_number, c.reason_for_application, c.secondary_consent
		FROM cases c
		JOIN case_members m ON m.case_id = c.id AND m.relation = 'proband'
		JOIN people p ON p.id = m.person_id
		WHERE c.id = ? AND c.site_id IN (?)`, caseID, caller.Sites())
	return details, err
}

var errCaseID = problem.Invalid("case_id_error", "Case id is empty or not unique. Please enter a valid id")

// UpdateCase changes a case's details.
func UpdateCase(ctx context.Context, tx *database.Tx, caller identity.Caller, caseID int64, c Changes) error {
	var labelKey *string
	if c.CaseID != nil {
		if labelKey = new(database.Fold(*c.CaseID)); *labelKey == "" {
			return errCaseID
		}
	}
	found, err := tx.Change(ctx, `
		UPDATE cases SET
			label = coalesce(?, label), label_key = coalesce(?, label_key),
			age = CASE WHEN ? THEN NULL ELSE coalesce(?, age) END,
			doctor = coalesce(?, doctor), file_number = coalesce(?, file_number),
			reason_for_application = coalesce(?, reason_for_application), secondary_consent = coalesce(?, secondary_consent)
		WHERE id = ? AND site_id IN (?)`,
		trimmed(c.CaseID), labelKey, c.ClearAge, c.Age, trimmed(c.Doctor), trimmed(c.FileNumber), trimmed(c.ReasonForApplication),
		c.SecondaryConsent, caseID, caller.Sites())
	switch {
	case database.IsDuplicate(err):
		return errCaseID
	case err != nil:
		return err
	case !found:
		return problem.NotFound("case")
	}
	return errors.Join(
		tx.Exec(ctx, `
			UPDATE people SET
				name = coalesce(?, name), identification_number = coalesce(?, identification_number), sex = coalesce(?, sex)
			WHERE id = (SELECT person_id FROM case_members WHERE case_id = ? AND relation = 'proband')`,
			trimmed(c.Name), trimmed(c.IdentificationNumber), c.Sex, caseID),
		audit.Record(ctx, tx, caller, audit.Event{Kind: "case", ID: caseID, Action: "changed", CaseID: caseID}),
	)
}

func trimmed(text *string) *string {
	if text == nil {
		return nil
	}
	return new(strings.TrimSpace(*text))
}
