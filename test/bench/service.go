package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/variantry/variantry/internal/lab/occurrence"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/test/client"
)

// withExome starts a server that has analysed the real exome.
func withExome(ctx context.Context, binary, testData, dataDir string) (*variantry, error) {
	ours, err := startVariantry(ctx, binary, dataDir, filepath.Join(testData, "reference"))
	if err != nil {
		return nil, err
	}
	if ours.calls, err = os.ReadFile(filepath.Join(testData, exomeName)); err == nil {
		_, err = ours.intake(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, ours.server.Stop(os.Interrupt))
	}
	return ours, nil
}

// restart starts a stopped server again. Its user stays signed in.
func (v *variantry) restart(ctx context.Context, binary, dataDir string, flags ...string) (err error) {
	if v.server, err = client.Serve(ctx, binary, dataDir, flags...); err == nil {
		v.api.Origin = v.server.Origin
	}
	return err
}

// awaitCounts waits until the occurrence index has every analysis.
func (v *variantry) awaitCounts(ctx context.Context) error {
	for status := (occurrence.Status{}); status.Status != "up_to_date"; time.Sleep(50 * time.Millisecond) {
		if err := v.api.Call(ctx, "GET analyses/"+v.hash+"/global_freq_status/", nil, &status); err != nil {
			return err
		}
	}
	return nil
}

// benchStart times a process from its start until it has served the panel, the samples and a page of an exome.
func benchStart(ctx context.Context, binary, testData, scratch string) (err error) {
	dataDir := filepath.Join(scratch, "data")
	ours, err := withExome(ctx, binary, testData, dataDir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ours.server.Stop(os.Interrupt)) }()
	restarted := func(withVariants bool) func() (time.Duration, error) {
		return func() (time.Duration, error) {
			err := ours.server.Stop(os.Interrupt)
			start := time.Now()
			if err = errors.Join(err, ours.restart(ctx, binary, dataDir)); err != nil {
				return 0, err
			}
			_, _, err = ours.api.Send(ctx, http.MethodGet, "/panel/", nil, nil)
			if err = errors.Join(err, ours.api.Call(ctx, "GET analyses/", nil, nil)); err == nil && withVariants {
				_, err = ours.page(ctx)
			}
			return time.Since(start), err
		}
	}
	times, err := takeTurns(9, restarted(true), restarted(false))
	if err != nil {
		return err
	}
	for i, task := range []string{"a page of an exome's variants", "the list of samples"} {
		fmt.Printf("From start to %-30s %4d ms (%d), under 1s: %s\n", task, median(times[i]).Milliseconds(), times[i][8].Milliseconds(), verdict(median(times[i]) < time.Second))
	}
	time.Sleep(10 * time.Second)
	idle, err := ours.server.Memory()
	fmt.Printf("Idle, it had %d MB resident. Under 150: %s.\n", idle/1e6, verdict(idle < 150e6))
	return err
}

// benchGrowth times an import and two pages among 100 exomes and among 1,000, which multiply makes.
func benchGrowth(ctx context.Context, binary, testData, scratch string) (err error) {
	var tasks [3][]func() (time.Duration, error)
	var ours *variantry
	var dataDir string
	for _, size := range []int{cohortSize / 10, cohortSize} {
		dataDir = filepath.Join(scratch, fmt.Sprint("data", size))
		if ours, err = withExome(ctx, binary, testData, dataDir); err != nil {
			return err
		} else if err := ours.server.Stop(os.Interrupt); err != nil {
			return err
		} else if _, err := multiply(ctx, datadir.Dir(dataDir), size); err != nil {
			return err
		} else if err := ours.restart(ctx, binary, dataDir); err != nil {
			return err
		}
		side := ours
		defer func() { err = errors.Join(err, side.server.Stop(os.Interrupt)) }()
		if err := side.awaitCounts(ctx); err != nil {
			return err
		}
		tasks[0] = append(tasks[0], func() (time.Duration, error) {
			took, err := side.intake(ctx)
			return took, errors.Join(err, side.awaitCounts(ctx))
		})
		tasks[1] = append(tasks[1], func() (time.Duration, error) { return side.page(ctx) })
		tasks[2] = append(tasks[2], func() (time.Duration, error) {
			start := time.Now()
			err := side.api.Call(ctx, "GET analyses/", nil, nil)
			return time.Since(start), err
		})
	}
	const imports = 7
	before := sizeOf(filepath.Join(dataDir, "files"))
	for i, task := range []string{"import", "filtered page", "list of samples"} {
		times, err := takeTurns(map[bool]int{true: imports, false: 31}[i == 0], tasks[i]...)
		if err != nil {
			return err
		}
		few, many := median(times[0]).Seconds(), median(times[1]).Seconds()
		fmt.Printf("%-16s among 100: %6.1f ms, among 1,000: %6.1f ms, %.2f times. At most 1.5: %s\n", task, 1000*few, 1000*many, many/few, verdict(many/few <= 1.5))
	}
	dir := datadir.Dir(dataDir)
	fmt.Printf("An exome takes %.1f MB of files (%.1f MB are the upload), %.2f MB of the occurrence index and %.3f MB of records.\n",
		(sizeOf(dir.Files())-before)/imports, float64(len(ours.calls))/1e6, sizeOf(dir.Occurrences())/(cohortSize+imports), sizeOf(dir.Database())/(cohortSize+imports))
	return nil
}

// sizeOf returns the megabytes of a file or a folder.
func sizeOf(path string) (size float64) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, gone error) error {
		if gone == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				size += float64(info.Size()) / 1e6
			}
		}
		return nil
	})
	return size
}
