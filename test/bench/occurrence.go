package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/engine/cohort"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/occurrence"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/test/client"
)

const cohortSize = 1000

// benchOccurrence times the real server among 1,000 exomes. One is uploaded. The others are copies of its records, with
// entries in the index that are drawn from its variants and from invented rare ones.
func benchOccurrence(ctx context.Context, binary, testData, scratch string) (err error) {
	dir := datadir.Dir(filepath.Join(scratch, "data"))
	ours, err := withExome(ctx, binary, testData, string(dir))
	if err != nil {
		return err
	} else if err := ours.server.Stop(os.Interrupt); err != nil {
		return err
	}
	start := time.Now()
	calls, err := multiply(ctx, dir, cohortSize)
	if err != nil {
		return err
	}
	fmt.Printf("%d further exomes with %d million calls were indexed in %.0f s.\n", cohortSize-1, calls/million, time.Since(start).Seconds())
	if err := ours.restart(ctx, binary, string(dir)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ours.server.Stop(os.Interrupt)) }()
	if err := ours.awaitCounts(ctx); err != nil {
		return err
	}
	return timeOccurrences(ctx, ours, "analyses/"+ours.hash+"/")
}

func timeOccurrences(ctx context.Context, ours *variantry, path string) error {
	var page review.Page
	start := time.Now()
	err := ours.api.Call(ctx, "POST "+path+"called_variants/", client.Object{"ordering": []string{"-cohort_freq"}, "fields": []string{"cohort_freq"}}, &page)
	if err != nil {
		return err
	}
	fmt.Printf("The first table by site frequency, which counts all %d variants, took %d ms.\n", page.Count, time.Since(start).Milliseconds())
	// These are the commonest variants, which take longest. Each run asks for another.
	asked, around := 0, occurrence.InSample{}
	next := func() any { asked++; return page.Results[asked%len(page.Results)]["variant_hash"] }
	timed := func(call func() error) func() (time.Duration, error) {
		return func() (time.Duration, error) {
			start := time.Now()
			err := call()
			return time.Since(start), err
		}
	}
	get := func(route string) func() (time.Duration, error) {
		return timed(func() error {
			return ours.api.Call(ctx, fmt.Sprint("GET ", route, "?genome_version=hg19&variant_hash=", next()), nil, nil)
		})
	}
	inSample := timed(func() error {
		return ours.api.Call(ctx, "POST "+path+"sma_occurrence/", client.Object{"identifiers": []any{next()}}, &around)
	})
	afterChange := func() (time.Duration, error) {
		if err := ours.api.Call(ctx, "POST "+path+"patientinfo/", client.Object{"doctor": fmt.Sprint(asked)}, nil); err != nil {
			return 0, err
		}
		return inSample()
	}
	times, err := takeTurns(31, afterChange, inSample, get("variant_frequency/"), get("variant_occurrences/"),
		timed(func() error { return ours.query(ctx, client.Object{"field": "cohort_freq", "max": 0.05}, "rank") }))
	if err != nil {
		return err
	} else if site := around.Results[0].Site; site.People != cohortSize-1 || site.Carriers < cohortSize/2 {
		return fmt.Errorf("the last variant has %d carriers among %d people", site.Carriers, site.People)
	}
	for i, task := range []string{
		"occurrences, first after any change", "occurrences in run, site and community", "frequency", "list of carriers", "page filtered by site frequency",
	} {
		target := map[bool]time.Duration{true: 50 * time.Millisecond, false: 100 * time.Millisecond}[i < 4]
		fmt.Printf("%-40s %5.1f ms (%.1f), under %s: %s\n",
			task, 1000*median(times[i]).Seconds(), 1000*times[i][len(times[i])-1].Seconds(), target, verdict(median(times[i]) < target))
	}
	return nil
}

// multiply turns a stopped installation's one analysis into so many, and returns the number of calls that it added.
func multiply(ctx context.Context, dir datadir.Dir, size int) (calls int, err error) {
	db, err := database.OpenSQLite(ctx, dir.Database())
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	var key string
	if err := db.Get(ctx, &key, `SELECT blob_key FROM variant_files`); err != nil {
		return 0, err
	}
	if err := db.InTx(ctx, func(tx *database.Tx) error { return copyRecords(ctx, tx, size) }); err != nil {
		return 0, err
	}
	store, err := variantstore.Open(ctx, dir.Files(), dir.Temp(), 1<<30)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	table, err := store.Table(filepath.Join(dir.Files(), key), nil)
	if err != nil {
		return 0, err
	}
	called, err := table.Entries(ctx)
	if err != nil {
		return 0, err
	}
	slices.SortFunc(called, func(a, b cohort.Entry) int { return cmp.Compare(a.Key, b.Key) })
	index, err := cohort.Open(dir.Occurrences())
	if err != nil {
		return 0, err
	}
	defer index.Close()
	random := rand.New(rand.NewPCG(1, 1))
	for n := 2; n <= size && err == nil; n++ {
		// A real variant is carried by a share of people that its key decides. Each that is not gives way to one of 3 million others.
		entries := slices.Clone(called)
		for i, e := range entries {
			if random.Float64() > 1.3*float64(e.Key%1024)/1024 {
				entries[i].Key = cohort.Key((1 + random.Uint64N(3*million)) * 0x9e3779b97f4a7c15)
			}
		}
		if calls, err = calls+len(entries), index.Add(fmt.Sprint(key, n), entries); err == nil {
			err = index.Tidy(ctx, func(string) bool { return true })
		}
	}
	return calls, err
}

// copyRecords repeats the one row of each of an analysis's tables. n is the number of the copy.
func copyRecords(ctx context.Context, tx *database.Tx, size int) error {
	for _, name := range []string{"people", "samples", "cases", "case_members", "storage_objects", "sequences", "sequence_files", "analyses", "annotations", "variant_files"} {
		var columns []string
		if err := tx.Select(ctx, &columns, `SELECT name FROM pragma_table_info(?)`, name); err != nil {
			return err
		}
		selected := slices.Clone(columns)
		for i, column := range columns {
			switch column {
			case "id", "person_id", "sample_id", "case_id", "storage_object_id", "sequence_id", "analysis_id":
				selected[i] = "n"
			case "hash", "label_key", "file_name", "blob_key", "sha256", "sample_name":
				selected[i] += " || n"
			}
		}
		err := tx.Exec(ctx, `
			WITH RECURSIVE copies (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ?)
			INSERT INTO `+name+` (`+strings.Join(columns, ", ")+`) SELECT `+strings.Join(selected, ", ")+` FROM copies, `+name, size)
		if err != nil {
			return fmt.Errorf("copying %s: %w", name, err)
		}
	}
	return tx.Exec(ctx, `UPDATE sites SET shares_counts = TRUE`)
}
