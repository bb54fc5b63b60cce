package server_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/server"
)

func TestVerdictsAndNotesAreTheSitesAndMarksTheCases(t *testing.T) {
	eachLab(t, func(l lab) {
		first, variant := l.analyse("S1")
		const note = "'); DROP TABLE verdicts; -- <b>ä</b>\nsecond line ?"
		l.do("POST "+first+"variant_note/", object{"variant_hash": variant, "note": note})
		for _, class := range []string{"VUS++", "", "LP"} {
			l.do("POST "+first+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": class})
		}
		l.do("POST "+first+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})

		later, _ := l.analyse("Later")
		details := ask[review.Details](l.user, "POST "+later+"variant_details/", object{"variant_hash": variant})
		assert.Equal(l, []any{"LP", 3, note, "ada"}, []any{details.Variant["my_verdict"], len(details.Verdicts), details.Notes[0].Note, details.Notes[0].CreatedBy})
		assert.Nil(l, details.Mark)
		marked := object{"filter": object{"field": "report_type", "in": []string{"primary"}}}
		assert.Equal(l, 1, ask[review.Page](l.user, "POST "+first+"called_variants/", marked).Count)
		assert.Zero(l, ask[review.Page](l.user, "POST "+later+"called_variants/", marked).Count)

		l.refused("404 not_found", "POST "+first+"variant_note/", object{"variant_hash": strings.Repeat("0", 32), "note": "x"})
		l.refused("400 filter_order_error", "POST "+first+"called_variants/", object{"filter": object{"field": "fraction", "min": 0.6, "max": 0.5}})
		l.refused("400 empty_note_error", "POST "+first+"variant_note/", object{"variant_hash": variant, "note": " "})
		l.refused("400 unknown_transcript_error", "POST "+first+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true, "transcript_id": "NM_1"})
		l.refused("409 class_changed_error", "POST "+later+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true, "pathogenicity": "VUS++"})
		for kind, count := range map[string]int{"variant_note": 1, "verdict": 3, "report_mark": 1} {
			assert.Equal(l, count, l.count(`audit_events WHERE actor_id = 1 AND case_id = 1 AND object_kind = '`+kind+`'`), kind)
		}
	})
}

func TestCaseDetails(t *testing.T) {
	eachLab(t, func(l lab) {
		first, _ := l.analyse("S1")
		second, _ := l.analyse("S22")
		l.do("POST "+first+"patientinfo/", object{"case_id": "Fall ä", "name": "Invented person", "age": 0})
		details := ask[person.Details](l.user, "POST "+first+"patientinfo/", object{"sex": "female"})
		assert.Equal(l, person.Details{
			CaseID: "Fall ä", Name: "Invented person", Sex: "female", Age: new(0), SecondaryConsent: "unknown", Biomarkers: []person.Biomarker{}, Tags: []string{},
		}, details)
		assert.Nil(l, ask[person.Details](l.user, "POST "+first+"patientinfo/", object{"clear_age": true}).Age)
		for _, id := range []string{"FALL Ä", " "} {
			l.refused("400 case_id_error", "POST "+second+"patientinfo/", object{"case_id": id})
		}
		l.refused("400 validation_error", "POST "+second+"patientinfo/", object{"age": 121})
	})
}

func (u user) draft(path string) string {
	return fmt.Sprintf("report_versions/%d/", ask[report.Version](u, "POST "+path+"report_versions/", object{}).ID)
}

