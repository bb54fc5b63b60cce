package upkeep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
)

// verification gathers what is wrong.
type verification struct {
	Installation
	faults []string
}

func (v *verification) fault(format string, args ...any) {
	v.faults = append(v.faults, fmt.Sprintf(format, args...))
}

// Verify checks the records, every stored file and frozen report, and the audit chain, also while they are in use. It returns
// a sentence for each fault. With removeStrays it deletes the files that no row has named for a day.
func (i Installation) Verify(ctx context.Context, removeStrays bool) ([]string, error) {
	v := &verification{Installation: i}
	for _, check := range []func(context.Context) error{v.records, v.chain, v.erasures, v.reports, v.releases, v.files} {
		if err := check(ctx); err != nil {
			return v.faults, err
		}
	}
	return v.faults, v.strays(ctx, removeStrays && len(v.faults) == 0)
}

func (v *verification) records(ctx context.Context) error {
	if v.DB.IsPostgres() {
		return nil
	}
	var found []string
	err := v.DB.Select(ctx, &found, `
		SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'
		UNION SELECT 'a row of ' || "table" || ' points to a missing one of ' || parent FROM pragma_foreign_key_check`)
	for _, each := range found {
		v.fault("the database is damaged: %s", each)
	}
	return err
}

func (v *verification) chain(ctx context.Context) error {
	newest, breaks, err := audit.Verify(ctx, v.DB.Conn)
	v.faults = append(v.faults, breaks...)
	v.Say(fmt.Sprintf("Audit log:  up to event %d, whose hash is %s", newest.ID, newest.Hash))
	return err
}

// erasures holds the records to the audit log: what it saw made must be there, unless a tombstone accounts for it.
func (v *verification) erasures(ctx context.Context) error {
	for _, kept := range []struct{ kind, action, rows string }{
		{"case", "created", `cases r WHERE`}, {"analysis", "created", `analyses r WHERE`}, {"report_version", "frozen", `report_versions r WHERE r.frozen_at IS NOT NULL AND`},
	} {
		var gone []int64
		err := v.DB.Select(ctx, &gone, `
			SELECT e.object_id FROM audit_events e
			WHERE e.object_kind = ? AND e.action = ? AND NOT EXISTS (SELECT 1 FROM `+kept.rows+` r.id = e.object_id)
				AND NOT EXISTS (SELECT 1 FROM audit_events t WHERE t.object_kind = 'case' AND t.action = ? AND t.object_id = e.case_id)`, kept.kind, kept.action, audit.Erased)
		if err != nil {
			return err
		}
		for _, id := range gone {
			v.fault("%s %d was %s, and has gone without an erasure", strings.ReplaceAll(kept.kind, "_", " "), id, kept.action)
		}
	}
	var tombstones int
	err := v.DB.Get(ctx, &tombstones, `SELECT count(*) FROM audit_events WHERE object_kind = 'case' AND action = ?`, audit.Erased)
	v.Say(fmt.Sprintf("Erased:     %d cases", tombstones))
	return err
}

// reports checks the frozen versions' rows. Their PDFs are checked with the other files.
func (v *verification) reports(ctx context.Context) error {
	count := 0
	err := v.DB.Each(ctx, `SELECT id, data, content_hash, pdf_sha256 FROM report_versions WHERE frozen_at IS NOT NULL`, nil, func(_ []string, row []any) error {
		var data database.JSON[struct {
			ContentHash string `json:"content_hash"`
		}]
		if count++; slices.Contains(row, nil) || data.Scan(row[1]) != nil || data.V.ContentHash != row[2] {
			v.fault("the frozen report version %d is incomplete, or not the one that was frozen", row[0])
		}
		return nil
	})
	v.Say(fmt.Sprintf("Reports:    %d frozen versions", count))
	return err
}

func (v *verification) releases(ctx context.Context) error {
	var used, shared []string
	catalog := v.catalog()
	err := errors.Join(v.DB.Select(ctx, &used, `SELECT DISTINCT release_id FROM annotations`), v.DB.Select(ctx, &shared, `SELECT name FROM reference_files`))
	for _, id := range used {
		if slices.Contains(shared, "releases/"+id+".json") {
			continue // its files are the store's
		} else if manifest, err := catalog.Get(id); err != nil {
			v.fault("the reference release %s cannot be read: %s", id, err)
		} else if missing := catalog.Missing(manifest); len(missing) > 0 {
			v.fault("the reference release %s lacks %s", id, strings.Join(missing, ", "))
		}
	}
	return err
}

func (v *verification) files(ctx context.Context) error {
	files, err := inventory(ctx, v.DB.Conn)
	if err != nil {
		return err
	}
	suspects := map[storedFile]string{}
	for _, file := range files {
		switch sum, err := readStored(ctx, v.Blobs, file.Key, io.Discard); {
		case errors.Is(err, fs.ErrNotExist):
			suspects[file] = "is missing"
		case err != nil:
			return err
		case file.Sum != "" && sum != file.Sum:
			suspects[file] = "does not have its recorded checksum"
		}
	}
	v.Say(fmt.Sprintf("Files:      %d read", len(files)))
	if len(suspects) > 0 { // a file may have been rightly removed meanwhile
		files, err = inventory(ctx, v.DB.Conn)
	}
	for _, file := range files {
		if fault, found := suspects[file]; found {
			v.fault("the file %s %s", file.Key, fault)
		}
	}
	return err
}

// strays finds what a crash has left between storing a file and recording it. They harm nothing, but may hold patients' data.
func (v *verification) strays(ctx context.Context, remove bool) error {
	files, err := inventory(ctx, v.DB.Conn)
	var arriving []string
	if err = errors.Join(err, v.DB.Select(ctx, &arriving, `SELECT blob_key FROM storage_objects WHERE sha256 IS NULL`)); err != nil {
		return err
	}
	named, count, size := map[string]bool{}, 0, uint64(0)
	for _, file := range files {
		named[file.Key] = true
	}
	err = v.Blobs.Walk(ctx, func(file blob.Info) error {
		if named[file.Key] || slices.Contains(arriving, file.Key) || time.Since(file.Modified) < 24*time.Hour {
			return nil
		}
		if count, size = count+1, size+uint64(file.Size); remove {
			return v.Blobs.Delete(ctx, file.Key)
		}
		return nil
	})
	if count > 0 {
		fate := map[bool]string{true: "removed", false: "kept; if there is no fault, --remove-strays removes them"}[remove]
		v.Say(fmt.Sprintf("Strays:     %d files (%s) that no record names, %s", count, humanize.Bytes(size), fate))
	}
	return err
}
