package main

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/workflow/reanalysis"
	"github.com/variantry/variantry/test/client"
)

var previewSize = flag.Int("preview-exomes", cohortSize, "the number of exomes in the preview benchmark")

// benchPreview times the preview of the release that adds the 2026 ClinVar, over undiagnosed exomes, against their import.
func benchPreview(ctx context.Context, binary, testData, scratch string) (err error) {
	dir, sources := datadir.Dir(filepath.Join(scratch, "data")), filepath.Join(scratch, "sources")
	if err := listSources(testData, sources, "2026-02-26"); err != nil {
		return err
	}
	ours, err := startVariantry(ctx, binary, string(dir), sources)
	if err != nil {
		return err
	}
	if ours.calls, err = os.ReadFile(filepath.Join(testData, exomeName)); err == nil {
		_, err = ours.intake(ctx)
	}
	if err = errors.Join(err, ours.server.Stop(os.Interrupt), listSources(testData, sources, "nothing")); err != nil {
		return err
	}
	next, err := reference.NewCatalog(string(dir)).Install(ctx, reference.InstallOptions{Folder: sources})
	if err != nil {
		return err
	}
	if err := makeUndiagnosed(ctx, dir, *previewSize); err != nil {
		return err
	}
	if err := ours.restart(ctx, binary, string(dir)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ours.server.Stop(os.Interrupt)) }()
	if err := ours.awaitCounts(ctx); err != nil {
		return err
	}
	var items api.List[reanalysis.Item]
	previews, err := takeTurns(3, func() (time.Duration, error) { return timePreview(ctx, ours, next.ID, &items) })
	if err != nil {
		return err
	}
	imports, err := takeTurns(5, func() (time.Duration, error) { return ours.intake(ctx) })
	if err != nil {
		return err
	}
	took, all := median(previews[0]), median(imports[0])*time.Duration(*previewSize)
	fmt.Printf("The preview over %d exomes took %.1f s (%.1f), and listed %d. One import took %d ms, so all would take %.0f s.\n",
		*previewSize, took.Seconds(), previews[0][2].Seconds(), items.Count, median(imports[0]).Milliseconds(), all.Seconds())
	fmt.Printf("The preview takes 1/%.0f of the import, under 1/20: %s.\n", all.Seconds()/took.Seconds(), verdict(20*took < all))
	return nil
}

func timePreview(ctx context.Context, ours *variantry, release string, items *api.List[reanalysis.Item]) (time.Duration, error) {
	start, previews := time.Now(), make([]reanalysis.Preview, 1)
	err := ours.api.Call(ctx, "POST release_previews/", client.Object{"release": release}, &previews[0])
	for err == nil && previews[0].Status == "running" {
		time.Sleep(50 * time.Millisecond)
		err = ours.api.Call(ctx, "GET release_previews/", nil, &previews)
	}
	if err == nil {
		err = ours.api.Call(ctx, fmt.Sprintf("GET release_previews/%d/items/", previews[0].ID), nil, items)
	}
	// Cases that failed are listed first.
	if err == nil && (previews[0].Done != *previewSize || items.Count > 0 && items.Results[0].Failure != nil) {
		err = fmt.Errorf("the preview did not look at every exome: %+v", previews[0])
	}
	return time.Since(start), err
}

// listSources makes a folder with the test data's GRCh37 sources, less those of one version.
func listSources(testData, folder, without string) error {
	from, err := filepath.Abs(filepath.Join(testData, "reference"))
	if err != nil {
		return err
	}
	list, err := os.ReadFile(filepath.Join(from, reference.ListName))
	entries, listErr := os.ReadDir(from)
	err = errors.Join(err, listErr, os.RemoveAll(folder), os.Mkdir(folder, 0o700))
	for _, entry := range entries {
		if entry.IsDir() {
			err = errors.Join(err, os.Symlink(filepath.Join(from, entry.Name()), filepath.Join(folder, entry.Name())))
		}
	}
	rows := slices.DeleteFunc(strings.Split(string(list), "\n"), func(row string) bool {
		return strings.Contains(row, "\tGRCh38\t") || strings.Contains(row, "\t"+without+"\t")
	})
	return errors.Join(err, os.WriteFile(filepath.Join(folder, reference.ListName), []byte(strings.Join(rows, "\n")), 0o600))
}

// makeUndiagnosed turns a stopped installation's one exome into many undiagnosed ones. The preview classifies each allele
// once, so what costs is the alleles that no earlier person had: 500 rare coding ones for each. To save disk, every tenth
// file has those of ten people, made by moving its own, and the nine after it are links to it.
func makeUndiagnosed(ctx context.Context, dir datadir.Dir, size int) (err error) {
	const private, sharing = 500, 10
	db, err := database.OpenSQLite(ctx, dir.Database())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	var key string
	err = db.InTx(ctx, func(tx *database.Tx) error {
		return errors.Join(
			tx.Get(ctx, &key, `SELECT blob_key FROM variant_files`), tx.Exec(ctx, `UPDATE cases SET inspection_state = 'undiagnosed'`), copyRecords(ctx, tx, size))
	})
	if err != nil {
		return err
	}
	duck, err := sql.Open("duckdb", "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, duck.Close()) }()
	file := filepath.Join(dir.Files(), key)
	_, err = duck.ExecContext(ctx, `
		CREATE TABLE exome AS SELECT *, row_number() OVER () AS place FROM read_parquet('`+file+`');
		CREATE TABLE rare AS SELECT row_id FROM exome WHERE candidate >= 0 AND change_type = 'snv' ORDER BY hash(row_id) LIMIT `+strconv.Itoa(private*sharing))
	for n := 2; n <= size && err == nil; n++ {
		if first := n - (n-2)%sharing; first != n {
			err = os.Link(fmt.Sprint(file, first), fmt.Sprint(file, n))
			continue
		}
		_, err = duck.ExecContext(ctx, fmt.Sprintf(`
			COPY (
				SELECT * EXCLUDE (place) REPLACE (if(row_id IN (FROM rare), concat_ws('-', chrom, pos + %d, ref, alt), variant_id) AS variant_id) FROM exome ORDER BY place
			) TO '%s%d' (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 16384, KV_METADATA {'variantry.format': '1'})`, 1+n/sharing, file, n))
	}
	return err
}
