package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/variantry/variantry/test/client"
)

// benchHeavy sorts a whole genome in twelve ways at once while it is exported six times, on a server that is given 2 GiB.
// Four of the exports are cancelled, three as they wait and one as it runs.
func benchHeavy(ctx context.Context, binary, testData, scratch string) (err error) {
	const limit = 2 << 30
	dataDir := filepath.Join(scratch, "data")
	ours, err := startVariantry(ctx, binary, dataDir, filepath.Join(testData, "reference"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ours.server.Stop(os.Interrupt)) }()
	if err := ours.inventGenome(dataDir, 5*million); err != nil {
		return err
	} else if _, err := ours.intake(ctx); err != nil {
		return err
	} else if err := errors.Join(ours.awaitCounts(ctx), ours.server.Stop(os.Interrupt), ours.restart(ctx, binary, dataDir, "--memory-gib", "2", "--metrics-listen", "127.0.0.1:0")); err != nil {
		return err
	}
	var requests sync.WaitGroup
	failures, route, start := make(chan error, 20), "POST analyses/"+ours.hash+"/called_variants/", time.Now()
	unwanted, cancel := context.WithCancel(ctx)
	defer cancel()
	for n, ctx := range []context.Context{unwanted, unwanted, ctx, unwanted, ctx, unwanted} {
		requests.Go(func() {
			body := client.Object{"output_format": "tsv", "sorting": []string{"-depth"}, "extra": client.Object{"fields": strings.Fields("chrom pos ref alt gene_symbol depth acmg")}}
			if err := ours.api.Call(ctx, route+"export/", body, nil); errors.Is(err, context.Canceled) != (ctx == unwanted) || err != nil && ctx != unwanted {
				failures <- fmt.Errorf("export %d: %w", n, errors.Join(err, errors.New("it did not end as it should")))
			}
		})
		time.Sleep(100 * time.Millisecond)
	}
	for field := range strings.FieldsSeq("depth fraction gene_symbol hgvsc quality public_freq") {
		for _, ordering := range []string{field, "-" + field} {
			requests.Go(func() {
				failures <- ours.api.Call(ctx, route, client.Object{"ordering": []string{ordering}, "fields": tableFields, "page": 2000}, nil)
			})
		}
	}
	time.Sleep(time.Second)
	before, err := waiting(ctx, ours)
	cancel()
	time.Sleep(time.Second)
	after, asking := waiting(ctx, ours)
	requests.Wait()
	close(failures)
	for failure := range failures {
		err = errors.Join(err, failure)
	}
	peak, measuring := ours.server.PeakMemory()
	if err = errors.Join(err, asking, measuring); err == nil {
		fmt.Printf("Waiting: %s. A second after four exports were cancelled: %s.\n", before, after)
		fmt.Printf("The rest were answered in %.0f s, with a peak of %d MB. Under the limit of %d: %s.\n", time.Since(start).Seconds(), peak/1e6, int64(limit)/1e6, verdict(peak < limit))
	}
	return err
}

// waiting reads the length of both queues from the metrics.
func waiting(ctx context.Context, ours *variantry) (string, error) {
	metrics, _, err := ours.api.Send(ctx, http.MethodGet, ours.server.Printed["Metrics"], nil, nil)
	var queues []string
	for line := range strings.Lines(string(metrics)) {
		if rest, found := strings.CutPrefix(line, `variantry_waiting_requests{queue="`); found {
			name, count, _ := strings.Cut(strings.TrimSpace(rest), `"} `)
			queues = append(queues, count+" "+name)
		}
	}
	return strings.Join(queues, " and "), err
}
