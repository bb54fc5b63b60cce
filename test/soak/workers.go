package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/test/client"
)

const exomeName, batch = "callers/exomes/HG00284.haplotypecaller.clean-header.grch37.vcf.gz", 24

// compareWorkers times a waiting batch of real exomes with one worker and with two, each bound to a core of its own.
func compareWorkers(ctx context.Context, s setting) error {
	exome, err := os.ReadFile(filepath.Join(s.testData, exomeName))
	if err != nil {
		return err
	}
	i, err := newInstallation(ctx, s, true)
	defer i.close()
	if err == nil {
		err = i.command(ctx, "reference", "install", "--from", filepath.Join(s.testData, "reference"), "--assembly", "GRCh37")
	}
	if err == nil {
		err = i.serve(ctx, []string{"--no-jobs"})
	}
	if err != nil {
		return err
	}
	user, err := i.user(ctx, "analyst", "analyst")
	if err != nil {
		return err
	}
	var took [3]time.Duration
	// The first round lets both workers fetch the release.
	for round, r := range []struct{ workers, exomes int }{{2, 6}, {1, batch}, {2, batch}} {
		hashes := make([]string, r.exomes)
		for n := range hashes {
			created, err := user.Upload(ctx, fmt.Sprintf("Round %d run %d", round, n), "GRCh37", exome)
			if err != nil {
				return err
			}
			hashes[n] = created[0].Hash
		}
		if took[round], err = i.timeWorkers(ctx, r.workers, user, hashes); err != nil {
			return err
		}
	}
	ratio := took[1].Seconds() / took[2].Seconds()
	fmt.Printf("%d exomes took one worker %.1f s, and two %.1f s: %.2f times the throughput. At least 1.7: %s.\n",
		batch, took[1].Seconds(), took[2].Seconds(), ratio, map[bool]string{true: "met", false: "MISSED"}[ratio >= 1.7])
	return nil
}

func (i *installation) timeWorkers(ctx context.Context, count int, user *client.Client, hashes []string) (time.Duration, error) {
	start := time.Now()
	for n := range count {
		worker, err := i.add(ctx, append([]string{"taskset", "--cpu-list", strconv.Itoa(n)}, i.worker(n)...)...)
		if err != nil {
			return 0, err
		}
		defer func() { _ = worker.Stop(os.Interrupt) }()
	}
	for _, hash := range hashes {
		var found analysis.Analysis
		err := eventually(ctx, 5*time.Minute, func() error {
			if err := user.Call(ctx, "GET analyses/"+hash+"/", nil, &found); err != nil || found.State >= analysis.StateDone {
				return err
			}
			return errUnfinished
		})
		if found.Status != analysis.Completed {
			return 0, errors.Join(err, errUnfinished)
		}
	}
	return time.Since(start), nil
}
