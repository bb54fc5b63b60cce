// Package person holds who a sample is from. A person has samples, and a case joins people around one proband.
package person

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Enrolment is the rows that a new sample brings.
type Enrolment struct{ SampleID, CaseID int64 }

// Enrol makes a person with one sample, and a case with them as its proband. A sample's name never joins it to an
// earlier person, because laboratories reuse names.
func Enrol(ctx context.Context, tx *database.Tx, caller identity.Caller, sampleName string) (e Enrolment, err error) {
	now := database.Now()
	personID, err := tx.Insert(ctx, `INSERT INTO people (site_id, created_at) VALUES (?, ?)`, caller.SiteID, now)
	if err != nil {
		return e, err
	}
	e.SampleID, err = tx.Insert(ctx, `INSERT INTO samples (site_id, person_id, name, name_key, created_at) VALUES (?, ?, ?, ?, ?)`,
		caller.SiteID, personID, sampleName, database.Fold(sampleName), now)
	if err != nil {
		return e, err
	}
	if e.CaseID, err = openCase(ctx, tx, caller.SiteID); err != nil {
		return e, err
	}
	if err := tx.Exec(ctx, `INSERT INTO case_members (case_id, person_id, relation) VALUES (?, ?, 'proband')`, e.CaseID, personID); err != nil {
		return e, err
	}
	return e, audit.Record(ctx, tx, caller, audit.Event{Kind: "case", ID: e.CaseID, Action: "created", CaseID: e.CaseID})
}

// openCase labels a case with the site's next free number. Erased cases count too: reports that were sent out still bear their labels.
func openCase(ctx context.Context, tx *database.Tx, siteID int64) (int64, error) {
	var number int
	err := tx.Get(ctx, &number, `
		SELECT (SELECT count(*) FROM cases WHERE site_id = ?) + count(*) FROM audit_events t WHERE t.object_kind = 'case' AND t.action = ?
		AND (SELECT max(c.site_id) FROM audit_events c WHERE c.object_id = t.object_id AND c.object_kind = 'case' AND c.action = 'created') = ?`, siteID, audit.Erased, siteID)
	if err != nil {
		return 0, err
	}
	for {
		number++
		label := fmt.Sprintf("CASE-%05d", number)
		id, err := tx.Insert(ctx, `INSERT INTO cases (site_id, label, label_key, created_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`,
			siteID, label, database.Fold(label), database.Now())
		if !errors.Is(err, sql.ErrNoRows) {
			return id, err
		}
	}
}
