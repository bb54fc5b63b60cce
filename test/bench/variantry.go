package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/test/client"
)

const username, password = "bench", "Benchmark-password-1"

// variantry is the real server, driven over HTTP as the panel drives it.
type variantry struct {
	server *client.Server
	api    *client.Client
	calls  []byte
	runs   int
	hash   string
	chosen int
}

func startVariantry(ctx context.Context, binary, dataDir, sources string) (*variantry, error) {
	for _, args := range [][]string{
		{"reference", "install", "--from", sources},
		{"user", "add", username, "--site", "bench", "--role", "analyst", "--password-stdin"},
	} {
		command := exec.CommandContext(ctx, binary, append(args, "--data", dataDir)...)
		command.Stdin = strings.NewReader(password)
		if output, err := command.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%w: %s", err, output)
		}
	}
	server, err := client.Serve(ctx, binary, dataDir)
	if err != nil {
		return nil, err
	}
	v := &variantry{server: server, api: client.New(server.Origin)}
	if err := v.api.SignIn(ctx, username, password); err != nil {
		_ = server.Stop(os.Kill)
		return nil, err
	}
	return v, nil
}

// intake covers the check of the whole file, the queue, annotation, storing, and the table's first page.
func (v *variantry) intake(ctx context.Context) (time.Duration, error) {
	v.runs++
	object, err := v.api.StartUpload(ctx, fmt.Sprintf("Benchmark %d", v.runs), "GRCh37", "calls.vcf.gz", len(v.calls))
	if err == nil {
		err = v.api.SendParts(ctx, &object, v.calls)
	}
	if err != nil {
		return 0, err
	}
	start := time.Now()
	created, err := v.api.Analyse(ctx, object.ID)
	if err != nil {
		return 0, err
	}
	v.hash = created[0].Hash
	if _, err := v.api.Await(ctx, v.hash, analysis.StateDone); err != nil {
		return 0, err
	}
	err = v.query(ctx, client.Object{}, "rank")
	return time.Since(start), err
}

var altering = []string{
	"splice_acceptor_variant", "splice_donor_variant", "stop_gained", "frameshift_variant", "stop_lost", "start_lost",
	"inframe_insertion", "inframe_deletion", "missense_variant", "protein_altering_variant", "coding_sequence_variant",
}

var rareAndAltering = client.Object{"all": []client.Object{{"field": "public_freq", "max": 0.01}, {"field": "seq_ontology", "in": altering}}}

func (v *variantry) page(ctx context.Context) (time.Duration, error) {
	start := time.Now()
	err := v.query(ctx, rareAndAltering, "-depth")
	return time.Since(start), err
}

// tableFields are those of the panel's table.
var tableFields = strings.Fields(`rank tier acmg acmg_points acmg_codes report_type gene_symbol genes flags latest_note my_verdict transcript seq_ontology hgvsc hgvsp
	genotype_type genotype depth public_freq clinvar clinvar_stars variant_id cohort_freq dismissal evaluation label`)

func (v *variantry) query(ctx context.Context, filter any, ordering ...string) error {
	var page review.Page
	err := v.api.Call(ctx, "POST analyses/"+v.hash+"/called_variants/", client.Object{"filter": filter, "ordering": ordering, "fields": tableFields}, &page)
	if v.chosen = page.Count; err == nil && len(page.Results) != 100 {
		return fmt.Errorf("the page has %d rows", len(page.Results))
	}
	return err
}

func timeDemo(ctx context.Context, binary, dataDir string) (time.Duration, error) {
	start := time.Now()
	server, err := client.Serve(ctx, binary, dataDir, "--demo", "--demo-cases", "all")
	if err != nil {
		return 0, err
	}
	defer func() { _ = server.Stop(os.Interrupt) }()
	demo := client.New(server.Origin)
	var cases struct{ Results []analysis.Analysis }
	if err = demo.SignIn(ctx, server.Printed["Username"], server.Printed["Password"]); err == nil {
		err = demo.Call(ctx, "GET analyses/", nil, &cases)
	}
	for i := 0; i < len(cases.Results) && err == nil; i++ {
		_, err = demo.Await(ctx, cases.Results[i].Hash, analysis.StateDone)
	}
	return time.Since(start), err
}
