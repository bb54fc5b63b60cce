package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/test/client"
)

const analystCount, workTime = 50, 90 * time.Second

// benchAnalysts has each analyst work on an exome of their own, with an action every 2 to 8 seconds, while one exome after
// another is imported.
func benchAnalysts(ctx context.Context, binary, testData, scratch string) (err error) {
	dataDir := filepath.Join(scratch, "data")
	ours, err := withExome(ctx, binary, testData, dataDir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ours.server.Stop(os.Interrupt)) }()
	analysts := make([]*analyst, analystCount)
	for n := range analysts {
		name := fmt.Sprint("analyst", n)
		add := exec.CommandContext(ctx, binary, "user", "add", name, "--site", "bench", "--role", "analyst", "--password-stdin", "--data", dataDir)
		add.Stdin = strings.NewReader(password)
		_, err := ours.intake(ctx)
		analysts[n] = &analyst{Client: client.New(ours.server.Origin), path: "analyses/" + ours.hash + "/", random: rand.New(rand.NewPCG(1, uint64(n)))}
		if err := errors.Join(err, add.Run(), analysts[n].SignIn(ctx, name, password)); err != nil {
			return err
		}
	}
	var working sync.WaitGroup
	until, imported := time.Now().Add(workTime), 0
	for _, a := range analysts {
		working.Go(func() { a.work(ctx, until) })
	}
	for ; time.Now().Before(until) && err == nil; imported++ {
		_, err = ours.intake(ctx)
	}
	working.Wait()
	var times []time.Duration
	for _, a := range analysts {
		times, err = append(times, a.times...), errors.Join(err, a.failure)
	}
	if slices.Sort(times); err == nil {
		most := times[len(times)*95/100]
		fmt.Printf("%d analysts made %d requests in %s, while %d exomes were imported. None failed.\n", analystCount, len(times), workTime, imported)
		fmt.Printf("Median %d ms, 95%% within %d ms, slowest %d ms. 95%% under 500 ms: %s.\n",
			median(times).Milliseconds(), most.Milliseconds(), times[len(times)-1].Milliseconds(), verdict(most < 500*time.Millisecond))
	}
	return err
}

type analyst struct {
	*client.Client
	path    string
	random  *rand.Rand
	page    review.Page
	times   []time.Duration
	failure error
}

func (a *analyst) ask(ctx context.Context, route string, body, into any) {
	start := time.Now()
	if err := a.Call(ctx, route, body, into); err != nil {
		a.failure = errors.Join(a.failure, fmt.Errorf("%s: %w", route, err))
	}
	a.times = append(a.times, time.Since(start))
}

// work opens the case, and then mostly reads variants' evidence; at times it filters, writes a note or looks at the list.
func (a *analyst) work(ctx context.Context, until time.Time) {
	for time.Sleep(time.Duration(a.random.IntN(8000)) * time.Millisecond); time.Now().Before(until) && a.failure == nil; {
		switch choice := a.random.IntN(10); {
		case len(a.page.Results) == 0 || choice < 2:
			filter := client.Object{"all": []any{rareAndAltering, client.Object{"field": "depth", "min": a.random.IntN(20)}}}
			a.ask(ctx, "GET "+a.path, nil, nil)
			a.ask(ctx, "POST "+a.path+"called_variants/", client.Object{"filter": filter, "ordering": []string{"rank"}, "fields": tableFields}, &a.page)
			a.ask(ctx, "POST "+a.path+"called_variants/counts/", client.Object{"filter": filter, "field": "acmg"}, nil)
		case choice == 2:
			a.ask(ctx, "GET analyses/", nil, nil)
		case choice == 3:
			a.ask(ctx, "POST "+a.path+"variant_note/", client.Object{"variant_hash": a.variant(), "note": "Looked at."}, nil)
		default:
			variant := a.variant()
			a.ask(ctx, "POST "+a.path+"variant_details/", client.Object{"variant_hash": variant}, nil)
			a.ask(ctx, "POST "+a.path+"sma_occurrence/", client.Object{"identifiers": []any{variant}}, nil)
		}
		time.Sleep(time.Duration(2000+a.random.IntN(6000)) * time.Millisecond)
	}
}

func (a *analyst) variant() any {
	return a.page.Results[a.random.IntN(len(a.page.Results))]["variant_hash"]
}