func TestAFrozenReportNeverChanges(t *testing.T) {
	eachLabWith(t, server.Config{}, func(l lab) {
		path, variant := l.analyse("S1")
		l.refused("400 no_variants_reported_error", "POST "+path+"report_data/", object{})
		l.do("POST "+path+"patientinfo/", object{"case_id": `a"; b/ä`, "name": "First name"})
		l.do("POST "+path+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "P"})
		l.do("POST "+path+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})
		version := l.draft(path)
		assert.Equal(l, version, l.draft(path), "there is one draft")
		l.refused("409 report_not_frozen_error", "GET "+version+"download/", nil)

		var files [4][]byte
		var together errgroup.Group
		for i := range files {
			together.Go(func() error { return l.Call(l.Context(), "POST "+version+"download/", nil, &files[i]) })
		}
		require.NoError(l, together.Wait())
		frozen := ask[report.VersionWithData](l.user, "GET "+version, nil)

		l.do("POST "+path+"patientinfo/", object{"name": "Second name"})
		l.do("POST "+path+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "B"})
		again, header, err := l.Send(l.Context(), http.MethodGet, version+"download/", nil, nil)
		require.NoError(l, err)
		for _, file := range append(files[:], again) {
			assert.Equal(l, *frozen.SHA256, fmt.Sprintf("%x", sha256.Sum256(file)))
		}
		assert.Equal(l, "attachment; filename*=utf-8''a%22%3B%20b%2F%C3%A4-report-v1.pdf", header.Get("Content-Disposition"))
		assert.Equal(l, frozen, ask[report.VersionWithData](l.user, "GET "+version, nil))
		next := ask[report.VersionWithData](l.user, "GET "+l.draft(path), nil)
		assert.Equal(l, []any{"P", 2, "B"}, []any{frozen.Data.Variants[0].Pathogenicity, next.Number, next.Data.Variants[0].Pathogenicity})

		stored := slices.DeleteFunc(l.storedFiles(), func(path string) bool { return filepath.Ext(path) != ".pdf" })
		require.Len(l, stored, 1)
		require.NoError(l, os.WriteFile(stored[0], again[1:], 0o600))
		l.refused("500 server_error", "GET "+version+"download/", nil)
	})
}

func TestAReportNeedsConfirmedClassesAndConsent(t *testing.T) {
	eachLab(t, func(l lab) {
		path, variant := l.analyse("S1")
		other, _ := l.analyse("S22")
		mark := object{"variant_hash": variant, "report_checkbox": true, "type": "secondary"}
		l.do("POST "+path+"report_checkbox/", mark)
		freeze := "POST " + l.draft(path) + "download/"
		l.refused("409 secondary_consent_error", freeze, nil)
		l.do("POST "+path+"patientinfo/", object{"secondary_findings_consent": "given"})

		l.do("POST "+other+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "LB"})
		l.refused("409 class_unconfirmed_error", freeze, nil)
		l.do("POST "+path+"report_checkbox/", mark)
		l.do(freeze, nil)
	})
}

func TestOnlyWhatWasSeenIsFrozen(t *testing.T) {
	eachLab(t, func(l lab) {
		path, variant := l.analyse("S1")
		l.do("POST "+path+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})
		before := ask[report.Data](l.user, "POST "+path+"report_data/", object{})
		l.addUser("bob", identity.Analyst, "lab").do("POST "+path+"patientinfo/", object{"name": "山田 山"})
		version := l.draft(path)
		l.refused("409 report_changed_error", "POST "+version+"download/?content_hash="+before.ContentHash, nil)

		after := ask[report.Data](l.user, "POST "+path+"report_data/", object{})
		assert.Equal(l, "山田", after.Unprintable)
		l.do("POST "+version+"download/?content_hash="+after.ContentHash, nil)
		l.refused("409 report_changed_error", "POST "+version+"download/?content_hash="+before.ContentHash, nil)
		assert.Equal(l, after.ContentHash, *ask[report.Version](l.user, "GET "+version, nil).ContentHash)
	})
}

func TestNoMoreIsMarkedThanAReportHolds(t *testing.T) {
	eachLab(t, func(l lab) {
		path, _ := l.analyse("S1")
		page := func(number int) []review.Variant {
			return ask[review.Page](l.user, "POST "+path+"called_variants/", object{"page": number, "pagesize": review.MaxPageSize, "fields": []string{"pos"}}).Results
		}
		first := page(1)
		require.NoError(l, l.db.InTx(l.Context(), func(tx *database.Tx) (err error) {
			for _, variant := range first {
				err = errors.Join(err, tx.Exec(l.Context(), `INSERT INTO variants (hash, kind, variant_key) VALUES (?, 'allele', '{}')`, variant["variant_hash"]))
			}
			return errors.Join(err, tx.Exec(l.Context(), `
				INSERT INTO report_marks (site_id, case_id, variant_hash, transcript_id, finding_type, pathogenicity, created_by, created_at)
				SELECT 1, 1, hash, '', 'primary', '', 1, 0 FROM variants`))
		}))
		l.refused("400 report_too_large_error", "POST "+path+"report_checkbox/", object{"variant_hash": page(2)[0]["variant_hash"], "report_checkbox": true})
		assert.Len(l, ask[report.Data](l.user, "POST "+path+"report_data/", object{}).Variants, review.MaxPageSize)
	})
}
