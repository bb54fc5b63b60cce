package person

import (
	"context"
	"errors"
	"strings"

	"github.com/variantry/variantry/internal/genetics/somatic"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Details describes a case and its proband.
type Details struct {
	CaseID               string      `json:"case_id" db:"label" doc:"Unique in the site"`
	Name                 string      `json:"name"`
	IdentificationNumber string      `json:"identification_number" db:"identification_number"`
	Sex                  string      `json:"sex" enum:"female,male,unknown"`
	Age                  *int        `json:"age"`
	Doctor               string      `json:"doctor"`
	FileNumber           string      `json:"file_number" db:"file_number"`
	ReasonForApplication string      `json:"reason_for_application" db:"reason_for_application"`
	SecondaryConsent     string      `json:"secondary_findings_consent" db:"secondary_consent" enum:"given,refused,unknown"`
	Ethnicity            string      `json:"ethnicity"`
	InheritanceMode      string      `json:"inheritance_mode" db:"inheritance_mode" enum:"autosomal_dominant,autosomal_recessive,x_linked_dominant,x_linked_recessive,y_linked,mitochondrial,sporadic," doc:"The mode that is suspected"`
	Onset                string      `json:"onset" enum:"antenatal,congenital,neonatal,infantile,childhood,juvenile,adult,"`
	PreDiagnosis         string      `json:"pre_diagnosis" db:"pre_diagnosis"`
	CancerType           string      `json:"cancer_type" db:"cancer_type"`
	TumourType           string      `json:"tumour_type" db:"tumour_type" doc:"A code of OncoTree, for which therapies are weighed"`
	MSI                  string      `json:"msi" enum:"stable,low,high,"`
	TMB                  *float64    `json:"tmb" doc:"Mutations per megabase"`
	Biomarkers           []Biomarker `json:"biomarkers" db:"-"`
	Tags                 []string    `json:"tags" db:"-"`
}

// Biomarker is a result that a person entered, such as HER2 positive.
type Biomarker struct {
	Name  string `json:"name" minLength:"1" maxLength:"100" pattern:"^[^\\x00-\\x1f]*$"`
	Level string `json:"level" maxLength:"100" pattern:"^[^\\x00-\\x1f]*$"`
}

// Changes holds the details to change. What it omits stays as it is.
type Changes struct {
	CaseID               *string      `json:"case_id,omitempty" maxLength:"64" pattern:"^[^\\x00-\\x1f]*$"`
	Name                 *string      `json:"name,omitempty" maxLength:"200" pattern:"^[^\\x00-\\x1f]*$"`
	IdentificationNumber *string      `json:"identification_number,omitempty" maxLength:"64" pattern:"^[^\\x00-\\x1f]*$"`
	Sex                  *string      `json:"sex,omitempty" enum:"female,male,unknown"`
	Age                  *int         `json:"age,omitempty" minimum:"0" maximum:"120"`
	ClearAge             bool         `json:"clear_age,omitempty" doc:"Make the age unknown"`
	Doctor               *string      `json:"doctor,omitempty" maxLength:"200" pattern:"^[^\\x00-\\x1f]*$"`
	FileNumber           *string      `json:"file_number,omitempty" maxLength:"64" pattern:"^[^\\x00-\\x1f]*$"`
	ReasonForApplication *string      `json:"reason_for_application,omitempty" maxLength:"10000" pattern:"^[^\\x00]*$"`
	SecondaryConsent     *string      `json:"secondary_findings_consent,omitempty" enum:"given,refused,unknown"`
	Ethnicity            *string      `json:"ethnicity,omitempty" maxLength:"200" pattern:"^[^\\x00-\\x1f]*$"`
	InheritanceMode      *string      `json:"inheritance_mode,omitempty" enum:"autosomal_dominant,autosomal_recessive,x_linked_dominant,x_linked_recessive,y_linked,mitochondrial,sporadic,"`
	Onset                *string      `json:"onset,omitempty" enum:"antenatal,congenital,neonatal,infantile,childhood,juvenile,adult,"`
	PreDiagnosis         *string      `json:"pre_diagnosis,omitempty" maxLength:"1000" pattern:"^[^\\x00-\\x1f]*$"`
	CancerType           *string      `json:"cancer_type,omitempty" maxLength:"200" pattern:"^[^\\x00-\\x1f]*$"`
	TumourType           *string      `json:"tumour_type,omitempty" maxLength:"200" pattern:"^[^\\x00-\\x1f]*$" doc:"A code of OncoTree. One that the release does not know counts as none"`
	MSI                  *string      `json:"msi,omitempty" enum:"stable,low,high,"`
	TMB                  *float64     `json:"tmb,omitempty" minimum:"0" maximum:"10000"`
	ClearTMB             bool         `json:"clear_tmb,omitempty" doc:"Make the TMB unknown"`
	Biomarkers           *[]Biomarker `json:"biomarkers,omitempty" maxItems:"100" doc:"Replaces all"`
	Tags                 *[]Tag       `json:"tags,omitempty" maxItems:"50" doc:"Replaces all"`
}

// CaseDetails returns a case's details.
func CaseDetails(ctx context.Context, conn database.Conn, caller identity.Caller, caseID int64) (Details, error) {
	var row struct {
		Details
		Stored database.JSON[[]Biomarker] `db:"biomarkers"`
	}
	err := conn.Find(ctx, "case", &row, `
		SELECT c.label, p.name, p.identification_number, p.sex, c.age, c.doctor, c.file_number, c.reason_for_application, c.secondary_consent,
			p.ethnicity, c.inheritance_mode, c.onset, c.pre_diagnosis, c.cancer_type, c.tumour_type, c.msi, c.tmb, c.biomarkers
		FROM cases c
		JOIN case_members m ON m.case_id = c.id AND m.relation = 'proband'
		JOIN people p ON p.id = m.person_id
		WHERE c.id = ? AND c.site_id IN (?)`, caseID, caller.Sites())
	if err != nil {
		return Details{}, err
	}
	tags, err := TagsOf(ctx, conn, caseID)
	row.Biomarkers, row.Tags = append([]Biomarker{}, row.Stored.V...), tags[caseID]
	return row.Details, err
}

var errCaseID = problem.Invalid("case_id_error", "Case id is empty or not unique. Please enter a valid id")

func impossibleShare(marker Biomarker) error {
	if somatic.MarkerNamed(marker.Name) == somatic.PDL1 {
		return problem.Invalid("pdl1_range_error", "A PD-L1 score lies between 0 and 100%%, and %q does not.", marker.Level).With("value", marker.Level)
	}
	return problem.Invalid("purity_range_error", "A purity lies between 0 and 100%%, and %q does not.", marker.Level).With("value", marker.Level)
}

// UpdateCase changes a case's details.
func UpdateCase(ctx context.Context, tx *database.Tx, caller identity.Caller, caseID int64, c Changes) error {
	var labelKey *string
	if c.CaseID != nil {
		if labelKey = new(database.Fold(*c.CaseID)); *labelKey == "" {
			return errCaseID
		}
	}
	var biomarkers any
	if c.Biomarkers != nil {
		for _, marker := range *c.Biomarkers {
			if somatic.ImpossibleShare(marker.Name, marker.Level) {
				return impossibleShare(marker)
			}
		}
		biomarkers = database.AsJSON(*c.Biomarkers)
	}
	found, err := tx.Change(ctx, `
		UPDATE cases SET
			label = coalesce(?, label), label_key = coalesce(?, label_key),
			age = CASE WHEN ? THEN NULL ELSE coalesce(?, age) END,
			doctor = coalesce(?, doctor), file_number = coalesce(?, file_number),
			reason_for_application = coalesce(?, reason_for_application), secondary_consent = coalesce(?, secondary_consent),
			inheritance_mode = coalesce(?, inheritance_mode), onset = coalesce(?, onset), pre_diagnosis = coalesce(?, pre_diagnosis),
			cancer_type = coalesce(?, cancer_type), msi = coalesce(?, msi), tmb = CASE WHEN ? THEN NULL ELSE coalesce(?, tmb) END,
			biomarkers = coalesce(?, biomarkers), tumour_type = coalesce(?, tumour_type)
		WHERE id = ? AND site_id IN (?)`,
		trimmed(c.CaseID), labelKey, c.ClearAge, c.Age, trimmed(c.Doctor), trimmed(c.FileNumber), trimmed(c.ReasonForApplication),
		c.SecondaryConsent, c.InheritanceMode, c.Onset, trimmed(c.PreDiagnosis), trimmed(c.CancerType), c.MSI, c.ClearTMB, c.TMB, biomarkers,
		trimmed(c.TumourType), caseID, caller.Sites())
	switch {
	case database.IsDuplicate(err):
		return errCaseID
	case err != nil:
		return err
	case !found:
		return problem.NotFound("case")
	}
	if c.Tags != nil {
		err = setTags(ctx, tx, caseID, *c.Tags)
	}
	return errors.Join(err,
		tx.Exec(ctx, `
			UPDATE people SET
				name = coalesce(?, name), identification_number = coalesce(?, identification_number), sex = coalesce(?, sex),
				ethnicity = coalesce(?, ethnicity)
			WHERE id = (SELECT person_id FROM case_members WHERE case_id = ? AND relation = 'proband')`,
			trimmed(c.Name), trimmed(c.IdentificationNumber), c.Sex, trimmed(c.Ethnicity), caseID),
		audit.Record(ctx, tx, caller, audit.Event{Kind: "case", ID: caseID, Action: "changed", CaseID: caseID}),
	)
}

func trimmed(text *string) *string {
	if text == nil {
		return nil
	}
	return new(strings.TrimSpace(*text))
}
