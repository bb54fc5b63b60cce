package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/test/client"
)

// benchReport times the report of a real exome, from its marks to the last byte, and the demo command from start to exit.
func benchReport(ctx context.Context, binary, testData, scratch string) (err error) {
	ours, err := withExome(ctx, binary, testData, filepath.Join(scratch, "data"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ours.server.Stop(os.Interrupt)) }()
	const typical, target = 5, 300 * time.Millisecond
	path := "POST analyses/" + ours.hash + "/"
	var draft report.Version
	var file []byte
	timed := func(route string) (time.Duration, error) {
		if err := ours.api.Call(ctx, path+"report_versions/", client.Object{}, &draft); err != nil {
			return 0, err
		} else if err := ours.api.Call(ctx, fmt.Sprintf("PATCH report_versions/%d/", draft.ID), client.Object{"reason": "Timed again."}, nil); err != nil {
			return 0, err
		}
		start := time.Now()
		err := ours.api.Call(ctx, fmt.Sprintf(route, draft.ID), nil, &file)
		return time.Since(start), err
	}
	for _, count := range []int{typical, 300} {
		var page review.Page
		err := ours.api.Call(ctx, path+"called_variants/", client.Object{"ordering": []string{"rank"}, "pagesize": count, "fields": []string{"pos"}}, &page)
		for i := 0; i < len(page.Results) && err == nil; i++ {
			err = ours.api.Call(ctx, path+"report_checkbox/", client.Object{"variant_hash": page.Results[i]["variant_hash"], "report_checkbox": true}, nil)
		}
		if err != nil {
			return err
		}
		times, err := takeTurns(9,
			func() (time.Duration, error) { return timed("GET report_versions/%d/preview/") },
			func() (time.Duration, error) { return timed("POST report_versions/%d/download/") })
		if err != nil {
			return err
		}
		for i, task := range []string{"preview", "frozen and downloaded"} {
			fmt.Printf("report of %3d variants, %-22s %5d ms (%d)", count, task, median(times[i]).Milliseconds(), times[i][8].Milliseconds())
			if count == typical {
				fmt.Printf(", under %s: %s", target, verdict(median(times[i]) < target))
			}
			fmt.Println()
		}
	}
	times, err := takeTurns(9, func() (time.Duration, error) {
		start := time.Now()
		err := exec.CommandContext(ctx, binary, "demo-report", "--type", "somatic", "--lang", "vi", "-o", filepath.Join(scratch, "demo.pdf")).Run()
		return time.Since(start), err
	})
	if err == nil {
		fmt.Printf("%-46s %5d ms (%d), under %s: %s\n", "demo-report, somatic", median(times[0]).Milliseconds(), times[0][8].Milliseconds(), target, verdict(median(times[0]) < target))
	}
	return err
}
